// Unzips a stream. A gzip file is a series of members (RFC 1952), and a .warc.gz has one for each
// record. A member counts when zlib finds it sound, and after one that is not, reading goes on at
// the next that is.

import { once } from "node:events";
import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { MAX_BODY_BYTES, MAX_READ_BYTES } from "../../core/constants.js";
import { type Chunks, KIBIBYTE, LF, MEBIBYTE, NO_BYTES } from "./bytes.js";
import { CUT_OFF, type Fault, lossOf, ZEROS } from "./problems.js";
import { indexOfRecord } from "./warc-framing.js";
import { Window } from "./window.js";

/** These bytes can also occur inside a member, as when a gzipped body is stored in it unchanged. */
export const MEMBER_START: Buffer = Buffer.of(0x1f, 0x8b, 0x08);
/** Each piece is one exchange with zlib's thread, and smaller ones leave that thread idle. */
export const PIECE_BYTES: number = 2 * MEBIBYTE;
const AT_ONCE = { maxOutputLength: 32 * MEBIBYTE, info: true };
/** Output that fits its first buffer needs no copy, but a buffer far too large hurries the collector. */
const SPARE_ROOM = 1.2;
/** The best that deflate can do. */
const MAX_GROWTH = 1032;
/** Enough for the header of a record. */
const REMAINS_BYTES = 4 * KIBIBYTE;
/**
 * A false header can keep zlib busy to the end of the window, so a run of them would take quadratic
 * time. Past this many failures, and one more for every so many bytes, zlib stops at the next header.
 */
const FREE_FAILURES = 64;
const BYTES_PER_FAILURE = 64 * KIBIBYTE;
const FIXED_HEADER_BYTES = 10;
const FLAGS_AT = 3;
const FLAG = { checksum: 2, extra: 4, name: 8, comment: 16 };
/** A checksum, and then the length of the output. */
const TRAILER_BYTES = 8;
const LENGTH_BYTES = 4;

/** Stands in the unzipped stream where bytes are lost. */
export interface Gap extends Fault {
  /** In the zipped file. */
  readonly offset: number;
  /** The start of what was lost. It may be garbled, so it serves only to tell whose record that was. */
  readonly remains?: Buffer;
}

export type Unpack = (bytes: Buffer, options: zlib.ZlibOptions) => Buffer;

/** What zlib's functions give with the option `info`. `bytesWritten` counts the input that was used. */
interface Unzipped {
  readonly buffer: Buffer;
  readonly engine: { readonly bytesWritten: number };
}

class ZippedWindow extends Window {
  /** How often zlib was given the whole window and found no sound member. */
  failures = 0;
}

export async function* unzipped(chunks: Chunks): AsyncGenerator<Buffer | Gap> {
  const window = new ZippedWindow(chunks);
  for (let growth = 1; ; ) {
    await window.fill(PIECE_BYTES);
    const { bytes, hasEnded, offset } = window;
    if (bytes.length === 0) return;
    // Many members at once, on another thread. Only if that fails are they taken one by one.
    const length = hasEnded ? bytes.length : Math.max(0, bytes.lastIndexOf(MEMBER_START));
    const chunkSize = zlib.constants.Z_DEFAULT_CHUNK + Math.ceil(growth * length);
    const options = { ...AT_ONCE, chunkSize: Math.min(chunkSize, AT_ONCE.maxOutputLength) };
    const result = promisify(zlib.gunzip)(bytes.subarray(0, length), options);
    const all = (await result.catch(() => {})) as Unzipped | undefined;
    if (length > 0 && all?.engine.bytesWritten === length) {
      growth = (SPARE_ROOM * all.buffer.length) / length;
      window.at = length;
      yield all.buffer;
      continue;
    }
    let last: Unzipped | undefined;
    do {
      const { sound, cause } = await memberAt(window);
      window.at += sound?.engine.bytesWritten ?? 0;
      if (sound !== undefined) yield sound.buffer;
      else yield* cause === undefined ? longMember(window) : damagedPart(window, cause, last);
      last = sound;
    } while (window.offset < offset + length);
  }
}

/** The member under the reader, or what is wrong with it. Neither, when it is too long to unzip at once. */
async function memberAt(window: ZippedWindow): Promise<{ sound?: Unzipped; cause?: string }> {
  if (window.lacks(PIECE_BYTES)) await window.fill(2 * PIECE_BYTES);
  const rest = window.bytes.subarray(window.at);
  if (MEMBER_START.indexOf(rest.subarray(0, MEMBER_START.length)) !== 0)
    return { cause: "no member starts there" };
  const isWary = window.failures >= FREE_FAILURES + window.offset / BYTES_PER_FAILURE;
  const next = isWary ? rest.indexOf(MEMBER_START, 1) : -1;
  const bytes = next < 0 ? rest : rest.subarray(0, next);
  try {
    // Gunzip would go on into the next member, so inflate finds where this one ends.
    const start = headerLength(bytes);
    const { engine } = zlib.inflateRawSync(bytes.subarray(start), AT_ONCE) as unknown as Unzipped;
    const member = bytes.subarray(0, start + engine.bytesWritten + TRAILER_BYTES);
    return { sound: zlib.gunzipSync(member, AT_ONCE) as unknown as Unzipped };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (next >= 0) return { cause: message };
    window.failures++;
    if (code === "Z_BUF_ERROR") return window.hasEnded ? { cause: CUT_OFF.cause } : {};
    return code === "ERR_BUFFER_TOO_LARGE" ? {} : { cause: message };
  }
}

function headerLength(bytes: Buffer): number {
  const flags = bytes[FLAGS_AT] ?? 0;
  let at = FIXED_HEADER_BYTES;
  if (flags & FLAG.extra) at += 2 + (bytes[at] ?? 0) + ((bytes[at + 1] ?? 0) << 8);
  for (const text of [FLAG.name, FLAG.comment])
    if (flags & text) at = bytes.indexOf(0, at) + 1 || bytes.length;
  return flags & FLAG.checksum ? at + 2 : at;
}

/** Moves on to the next member that is sound as far as it goes, and says what was lost. */
async function* damagedPart(
  window: ZippedWindow,
  cause: string,
  before: Unzipped | undefined,
): AsyncGenerator<Buffer | Gap> {
  const { offset, hasEnded } = window;
  const rest = window.bytes.subarray(window.at);
  const own = takeUpToNextStart(window);
  // Tapes and some writers pad a file with zero bytes.
  if (hasEnded && !rest.some(Boolean)) return;
  let next = await memberAt(window);
  for (; next.cause && next.cause !== CUT_OFF.cause; next = await memberAt(window))
    takeUpToNextStart(window);
  // A member that runs to the file's end was cut off there, unless a sound record follows it.
  if (cause === CUT_OFF.cause && !(next.sound && holdsOneRecord(next.sound))) {
    window.at = window.bytes.length;
    yield* [startOf(rest), { offset, ...CUT_OFF }];
    return;
  }
  const remains = startOf(own.subarray(0, REMAINS_BYTES));
  // To tell one lost record from several, estimate how long the damaged member was. Its last field
  // gives the length of its output, if that is believable, and a member is hardly longer than that.
  const stated = own.includes(ZEROS) ? 0 : lastFieldOf(own);
  const ownBytes = Math.min(
    own.length,
    stated <= MAX_GROWTH * own.length ? stated : remains.length,
  );
  const neighbours = [before, next.sound].filter((member) => member !== undefined);
  const lengths = neighbours.map(({ engine }) => engine.bytesWritten);
  const lostBytes = window.offset - offset;
  const kind =
    neighbours.length > 0 && neighbours.every(holdsOneRecord)
      ? lossOf(lostBytes, ownBytes, lengths)
      : lossOf(lostBytes, 0, []);
  yield { offset, cause, kind, remains };
}

function holdsOneRecord({ buffer }: Unzipped): boolean {
  if (indexOfRecord(buffer) === 0) return indexOfRecord(buffer, 1) === undefined;
  return buffer.indexOf(LF) === buffer.length - 1;
}

/**
 * What the start of some compressed bytes unpacks to. On damage or too much output zlib gives nothing,
 * so this halves its way to a length of input that does give some.
 */
export function startOf(
  bytes: Buffer,
  unpack: Unpack = zlib.gunzipSync,
  finishFlush: number = zlib.constants.Z_SYNC_FLUSH,
): Buffer {
  let [output, good, bad] = [NO_BYTES, 0, bytes.length + 1];
  for (let length = bytes.length; length > good; length = Math.floor((good + bad) / 2)) {
    try {
      output = unpack(bytes.subarray(0, length), { maxOutputLength: MAX_BODY_BYTES, finishFlush });
      if (output.length >= MAX_READ_BYTES) break;
      good = length;
    } catch {
      bad = length;
    }
  }
  return output;
}

/** Streams a member. Only its end has a checksum, so after a fault all that came before is in doubt. */
async function* longMember(window: Window): AsyncGenerator<Buffer | Gap> {
  const stream = zlib.createGunzip({ chunkSize: MEBIBYTE }).on("error", () => {});
  const start = window.offset;
  let outputBytes = 0;
  try {
    for (let isAtEnd = false; !isAtEnd; ) {
      if (window.lacks(PIECE_BYTES)) await window.fill(PIECE_BYTES);
      const part = takeUpToNextStart(window);
      for await (const output of outputOf(stream, part)) {
        outputBytes += output.length;
        yield output;
      }
      // The stream stops at padding. At another member it does not, but the last field shows the end.
      const unused = window.offset - start - stream.bytesWritten;
      window.at -= unused;
      isAtEnd =
        unused > 0 || lastFieldOf(part) === outputBytes >>> 0 || window.at >= window.bytes.length;
    }
    await finished(stream.end().resume());
  } catch (error) {
    if (error !== stream.errored) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    const fault: Fault = code === "Z_BUF_ERROR" ? CUT_OFF : { cause: message, kind: "stretch" };
    yield { offset: window.offset, ...fault };
  }
}

/** All that a stream gives for one part of its input. */
async function* outputOf(stream: zlib.Gunzip, part: Buffer): AsyncGenerator<Buffer> {
  let isDone = false;
  stream.write(part, () => {
    isDone = true;
    stream.emit("readable");
  });
  for (;;) {
    const output: Buffer | null = stream.read();
    if (output !== null) yield output;
    else if (stream.errored) throw stream.errored;
    else if (isDone) return;
    else await once(stream, "readable");
  }
}

function lastFieldOf(part: Buffer): number {
  return part.length < TRAILER_BYTES ? Number.NaN : part.readUInt32LE(part.length - LENGTH_BYTES);
}

/** Moves on to where a member may start. With no such place in sight, it leaves room for a whole trailer before one. */
function takeUpToNextStart(window: Window): Buffer {
  const { bytes, at, hasEnded } = window;
  const next = bytes.indexOf(MEMBER_START, at + 1);
  const margin = hasEnded ? 0 : TRAILER_BYTES + MEMBER_START.length;
  window.at = next < 0 ? bytes.length - margin : next;
  return bytes.subarray(at, window.at);
}
