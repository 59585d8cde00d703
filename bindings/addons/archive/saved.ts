import { requireDialect, requireOptionNames, wrongType } from "../../core/arguments.js";
import type { Dialect } from "../../core/types.js";
import type { RobotsRecord } from "../cache/record.js";
import { requireChoice, requireOptionalFunction } from "../options.js";
import { Answers } from "./answers.js";
import type { Capture, TakeCapture } from "./capture.js";
import { CaptureLog } from "./capture-log.js";
import { filesAt, nameOf, readFile, type SavedFile } from "./files.js";
import { WHAT_SAVED_IS } from "./formats.js";
import { decoded } from "./http.js";
import { type OnProblem, throwDamage } from "./problems.js";

export interface SavedOptions {
  /** Leaves out the captures that are dated later. A number is milliseconds since 1970. */
  asOf?: Date | number | undefined;
  /** As for the cache that will get the answers. It decides what counts as a file. @default "google" */
  dialect?: Dialect | undefined;
  /** Likewise. With `"disallow"`, a 401 or 403 replaces an earlier file. @default "allow" */
  forbidden?: "allow" | "disallow" | undefined;
  /** Hears of damage, after which reading goes on. Without it, damage throws. */
  onProblem?: OnProblem | undefined;
  /** Hears of each origin whose captures lead to nothing that was saved. */
  onUnknown?: ((robotsUrl: string) => void) | undefined;
  /** Hears now and then how many captures have been read. */
  onProgress?: ((count: number) => void) | undefined;
}

/** A capture as a record. */
export interface CaptureRecord extends RobotsRecord {
  /** What a later reading needs to follow redirects and revisits. Save it with the record, as it is. */
  robotstxtCapture: object;
}

const LISTENERS = ["onProblem", "onUnknown", "onProgress"] as const;

/**
 * The one answer that a crawler would have for each origin, from WARC files, files of records and
 * folders of them. The first comes when all have been read, since a redirect may lead into any.
 * @throws When a file cannot be read, is of another kind or has no usable record.
 * @example
 * for await (const { url, ...response } of savedAnswers(["crawl.warc.gz"])) cache.set(url, response);
 */
export async function* savedAnswers(
  files: readonly SavedFile[],
  options: SavedOptions = {},
): AsyncIterable<RobotsRecord> {
  requireArguments(files, options);
  const { asOf, dialect, forbidden, onProblem = throwDamage, onUnknown, onProgress } = options;
  const log = new CaptureLog();
  try {
    for await (const _ of readFiles(files, (capture, body) => log.add(capture, body), options))
      onProgress?.(log.length);
    const answers = new Answers(log, onProblem, { dialect, forbidden });
    let origins = 0;
    for (const [url, captures] of log.origins()) {
      origins++;
      const answer = answers.among(url, captures);
      if (answer === undefined) onUnknown?.(url);
      else yield answer;
    }
    if (origins === 0 && files[0] !== undefined) {
      const when = asOf === undefined ? "" : ` up to ${new Date(asOf).toISOString()}`;
      const names = nameOf(files[0]) + (files.length > 1 ? " or the other files" : "");
      throw new Error(`there is no response for a /robots.txt${when} in ${names}`);
    }
  } finally {
    log.close();
  }
}

/**
 * Every capture, as it is read: decoded, but with no redirect or revisit followed.
 * @throws When a file cannot be read, is of another kind or has no usable record.
 * @example
 * for await (const { url, status } of savedCaptures(["crawl.warc.gz"])) console.log(status, url);
 */
export async function* savedCaptures(
  files: readonly SavedFile[],
  options: SavedOptions = {},
): AsyncIterable<CaptureRecord> {
  requireArguments(files, options);
  const { onProblem = throwDamage, onProgress } = options;
  const pending: [Capture, Buffer][] = [];
  let count = 0;
  for await (const _ of readFiles(files, (...found) => pending.push(found), options)) {
    count += pending.length;
    onProgress?.(count);
    for (const [capture, saved] of pending.splice(0)) {
      const { url, location, fetchedAt, maxAgeMs, etag, lastModified, links } = capture;
      const { status, body } = decoded(capture, saved, onProblem);
      const response = { status, body: Buffer.from(body), fetchedAt, maxAgeMs, etag, lastModified };
      yield { url, ...response, ...(location && { location }), robotstxtCapture: links };
    }
  }
}

async function* readFiles(
  files: readonly SavedFile[],
  take: TakeCapture,
  { asOf = Number.POSITIVE_INFINITY, onProblem = throwDamage }: SavedOptions,
): AsyncGenerator<void> {
  const takeInTime: TakeCapture = (capture, body) => {
    if (capture.fetchedAt === undefined || capture.fetchedAt <= Number(asOf)) take(capture, body);
  };
  const all = files.flatMap<SavedFile>((one) => (typeof one === "string" ? filesAt(one) : one));
  for (const file of all) {
    const usable = yield* readFile(file, takeInTime, onProblem);
    if (usable === 0)
      throw new Error(`${nameOf(file)} is empty or has no usable record: ${WHAT_SAVED_IS}`);
    yield;
  }
}

function requireArguments(files: readonly SavedFile[], options: SavedOptions): void {
  if (!Array.isArray(files)) throw wrongType("files", "an array of paths", files);
  for (const file of files)
    if (typeof file !== "string" && !file?.chunks?.[Symbol.asyncIterator])
      throw wrongType("a file", "a path, or { name, chunks }", file);
  requireOptions(options, ["asOf", "dialect", "forbidden", ...LISTENERS]);
}

export function requireOptions(options: SavedOptions, names: readonly string[]): void {
  requireOptionNames(options, names);
  const { asOf = 0, dialect, forbidden } = options;
  if (!Number.isFinite(asOf instanceof Date ? asOf.getTime() : asOf))
    throw wrongType("asOf", "a Date, or milliseconds since 1970", asOf);
  requireDialect(dialect);
  requireChoice("forbidden", forbidden, ["allow", "disallow"]);
  for (const name of LISTENERS) requireOptionalFunction(name, options[name]);
}
