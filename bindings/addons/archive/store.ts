import { appendFileSync, fstatSync, openSync, readSync } from "node:fs";
import { meaningOf } from "../cache/meaning.js";
import { writeRecord } from "../cache/record.js";
import type { Store } from "../cache/store.js";
import { Answers } from "./answers.js";
import { LF, MAX_LINE_BYTES } from "./bytes.js";
import { CaptureLog } from "./capture-log.js";
import { readFile } from "./files.js";
import { startsAsGzip, WHAT_SAVED_IS } from "./formats.js";
import { throwDamage } from "./problems.js";
import { captureOfRecord } from "./records.js";
import { requireOptions, type SavedOptions } from "./saved.js";
import { indexOfRecord } from "./warc-framing.js";

/** How every record that is written here starts. */
const RECORD_START = '{"url":"';
const SNIFFED_BYTES = 256;

/**
 * A store for `RobotsCache` over a file of records, which is read now and then only appended to.
 * The file stays open until the process ends.
 * @example
 * const store = await fileStore("answers.jsonl", { onProblem: ({ message }) => console.warn(message) });
 * const cache = new RobotsCache({ agent: "ExampleBot", load, store });
 */
export async function fileStore(
  path: string,
  options: Pick<SavedOptions, "dialect" | "forbidden" | "onProblem"> = {},
): Promise<Store> {
  requireOptions(options, ["dialect", "forbidden", "onProblem"]);
  const { onProblem = throwDamage, ...policy } = options;
  const plainOnly = new Error(
    `a store is lines of JSON, so ${path} cannot be gzipped or a WARC file: "robotstxt responses" converts one`,
  );
  if (path.endsWith(".gz")) throw plainOnly;
  const file = openToAppend(path);
  const start = readAt(file, 0, SNIFFED_BYTES);
  if (startsAsGzip(start) || indexOfRecord(start) !== undefined) throw plainOnly;

  const log = new CaptureLog();
  const reading = readFile(path, (capture, body) => log.add(capture, body), onProblem);
  let step = await reading.next();
  while (!step.done) step = await reading.next();
  const { size } = fstatSync(file);
  if (step.value === 0 && !isUnusedStore(readAt(file, 0, Math.min(size, MAX_LINE_BYTES))))
    throw new Error(`${path} has no usable record: ${WHAT_SAVED_IS}`);

  const answers = new Answers(log, onProblem, policy);
  /** After a write that was cut short, the next record must start a line of its own. */
  let isInALine = size > 0 && readAt(file, size - 1, 1)[0] !== LF;
  return {
    get(robotsUrl) {
      const answer = answers.among(robotsUrl, log.speakersFor(robotsUrl));
      if (answer === undefined || meaningOf(answer, policy).outcome === "failure") return undefined;
      return writeRecord(robotsUrl, answer);
    },
    set(_robotsUrl, record) {
      const found = captureOfRecord(record, { file: path });
      try {
        // Written at once, so that `kill -9` loses at most this line.
        appendFileSync(file, `${isInALine ? "\n" : ""}${record}\n`);
        isInALine = false;
      } catch (error) {
        isInALine = true;
        throw new Error(`cannot write ${path}: ${(error as Error).message}`, { cause: error });
      }
      log.add(...found);
    },
  };
}

/** It is blank, or its run was killed in the first line. A dataset's rows may start so too, but are whole. */
function isUnusedStore(start: Buffer): boolean {
  const [line = ""] = start
    .toString()
    .trim()
    .split(/[\r\n]/, 1);
  return RECORD_START.startsWith(line.slice(0, RECORD_START.length)) && !line.endsWith("}");
}

function openToAppend(path: string): number {
  try {
    return openSync(path, "a+");
  } catch (error) {
    throw new Error(`cannot open the store ${path}: ${(error as Error).message}`);
  }
}

function readAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, position));
}
