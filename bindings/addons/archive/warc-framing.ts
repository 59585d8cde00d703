// Cuts a stream into WARC records, by one rule: a record is sound when the next one starts where its
// Content-Length says. Nothing inside a sound record is taken for a record, since a site could forge
// one. After any other, reading goes on at the next bytes that look like a record.

import { createHash } from "node:crypto";
import { LF, MEBIBYTE } from "./bytes.js";
import {
  fieldOf,
  type Header,
  MAX_HEADER_BYTES,
  readHeader,
  USUAL_HEADER_BYTES,
} from "./header.js";
import { CUT_OFF, type Fault, lossOf } from "./problems.js";
import type { Window } from "./window.js";

const MAGIC = "WARC/";
/** Enough for a version line and the name of a field. */
const RECORD_START_BYTES = 64;
const MAGIC_BYTES = Buffer.from(MAGIC);
const RECORD_START = /WARC\/\d+\.\d+ *\r?\n[\w-]+:/;
const RECORD_HERE = new RegExp(`^${RECORD_START.source}`);
const NOT_A_CONTROL = /[\t\n\r -\xff]+/g;
/** More than a few changed bytes make. */
const MAX_CONTROLS = 48;
const DIGEST = /^(md5|sha-?(?:1|256|512)): *([\da-z]+)=*$/i;
const BASE32_DIGITS = "abcdefghijklmnopqrstuvwxyz234567";

/** Twice the body limit leaves room for HTTP headers and the sizes of chunks. */
const MAX_BLOCK_BYTES = 8 * MEBIBYTE;
/** The standard puts this after a block. Some writers put other line ends, or none. */
const TRAILER = "\r\n\r\n";
const BEFORE_A_RECORD = /^[\r\n]*(?:WARC\/|W?A?R?C?$)/;
/** What may stand between records. Zero bytes may not: they are what a lost part of a disk reads as. */
const BLANKS = new Set<number | undefined>(Buffer.from("\t\n\r \ufeff"));

const NO_RECORD = "no WARC record starts there";
const NO_LENGTH = "its header is damaged, or has no Content-Length";
const WRONG_LENGTH = "its Content-Length is wrong";
const PAST_THE_END = `${CUT_OFF.cause} before its end, or ${WRONG_LENGTH}`;
const UNDECIDED =
  "it ends where a record inside it ends, and no digest shows whether it was cut off or only quotes one";

export interface WarcRecord {
  readonly header: Header;
  /** What follows the header. With `isCut`, it is only the start of a very long block. */
  readonly block: Buffer;
  readonly isCut: boolean;
}

export class WarcFraming {
  #lastRecordBytes = 0;
  /** Where the last block ends that was searched for records. To search none twice keeps the time linear. */
  #searchedTo = 0;

  /** The listeners also get the offset at which the record starts in the unzipped file. */
  constructor(
    private readonly window: Window,
    private readonly onRecord: (record: WarcRecord, offset: number) => void,
    private readonly onDamage: (header: Header, offset: number, fault: Fault) => void,
  ) {}

  /** Yields whenever it is about to read more. */
  async *read(): AsyncGenerator<void> {
    const { window } = this;
    for (;;) {
      while (BLANKS.has(window.bytes[window.at])) window.at++;
      const { bytes, at, offset } = window;
      const header = readOwnHeader(bytes, at);
      const [start = at, end] = [header.end, statedEndOf(header)];
      const keptEnd = Math.min(end ?? start, start + MAX_BLOCK_BYTES);
      const needed = Math.max(MAX_HEADER_BYTES, keptEnd - at + RECORD_START_BYTES);
      if (window.lacks(needed)) {
        yield;
        // Twice as much, so that a run of wrong lengths does not move the window for each.
        await window.fill(2 * needed);
      } else if (at >= bytes.length) {
        return;
      } else if (end === undefined || !startsARecord(header)) {
        await this.#skip(header, startsARecord(header) ? NO_LENGTH : NO_RECORD);
      } else {
        const record = { header, block: bytes.subarray(start, keptEnd), isCut: keptEnd < end };
        const mayHoldRecords = record.isCut || indexOfRecord(bytes, start, end) !== undefined;
        // Nearly every record is plainly sound, and an `await` for each would be slow.
        const isPlain = !mayHoldRecords && isBoundary(bytes, end);
        const cause = isPlain ? undefined : await this.#faultOf(record, end, mayHoldRecords);
        if (cause === undefined) this.onRecord(record, offset);
        else if (cause === UNDECIDED) this.onDamage(header, offset, { cause, kind: "stretch" });
        else {
          await this.#skip(header, cause);
          continue;
        }
        [window.at, this.#lastRecordBytes] = [end, end - at];
      }
    }
  }

  /**
   * The rule can mislead in two ways: a record that was cut off may claim the next ones and end where
   * one of them does, and junk may follow a sound record. A digest or else the HTTP length decides.
   */
  async #faultOf(
    record: WarcRecord,
    end: number,
    mayHoldRecords: boolean,
  ): Promise<string | undefined> {
    const { header, block, isCut } = record;
    const { window } = this;
    // From the block's last byte, which shows whether the stream reaches that far.
    const ending = await window.peek(end - 1, 1 + RECORD_START_BYTES);
    if (ending.length === 0) return PAST_THE_END;
    const endsWell = isBoundary(ending, 1);
    if (!endsWell && !textAt(ending, 1).startsWith(TRAILER)) return WRONG_LENGTH;

    let hasSwallowed = false;
    if (mayHoldRecords) {
      if (window.offset < this.#searchedTo) return endsWell ? UNDECIDED : WRONG_LENGTH;
      this.#searchedTo = window.offset + end - window.at;
      const tail = await window.peek(end - block.length, block.length + RECORD_START_BYTES);
      hasSwallowed = endsInInnerRecord(tail, block.length, endsWell);
    }
    if (endsWell && !hasSwallowed) return undefined;
    const isAsWritten = isCut ? undefined : matchesItsDigest(header, block);
    if (isAsWritten !== undefined) return isAsWritten ? undefined : WRONG_LENGTH;
    const httpEnd = httpEndOf(window.bytes, header) ?? Number.NaN;
    if (endsWell)
      return httpEnd < end && isBoundary(window.bytes, httpEnd) ? WRONG_LENGTH : UNDECIDED;
    // A blank line in the text looks like a trailer, but leaves the line before it with no end.
    return !hasSwallowed && (httpEnd === end || ending[0] === LF) ? undefined : WRONG_LENGTH;
  }

  /** Reports what is under the reader, and moves to the next record. */
  async #skip(header: Header, cause: string): Promise<void> {
    const { window } = this;
    const { bytes, at, offset } = window;
    const [end = at, httpEnd = at] = [statedEndOf(header), httpEndOf(bytes, header)];
    // Where the HTTP message shows its own end, what a site wrote in it need not be searched.
    const isDelimited =
      httpEnd > at && httpEnd < bytes.length && httpEnd !== end && isBoundary(bytes, httpEnd);
    window.at = isDelimited ? httpEnd : at + 1;
    let next: number | undefined;
    do {
      if (window.lacks(MAX_HEADER_BYTES)) await window.fill(2 * MAX_HEADER_BYTES);
      const limit = window.bytes.length - (window.hasEnded ? 0 : RECORD_START_BYTES);
      next = indexOfRecord(window.bytes, window.at, limit);
      window.at = next ?? limit;
    } while (next === undefined && !window.hasEnded);

    const isUnfinished =
      header.end === undefined && MAGIC.startsWith(header.text.slice(0, MAGIC.length));
    if (next === undefined && (isUnfinished || cause === PAST_THE_END))
      return this.onDamage(header, offset, CUT_OFF);
    const nextBytes = (statedEndOf(readOwnHeader(window.bytes, window.at)) ?? 0) - window.at;
    const statedBytes = end === at && header.text.includes("\0") ? 0 : Math.max(end, httpEnd) - at;
    const kind = lossOf(window.offset - offset, statedBytes, [this.#lastRecordBytes, nextBytes]);
    this.onDamage(header, offset, { cause, kind });
  }
}

/**
 * Whether a block's stated `end` belongs to a record inside it: as that record's own end, or with
 * junk after it, as a blank line in it. A record that a page only quotes ends sooner.
 */
function endsInInnerRecord(bytes: Buffer, end: number, endsWell: boolean): boolean {
  const next = end + textAt(bytes, end).search(/[^\r\n]|$/);
  let at = indexOfRecord(bytes, 0, end);
  for (; at !== undefined; at = indexOfRecord(bytes, at + 1, end)) {
    const innerEnd = statedEndOf(readOwnHeader(bytes, at)) ?? 0;
    if (innerEnd >= next - TRAILER.length && (innerEnd <= next || !endsWell)) return true;
  }
  return false;
}

/** Whether the next record, or the end of the file, follows. */
function isBoundary(bytes: Buffer, at: number): boolean {
  return at <= bytes.length && BEFORE_A_RECORD.test(textAt(bytes, at));
}

function textAt(bytes: Buffer, at: number): string {
  return bytes.toString("latin1", at, at + RECORD_START_BYTES);
}

/** Where the first thing that looks like a record starts, from `start` and before `limit`. */
export function indexOfRecord(bytes: Buffer, start = 0, limit = bytes.length): number | undefined {
  let at = bytes.indexOf(MAGIC_BYTES, start);
  for (; at >= 0 && at < limit; at = bytes.indexOf(MAGIC_BYTES, at + 1))
    if (RECORD_HERE.test(textAt(bytes, at))) return at;
  return undefined;
}

/** A header that was cut off must not take the next record's length and block for its own URL. */
export function readOwnHeader(bytes: Buffer, start: number): Header {
  const usual = readHeader(bytes, start, start + USUAL_HEADER_BYTES);
  if (usual.end !== undefined && !usual.text.includes(MAGIC, 1)) return usual;
  let next = indexOfRecord(bytes, start + 1);
  // A URL may end as a version line does. A record starts there only if the fields start over.
  const firstField = /\n[\w-]+:/.exec(usual.text)?.[0] ?? "";
  const isInValue = (at: number): boolean =>
    at < (usual.end ?? 0) && !usual.text.includes(firstField, at - start);
  while (next !== undefined && isInValue(next)) next = indexOfRecord(bytes, next + 1);
  return readHeader(bytes, start, next ?? bytes.length);
}

function startsARecord({ text }: Header): boolean {
  return RECORD_HERE.test(text);
}

/**
 * Where the block after a header ends, by its Content-Length. Undefined when it has none, or when
 * junk has overwritten so much that the length may be a later record's.
 */
function statedEndOf(header: Header): number | undefined {
  const { text, end } = header;
  if (text.includes("\0") && text.replace(NOT_A_CONTROL, "").length > MAX_CONTROLS)
    return undefined;
  const length = Number(fieldOf(header, "Content-Length") || Number.NaN);
  return end !== undefined && Number.isSafeInteger(length) && length >= 0
    ? end + length
    : undefined;
}

/** Where the HTTP message in a record's block ends, by its own Content-Length. */
function httpEndOf(bytes: Buffer, { end }: Header): number | undefined {
  const http = end === undefined ? undefined : readOwnHeader(bytes, end);
  // After a cut, the next record's header may stand there, and it has a length too.
  return http?.text.startsWith("HTTP/") && !RECORD_START.test(http.text)
    ? statedEndOf(http)
    : undefined;
}

/** Whether a block is what its writer saw. Undefined when the header has no digest that can tell. */
function matchesItsDigest(header: Header, block: Buffer): boolean | undefined {
  const ofBlock = matches(fieldOf(header, "WARC-Block-Digest"), block);
  if (ofBlock !== undefined) return ofBlock;
  const http = readHeader(block, 0, block.length);
  // Writers differ on whether a payload's digest is taken before or after it is decoded.
  if (!http.text.startsWith("HTTP/") || /\n(?:Transfer|Content)-Encoding:/i.test(http.text))
    return undefined;
  return matches(fieldOf(header, "WARC-Payload-Digest"), block.subarray(http.end));
}

function matches(digest: string | undefined, bytes: Buffer): boolean | undefined {
  const [, algorithm, value] = DIGEST.exec(digest?.toLowerCase() ?? "") ?? [];
  if (algorithm === undefined) return undefined;
  const hash = createHash(algorithm.replace("-", "")).update(bytes).digest();
  const bits = Array.from(hash, (byte) => byte.toString(2).padStart(8, "0")).join("");
  const base32 = bits.replace(/.{1,5}/g, (five) =>
    BASE32_DIGITS.charAt(Number.parseInt(five.padEnd(5, "0"), 2)),
  );
  const spelt = [hash.toString("hex"), base32].find(({ length }) => length === value?.length);
  return spelt === undefined ? undefined : spelt === value;
}
