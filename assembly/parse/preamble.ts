// Some sites answer with a web page, and such pages are most of the bytes that a cache is given. Until
// a group opens, a cache needs only User-agent and Sitemap lines. So this searches for those two keys,
// and reads no line in between.

import { CASE_BIT, CR, isBlank, LF, SPACE, startsWithWord } from "../ascii";
import { Bytes, VECTOR } from "../bytes";
import { VECTOR_LANES } from "../layout/bits";

// Every spelling of the two keys starts with "user" or "site".
const LOWER_U: u8 = 0x75;
const LOWER_R: u8 = 0x72;
const LOWER_S: u8 = 0x73;
const LOWER_E: u8 = 0x65;
const LAST_LETTER: usize = 3;

/**
 * From the start of any line but the first, gives the start of the next that may have either key, or
 * else `end`. A line end follows the body.
 */
export function skipPreamble(from: usize, end: usize): usize {
  for (; from < end; from += 2 * VECTOR) {
    // After a visible byte, no key can start before the next line end.
    if (load<u8>(from - 1) > SPACE) from = Bytes.findBelow(from, CR + 1);
    let lanes =
      inline.always(likelyKeyLanes(from)) |
      (inline.always(likelyKeyLanes(from + VECTOR)) << VECTOR_LANES);
    for (; lanes !== 0; lanes &= lanes - 1) {
      let at = from + ctz(lanes);
      if (at >= end) return end;
      if (!startsWithWord(at, end, "user") && !startsWithWord(at, end, "site")) continue;
      while (isBlank(load<u8>(at - 1)) && !endsLine(at - 1)) at--;
      if (endsLine(at - 1)) return at;
    }
  }
  return end;
}

function endsLine(at: usize): bool {
  return load<u8>(at) === LF || load<u8>(at) === CR;
}

/** Where a word starts that has the first and last letter of "user" or of "site". */
function likelyKeyLanes(at: usize): u32 {
  const first = v128.or(v128.load(at), i8x16.splat(<i8>CASE_BIT));
  const last = v128.or(v128.load(at, LAST_LETTER), i8x16.splat(<i8>CASE_BIT));
  const isLikeEither = v128.or(
    v128.and(i8x16.eq(first, i8x16.splat(LOWER_U)), i8x16.eq(last, i8x16.splat(LOWER_R))),
    v128.and(i8x16.eq(first, i8x16.splat(LOWER_S)), i8x16.eq(last, i8x16.splat(LOWER_E))),
  );
  const startsWord = i8x16.lt_s(v128.load(at - 1), i8x16.splat(SPACE + 1));
  return i8x16.bitmask(v128.and(isLikeEither, startsWord));
}

/** The lines from the start of one up to the start of another. */
export function countLines(from: usize, end: usize): u32 {
  let count: u32 = 0;
  for (; from < end; from += VECTOR) {
    const block = v128.load(from);
    const precedesFeed = i8x16.eq(v128.load(from, 1), i8x16.splat(LF));
    const loneReturns = v128.andnot(i8x16.eq(block, i8x16.splat(CR)), precedesFeed);
    const lanes = i8x16.bitmask(v128.or(i8x16.eq(block, i8x16.splat(LF)), loneReturns));
    count += popcnt(lanes & ((1 << (<i32>min(end - from, VECTOR))) - 1));
  }
  return count;
}
