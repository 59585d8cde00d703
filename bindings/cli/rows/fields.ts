// The fields of a row, as RFC 4180 and spreadsheets write them. A CSV library would not do: a row
// must come out byte for byte, and a run must go on after one that is too long.

import { CR, LF, SPACE } from "../../addons/archive/bytes.js";
import { MAX_CELL_BYTES } from "./batch.js";
import { afterByteOrderMark } from "./url-lines.js";

/** Stands for the delimiter of a table with one column. No byte equals it. */
export const NO_DELIMITER = -1;
const QUOTE = 0x22;

/** Fields past this many are counted but not held, so that a row of delimiters cannot fill the heap. */
const MAX_COLUMNS = 100_000;

export interface Row {
  readonly bytes: Buffer;
  /** The place just before its first field, and then that of each field's delimiter or line end. */
  readonly bounds: number[];
  readonly count: number;
  /** Whether it has a quoted field, and so may have several lines. */
  readonly isQuoted: boolean;
  /** Where it ends, before its line end and after it. */
  readonly textEnd: number;
  readonly end: number;
}

/**
 * Reads the row at `start` in some whole lines, or says why it has no end.
 * "open quote": the bytes ran out inside a quoted field.
 * "stray quote": a field closes on a later line with text after its quote, which no CSV writer does.
 */
export function readRow(
  bytes: Buffer,
  start: number,
  delimiter: number,
  hasQuotes: boolean,
): Row | "open quote" | "stray quote" {
  let at = afterByteOrderMark(bytes, start);
  const bounds = [at - 1];
  let count = 0;
  let isQuoted = false;
  for (; ; at++) {
    while (bytes[at] === SPACE) at++;
    const opening = hasQuotes && bytes[at] === QUOTE ? at : -1;
    if (opening >= 0) {
      isQuoted = true;
      at = afterClosingQuote(bytes, opening + 1);
      if (at < 0) return "open quote";
      while (bytes[at] === SPACE) at++;
    }
    const plainStart = at;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === delimiter || byte === LF || byte === CR) break;
    }
    // Text after the closing quote is harmless within one line, as in `"Hi" he said`.
    if (opening >= 0 && at > plainStart && lineEndsIn(bytes.subarray(opening, at)) > 0)
      return "stray quote";
    if (count++ < MAX_COLUMNS) bounds.push(at);
    if (bytes[at] !== delimiter) break;
  }
  const end = Math.min(bytes.length, at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1));
  return { bytes, bounds, count, isQuoted, textEnd: at, end };
}

/** Reads one line, with its quotes as plain text. */
export function readLine(bytes: Buffer, start: number, delimiter: number): Row {
  return readRow(bytes, start, delimiter, false) as Row;
}

/** A doubled quote closes nothing. The result is -1 if no other does. */
function afterClosingQuote(bytes: Buffer, start: number): number {
  let quote = bytes.indexOf(QUOTE, start);
  while (quote >= 0 && bytes[quote + 1] === QUOTE) quote = bytes.indexOf(QUOTE, quote + 2);
  return quote < 0 ? quote : quote + 1;
}

/** A field with its quotes undone. A missing one is empty, and one too long for a URL is cut. */
export function fieldAt({ bytes, bounds, isQuoted }: Row, column: number): string {
  const end = bounds[column + 1];
  if (end === undefined) return "";
  const start = (bounds[column] as number) + 1;
  const field = bytes.toString("latin1", start, Math.min(end, start + MAX_CELL_BYTES + 1));
  if (!isQuoted || field.length > MAX_CELL_BYTES || !/^ *"/.test(field)) return field;
  const [opening, closing] = [field.indexOf('"'), field.lastIndexOf('"')];
  return field.slice(opening + 1, closing).replaceAll('""', '"') + field.slice(closing + 1);
}

export function hasTextFrom(row: Row, first: number): boolean {
  for (let column = first; column < row.count; column++)
    if (column >= MAX_COLUMNS || fieldAt(row, column).trim() !== "") return true;
  return false;
}

export function lineEndsIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) count++;
  for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1))
    if (bytes[at + 1] !== LF) count++;
  return count;
}
