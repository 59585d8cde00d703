import { MEBIBYTE } from "../api/constants.js";
import { Instance } from "./instance.js";

/** Work areas may take memory this far past the limit before the instance is given up. */
const TOLERATED_EXCESS = 6 * MEBIBYTE;

/**
 * A bounded cache of compiled images. When it is full it forgets them all, and a new epoch tells
 * their owners so. Nothing is ever freed one by one, which is why a parsed file needs no `free()`.
 */
export class Arena {
  instance: Instance;
  epoch = 0;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly limit: number,
  ) {
    this.instance = new Instance(module);
  }

  /** The instance, with room for one more job. Any image in it may be gone afterwards. */
  prepare(): Instance {
    if (this.instance.bytes.length > this.limit * 1.25 + TOLERATED_EXCESS) {
      // Wasm memory never shrinks, so only a new instance gives it back.
      this.instance = new Instance(this.module);
      this.epoch++;
    } else if (this.instance.exports.heapBytes() > this.limit) {
      this.instance.exports.clearHeap();
      this.epoch++;
    }
    return this.instance;
  }
}
