// `#runtime` for Node, Deno and Bun.

import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { lookup } from "node:dns/promises";
import process from "node:process";
import { Duplex } from "node:stream";
import zlib from "node:zlib";
import { MAX_READ_BYTES } from "../../../core/constants.js";

export { keepAlive, keepAliveMs, sharesPromises } from "./portable.js";

/** The low four bits of a zlib header. */
const ZLIB_METHOD = 8;
const RAW_BODIES = {
  // Bun needs this. Deno decodes nothing once a request has asked for "identity".
  init: { decompress: false },
  // Deno's `DecompressionStream` takes a part of a deflated body for the whole.
  decoder(format: CompressionFormat) {
    if (!format.startsWith("deflate")) return new DecompressionStream(format);
    return Duplex.toWeb(format === "deflate" ? zlib.createInflate() : zlib.createInflateRaw());
  },
};
export const rawBodies = process.versions.bun || process.versions.deno ? RAW_BODIES : undefined;

export async function resolveHost(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

/** What undici, which is Node's `fetch`, announces of a request. Each channel has some of these. */
interface Announcement {
  readonly request: {
    readonly origin: string | URL;
    readonly path: string;
    onData?(chunk: Buffer): unknown;
  };
  readonly socket: Duplex;
  /** The headers are names and values in turn, or for HTTP/2 an object. */
  readonly response: { headers: unknown[] | object };
  readonly chunk: Buffer;
}

/** A response as it came. Past the body limit no more chunks are kept. */
interface Transfer {
  socket?: Duplex;
  /** Names and values, each on a line. */
  headers: string;
  readonly chunks: Buffer[];
  length: number;
}

/** `fetch` hides the bytes as they came, so this copies them on their way in, and changes nothing. */
export function watchForCutBody(url: () => string, signal: AbortSignal): () => boolean {
  // Other requests for the URL may be under way too, and cannot be told from the caller's.
  const transfers = new Map<object, Transfer>();
  const watch = (channel: string, handle: (transfer: Transfer, news: Announcement) => unknown) => {
    const listener = (message: unknown): void => {
      const { request } = message as Announcement;
      if (`${request.origin}${request.path}` !== url()) return;
      const transfer = transfers.get(request) ?? { headers: "", chunks: [], length: 0 };
      transfers.set(request, transfer);
      handle(transfer, message as Announcement);
    };
    if (!signal.aborted) subscribe(`undici:${channel}`, listener);
    signal.addEventListener("abort", () => unsubscribe(`undici:${channel}`, listener));
  };
  let cutUrl: string | undefined;
  watch("client:sendHeaders", (transfer, { socket }) => (transfer.socket = socket));
  watch("request:headers", (transfer, { request, response: { headers } }) => {
    transfer.headers = (Array.isArray(headers) ? headers : Object.entries(headers).flat()).join(
      "\n",
    );
    // Node 20 announces no chunks, and Node 26 has no such method.
    const onData = request.onData?.bind(request);
    if (onData === undefined) return;
    request.onData = (chunk) => {
      keep(transfer, chunk);
      return onData(chunk);
    };
  });
  watch("request:bodyChunkReceived", (transfer, { request, chunk }) => {
    if (request.onData === undefined) keep(transfer, chunk);
  });
  watch("request:trailers", (transfer) => (cutUrl = endedEarly(transfer) ? url() : cutUrl));
  return () => cutUrl === url();
}

function keep(transfer: Transfer, chunk: Buffer): void {
  transfer.length += chunk.length;
  if (transfer.length <= MAX_READ_BYTES) transfer.chunks.push(Buffer.from(chunk));
}

/** For the moment at which undici takes a body to be over. */
function endedEarly({ socket, headers, chunks, length }: Transfer): boolean {
  // A whole chunked body ends with an empty chunk, so it is over before its connection is.
  const isChunked = /^transfer-encoding\n.*chunked/im.test(headers);
  if (socket?.errored || (isChunked && socket?.readable === false)) return true;
  const coding = /^content-encoding\n.*(gzip|deflate|br|zstd)\s*$/im.exec(headers)?.[1];
  if (coding === undefined || length === 0 || length > MAX_READ_BYTES) return false;
  return isCutStream(Buffer.concat(chunks), coding.toLowerCase());
}

/** A decoder reads on into a byte that follows a cut stream, and leaves one unread after a whole stream. */
function isCutStream(bytes: Buffer, coding: string): boolean {
  // Many servers leave the zlib header off "deflate".
  const deflate = bytes.readUInt8() % 16 === ZLIB_METHOD ? "inflate" : "inflateRaw";
  const name = { gzip: "gunzip", deflate, br: "brotliDecompress", zstd: "zstdDecompress" }[coding];
  // Older Node has no zstd, and its `fetch` leaves that as it is.
  const unpack = Reflect.get(zlib, `${name}Sync`);
  const options = { info: true, maxOutputLength: MAX_READ_BYTES };
  try {
    const read = unpack?.(Buffer.concat([bytes, Buffer.of(0)]), options).engine.bytesWritten;
    // Node 24 stops after zstd's first frame, and would drop the rules in the others.
    return read > bytes.length || (coding === "zstd" && read < bytes.length);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE";
  }
}
