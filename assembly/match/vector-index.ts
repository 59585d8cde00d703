// The index for ordinary files: filters that try many rules at once, and need no sorting to build.
//
//   | u8 head blocks | u8 floating blocks | head blocks | floating blocks |
//
// A head block holds 16 rules:   | u8 last place of the head | u8 its checksum | u16 rule offset |
// One vector holds the checksum of every prefix of the path, and a swizzle hands each rule its own.
//
// A floating block holds 8 rules like `/*.pdf`, whose head says nothing:
//   | 3 x (low nibble table, high nibble table) | u16 rule offset |
// Each rule owns one bit of the tables, which spell the last three bytes of its longest segment.
// Six swizzles look for all eight spellings at sixteen places of the path.

import { NUL } from "../ascii";
import { VECTOR } from "../bytes";
import { reserve } from "../heap";
import {
  IMAGE_RULE_COUNT,
  IMAGE_RULES,
  MAX_FLOATING_RULES,
  MAX_VECTOR_RULES,
  RULE_PATTERN,
} from "../layout/image";
import { Rule } from "../rule";
import { Contest } from "./contest";

export const DOES_NOT_FIT: usize = 0;

const FLOATING_BLOCK_COUNT: usize = 1;
const BLOCKS: usize = 2;

const HEADS_PER_BLOCK: usize = 16;
const HEAD_CHECKSUMS: usize = VECTOR;
const HEAD_OFFSETS: usize = 2 * VECTOR;
const HEAD_BLOCK_BYTES: usize = 4 * VECTOR;
const CHECKED_HEAD_BYTES: usize = 2 * VECTOR;

const FLOATERS_PER_BLOCK: usize = 8;
const KEY_BYTES: usize = 3;
const TABLE_PAIR_BYTES: usize = 2 * VECTOR;
const FLOATING_OFFSETS: usize = KEY_BYTES * TABLE_PAIR_BYTES;
const FLOATING_BLOCK_BYTES: usize = FLOATING_OFFSETS + VECTOR;

/** The offsets of the floating rules, until the head blocks are complete. */
const FLOATERS = memory.data(<i32>MAX_FLOATING_RULES * 2, 2);

/** Lane n becomes a checksum of lanes 0 to n. */
function runningChecksums(block: v128): v128 {
  const zero = i8x16.splat(0);
  // Plain sums of similar words lie close together, so each byte is scrambled first.
  const noise = i8x16(71, -98, 13, 120, -45, 88, -7, 34, -120, 59, -73, 101, -22, 3, -61, 47);
  let sums = i8x16.add(block, i8x16.swizzle(noise, v128.and(block, i8x16.splat(15))));
  sums = i8x16.add(sums, i64x2.shl(sums, 8));
  sums = i8x16.add(sums, i64x2.shl(sums, 16));
  sums = i8x16.add(sums, i64x2.shl(sums, 32));
  const carry = i8x16.shuffle(zero, sums, 0, 0, 0, 0, 0, 0, 0, 0, 23, 23, 23, 23, 23, 23, 23, 23);
  return i8x16.add(sums, carry);
}

/** The running checksums of a second vector, carrying on from those of the first. */
function continuedChecksums(before: v128, block: v128): v128 {
  return i8x16.add(inline.always(runningChecksums(block)), i8x16.swizzle(before, i8x16.splat(15)));
}

/** The checksum at each of sixteen places. A place of 32 or more gives zero. */
function checksumsAt(low: v128, high: v128, places: v128): v128 {
  const fromHigh = i8x16.swizzle(high, i8x16.sub(places, i8x16.splat(<i8>VECTOR)));
  return v128.or(i8x16.swizzle(low, places), fromHigh);
}

/** Appends the index to an image and gives its end, unless the rules are too many for it. */
export function buildVectorIndex(image: usize): usize {
  const index = Rule.endOfAll(image);
  const count = load<u32>(image, IMAGE_RULE_COUNT);
  if (count > MAX_VECTOR_RULES || index - image > u16.MAX_VALUE) return DOES_NOT_FIT;
  reserve(index + BLOCKS + (count / FLOATERS_PER_BLOCK + 2) * FLOATING_BLOCK_BYTES);

  const blocks = index + BLOCKS;
  let heads: usize = 0;
  let floaters: usize = 0;
  for (let rule = image + IMAGE_RULES; rule < index; rule = Rule.next(rule)) {
    if (Rule.headLength(rule) > 1 || load<u8>(Rule.skipStars(Rule.headEnd(rule))) === NUL) {
      const block = blocks + (heads / HEADS_PER_BLOCK) * HEAD_BLOCK_BYTES;
      inline.always(addHead(block, heads++ % HEADS_PER_BLOCK, rule, rule - image));
    } else {
      if (floaters === MAX_FLOATING_RULES) return DOES_NOT_FIT;
      store<u16>(FLOATERS + 2 * floaters++, rule - image);
    }
  }
  const headBlocks = (heads + HEADS_PER_BLOCK - 1) / HEADS_PER_BLOCK;
  const floatingBlocks = (floaters + FLOATERS_PER_BLOCK - 1) / FLOATERS_PER_BLOCK;
  const floating = blocks + headBlocks * HEAD_BLOCK_BYTES;
  for (let number: usize = 0; number < floaters; number++) {
    const block = floating + (number / FLOATERS_PER_BLOCK) * FLOATING_BLOCK_BYTES;
    addFloater(block, number % FLOATERS_PER_BLOCK, image, load<u16>(FLOATERS + 2 * number));
  }
  store<u8>(index, headBlocks);
  store<u8>(index, floatingBlocks, FLOATING_BLOCK_COUNT);
  return floating + floatingBlocks * FLOATING_BLOCK_BYTES;
}

function addHead(block: usize, lane: usize, rule: usize, offset: usize): void {
  if (lane === 0) {
    // Unused lanes ask for a checksum of -1 at a place that always gives zero.
    v128.store(block, i8x16.splat(-1));
    v128.store(block, i8x16.splat(-1), HEAD_CHECKSUMS);
  }
  // An empty head gets place -1 and so checksum zero, which every path has there too.
  const place = <i8>(min(Rule.headLength(rule), CHECKED_HEAD_BYTES) - 1);
  const low = inline.always(runningChecksums(v128.load(rule, RULE_PATTERN)));
  const high = inline.always(continuedChecksums(low, v128.load(rule, RULE_PATTERN + VECTOR)));
  const checksum = inline.always(checksumsAt(low, high, i8x16.splat(place)));
  store<i8>(block + lane, place);
  store<u8>(block + lane, i8x16.extract_lane_u(checksum, 0), HEAD_CHECKSUMS);
  store<u16>(block + 2 * lane, offset, HEAD_OFFSETS);
}

function addFloater(block: usize, lane: usize, image: usize, offset: usize): void {
  if (lane === 0) {
    for (let table = block; table < block + FLOATING_OFFSETS; table += VECTOR) {
      v128.store(table, i8x16.splat(0));
    }
  }
  store<u16>(block + 2 * lane, offset, FLOATING_OFFSETS);

  let longestEnd: usize = 0;
  let longest: usize = 0;
  for (let end = Rule.headEnd(image + offset); load<u8>(end) !== NUL; ) {
    const segment = Rule.skipStars(end);
    end = Rule.segmentEnd(segment);
    if (end - segment > longest) {
      longest = end - segment;
      longestEnd = end;
    }
  }
  const keyLength = min(longest, KEY_BYTES);
  const bit = i8x16.splat(<i8>((<usize>1) << lane));
  for (let place: usize = 0; place < KEY_BYTES; place++) {
    // Past the end of a short key, any byte will do.
    const anyByte = i8x16.splat(-(<i8>(place >= keyLength)));
    const byte = v128.load8_splat(longestEnd - keyLength + place);
    const tables = block + place * TABLE_PAIR_BYTES;
    inline.always(markNibble(tables, byte, anyByte, bit));
    inline.always(markNibble(tables + VECTOR, i16x8.shr_u(byte, 4), anyByte, bit));
  }
}

function markNibble(table: usize, nibble: v128, anyByte: v128, bit: v128): void {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const marked = v128.or(i8x16.eq(lanes, v128.and(nibble, i8x16.splat(15))), anyByte);
  v128.store(table, v128.or(v128.load(table), v128.and(marked, bit)));
}

/** Offers the contest every rule that may match. Bytes after the path only add false candidates. */
export function searchVectorIndex(image: usize, path: usize, end: usize): void {
  const index = Rule.endOfAll(image);
  const floating = index + BLOCKS + <usize>load<u8>(index) * HEAD_BLOCK_BYTES;
  const low = inline.always(runningChecksums(v128.load(path)));
  const high = inline.always(continuedChecksums(low, v128.load(path, VECTOR)));
  for (let block = index + BLOCKS; block < floating; block += HEAD_BLOCK_BYTES) {
    const checksums = inline.always(checksumsAt(low, high, v128.load(block)));
    let lanes = i8x16.bitmask(i8x16.eq(checksums, v128.load(block, HEAD_CHECKSUMS)));
    for (; lanes !== 0; lanes &= lanes - 1) {
      Contest.consider(image + <usize>load<u16>(block + 2 * ctz(lanes), HEAD_OFFSETS), path, end);
    }
  }
  const indexEnd = floating + <usize>load<u8>(index, FLOATING_BLOCK_COUNT) * FLOATING_BLOCK_BYTES;
  for (let block = floating; block < indexEnd; block += FLOATING_BLOCK_BYTES) {
    let lanes = inline.always(floatersInPath(block, path, end));
    for (; lanes !== 0; lanes &= lanes - 1) {
      const rule = image + <usize>load<u16>(block + 2 * ctz(lanes), FLOATING_OFFSETS);
      Contest.consider(rule, path, end);
    }
  }
}

/** A bit for each rule of the block whose key is in the path. */
function floatersInPath(block: usize, from: usize, end: usize): u32 {
  let found = i8x16.splat(0);
  do {
    found = v128.or(found, inline.always(keysAt(block, from)));
    found = v128.or(found, inline.always(keysAt(block, from + VECTOR)));
    from += 2 * VECTOR;
  } while (from < end);
  let bits = <u64>(i64x2.extract_lane(found, 0) | i64x2.extract_lane(found, 1));
  bits |= bits >> 32;
  bits |= bits >> 16;
  return <u32>(bits | (bits >> 8)) & 0xff;
}

function keysAt(block: usize, from: usize): v128 {
  const first = inline.always(rulesWithByte(block, v128.load(from)));
  const second = inline.always(rulesWithByte(block + TABLE_PAIR_BYTES, v128.load(from, 1)));
  const third = inline.always(rulesWithByte(block + 2 * TABLE_PAIR_BYTES, v128.load(from, 2)));
  return v128.and(v128.and(first, second), third);
}

function rulesWithByte(tables: usize, bytes: v128): v128 {
  const nibble = i8x16.splat(15);
  const low = i8x16.swizzle(v128.load(tables), v128.and(bytes, nibble));
  const high = i8x16.swizzle(v128.load(tables, VECTOR), v128.and(i16x8.shr_u(bytes, 4), nibble));
  return v128.and(low, high);
}
