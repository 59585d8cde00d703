// The lines that start a WARC record or an HTTP message: a first line, `Name: value` lines, and a blank one.

import { remembered } from "../directives/common.js";
import { KIBIBYTE, SPACE } from "./bytes.js";

export const MAX_HEADER_BYTES: number = 256 * KIBIBYTE;
export const USUAL_HEADER_BYTES: number = KIBIBYTE;
const BLANK_LINE = /\n\r?\n/g;
const FOLD = /\r?\n/g;
const LINES_BY_NAME = new Map<string, RegExp>();

export interface Header {
  /** With one character for each byte. */
  readonly text: string;
  /** Where the blank line ends. Undefined when there is none. */
  readonly end: number | undefined;
}

export function readHeader(bytes: Buffer, start: number, limit: number): Header {
  for (let length = USUAL_HEADER_BYTES; ; length *= 4) {
    const text = bytes.toString("latin1", start, Math.min(limit, start + length));
    BLANK_LINE.lastIndex = 0;
    if (BLANK_LINE.test(text))
      return { text: text.slice(0, BLANK_LINE.lastIndex), end: start + BLANK_LINE.lastIndex };
    if (text.length < length || length >= MAX_HEADER_BYTES) return { text, end: undefined };
  }
}

/** The value of the first line with this name, in any case. */
export function fieldOf({ text }: Header, name: string): string | undefined {
  const lines = linesNamed(name);
  return lines.test(text) ? valueAt(text, lines.lastIndex) : undefined;
}

/** The value of each line with this name, in any case. */
export function valuesOf({ text }: Header, name: string): string[] {
  const lines = linesNamed(name);
  const values: string[] = [];
  while (lines.test(text)) values.push(valueAt(text, lines.lastIndex));
  return values;
}

function linesNamed(name: string): RegExp {
  const lines = remembered(LINES_BY_NAME, name, () => new RegExp(`\\n${name}:`, "gi"));
  lines.lastIndex = 0;
  return lines;
}

function valueAt(text: string, start: number): string {
  const lineEnd = text.indexOf("\n", start);
  let end = lineEnd;
  // A value may be folded: it goes on in the lines below that start with a blank.
  while (end >= 0 && (text[end + 1] === " " || text[end + 1] === "\t"))
    end = text.indexOf("\n", end + 1);
  const isFolded = end !== lineEnd;
  if (end < 0) end = text.length;
  // `trim` would also take the byte 0xA0 off the end of a character like "à".
  while (start < end && text.charCodeAt(start) <= SPACE) start++;
  while (start < end && text.charCodeAt(end - 1) <= SPACE) end--;
  return isFolded ? text.slice(start, end).replace(FOLD, "") : text.slice(start, end);
}
