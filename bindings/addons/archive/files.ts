// Finds the files of saved responses, and hands each to the reader for its kind.

import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { copiesOf, NO_BYTES } from "./bytes.js";
import type { Parts, TakeCapture } from "./capture.js";
import { refusalOf, SNIFFED_BYTES, savedKind, startsAsGzip } from "./formats.js";
import { type OnProblem, problemIn } from "./problems.js";
import { readRecords } from "./records.js";
import { type Gap, MEMBER_START, PIECE_BYTES, unzipped } from "./unzip.js";
import { readWarc } from "./warc.js";
import { indexOfRecord } from "./warc-framing.js";

/** Hidden names, and the empty file with which Spark and Hadoop mark a finished job. */
const HOLDS_NO_DATA = /^(?:\.|_SUCCESS$)/;

/** A path, or a stream with a name for messages. */
export type SavedFile = string | { name: string; chunks: AsyncIterable<Uint8Array> };

export function nameOf(file: SavedFile): string {
  return typeof file === "string" ? file : file.name;
}

/**
 * The files that a path stands for: itself, or for a folder all those below it. They are sorted by
 * name, since the order of captures with no date decides between them.
 */
export function filesAt(path: string): string[] {
  const files = walk(path);
  if (files.length === 0) throw new Error(`the folder ${path} holds no files`);
  return files;
}

function walk(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !HOLDS_NO_DATA.test(name))
    .sort()
    .flatMap((name) => walk(join(path, name)));
}

/**
 * Gives each capture to `take`. It yields now and then, so that its caller can pass them on, and
 * returns the number of records that could be read, of any type.
 */
export async function* readFile(
  file: SavedFile,
  take: TakeCapture,
  onProblem: OnProblem,
): AsyncGenerator<void, number> {
  const name = nameOf(file);
  const source = chunksOf(file);
  try {
    const [first, chunks] = await withStart(source);
    // A few chunks keep coming, so that another thread unzips while this one parses.
    const [start, stream] = isZipped(name, first)
      ? await withStart<Buffer | Gap>(Readable.from(unzipped(chunks), { highWaterMark: 2 }))
      : [first, chunks];
    const refusal = refusalOf(name, start);
    if (refusal !== undefined) throw new Error(`${name} ${refusal}`);
    const isWarc = savedKind(start) === "WARC" || indexOfRecord(start) !== undefined;

    let next = await stream.next();
    async function* upToGap(): AsyncGenerator<Buffer> {
      for (; Buffer.isBuffer(next.value); next = await stream.next()) yield next.value;
    }
    async function* parts(): Parts {
      yield { remains: NO_BYTES, chunks: upToGap() };
      while (!next.done) {
        const { offset, cause, kind, remains = NO_BYTES } = next.value as Gap;
        onProblem(problemIn(name, ` cannot be unzipped at byte ${offset}: ${cause}`, kind));
        next = await stream.next();
        yield { remains, chunks: upToGap() };
      }
    }
    // To a reader a gap looks like the end of the file, but the gap has a report of its own.
    const report: OnProblem = (problem) => {
      if (problem.kind !== "end" || next.done) onProblem(problem);
    };
    const reading = { file: name, take, onProblem: report, soundRecords: 0 };
    yield* (isWarc ? readWarc : readRecords)(parts(), reading);
    return reading.soundRecords;
  } finally {
    await source.return(undefined);
  }
}

/** The name counts when the first bytes are damaged, but not when a download has unzipped the file. */
function isZipped(name: string, start: Buffer): boolean {
  if (startsAsGzip(start)) return true;
  return name.endsWith(".gz") && savedKind(start) === undefined && start.includes(MEMBER_START);
}

async function* chunksOf(file: SavedFile): AsyncGenerator<Buffer> {
  try {
    if (typeof file === "string") yield* createReadStream(file, { highWaterMark: PIECE_BYTES });
    else yield* copiesOf(file.chunks);
  } catch (error) {
    throw new Error(`cannot read ${nameOf(file)}: ${(error as Error).message}`, { cause: error });
  }
}

/** Enough of a stream to tell its kind, and the whole stream. */
async function withStart<Part extends Buffer | Gap>(
  parts: AsyncIterable<Part>,
): Promise<[start: Buffer, whole: AsyncGenerator<Part>]> {
  const iterator = parts[Symbol.asyncIterator]();
  const first: Part[] = [];
  for (let length = 0; length < SNIFFED_BYTES; ) {
    const { done, value } = await iterator.next();
    if (done) break;
    first.push(value);
    if (Buffer.isBuffer(value)) length += value.length;
  }
  async function* whole(): AsyncGenerator<Part> {
    yield* first.splice(0);
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [Buffer.concat(first.filter((part) => Buffer.isBuffer(part)) as Buffer[]), whole()];
}
