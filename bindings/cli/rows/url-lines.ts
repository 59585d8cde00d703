// Inputs are held as "latin1" strings, with one character for each byte. Those are the quickest to
// make, and any bytes pass through them unharmed.

import { LF, SPACE } from "../../addons/archive/bytes.js";

// `String.prototype.trim` would also take the byte 0xA0 off the end of a character like "à".
export { trimControls as trimmed } from "../../addons/cache/request-path.js";

const DELETE = 0x7f;
export const NON_ASCII: RegExp = /[^\0-\x7f]/;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Where the text at `start` begins, once a UTF-8 byte order mark is passed. */
export function afterByteOrderMark(bytes: Buffer, start = 0): number {
  const hasMark = BYTE_ORDER_MARK.every((byte, index) => bytes[start + index] === byte);
  return hasMark ? start + BYTE_ORDER_MARK.length : start;
}

/** The text that a line's bytes spell in UTF-8. */
export function textOfLine(line: string): string {
  return NON_ASCII.test(line) ? Buffer.from(line, "latin1").toString() : line;
}

/**
 * URLs in the form that the library judges quickest: each on a line of its own, ended by LF. Most
 * runs need only the bytes, so the rest is worked out when it is first asked for.
 */
export class UrlLines {
  #lines: readonly string[] | undefined;
  #cleanEnds: number[] | false | undefined;

  constructor(
    readonly bytes: Buffer,
    lines?: readonly string[],
  ) {
    this.#lines = lines;
  }

  static of(lines: readonly string[]): UrlLines {
    return new UrlLines(Buffer.from([...lines, ""].join("\n"), "latin1"), lines);
  }

  get lines(): readonly string[] {
    this.#lines ??= this.bytes.toString("latin1").split("\n").slice(0, -1);
    return this.#lines;
  }

  /** Whether the URLs are all ASCII, with no blanks or controls. */
  get isClean(): boolean {
    this.#cleanEnds ??= endsOfCleanLines(this.bytes) ?? false;
    return this.#cleanEnds !== false;
  }

  /** Where each line ends, after its LF. */
  get ends(): number[] {
    let end = 0;
    return (this.isClean && this.#cleanEnds) || this.lines.map((line) => (end += line.length + 1));
  }

  textAt(index: number): string {
    return textOfLine(this.lines[index] as string);
  }
}

/** Where each line ends, unless a byte is a blank, a control or not ASCII. */
export function endsOfCleanLines(bytes: Buffer): number[] | undefined {
  const ends: number[] = [];
  const { length } = bytes;
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  for (let at = 0; at < length; ) {
    // Four bytes at a time: a byte below "!" borrows, and one above "~" has or gets its top bit.
    for (; at + 4 <= length; at += 4) {
      const word = words.getInt32(at, true);
      if (((word - 0x21212121) | (word + 0x01010101) | word) & 0x80808080) break;
    }
    for (const end = Math.min(at + 4, length); at < end; at++) {
      const byte = bytes[at] as number;
      if (byte === LF) ends.push(at + 1);
      else if (byte <= SPACE || byte >= DELETE) return undefined;
    }
  }
  return ends;
}
