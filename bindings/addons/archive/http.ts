// The HTTP response in the block of a WARC record. Its body is found as the file is read, but is
// decoded only when it is needed, since most pages of a crawl never are.

import { brotliDecompressSync, constants, inflateRawSync, unzipSync } from "node:zlib";
import { LIMITS, MAX_BODY_BYTES, MAX_READ_BYTES, SURELY_READ_BYTES } from "../../core/constants.js";
import { isStillEncoded } from "../cache/meaning.js";
import { isSuccess, NO_CONTENT } from "../cache/status.js";
import { CR, LF, NO_BYTES } from "./bytes.js";
import { BAD_GATEWAY, type Capture, UNREADABLE } from "./capture.js";
import { startsAsGzip } from "./formats.js";
import { fieldOf, type Header, readHeader, valuesOf } from "./header.js";
import { type OnProblem, problemIn, skipped } from "./problems.js";
import { startOf, type Unpack } from "./unzip.js";
import { indexOfRecord } from "./warc-framing.js";

const STATUS_LINE = /^\s*HTTP\/[\d.]+ +(\d{3})(?!\d)/i;
/** Such as 100 Continue, and a proxy's own answer. */
const INTERIM = /^\s*\S+ +(?:1|200 Connection established)/i;
const HAS_ENCODING = /\n(?:Content|Transfer)-Encoding:/i;
const LINE_END_BYTES = 2;
/** What no file starts with, but a byte order mark and gzip do. */
const NOT_ASCII_TEXT = /^[^\t\n\r -~]/;
const MAX_SIZE_LINE_BYTES = 256;
const CHUNK_SIZE = /^\s*([\da-f]+)[ \t]*(?:;[^\n]*)?\r?\n/i;
const CUT_CHUNK_SIZE = /^[\da-f]+(?:;[^\n]*)?\r?$/i;
/** An empty body in brotli is one byte, which looks like text. */
const EMPTY_BROTLI = /^[3579;=?]$/;
const ZLIB_METHOD_MASK = 0x0f;
const ZLIB_METHOD = 8;

const UNPACKERS = new Map<string, Unpack>([
  ["gzip", unzipSync],
  ["x-gzip", unzipSync],
  ["deflate", inflateEitherWay],
  ["br", brotliDecompressSync],
]);

export interface Response {
  readonly status: number;
  readonly body: Buffer;
}

export type Payload = Pick<Capture, "encodings" | "isCut"> & { readonly body: Buffer };

export function httpHeaderOf(block: Buffer): (Header & { status: number }) | undefined {
  for (let at: number | undefined = 0; at !== undefined; ) {
    const header = readHeader(block, at, block.length);
    const status = Number(STATUS_LINE.exec(header.text)?.[1]);
    if (Number.isNaN(status)) break;
    if (!INTERIM.test(header.text)) return { text: header.text, end: header.end, status };
    at = header.end;
  }
  return undefined;
}

export function payloadOf(block: Buffer, header: Header, status: number): Payload {
  if (!isSuccess(status) || status === NO_CONTENT) return { body: NO_BYTES };
  if (header.end === undefined) return { body: NO_BYTES, isCut: true };
  const promised = Number.parseInt(fieldOf(header, "Content-Length") ?? "", 10);
  let body = block.subarray(header.end);
  if (hasExtraLineEnd(body, promised)) body = body.subarray(LINE_END_BYTES);
  // A body that is only longer than promised is kept: some crawlers decode one and leave its length.
  if (body.length > promised && indexOfRecord(body, promised) !== undefined)
    body = body.subarray(0, promised);

  const encodings = HAS_ENCODING.test(header.text) ? encodingsOf(header) : undefined;
  // An encoded body shows by itself where it ends, and once it is decoded the old length means nothing.
  const marksItsEnd = (name: string): boolean => name === "chunked" || UNPACKERS.has(name);
  const isCut =
    body.length < promised &&
    (body.length === 0 || !encodings?.some(marksItsEnd)) &&
    fieldOf(header, "X-Crawler-Content-Encoding") === undefined;
  return { body, encodings, isCut };
}

function encodingsOf(header: Header): string[] {
  return [...valuesOf(header, "content-encoding"), ...valuesOf(header, "transfer-encoding")]
    .flatMap((value) => value.toLowerCase().split(/[\s,]+/))
    .filter((name) => name !== "" && name !== "identity");
}

/** Some writers end the header with one line end too many, which would hide a byte order mark. */
function hasExtraLineEnd(body: Buffer, promised: number): boolean {
  if (body[0] !== CR || body[1] !== LF || body.length === promised) return false;
  const next = body.toString("latin1", LINE_END_BYTES, LINE_END_BYTES + 1);
  return body.length === promised + LINE_END_BYTES || NOT_ASCII_TEXT.test(next);
}

/** A capture as an HTTP client would give it. A body that cannot be had makes it a failure. */
export function decoded(capture: Capture, saved: Buffer, onProblem: OnProblem): Response {
  const { status, encodings, isCut } = capture;
  if (!isSuccess(status)) return { status, body: NO_BYTES };
  const failure = (cause: string, response: Response): Response => {
    onProblem(skipped(capture, `its body ${cause}, so it counts as a failure`, "fetch"));
    return response;
  };
  let [body, isWhole] = [saved, !isCut];
  for (const encoding of encodings?.toReversed() ?? []) {
    try {
      if (encoding === "chunked") [body, isWhole] = unchunked(body, isWhole);
      else if (
        isStillEncoded(body) ||
        (encoding === "br" && EMPTY_BROTLI.test(body.toString("latin1", 0, 2)))
      )
        body = unpacked(body, encoding, isWhole);
    } catch (error) {
      const cause = `cannot be decoded from ${encoding} (${(error as Error).message})`;
      return failure(cause, { status, body: UNREADABLE });
    }
  }
  if (isWhole || body.length > LIMITS.bodyBytes)
    return { status, body: body.subarray(0, MAX_READ_BYTES) };
  // RFC 9309 lets a crawler stop after 500 KiB, so a body that was cut later is still a file.
  if (!isCut || body.length < SURELY_READ_BYTES)
    return failure("ends early", { status: BAD_GATEWAY, body: NO_BYTES });
  const notice = `: the crawler cut ${capture.url} short, so only the lines before that count`;
  onProblem(problemIn(capture.file, notice, "fetch"));
  const wholeLines = Math.max(body.lastIndexOf(LF), body.lastIndexOf(CR)) + 1;
  return { status, body: wholeLines > 0 ? body.subarray(0, wholeLines) : body };
}

function unchunked(body: Buffer, isWhole: boolean): [joined: Buffer, isWhole: boolean] {
  const joined = Buffer.allocUnsafe(body.length);
  let length = 0;
  for (let at = 0; at < body.length; ) {
    const sizeLine = body.toString("latin1", at, at + MAX_SIZE_LINE_BYTES);
    const match = CHUNK_SIZE.exec(sizeLine);
    // Some crawlers join the chunks, and leave the header.
    if (match === null && at === 0) return [body, isWhole && !CUT_CHUNK_SIZE.test(sizeLine)];
    if (match === null) break;
    const size = Number.parseInt(match[1] as string, 16);
    if (size === 0) return [joined.subarray(0, length), isWhole];
    at += match[0].length;
    length += body.copy(joined, length, at, Math.min(at + size, body.length));
    at += size;
  }
  return [joined.subarray(0, length), isWhole && body.length === 0];
}

function unpacked(body: Buffer, encoding: string, isWhole: boolean): Buffer {
  const unpack = UNPACKERS.get(encoding);
  if (unpack === undefined) throw new Error("only gzip, deflate and br are read");
  const finishFlush = encoding === "br" ? constants.BROTLI_OPERATION_FLUSH : constants.Z_SYNC_FLUSH;
  try {
    return unpack(body, { maxOutputLength: MAX_BODY_BYTES, ...(!isWhole && { finishFlush }) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE") throw error;
    const start = startOf(body, unpack, finishFlush);
    if (start.length < MAX_READ_BYTES) throw error;
    return start;
  }
}

/** "deflate" should have a zlib header, but many servers leave it out. */
function inflateEitherWay(bytes: Buffer, options: object): Buffer {
  const hasHeader = startsAsGzip(bytes) || ((bytes[0] ?? 0) & ZLIB_METHOD_MASK) === ZLIB_METHOD;
  return (hasHeader ? unzipSync : inflateRawSync)(bytes, options);
}
