// Captures as lines of JSON: records of format 1, with one more key for what only a WARC file knows.

import { isUtf8 } from "node:buffer";
import { robotsUrl } from "../cache/location.js";
import { type RobotsRecord, readRecord } from "../cache/record.js";
import { DEAD_END, isOdd, isRedirect, OK } from "../cache/status.js";
import { parseIsoTime } from "../cache/time.js";
import { blocksOf, CR, LF, MAX_LINE_BYTES, MEBIBYTE } from "./bytes.js";
import {
  BAD_GATEWAY,
  type Capture,
  factsOf,
  type Links,
  type Parts,
  plainUrl,
  plainUrlIfAny,
  type Reading,
  UNREADABLE,
} from "./capture.js";
import { CUT_OFF, type Fault, type Place, skipped, ZEROS } from "./problems.js";

const LINKS_KEY = "robotstxtCapture";
/** Inside a string the quotes of these would be escaped, so a site cannot put them in its file. */
const RECORD_START = /\{\s*"url"\s*:/g;
const URL_FIELD = /"url"\s*:\s*"([^"]*)"/;
const DATE_FIELD = /"fetchedAt"\s*:\s*"([^"]*)"/;
/** A stray line end makes two broken lines of one record. */
const MAX_LINES_OF_A_RECORD = 2;
/** After so many broken records on one line, the rest of it is given up. */
const MAX_BROKEN_PIECES = 16;
/** Outside its strings, JSON takes up to 30 times its length in memory. */
const MAX_STRUCTURE_BYTES = 4 * MEBIBYTE;
const [QUOTE, BACKSLASH] = Buffer.from('"\\');
const NOT_JSON = "it is not JSON, or is cut off";
const TOO_LONG = "it is longer than 64 MiB";

/** Yields after each block of lines. */
export async function* readRecords(parts: Parts, reading: Reading): AsyncGenerator<void> {
  const { file, onProblem } = reading;
  let line = 0;
  /** How many lines have not been JSON since the last sound record. */
  let brokenLines = 0;
  for await (const { remains, chunks } of parts) {
    takeDamaged(remains, { file, line }, reading);
    for await (const { bytes, ends } of blocksOf(chunks, { json: true })) {
      for (const [index, end] of ends.entries()) {
        const [place, soundBefore] = [{ file, line: ++line }, reading.soundRecords];
        const fault = readLine(bytes.subarray(ends[index - 1], end), place, reading);
        if (reading.soundRecords > soundBefore) brokenLines = 0;
        const isStretch = fault?.cause === NOT_JSON && ++brokenLines > MAX_LINES_OF_A_RECORD;
        if (fault) onProblem(skipped(place, fault.cause, isStretch ? "stretch" : fault.kind));
      }
      yield;
    }
  }
}

function readLine(line: Buffer, place: Place, reading: Reading): Fault | undefined {
  const cause = takeRecord(line, place, reading);
  if (cause === undefined) return undefined;
  if (cause !== NOT_JSON) {
    takeDamaged(line, place, reading);
    return { cause, kind: cause === TOO_LONG ? "stretch" : "record" };
  }
  // Where a line end is lost, as after a record that was cut off, the next record is still whole.
  const text = line.toString("latin1");
  let [broken, isLastBroken] = [0, false];
  for (let start = 0; start < line.length && broken < MAX_BROKEN_PIECES; ) {
    RECORD_START.lastIndex = start + 1;
    const piece = line.subarray(start, RECORD_START.exec(text)?.index);
    start += piece.length;
    isLastBroken = takeRecord(piece, place, reading) !== undefined;
    if (isLastBroken) takeDamaged(piece, place, reading);
    broken += Number(isLastBroken);
  }
  if (broken === 0) return undefined;
  if (broken > 1 || line.includes(ZEROS)) return { cause, kind: "stretch" };
  const isCutOff = isLastBroken && line.at(-1) !== LF && line.at(-1) !== CR && text.includes("{");
  return isCutOff ? CUT_OFF : { cause, kind: "record" };
}

/** Gives the cause, if it cannot be used. */
function takeRecord(bytes: Buffer, place: Place, reading: Reading): string | undefined {
  if (bytes.length > MAX_LINE_BYTES) return TOO_LONG;
  if (bytes.length > MAX_STRUCTURE_BYTES && structureBytesOf(bytes) > MAX_STRUCTURE_BYTES)
    return NOT_JSON;
  const text = bytes.toString().trim();
  if (text === "") return undefined;
  let found: [Capture, Buffer];
  try {
    found = captureOfRecord(text, place);
  } catch (error) {
    // The message of `JSON.parse` quotes the line, which may hold a password.
    return error instanceof SyntaxError ? NOT_JSON : (error as Error).message;
  }
  // To decode other bytes would change the rules that hold them, which would then match nothing.
  if (!isUtf8(bytes)) return "it is not UTF-8: save the file as UTF-8";
  reading.take(...found);
  reading.soundRecords++;
  return undefined;
}

/** If the start of a damaged record shows its URL, it counts as an unreadable response of that origin. */
function takeDamaged(bytes: Buffer, place: Place, { take }: Reading): void {
  const text = bytes.toString("utf8", 0, MEBIBYTE);
  const url = plainUrlIfAny(URL_FIELD.exec(text)?.[1]?.replaceAll("\\/", "/"));
  if (url === undefined) return;
  const fetchedAt = parseIsoTime(DATE_FIELD.exec(text)?.[1]);
  take({ url, status: OK, fetchedAt, links: { speaksFor: robotsUrl(url) }, ...place }, UNREADABLE);
}

/** How many bytes of JSON lie outside its strings. */
function structureBytesOf(json: Buffer): number {
  let count = 0;
  for (let at = 0; at < json.length; at++, count++)
    if (json[at] === QUOTE)
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
  return count;
}

/** @throws A SyntaxError when the line is not JSON, and another error when it is no record. */
export function captureOfRecord(line: string, place: Place): [Capture, Buffer] {
  const record = responseIn(line);
  const { status, location, fetchedAt, maxAgeMs, etag, lastModified } = record;
  const url = plainUrl(record.url);
  // A header has one character for each byte.
  const getLocation = (): string => Buffer.from(location ?? "").toString("latin1");
  const redirect = location === undefined ? undefined : factsOf(url, status, getLocation);
  const saved = savedLinksIn(line);
  // A record speaks for its origin whichever URL it names, unless it was some other page of a WARC file.
  const speaks = saved === undefined || saved.speaksFor !== undefined || url === robotsUrl(url);
  const speaksFor = speaks ? robotsUrl(url) : undefined;
  const links = { mayBeSeveral: redirect?.mayBeSeveral, ...saved, speaksFor };
  const capture = { url, status, fetchedAt, maxAgeMs, etag, lastModified, links, ...place };
  return [Object.assign(capture, redirect), Buffer.from(record.body)];
}

/** Tools that rewrite JSON put null for a key that a record lacks, and no link is an object. */
function savedLinksIn(line: string): Links | undefined {
  const saved = line.includes(`"${LINKS_KEY}"`) && JSON.parse(line)[LINKS_KEY];
  if (!saved) return undefined;
  return Object.fromEntries(Object.entries(saved).filter(([, value]) => typeof value !== "object"));
}

/** `readRecord` refuses an odd status and a redirect to nowhere. A site may send either, so here they are no damage. */
function responseIn(line: string): RobotsRecord {
  try {
    return readRecord(line);
  } catch (error) {
    const fields = JSON.parse(line);
    if (typeof fields?.status !== "number") throw error;
    // Only null says that the site named no target. With no such key, it may just not have been saved.
    if (isOdd(fields.status)) fields.status = BAD_GATEWAY;
    else if (isRedirect(fields.status) && fields.location === null) fields.status = DEAD_END;
    else throw error;
    return readRecord(JSON.stringify(fields));
  }
}
