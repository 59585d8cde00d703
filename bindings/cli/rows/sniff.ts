// Tells from the start of an input what it is, so that the wrong kind is refused by name.

import { type Chunks, NO_BYTES } from "../../addons/archive/bytes.js";
import { otherFormat, SNIFFED_BYTES } from "../../addons/archive/formats.js";
import { afterByteOrderMark } from "./url-lines.js";

export type Shape = "JSON rows" | "a JSON array" | "a multi-line JSON object" | "a table";

/** A title and some notes may stand above a table's header. */
const SNIFFED_LINES = 10;

/** A first field that is no URL or path, and then a delimiter. */
const LEADING_FIELD = /^[^/?#,;\t]*([,;\t])/;
const URL_IN_A_FIELD = /^(?:[^/?#]*[,;\t] *"?|")https?:\/\//i;
const NAMES_A_URL = /ur[li]|link/i;

export function requireText(start: Buffer, name: string): void {
  const advice = otherFormat(start);
  if (advice !== undefined) throw new Error(`${name} ${advice}`);
}

/**
 * Passes a stream on, once its first line that is not blank has been shown to `check`. It never
 * holds back a whole line, so a program that waits for each answer gets it.
 */
export async function* sniffed(chunks: Chunks, check: (start: Buffer) => void): Chunks {
  let start = NO_BYTES;
  let isChecked = false;
  for await (const chunk of chunks) {
    if (isChecked) {
      yield chunk;
      continue;
    }
    start = start.length === 0 ? chunk : Buffer.concat([start, chunk]);
    const text = start.toString("latin1", afterByteOrderMark(start), SNIFFED_BYTES);
    const first = text.search(/[^\t\n\r ]/);
    if (start.length < SNIFFED_BYTES && !/[\r\n]/.test(text.slice(Math.max(first, 0)))) continue;
    isChecked = first >= 0;
    if (isChecked) check(start);
    yield start;
    start = NO_BYTES;
  }
  if (start.length === 0) return;
  check(start);
  yield start;
}

/** Undefined for a list of URLs, and for whatever is not plainly one of the shapes. */
export function shapeOf(start: Buffer): Shape | undefined {
  const text = start.toString("latin1", afterByteOrderMark(start), SNIFFED_BYTES);
  if (/^\s*\{[ \t]*\r?\n\s*"/.test(text)) return "a multi-line JSON object";
  if (/^\s*\{\s*["}]/.test(text)) return "JSON rows";
  if (/^\s*\[\s*[{"\]]/.test(text)) return "a JSON array";
  const lines = text
    .split(/[\r\n]+/, SNIFFED_LINES)
    .map((line) => line.trim())
    .filter((line) => line !== "");
  const [first = "", second = ""] = lines;
  // A URL may hold a comma or a semicolon, but a tab after it starts another column.
  if (first.includes("\t") && second.includes("\t")) return "a table";
  if (first.startsWith("/") || /^\w+:\/\//.test(first)) return undefined;
  const delimiter = LEADING_FIELD.exec(first)?.[1];
  const isHeader =
    delimiter !== undefined && (second.includes(delimiter) || NAMES_A_URL.test(first));
  return isHeader || lines.some((line) => URL_IN_A_FIELD.test(line)) ? "a table" : undefined;
}
