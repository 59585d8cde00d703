// A table: rows of fields, each on one line unless a quoted field holds line ends.

import { blocksOf, type Chunks, MEBIBYTE, NO_BYTES } from "../../addons/archive/bytes.js";
import { CR, LF, SLASH } from "../../core/text.js";
import type { Cell, Rows } from "./batch.js";
import { Fault, isTooLong, isUrlOrPath, MAX_ROW_BYTES, ROW_TOO_LONG } from "./batch.js";
import { fieldAt, hasTextFrom, lineEndsIn, type Row, readLine, readRow } from "./fields.js";
import { findLayout, type Layout, type TableOptions } from "./layout.js";
import { trimmed } from "./url-lines.js";

const MAX_BYTES_ABOVE_HEADER = MEBIBYTE;
/** Stands for the lines so far of an open row, so that those need not be read again for each block. */
const OPEN_FIELD = Buffer.from('"\n');
/** In a column of source code, such a line starts as a path does. */
const CODE_COMMENT = /^\/[/*]/;

/** The first item holds the header's bytes and no rows, so that the header is always printed. */
export async function* tableRows(chunks: Chunks, options: TableOptions): AsyncGenerator<Rows> {
  let start = NO_BYTES;
  let table: Table | undefined;
  function* open(isAll: boolean): Generator<Rows> {
    if (start.toString().trim() === "") return;
    const layout = findLayout(start, isAll, options);
    if (layout === undefined) return;
    const header = start.subarray(0, layout.headerBytes);
    table = new Table(layout, options, 1 + lineEndsIn(header));
    yield { bytes: header, ends: [], lineNumbers: [], cells: [] };
    yield* table.rowsIn(start.subarray(header.length));
  }

  for await (const { bytes } of blocksOf(chunks, { maxBytes: MAX_ROW_BYTES })) {
    if (table === undefined) start = Buffer.concat([start, bytes]);
    yield* table?.rowsIn(bytes) ?? open(start.length >= MAX_BYTES_ABOVE_HEADER);
  }
  if (table === undefined) yield* open(true);
  table?.requireWholeRows();
}

class Table {
  /** The lines so far of a row whose quoted field goes on past the end of a block. */
  readonly #open: Buffer[] = [];
  #openBytes = 0;
  /** An open row that is too long loses its middle, whose lines are only counted. */
  #droppedLines = 0;

  constructor(
    private readonly layout: Layout,
    private readonly options: TableOptions,
    /** The number of the line on which the next row starts. */
    private line: number,
  ) {}

  /**
   * The rows that end in a block of whole lines.
   * @throws at a stray quote, after giving the rows above it.
   */
  *rowsIn(block: Buffer): Generator<Rows> {
    const read = (bytes: Buffer, start: number) =>
      readRow(bytes, start, this.layout.delimiter, this.options.hasQuotes);
    let bytes = block;
    if (this.#open.length > 0) {
      if (read(Buffer.concat([OPEN_FIELD, block]), 0) === "open quote")
        return this.#keepOpen(block);
      bytes = Buffer.concat([...this.#open.splice(0), block]);
      this.#openBytes = 0;
    }
    const rows = { bytes, ends: [] as number[], lineNumbers: [] as number[], cells: [] as Cell[] };
    let start = 0;
    while (start < bytes.length) {
      const row = read(bytes, start);
      if (row === "open quote") this.#keepOpen(bytes.subarray(start));
      if (typeof row === "string") break;
      const cell = isTooLong(bytes, start, row.end) ? ROW_TOO_LONG : this.#cellOf(row);
      const innerLineEnds = row.isQuoted ? lineEndsIn(bytes.subarray(start, row.textEnd)) : 0;
      if (innerLineEnds > 0 && this.#joinsRows(bytes.subarray(start, row.end), cell)) break;
      rows.ends.push(row.end);
      rows.lineNumbers.push(this.line);
      rows.cells.push(cell);
      this.line += 1 + innerLineEnds + this.#droppedLines;
      this.#droppedLines = 0;
      start = row.end;
    }
    if (rows.ends.length > 0) yield rows;
    if (start < bytes.length && this.#open.length === 0) throw this.#strayQuote();
  }

  requireWholeRows(): void {
    if (this.#open.length > 0) throw this.#strayQuote("is never closed");
  }

  #keepOpen(lines: Buffer): void {
    if (this.#openBytes <= MAX_ROW_BYTES) this.#open.push(lines);
    else this.#droppedLines += lineEndsIn(lines);
    this.#openBytes += lines.length;
  }

  /** What a row has in the URL's column. */
  #cellOf(row: Row): Cell {
    const { column, width } = this.layout;
    // A stray delimiter may have cut the URL short, or moved it to another column.
    if (hasTextFrom(row, width)) {
      const others = this.options.hasHeader ? "the header has" : "the first rows have";
      return new Fault(`has ${row.count} fields, but ${others} ${width}`, null);
    }
    const text = fieldAt(row, column);
    if (text.trim() !== "") return text;
    if (!hasTextFrom(row, 0)) return undefined;
    return new Fault(`has nothing in the column "${this.options.column}"`, null);
  }

  /**
   * Whether a row of several lines is really several rows, joined by a stray quote:
   *
   *     /open,"5 inch          <- the quote seems to open a field
   *     /private,a 7 inch"     <- so this row would pass on the verdict for /open
   *
   * Quoted prose may hold links and delimiters too. So each line is read with its quotes as plain
   * text, and the lines count as rows when one has another URL in the URL's column, and those below
   * the first look like rows. The first is not asked to: it is the damaged one, and may lack fields.
   */
  #joinsRows(row: Buffer, cell: Cell): boolean {
    const { width, delimiter } = this.layout;
    const ownUrl = typeof cell === "string" ? trimmed(cell) : "";
    const isSound = isUrlOrPath(ownUrl) && !/[\r\n]/.test(ownUrl);
    if (isSound && !this.#hasOtherUrl(row, ownUrl)) return false;
    let [lines, withUrls, likeRows] = [0, 0, 0];
    for (let line = readLine(row, 0, delimiter); line.end < row.length; ) {
      line = readLine(row, line.end, delimiter);
      if (!hasTextFrom(line, 0)) continue;
      const hasUrl = this.#urlIn(line) !== undefined;
      // A row that has no URL of its own is left out anyway, and must not take a sound one with it.
      if (hasUrl && !isSound) return true;
      lines++;
      if (hasUrl) withUrls++;
      if (hasUrl || line.count === width) likeRows++;
    }
    return withUrls > 0 && (likeRows === lines || withUrls >= lines / 2);
  }

  /** Every URL or path has a slash, so lines without one are not read. Most prose has few. */
  #hasOtherUrl(row: Buffer, ownUrl: string): boolean {
    for (let at = row.indexOf(SLASH); at >= 0; ) {
      while (at > 0 && row[at - 1] !== LF && row[at - 1] !== CR) at--;
      const line = readLine(row, at, this.layout.delimiter);
      if ((this.#urlIn(line) ?? ownUrl) !== ownUrl) return true;
      at = row.indexOf(SLASH, line.end);
    }
    return false;
  }

  /** The URL that one line of a quoted field would have if it were a row. */
  #urlIn(line: Row): string | undefined {
    const text = trimmed(fieldAt(line, this.layout.column));
    const url = text.replaceAll('"', "");
    // Prose often has a link on a line of its own, or as its last words before the closing quote.
    const isLink = (line.count === 1 || text.endsWith('"')) && line.count < this.layout.width;
    return isUrlOrPath(url) && !isLink && !CODE_COMMENT.test(url) ? url : undefined;
  }

  #strayQuote(fault = "runs on into the rows below"): Error {
    return new Error(
      `a quote in line ${this.line} ${fault}, so the rest was not read: mend that row, or give --no-quotes if the table's quotes are plain text`,
    );
  }
}
