// SAVED on the command line. The archive add-on reads it, and a tally hears what was lost on the way.

import { type SavedFile, savedAnswers, savedCaptures } from "robotstxt-wasm/archive";
import { type Outcome, type RobotsRecord, writeRecord } from "robotstxt-wasm/cache";
import { filesAt } from "../addons/archive/files.js";
import { isWebUrl } from "./download.js";
import { chunksOf, nameOf, STANDARD_INPUT } from "./input.js";
import { type Options, UsageError } from "./options.js";
import { Output } from "./output.js";
import { Tally } from "./tally.js";
import { countOf, escapeControls, warn, withProgress } from "./terminal.js";

/** The files that the SAVED arguments stand for, in the order in which they are read. */
export function listSaved(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (isWebUrl(path)) throw new Error(`cannot read ${path}: download saved responses first`);
    return path === STANDARD_INPUT ? path : filesAt(path);
  });
}

export function requireSaved(subcommand: string, paths: readonly string[]): string[] {
  if (paths.length > 0) return listSaved(paths);
  throw new UsageError(
    `${subcommand} needs at least one SAVED: a WARC file, a file of records, or a folder of them`,
  );
}

/** One answer for each origin. All origins are counted, those with no answer too. */
export async function* answersIn(
  paths: readonly string[],
  { "as-of": asOf, dialect, forbidden }: Options,
  tally: Tally,
  onUnknown?: (robotsUrl: string) => void,
): AsyncGenerator<RobotsRecord & { outcome: Outcome }> {
  let [read, undated] = [0, 0];
  const answers = savedAnswers(paths.map(fileAt), {
    asOf,
    dialect,
    forbidden,
    onProblem: tally.onProblem,
    onUnknown(robotsUrl) {
      tally.add("unresolved");
      onUnknown?.(robotsUrl);
    },
    onProgress: (count) => (read = count),
  })[Symbol.asyncIterator]();
  // The first answer comes when all the files have been read.
  let next = await withProgress(() => `${countOf(read, "saved response")} read`, answers.next());
  for (; !next.done; next = await answers.next()) {
    if (next.value.fetchedAt === undefined) undated++;
    yield Object.assign(next.value, { outcome: tally.addResponse(next.value) });
  }
  if (asOf !== undefined && undated > 0)
    warn(`--as-of could not be applied to ${countOf(undated, "response")} with no ISO 8601 date`);
}

/** The `responses` subcommand. */
export async function printResponses(options: Options, args: string[]): Promise<void> {
  const files = requireSaved("responses", args);
  const tally = new Tally(options);
  const records = options.captures
    ? savedCaptures(files.map(fileAt), { asOf: options["as-of"], onProblem: tally.onProblem })
    : answersIn(files, options, tally);
  const output = Output.standard();
  try {
    for await (const record of records) await output.add(`${escapeControls(lineOf(record))}\n`);
  } finally {
    await output.close();
  }
  tally.report();
  tally.requireNoLoss();
}

function lineOf(record: RobotsRecord & { robotstxtCapture?: object }): string {
  const { robotstxtCapture } = record;
  const line = writeRecord(record.url, record);
  if (robotstxtCapture === undefined) return line;
  return `${line.slice(0, -1)},${JSON.stringify({ robotstxtCapture }).slice(1)}`;
}

function fileAt(path: string): SavedFile {
  return path === STANDARD_INPUT ? { name: nameOf(path), chunks: chunksOf(path) } : path;
}
