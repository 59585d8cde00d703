import { createReadStream, fstatSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Dialect, Notice, RobotsTxt } from "robotstxt-wasm";
import { LIMITS, parse } from "robotstxt-wasm";
import { savedKind } from "robotstxt-wasm/archive";
import { meaningOf } from "robotstxt-wasm/cache";
import { KIBIBYTE, MEBIBYTE } from "../addons/archive/bytes.js";
import { MAX_READ_BYTES } from "../core/constants.js";
import { download, isWebUrl, NoFileError } from "./download.js";
import { type Options, UsageError } from "./options.js";
import { warn } from "./terminal.js";

export const STANDARD_INPUT = "-";

/** What messages say of a body that the parser does not read to its end. */
export const TOO_LARGE: string = `is over ${LIMITS.bodyBytes / MEBIBYTE} MiB`;

/** How much is read or unzipped at once. Other threads do that, and with this much seldom wait. */
export const CHUNK_BYTES: number = 512 * KIBIBYTE;

const NOTICES: Record<Notice, string> = {
  truncated: `${TOO_LARGE}, so only the lines before that were read`,
  "utf-16": "is UTF-16, in which crawlers find no rules: save it as UTF-8",
  compressed: "is compressed, so crawlers find no rules in it: unpack it first",
  html: "is a web page, not a robots.txt file, so it has no rules",
};

/** A file whose bytes were read, but are not text. It may hold rules, so it must not pass for one with none. */
export class NotTextError extends Error {}

export interface RobotsFile {
  readonly robots: RobotsTxt;
  readonly isForbidden: boolean;
}

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

export async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    const options = { highWaterMark: CHUNK_BYTES };
    if (path !== STANDARD_INPUT) return yield* createReadStream(path, options);
    const kind = fstatSync(0);
    // Node would give an empty stream for it.
    if (kind.isDirectory()) throw new Error("it is a directory");
    yield* kind.isFile() ? createReadStream("", { ...options, fd: 0 }) : process.stdin;
  } catch (error) {
    throw new Error(`cannot read ${nameOf(path)}: ${(error as Error).message}`);
  }
}

/** Reads a file or a URL. Stops a little past the parser's limit, so an endless input is no trouble. */
export async function readBody(path: string): Promise<Buffer> {
  if (isWebUrl(path)) return download(path);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunksOf(path)) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= MAX_READ_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, MAX_READ_BYTES));
}

export function warnOf(path: string, notice: Notice): void {
  warn(`${nameOf(path)} ${NOTICES[notice]}`);
}

/**
 * Parses a FILE. A site that has none allows everything, unless it will not show it and
 * `--forbidden disallow` is given: then the result has `isForbidden`, and nothing is allowed.
 */
export async function readRobots(
  path: string,
  { dialect, forbidden }: Options,
): Promise<RobotsFile> {
  try {
    return { robots: parseFile(await readBody(path), path, dialect), isForbidden: false };
  } catch (error) {
    if (!(error instanceof NoFileError)) throw error;
    const isForbidden = error.isForbidden && forbidden === "disallow";
    warn(`${error.message}, so ${isForbidden ? "nothing" : "everything"} is allowed`);
    return { robots: parse("", { dialect }), isForbidden };
  }
}

function parseFile(body: Buffer, path: string, dialect: Dialect): RobotsTxt {
  const saved = savedKind(body);
  // Read as a robots.txt, it would have no rules and so allow everything.
  if (saved !== undefined) {
    throw new Error(
      `${nameOf(path)} holds saved responses (${saved}), not one site's robots.txt: to judge URLs by them, use "robotstxt filter --responses"`,
    );
  }
  const robots = parse(body, { dialect });
  for (const notice of robots.notices) warnOf(path, notice);
  const { fault } = meaningOf({ status: 200, body }, { dialect });
  if (fault !== undefined) throw new NotTextError(`cannot read ${nameOf(path)}: ${fault}`);
  return robots;
}

/** To open a report's file empties it, so it must be none of the other files that the run uses. */
export function requireOwnFile(option: string, path: string | undefined, used: string[]): void {
  if (path === undefined) return;
  if (path === STANDARD_INPUT)
    throw new UsageError(`${option} needs a file, because standard output is in use`);
  const statOf = (name: string) => statSync(name, { throwIfNoEntry: false });
  const own = statOf(path);
  const isInUse =
    own === undefined
      ? // A file that is still to be made has only its name to go by.
        used.some((name) => resolve(name) === resolve(path))
      : own.isFile() &&
        [fstatSync(0), fstatSync(1), ...used.map(statOf)].some(
          (other) => other?.dev === own.dev && other.ino === own.ino,
        );
  if (isInUse)
    throw new UsageError(
      `${option} would overwrite ${path}, which this run uses: name another file`,
    );
}
