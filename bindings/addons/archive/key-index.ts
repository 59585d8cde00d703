import { randomInt } from "node:crypto";

const FIRST_CAPACITY = 1024;
/** 2^32 over the golden ratio, whose bits are well mixed. */
const MULTIPLIER = 0x9e3779b1;
const NONE = -1;

/**
 * From a text key to the numbers that were added under it. It keeps only hashes, in typed arrays,
 * at about 16 bytes an entry where a Map takes over 100. So it may give a number too many, and the
 * caller compares the keys.
 */
export class KeyIndex {
  /** Random, so that no input can be made to collide. */
  readonly #seed = randomInt(2 ** 31);
  #count = 0;
  #hashes: Int32Array = new Int32Array(FIRST_CAPACITY);
  #values: Int32Array = new Int32Array(FIRST_CAPACITY);
  /** The entries of a bucket form a list, from the last one added. */
  #lastInBucket = new Int32Array(FIRST_CAPACITY).fill(NONE);
  #previous = new Int32Array(FIRST_CAPACITY);

  add(key: string, value: number): void {
    if (this.#count === this.#hashes.length) this.#grow();
    this.#hashes[this.#count] = this.#hashOf(key);
    this.#values[this.#count] = value;
    this.#link(this.#count++);
  }

  /** The last `most` numbers added under the key, the very last first. */
  find(key: string, most = Number.POSITIVE_INFINITY): number[] {
    if (this.#count === 0) return [];
    const hash = this.#hashOf(key);
    const found: number[] = [];
    let entry = this.#lastInBucket[this.#bucketOf(hash)] as number;
    for (; entry !== NONE && found.length < most; entry = this.#previous[entry] as number)
      if (this.#hashes[entry] === hash) found.push(this.#values[entry] as number);
    return found;
  }

  #hashOf(key: string): number {
    let hash = this.#seed;
    const last = key.length - 1;
    for (let index = 0; index <= last; index += 2) {
      const pair = key.charCodeAt(index) | (index < last ? key.charCodeAt(index + 1) << 16 : 0);
      hash = Math.imul(hash ^ pair, MULTIPLIER);
      hash ^= hash >>> 15;
    }
    return Math.imul(hash, MULTIPLIER) ^ (hash >>> 13);
  }

  #bucketOf(hash: number): number {
    return hash & (this.#lastInBucket.length - 1);
  }

  #link(entry: number): void {
    const bucket = this.#bucketOf(this.#hashes[entry] as number);
    this.#previous[entry] = this.#lastInBucket[bucket] as number;
    this.#lastInBucket[bucket] = entry;
  }

  #grow(): void {
    const capacity = 2 * this.#count;
    const grown = (old: Int32Array): Int32Array => {
      const larger = new Int32Array(capacity);
      larger.set(old);
      return larger;
    };
    this.#hashes = grown(this.#hashes);
    this.#values = grown(this.#values);
    this.#previous = new Int32Array(capacity);
    this.#lastInBucket = new Int32Array(capacity).fill(NONE);
    for (let entry = 0; entry < this.#count; entry++) this.#link(entry);
  }
}
