import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KIBIBYTE, MEBIBYTE, NO_BYTES } from "./bytes.js";

/** A spool that stays below this never touches the disk. */
const BUFFER_BYTES = 4 * MEBIBYTE;
/** Most reads are of what follows the last, so each brings several usual entries. */
const PAGE_BYTES = 32 * KIBIBYTE;
const OWNER_ONLY = 0o600;

/** Bytes that are appended and read back, kept in a temporary file that has no name. */
export class Spool {
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #flushed = 0;
  #file: number | undefined;
  /** The part of the file that was read back last. */
  #page = NO_BYTES;
  #pageStart = 0;

  get length(): number {
    return this.#flushed + this.#buffered;
  }

  /** Gives the place at which the data starts. */
  append(data: Buffer | string): number {
    const [start, length] = [this.length, Buffer.byteLength(data)];
    if (this.#buffered + length > BUFFER_BYTES) {
      this.#write(this.#buffer.subarray(0, this.#buffered));
      this.#buffered = 0;
    }
    if (length > BUFFER_BYTES) this.#write(data);
    else {
      if (typeof data === "string") this.#buffer.write(data, this.#buffered);
      else this.#buffer.set(data, this.#buffered);
      this.#buffered += length;
    }
    return start;
  }

  /** As much of the range as there is. It is valid until the next append. */
  read(start: number, end: number): Buffer {
    const flushed = this.#flushed;
    if (start >= flushed)
      return this.#buffer.subarray(start - flushed, Math.min(end - flushed, this.#buffered));
    if (end > flushed) return Buffer.concat([this.read(start, flushed), this.read(flushed, end)]);
    if (start < this.#pageStart || end > this.#pageStart + this.#page.length) {
      const page = Buffer.allocUnsafe(Math.max(end - start, PAGE_BYTES));
      this.#page = page.subarray(0, readSync(this.#file as number, page, 0, page.length, start));
      this.#pageStart = start;
    }
    return this.#page.subarray(start - this.#pageStart, end - this.#pageStart);
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #write(data: Buffer | string): void {
    try {
      this.#file ??= openNamelessFile();
      writeFileSync(this.#file, data);
      this.#flushed += Buffer.byteLength(data);
    } catch (error) {
      throw new Error(
        `cannot keep the saved responses in ${tmpdir()}: ${(error as Error).message}. Set TMPDIR to a folder with room for them, unzipped`,
      );
    }
  }
}

/** An open file outlives its name, so nothing is left behind even after `kill -9`. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `robotstxt-${randomUUID()}`);
  const file = openSync(path, "wx+", OWNER_ONLY);
  unlinkSync(path);
  return file;
}
