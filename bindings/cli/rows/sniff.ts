// Tells from the start of an input what it is, so that the wrong kind is refused by name.

import { type Chunks, NO_BYTES } from "../../addons/archive/bytes.js";
import { otherFormat, SNIFFED_BYTES } from "../../addons/archive/formats.js";
import { isUrlOrPath } from "./batch.js";
import { afterByteOrderMark } from "./url-lines.js";

export type Shape = "JSON rows" | "a JSON array" | "a multi-line JSON object" | "a table";

/** A title and some notes may stand above a table's header. */
const SNIFFED_LINES = 10;

/** A first field that is no URL or path, and then a delimiter. */
const LEADING_FIELD = /^[^/?#,;\t]*([,;\t])/;
const URL_IN_A_FIELD = /^(?:[^/?#]*[,;\t] *"?|")https?:\/\//i;
/** It may go on over lines that have no delimiter. */
const QUOTED_CELL = /^[^"?]*[,;\t]"/;
/** A title, a comment or a total, which has no slash in its first word. */
const NOTE = /^[^\s/]*(?:\s|$)/;
const NAMES_A_URL = /ur[li]|link/i;

/** A semicolon before a parameter, as in `;jsessionid=1`, is part of its URL. */
const DELIMITER = /[,\t]|;(?![\w-]+=)/;
/** Few URLs hold a delimiter, so this many lines in a row that do are taken for a table. */
const TELLING_LINES = 5;
/** No URL has a tab, and hardly any has a delimiter before a blank, a quote or another URL. */
const PLAIN_DELIMITER = /\t|[,;](?:[ "]|https?:\/\/)/i;
/** Where URLs do have them: `?ids=1,2`, `/@51.5,0.1`, `/Washington,_D.C.` and `/news,12,title.html`. */
const DELIMITER_IN_A_URL = /^[^,;]*(?:[?#@=]|[,;](?:[_%+]|-\D|.*(?:\/|\.[a-z]{3,5})(?:\?|$)))/i;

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
  if (first.includes("\t") && second.includes("\t")) return "a table";
  // JSON rows have commas and quotes too, and the first of them may have lost its start.
  if (!second.startsWith("{") && haveCells(lines.filter((line) => !NOTE.test(line))))
    return "a table";
  if (isUrlOrPath(first)) return undefined;
  const delimiter = LEADING_FIELD.exec(first)?.[1];
  const isHeader =
    delimiter !== undefined && (second.includes(delimiter) || NAMES_A_URL.test(first));
  return isHeader || lines.some((line) => URL_IN_A_FIELD.test(line)) ? "a table" : undefined;
}

/** Whether lines are rows like `https://h/a.pdf,200`. As URLs they would slip past `/*.pdf$`. */
function haveCells(lines: readonly string[]): boolean {
  const [first = ""] = lines;
  if (QUOTED_CELL.test(first)) return true;
  if (!lines.every((line) => DELIMITER.test(line))) return false;
  if (lines.length >= TELLING_LINES) return true;
  if (!isUrlOrPath(first)) return false;
  if (lines.some((line) => PLAIN_DELIMITER.test(line))) return true;
  // One comma in one line is too little to go by.
  return /[,;].*[,;]/.test(lines.join("")) && lines.some((line) => !DELIMITER_IN_A_URL.test(line));
}
