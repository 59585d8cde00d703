// Reads the gate of layout/gate.ts. bindings/engine/gate.ts does the same for strings.

import { HAS_SHORTCUTS } from "../build";
import { ByteSet } from "../byte-set";
import { keptInPaths } from "../escapes";
import { powerOfTwoBits } from "../heap";
import { Image } from "../image";
import { NORMALISES } from "../layout/features";
import {
  FIRST_BIT_SHIFT,
  GATE_CELL_BYTES,
  GATE_CELLS,
  GATE_FACTOR,
  GATE_INITIALS,
  LONG_KEY_END,
  MIDDLE_KEY_END,
  SECOND_BIT_SHIFT,
  THREE_BYTES,
} from "../layout/gate";
import { HAS_FLOATING_DISALLOW, HAS_GATE, IMAGE_RULE_COUNT } from "../layout/image";
import { mayMatchFloater } from "./vector-index";

/** Each `slash` is the start of a path or of a head. */
export class Gate {
  /**
   * About a cell for each rule: twice as many would stop only 1% fewer real URLs. The gate has this
   * number too, but the image's header is at hand sooner.
   */
  @inline static cellShift(image: usize): u32 {
    const count = load<u32>(image, IMAGE_RULE_COUNT);
    return 32 - inline.always(powerOfTwoBits(count - count / 4));
  }

  @inline static cell(gateEnd: usize, shift: u32, slash: usize): usize {
    return (
      gateEnd -
      GATE_CELLS -
      <usize>((<u32>load<u16>(slash, 1) * GATE_FACTOR) >> shift) * GATE_CELL_BYTES
    );
  }

  @inline static shortKey(slash: usize): u32 {
    return (load<u32>(slash, 1) & THREE_BYTES) * GATE_FACTOR;
  }

  @inline static nextKey(key: u32, byte: usize): u32 {
    return (key + <u32>load<u8>(byte)) * GATE_FACTOR;
  }

  /** Its lowest bit says whether the cell has both bits of the key. */
  @inline static holds(cell: u32, key: u32): u32 {
    return (cell >> (key >> FIRST_BIT_SHIFT)) & (cell >> (key >> SECOND_BIT_SHIFT));
  }

  /**
   * False when no Disallow can match the path. The path may still have its fragment, and if it is
   * only a slash, a line end or NUL must follow it.
   */
  @inline static mayStop(image: usize, slash: usize, end: usize): bool {
    if (!HAS_SHORTCUTS || !Image.has(image, HAS_GATE)) return true;
    if (Image.features(image) & NORMALISES && !isNormal(image, slash, end)) return true;
    const gateEnd = Image.end(image);
    const cell = load<u32>(Gate.cell(gateEnd, Gate.cellShift(image), slash));
    const shortKey = Gate.shortKey(slash);
    const middleKey = Gate.nextKey(shortKey, slash + MIDDLE_KEY_END);
    const hits =
      (load<u32>(gateEnd - GATE_INITIALS) >> load<u32>(slash, 1)) |
      Gate.holds(cell, shortKey) |
      Gate.holds(cell, middleKey) |
      Gate.holds(cell, Gate.nextKey(middleKey, slash + LONG_KEY_END));
    if (!ASC_FEATURE_SIMD || !Image.has(image, HAS_FLOATING_DISALLOW)) return (hits & 1) !== 0;
    return (hits & 1) !== 0 || inline.always(mayMatchFloater(image, slash, end));
  }
}

function isNormal(image: usize, path: usize, end: usize): bool {
  return ByteSet.skip(inline.always(keptInPaths(Image.features(image))), path, end) === end;
}
