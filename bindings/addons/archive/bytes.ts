// Streams of bytes, and how they are cut into lines: for files of records here, and for the command's
// lists and rows.

import { requireOptionNames, requireWholeNumber } from "../../core/arguments.js";
import { MEBIBYTE } from "../../core/constants.js";
import { CR, LF } from "../../core/text.js";

export { CR, LF, MEBIBYTE };
export const SPACE = 0x20;
export const KIBIBYTE: number = 2 ** 10;
export const NO_BYTES: Buffer = Buffer.alloc(0);
export const MAX_LINE_BYTES: number = 64 * MEBIBYTE;
/** In JSON, every blank comes after one of the first or before one of the second. */
const BEFORE_A_BLANK = Buffer.from("{[,:");
const AFTER_A_BLANK = Buffer.from("}],:");

/** A stream whose chunks never change, so that a reader may keep parts of them. */
export type Chunks = AsyncIterable<Buffer>;

export interface SplitLinesOptions {
  /** A longer line may lose its middle, but stays longer than this. @default 64 MiB */
  maxBytes?: number | undefined;
  /** For JSON Lines: a lone CR that is a blank inside a value does not end the line. @default false */
  json?: boolean | undefined;
}

/** Whole lines, byte for byte, each with its LF, CRLF or CR. The last of a stream may have none. */
export interface Lines<Bytes extends Uint8Array = Uint8Array> {
  /** A Buffer, if the chunks are. */
  readonly bytes: Bytes;
  /** Where each line ends in `bytes`, after its line end. They are found when first asked for. */
  readonly ends: readonly number[];
}

/**
 * Cuts a stream into blocks of whole lines. A line is given as soon as its LF has come.
 * @example
 * for await (const { bytes, ends } of splitLines(process.stdin))
 *   console.log(`${ends.length} lines in ${bytes.length} bytes`);
 */
export function splitLines<Bytes extends Uint8Array>(
  chunks: AsyncIterable<Bytes>,
  options: SplitLinesOptions = {},
): AsyncIterable<Lines<Bytes>> {
  requireOptionNames(options, ["maxBytes", "json"]);
  requireWholeNumber("maxBytes", options.maxBytes ?? MAX_LINE_BYTES, 1, Number.MAX_SAFE_INTEGER);
  // The public types do not name Buffer, so that a user needs no types of Node's.
  return blocksOf(copiesOf(chunks), options) as AsyncIterable<Lines> as AsyncIterable<Lines<Bytes>>;
}

/** A caller's stream may fill the same buffer again and again. */
export async function* copiesOf(chunks: AsyncIterable<Uint8Array>): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

/** As `splitLines` but with no copy, for chunks that never change, as those of Node's streams do not. */
export async function* blocksOf(
  chunks: Chunks,
  { maxBytes = MAX_LINE_BYTES, json = false }: SplitLinesOptions = {},
): AsyncGenerator<Lines<Buffer>> {
  /** The start of a line that has not ended yet. */
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  /** It is searched for a CR again only when it has doubled, which keeps the time linear. */
  let searchedBytes = 0;

  for await (const whole of chunks) {
    // The first LF ends the pending line, and then the rest needs no copy.
    const firstEnd = pendingBytes > 0 ? whole.indexOf(LF) + 1 : 0;
    for (const part of [whole.subarray(0, firstEnd), whole.subarray(firstEnd)]) {
      if (part.length === 0) continue;
      pending.push(part);
      pendingBytes += part.length;
      if (pendingBytes < 2 * searchedBytes && !part.includes(LF)) continue;

      const bytes = pending.length === 1 ? part : Buffer.concat(pending);
      const end = endOfLastLine(bytes, json);
      if (end > 0) yield new Block(bytes.subarray(0, end), json);
      let rest = bytes.subarray(end);
      // A line that is too long loses its middle. Its last byte stays, since that may be a CR.
      if (rest.length > maxBytes + 1)
        rest = Buffer.concat([rest.subarray(0, maxBytes + 1), rest.subarray(-1)]);
      pending = rest.length > 0 ? [rest] : [];
      pendingBytes = searchedBytes = rest.length;
    }
  }
  if (pendingBytes > 0) yield new Block(Buffer.concat(pending), json);
}

/** A getter in an object literal would keep each block's bytes until a full garbage collection. */
class Block implements Lines<Buffer> {
  #ends: number[] | undefined;

  constructor(
    readonly bytes: Buffer,
    private readonly isJson: boolean,
  ) {}

  get ends(): number[] {
    this.#ends ??= endsOfLines(this.bytes, this.isJson);
    return this.#ends;
  }
}

function endsOfLines(bytes: Buffer, isJson: boolean): number[] {
  const ends: number[] = [];
  let cr = bytes.indexOf(CR);
  for (let start = 0; start < bytes.length; ) {
    start = bytes.indexOf(LF, start) + 1 || bytes.length;
    for (; cr >= 0 && cr < start; cr = bytes.indexOf(CR, cr + 1))
      if (cr + 1 < start && endsALine(bytes, cr, isJson)) ends.push(cr + 1);
    ends.push(start);
  }
  return ends;
}

/** A CR that is the very last byte must wait, since an LF may follow. */
function endOfLastLine(bytes: Buffer, isJson: boolean): number {
  let end = bytes.lastIndexOf(LF) + 1;
  let cr = bytes.indexOf(CR, end);
  for (; cr >= 0 && cr + 1 < bytes.length; cr = bytes.indexOf(CR, cr + 1))
    if (endsALine(bytes, cr, isJson)) end = cr + 1;
  return end;
}

function endsALine(bytes: Buffer, cr: number, isJson: boolean): boolean {
  if (bytes[cr + 1] === LF) return false;
  if (!isJson) return true;
  let [before, after] = [cr - 1, cr + 1];
  while (bytes[before] === SPACE) before--;
  while (bytes[after] === SPACE) after++;
  // Some tools on Windows end a line with CR CR LF.
  if (bytes[after] === CR && bytes[after + 1] === LF) return false;
  return !BEFORE_A_BLANK.includes(bytes[before] ?? 0) && !AFTER_A_BLANK.includes(bytes[after] ?? 0);
}
