// JSON Lines: an object on each line.

import { isUtf8 } from "node:buffer";
import { blocksOf, type Chunks, MEBIBYTE } from "../../addons/archive/bytes.js";
import { type Cell, Fault, isTooLong, MAX_ROW_BYTES, ROW_TOO_LONG, type Rows } from "./batch.js";
import { memberText } from "./json-member.js";
import { afterByteOrderMark, NON_ASCII } from "./url-lines.js";

const KEY_OF_A_URL = /"([^"\\]{1,80})"\s*:\s*"https?:/;
const OBJECT_START = /^\s*\{/;
/** A longer row could fill the heap if all of it were built. */
const MAX_PARSED_LENGTH = MEBIBYTE;

/** @throws at the end, when no row had the field. */
export async function* jsonRows(chunks: Chunks, field: string): AsyncGenerator<Rows> {
  const read = jsonField(field);
  let line = 1;
  let hasField = false;
  let firstRow: string | undefined;
  for await (const { bytes, ends } of blocksOf(chunks, { maxBytes: MAX_ROW_BYTES, json: true })) {
    const cells = ends.map((end, index) => {
      const start = ends[index - 1] ?? 0;
      return isTooLong(bytes, start, end) ? ROW_TOO_LONG : read(bytes, start, end);
    });
    hasField ||= cells.some((cell) => (cell instanceof Fault ? cell.url : cell) !== undefined);
    const first = hasField ? -1 : cells.findIndex((cell) => cell !== undefined);
    if (first >= 0) firstRow ??= bytes.toString("utf8", ends[first - 1] ?? 0, ends[first]);
    yield { bytes, ends, lineNumbers: ends.map(() => line++), cells };
  }
  if (hasField || firstRow === undefined) return;
  const key = KEY_OF_A_URL.exec(firstRow)?.[1];
  const hint = key === undefined ? "" : `. The first row has one under "${key}"`;
  throw new Error(
    `no row has the field "${field}": give --url-field the one that holds the URL, dotted as in metadata.url${hint}`,
  );
}

/** Gives a reader of one field of a row. Dots in the name lead into objects. */
export function jsonField(name: string): (bytes: Buffer, start: number, end: number) => Cell {
  const steps = name.split(".");
  const hasAsciiName = !NON_ASCII.test(name);

  function fieldIn(text: string): Cell {
    if (!OBJECT_START.test(text))
      return text.trim() === "" ? undefined : new Fault("is not a JSON object");
    let value: unknown;
    try {
      const valueAt = lookUpIn(text);
      value = valueAt(steps);
      // A flattened export has the dots in the key itself.
      if (value === undefined) value = valueAt([name]);
    } catch {
      return new Fault("is not valid JSON");
    }
    if (typeof value === "string") return value;
    if (value === undefined) return new Fault(`has no field "${name}"`);
    return new Fault(`has no text in "${name}"`, null);
  }

  return (bytes, rowStart, end) => {
    const start = afterByteOrderMark(bytes, rowStart);
    if (hasAsciiName) {
      // Bytes from 0x80 up can only stand inside strings, so a row has the same structure when it
      // is read a character for each byte, which is much quicker than to decode it.
      const value = fieldIn(bytes.toString("latin1", start, end));
      if (typeof value !== "string" || !NON_ASCII.test(value)) return value;
    }
    const value = fieldIn(bytes.toString("utf8", start, end));
    if (typeof value !== "string") return value;
    if (value.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)))
      return new Fault("has a URL that is not UTF-8: save the rows as UTF-8", null);
    return Buffer.from(value).toString("latin1");
  };
}

/** Gives a function from keys, one within the other, to their value. Only text is sure to be built. */
function lookUpIn(row: string): (keys: readonly string[]) => unknown {
  if (row.length <= MAX_PARSED_LENGTH) {
    try {
      const parsed: unknown = JSON.parse(row);
      return (keys) => keys.reduce(memberOf, parsed);
    } catch {
      // It may be Python's JSON, which `memberText` reads.
    }
  }
  return (keys) => {
    const text = keys.reduce<string | undefined>((json, key) => json && memberText(json, key), row);
    return text && (text.startsWith('"') ? JSON.parse(text) : null);
  };
}

function memberOf(parent: unknown, key: string): unknown {
  const has = typeof parent === "object" && parent !== null && Object.hasOwn(parent, key);
  return has ? Reflect.get(parent, key) : undefined;
}
