// Reads a shard, compressed or not. Node's streams drop some damage in silence, which this does not.

import { createReadStream, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import zlib from "node:zlib";
import { type Chunks, NO_BYTES } from "../../../addons/archive/bytes.js";
import { SNIFFED_BYTES } from "../../../addons/archive/formats.js";
import { CHUNK_BYTES, chunksOf } from "../../input.js";
import { UsageError } from "../../options.js";

export const COMPRESSED_ENDING: RegExp = /\.(?:gz|zstd?)$/i;

// From RFC 8878.
const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const DICTIONARY_ID_BYTES = [0, 1, 2, 4];
const HAS_CHECKSUM = 0b100;
const RUN_LENGTH_BLOCK = 1;
/** ZSTD_d_windowLogMax, set so that what `zstd --long=31` made can be read. */
const ANY_WINDOW = { 100: 31 };

type Range = { start: number; end: number };

const { createZstdDecompress } = zlib as {
  createZstdDecompress?: (options: object) => zlib.Gunzip;
};

export function chunksOfShard(path: string, chunkBytes: number = CHUNK_BYTES): Chunks {
  if (!COMPRESSED_ENDING.test(path)) return chunksOf(path);
  const options = { chunkSize: chunkBytes };
  if (/z$/i.test(path))
    return unpacked(path, [{ start: 0, end: statSync(path).size }], () =>
      zlib.createGunzip(options),
    );
  if (createZstdDecompress === undefined)
    throw new UsageError(
      `${path} is compressed with zstd, which needs Node 22.15 or later, and this is ${process.version}. Upgrade, or leave out --out-dir and pipe it: zstd -dc ${path} | robotstxt filter ... | zstd`,
    );
  return unpacked(path, zstdFrames(path), () =>
    createZstdDecompress({ ...options, params: ANY_WINDOW }),
  );
}

/** A shard's first bytes. Damage is reported when it is filtered, where it costs no other shard. */
export async function startOf(path: string): Promise<Buffer> {
  const chunks = chunksOfShard(path, SNIFFED_BYTES);
  try {
    for await (const chunk of chunks) return chunk;
  } catch {}
  return NO_BYTES;
}

async function* unpacked(
  path: string,
  ranges: Iterable<Range> | AsyncIterable<Range>,
  createDecoder: () => zlib.Gunzip,
): Chunks {
  try {
    if (statSync(path).size === 0) throw new Error("it is empty");
    for await (const { start, end } of ranges) {
      const decoder = createDecoder();
      const file = createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES });
      // A failure of either stream also ends the loop over `decoder`.
      pipeline(file, decoder).catch(() => {});
      yield* decoder;
      // Node takes a zero byte after a gzip member for the end of the file.
      if (start + decoder.bytesWritten < end)
        throw new Error(`the bytes from ${start + decoder.bytesWritten} on are not gzip`);
    }
  } catch (error) {
    throw new Error(`it cannot be unzipped: ${(error as Error).message}. Get a sound copy`);
  }
}

/**
 * Where each frame of a zstd file lies, by the lengths in its headers. Node's decoder stops after one
 * frame, and takes a frame that is cut short for a whole one, so either would lose rows.
 */
async function* zstdFrames(path: string): AsyncGenerator<Range> {
  const file = await open(path);
  const { size } = await file.stat();
  let at = 0;
  async function readNumber(length: number): Promise<number> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, at);
    if (bytesRead < length) throw new Error("it ends early");
    at += length;
    return buffer.readUIntLE(0, length);
  }
  try {
    while (at < size) {
      const start = at;
      const magic = await readNumber(4);
      if (magic >>> 4 === SKIPPABLE_MAGIC) {
        at = (await readNumber(4)) + at;
        continue;
      }
      if (magic !== FRAME_MAGIC) throw new Error(`the bytes from ${start} on are not zstd`);
      const flags = await readNumber(1);
      const [sizeFlag, isOneSegment] = [flags >> 6, (flags >> 5) & 1];
      const [windowBytes, sizeBytes] = [1 - isOneSegment, sizeFlag ? 2 ** sizeFlag : isOneSegment];
      at += windowBytes + (DICTIONARY_ID_BYTES[flags & 3] as number) + sizeBytes;
      for (let isLast = false; !isLast; ) {
        const block = await readNumber(3);
        isLast = (block & 1) === 1;
        at += ((block >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : block >> 3;
      }
      if (flags & HAS_CHECKSUM) at += 4;
      if (at <= size) yield { start, end: at };
    }
    if (at > size) throw new Error("it ends early");
  } finally {
    await file.close();
  }
}
