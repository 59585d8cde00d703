export const VECTOR: usize = 16;
export const WORD: usize = 8;

/**
 * Loops over raw bytes. They run past `end` by less than SLACK, and never let those bytes count.
 * They are static methods because only methods can be marked for inlining in a way Biome parses.
 */
export class Bytes {
  /** The first of up to four bytes in a range, or `end`. Repeat an argument to look for fewer. */
  @inline static findAny(from: usize, end: usize, a: u8, b: u8, c: u8, d: u8): usize {
    if (ASC_FEATURE_SIMD) {
      // Two vectors a turn: most lines and paths end within one turn, so the exit is predictable.
      let hits: u32;
      from -= 2 * VECTOR;
      do {
        from += 2 * VECTOR;
        hits =
          Bytes.lanesOf(v128.load(from), a, b, c, d) |
          (Bytes.lanesOf(v128.load(from, VECTOR), a, b, c, d) << 16);
      } while (hits === 0 && from + 2 * VECTOR < end);
      return min(from + ctz(hits), end);
    } else {
      for (; from < end; from++) {
        const byte = load<u8>(from);
        if (byte === a || byte === b || byte === c || byte === d) break;
      }
      return from;
    }
  }

  @inline static findEither(from: usize, end: usize, a: u8, b: u8): usize {
    return Bytes.findAny(from, end, a, b, a, b);
  }

  @inline static find(from: usize, end: usize, byte: u8): usize {
    return Bytes.findAny(from, end, byte, byte, byte, byte);
  }

  @inline static lanesOf(block: v128, a: u8, b: u8, c: u8, d: u8): u32 {
    let hits = i8x16.eq(block, i8x16.splat(a));
    if (b !== a) hits = v128.or(hits, i8x16.eq(block, i8x16.splat(b)));
    if (c !== a) hits = v128.or(hits, i8x16.eq(block, i8x16.splat(c)));
    if (d !== a && d !== b) hits = v128.or(hits, i8x16.eq(block, i8x16.splat(d)));
    return i8x16.bitmask(hits);
  }

  @inline static equal(left: usize, right: usize, length: usize): bool {
    const step = ASC_FEATURE_SIMD ? 2 * VECTOR : WORD;
    let offset: usize = 0;
    let same: usize;
    do {
      same = Bytes.sharedPrefix(left + offset, right + offset);
      offset += same;
    } while (offset < length && same === step);
    return offset >= length;
  }

  /** How many leading bytes are the same, out of two vectors or one word. */
  @inline static sharedPrefix(left: usize, right: usize): usize {
    if (ASC_FEATURE_SIMD) {
      const low = i8x16.bitmask(i8x16.eq(v128.load(left), v128.load(right)));
      const high = i8x16.bitmask(i8x16.eq(v128.load(left, VECTOR), v128.load(right, VECTOR)));
      return <usize>ctz(~(low | (high << 16)));
    } else {
      return <usize>ctz(load<u64>(left) ^ load<u64>(right)) >> 3;
    }
  }

  /** Copies a short run and gives its new end. `memory.copy` costs a call out of wasm. */
  @inline static append(to: usize, from: usize, length: usize): usize {
    let offset: usize = 0;
    do {
      if (ASC_FEATURE_SIMD) {
        v128.store(to + offset, v128.load(from + offset));
        v128.store(to + offset, v128.load(from + offset, VECTOR), VECTOR);
        offset += 2 * VECTOR;
      } else {
        store<u64>(to + offset, load<u64>(from + offset));
        offset += WORD;
      }
    } while (offset < length);
    return to + length;
  }
}
