import {
  INPUT,
  INPUT_BYTES,
  LINE_END_BYTES,
  LINE_ENDS,
  TARGETS_PER_CALL,
  VERDICTS,
} from "../../assembly/layout/memory.js";
import { Verdict } from "../core/constants.js";
import { concatenate, encoder, LF } from "../core/text.js";
import { type Instance, TOO_LONG } from "./instance.js";

/** A verdict for each target. Every call into wasm costs about as much as a verdict, so they go in many at a time. */
export function judgeInParts(
  targets: readonly string[],
  judgePart: (part: readonly string[]) => Uint8Array,
): Uint8Array {
  if (targets.length <= TARGETS_PER_CALL) return judgePart(targets);
  const verdicts = new Uint8Array(targets.length);
  for (let first = 0; first < targets.length; first += TARGETS_PER_CALL)
    verdicts.set(judgePart(targets.slice(first, first + TARGETS_PER_CALL)), first);
  return verdicts;
}

/**
 * Copies in one part with an LF after each target, and `judgeAll` gives the number of verdicts that it
 * left. Where that cannot work, `judgeOne` gets the length of one target in the input buffer, or TOO_LONG.
 */
export function judgeJoined(
  instance: Instance,
  targets: readonly string[],
  judgeAll: (length: number) => number,
  judgeOne: (length: number) => number,
): Uint8Array {
  const length = writeJoined(instance, targets);
  // A target that holds an LF shows as a verdict too many.
  if (length !== TOO_LONG && judgeAll(length) === targets.length)
    return lastVerdicts(instance, targets.length);
  return Uint8Array.from(targets, (target) => judgeOne(instance.writeTarget(target)));
}

export function judgeMany(
  instance: Instance,
  image: number,
  targets: readonly string[],
): Uint8Array {
  const { exports } = instance;
  return judgeInParts(targets, (part) => {
    if (instance.expectsAscii && writeAscii(instance, part)) {
      exports.judgeTargets(image, part.length);
      return lastVerdicts(instance, part.length);
    }
    return judgeJoined(
      instance,
      part,
      (length) => exports.judgeLines(image, length, false),
      (length) => (length === TOO_LONG ? Verdict.Invalid : exports.judge(image, length, true)),
    );
  });
}

/** In ASCII a target's length says where it ends, so the engine need not search. Gives false for other text. */
function writeAscii({ fields, inputBuffer }: Instance, targets: readonly string[]): boolean {
  let text = "";
  for (let index = 0; index < targets.length; index++) {
    const target = targets[index] as string;
    if (text.length + target.length > INPUT_BYTES) return false;
    text += target;
    fields.setUint32(LINE_ENDS + index * LINE_END_BYTES, INPUT + text.length, true);
  }
  const { read, written } = encoder.encodeInto(text, inputBuffer);
  return read === text.length && written === read;
}

function writeJoined(instance: Instance, targets: readonly string[]): number {
  let units = 0;
  for (let index = 0; index < targets.length; index++) units += (targets[index] as string).length;
  if (units > INPUT_BYTES) return TOO_LONG;
  const joined = targets.join("\n");
  const { read, written } = encoder.encodeInto(joined, instance.inputBuffer);
  instance.expectsAscii = written === read;
  instance.bytes[INPUT + written] = LF;
  return read === joined.length ? written + 1 : TOO_LONG;
}

/** Copies whole lines to the input buffer. `judge` gives the number of verdicts that it left. */
export function judgeInBuffer(
  instance: Instance,
  lines: Uint8Array,
  judge: () => number,
): Uint8Array {
  instance.bytes.set(lines, INPUT);
  return lastVerdicts(instance, judge());
}

function lastVerdicts(instance: Instance, count: number): Uint8Array {
  return instance.bytes.slice(VERDICTS, VERDICTS + count);
}

/** A verdict for each line. `judgePiece` gets whole lines, no more than fit the input buffer. */
export function judgeEachLine(
  lines: Uint8Array,
  judgePiece: (piece: Uint8Array) => Uint8Array,
): Uint8Array {
  if (lines.length <= INPUT_BYTES) return judgePiece(lines);

  const parts: Uint8Array[] = [];
  for (let start = 0; start < lines.length; ) {
    const window = lines.subarray(start, start + INPUT_BYTES);
    const length =
      start + window.length === lines.length ? window.length : window.lastIndexOf(LF) + 1;
    if (length > 0) {
      parts.push(judgePiece(window.subarray(0, length)));
      start += length;
    } else {
      parts.push(Uint8Array.of(Verdict.Invalid));
      start = lines.indexOf(LF, start) + 1 || lines.length;
    }
  }
  return concatenate(parts);
}
