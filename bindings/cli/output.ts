// Everything that the command writes goes through this file, so that no failed write goes unnoticed.

import { once } from "node:events";
import { createWriteStream, fstatSync, openSync, writeFileSync } from "node:fs";
import type { Transform } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import zlib from "node:zlib";
import { KIBIBYTE } from "../addons/archive/bytes.js";

type Data = string | Uint8Array;

/** Short texts are gathered up to this length, to save system calls. */
const GATHERED_LENGTH = 64 * KIBIBYTE;

/** Zlib works on other threads. With this much for each step, the main thread seldom waits for it. */
const STREAM_OPTIONS = { chunkSize: 512 * KIBIBYTE, highWaterMark: 1024 * KIBIBYTE };

/** The reader of standard output, such as `head`, has all that it wants. The command ends quietly. */
export class ClosedPipeError extends Error {}

/**
 * A file, or standard output. A write that fails rejects that call or a later one, with the output's
 * name and the cause. So all was written only when `close` has resolved.
 */
export class Output {
  #gathered = "";

  private constructor(
    private readonly name: string,
    private readonly send: (data: Data) => Promise<void>,
    private readonly end: () => Promise<void> = async () => {},
  ) {}

  /**
   * Throws a `ClosedPipeError` once the reader has left. With `outlivesReader` it drops the rest
   * instead, for work that has to finish: a fix, or anything that decides the exit status.
   */
  static standard({ outlivesReader = false } = {}): Output {
    const send = senderTo(process.stdout);
    let hasReader = true;
    return new Output("the output", async (data) => {
      try {
        if (hasReader) await send(data);
      } catch (error) {
        if (!isClosedPipe(error)) throw error;
        hasReader = false;
      }
      if (!hasReader && !outlivesReader) throw new ClosedPipeError();
    });
  }

  /**
   * Empties the file at once, so that a wrong path shows before any work is done. It is compressed
   * if `name` ends in .gz or .zst. A file that will be renamed gives its final name as `name`.
   */
  static toFile(path: string, name: string = path): Output {
    try {
      const compressor = compressorFor(name);
      const fd = openSync(path, "w");
      // Some file systems report a full disk only when they are made to flush. A pipe cannot be.
      const file = createWriteStream("", { ...STREAM_OPTIONS, fd, flush: fstatSync(fd).isFile() });
      const sink = compressor ?? file;
      const written = compressor ? pipeline(compressor, file) : finished(file);
      // The next call reports the failure.
      written.catch(() => {});
      const send = async (data: Data): Promise<void> => {
        if (sink.errored) throw sink.errored;
        if (!sink.write(data)) await once(sink, "drain");
      };
      return new Output(name, send, () => {
        sink.end();
        return written;
      });
    } catch (error) {
      throw failure(name, error);
    }
  }

  /** Writes now, after what was added. The caller must not change the bytes afterwards. */
  async write(data: Data): Promise<void> {
    const parts = [this.#gathered, data].filter(({ length }) => length > 0);
    this.#gathered = "";
    await this.#naming(Promise.all(parts.map(this.send)));
  }

  /** For many short texts: writes them once enough have gathered. */
  async add(text: string): Promise<void> {
    this.#gathered += text;
    if (this.#gathered.length >= GATHERED_LENGTH) await this.flush();
  }

  flush(): Promise<void> {
    return this.write("");
  }

  async close(): Promise<void> {
    await this.flush();
    await this.#naming(this.end());
  }

  async #naming(writing: Promise<unknown>): Promise<void> {
    try {
      await writing;
    } catch (error) {
      throw error instanceof ClosedPipeError ? error : failure(this.name, error);
    }
    // Messages would pile up in memory while their reader is behind.
    if (process.stderr.writableNeedDrain) await lastMessage;
  }
}

let lastMessage: Promise<void> = Promise.resolve();
let hasLostMessage = false;

/** Writes to standard error. A failure does not stop the work, but `messagesWereWritten` tells of it. */
export function writeMessage(text: string): void {
  lastMessage = senderTo(process.stderr)(text).catch((error) => {
    hasLostMessage ||= !isClosedPipe(error);
  });
}

/** Waits for the reader of standard error. One that has left wanted no more, so has lost nothing. */
export async function messagesWereWritten(): Promise<boolean> {
  await lastMessage;
  return !hasLostMessage;
}

function senderTo(stream: NodeJS.WriteStream & { fd?: number }): (data: Data) => Promise<void> {
  // To a file, Node's own stream writes once and ignores how much was taken, so on a disk that
  // fills it would lose the rest in silence. `writeFileSync` goes on until it is done or fails.
  const kind = stream.fd === undefined || stream.isTTY ? undefined : fstatSync(stream.fd);
  if (kind && !kind.isFIFO() && !kind.isSocket())
    return async (data) => writeFileSync(stream.fd as number, data);
  // The callback gets the failure too, but an event that has no listener would end the process.
  if (stream.listenerCount("error", ignore) === 0) stream.on("error", ignore);
  return (data) =>
    new Promise((resolve, reject) => {
      stream.write(data, (error) => (error ? reject(error) : resolve()));
    });
}

function ignore(): void {}

function compressorFor(name: string): Transform | undefined {
  if (/\.gz$/i.test(name)) return zlib.createGzip(STREAM_OPTIONS);
  if (!/\.zstd?$/i.test(name)) return undefined;
  const { createZstdCompress } = zlib as { createZstdCompress?: typeof zlib.createGzip };
  if (createZstdCompress === undefined) throw new Error("zstd needs Node 22.15 or later");
  return createZstdCompress(STREAM_OPTIONS);
}

function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "EPIPE";
}

function failure(name: string, cause: unknown): Error {
  return new Error(`cannot write ${name}: ${(cause as Error).message}`);
}
