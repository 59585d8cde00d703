// A prefilter is a summary of an image's Disallow rules, which can only say "surely allowed". Most real
// URLs pass it. bindings/engine/prefilter.ts tries it on strings, so that those need not be copied in.
//
//   | ... the index | u32 cell | u32 cell | ... | Prefilter |    (the image ends here)
//
// It speaks of five bytes of a path, counted from its slash: the 1st, 2nd, 3rd, 6th and 12th. Each byte
// costs JavaScript time, and reading those between would stop hardly any more real URLs.
//
// - The 1st picks a bit of `oneBytePrefixes`, for prefixes such as `/a`.
// - The 1st and 2nd pick a cell.
// - The bytes up to the 3rd, the 6th and the 12th make three keys, and each key picks two bits of that
//   cell. A prefix sets the bits of the longest key that it covers.
//
// A floating rule, like `/*?sort=`, has no prefix. Wasm asks the index about those. JavaScript cannot,
// so it lets a URL pass only if it has none of the needles: here, `?`.

import {
  CELL_BYTES,
  FIRST_BIT_SHIFT,
  KEY_FACTOR,
  LONG_KEY_END,
  MIDDLE_KEY_END,
  NORMALISES,
  SECOND_BIT_SHIFT,
  SELECTORS,
  SHORT_KEY_END,
} from "../abi";
import { answer } from "../base/answer";
import { HASH, PERCENT, QUESTION_MARK, SEMICOLON } from "../base/ascii";
import { BYTE_BITS, bitsToNumber, findByte } from "../base/bytes";
import { hasRawByte, keptInPaths } from "../base/escapes";
import { Cells, heap, Struct } from "../base/memory";
import { Borrowing } from "../lower/borrow";
import { ANCHORED, CLOSED_BY_DEFAULT, HAS_ESCAPES, HAS_STAR, Image, Rule } from "../lower/image";
import { Index } from "./indexes/index";

/** With more rules, too few paths pass. */
const MAX_RULES: u32 = 256;
/** Bytes that few paths have and many floating rules do, the likeliest to serve first. */
const NEEDLE_CHOICES = "?=&;,:~!@+";
const MAX_NEEDLES: u32 = 3;
/** In place of the needles, when three are not enough. */
const USELESS_FOR_STRINGS: u32 = u32.MAX_VALUE;
const THREE_BYTES: u32 = 0xffffff;
/** Paths of up to two bytes never pass, so `/`, even with the CR of a line end, always meets `Disallow: /$`. */
const ROOT_BYTES: usize = 2;

@unmanaged
export class Prefilter extends Struct {
  private oneBytePrefixes: u32;
  /** A bit for each byte, modulo 32, that follows the slash in any Disallow. */
  private firstBytes: u32;
  private hasFloatingRules: bool;

  /** The image must have one. */
  @inline static of(image: Image): Prefilter {
    return changetype<Prefilter>(image.end - offsetof<Prefilter>());
  }

  /** Appends one to an indexed image that is a chain by itself, unless its rules would let no path pass. It answers with what JavaScript needs of it. */
  static add(image: Image): void {
    answer.needles = 0;
    const count = image.ruleCount;
    if (image.has(CLOSED_BY_DEFAULT) || count > MAX_RULES || image.features & SELECTORS) return;
    // About a cell for each rule: twice as many would stop only 1% fewer real URLs.
    const shift = 32 - bitsToNumber(count - count / 4);
    const prefilter = changetype<Prefilter>(image.end + cellBytes(shift));
    const end = prefilter.address + offsetof<Prefilter>();
    heap.reserve(end);
    memory.fill(image.end, 0, end - image.end);
    // JavaScript does not normalise, so a URL with an escape must go to wasm.
    if (image.features & NORMALISES) addNeedle(PERCENT);

    for (let rule = image.firstRule; rule !== image.rulesEnd; rule = rule.next) {
      const prefix = Borrowing.nextPrefix(image, rule);
      if (rule.isAllow) continue;
      if (rule.prefixLength > 1) {
        let prefixEnd = prefix + Borrowing.wholePrefixLength(rule);
        // Up to the first byte that has two spellings, a path is the same in both.
        if (respellsPaths(image)) prefixEnd = keptInPaths(image.features).skip(prefix, prefixEnd);
        prefilter.addPrefix(shift, prefix, prefixEnd);
      } else if (rule.isFloating) {
        prefilter.hasFloatingRules = true;
        addNeedle(needleOf(rule));
      } else if (rule.has(ANCHORED) && !rule.has(HAS_STAR)) {
        // This is `/$`. The root never passes, but it may have a fragment after it.
        prefilter.oneBytePrefixes |= 1 << (<u32>HASH);
        addNeedle(HASH);
      } else {
        return;
      }
    }
    prefilter.firstBytes |= prefilter.oneBytePrefixes;
    image.end = end;
    image.prefilterShift = <u8>shift;
    if (answer.needles === USELESS_FOR_STRINGS) return;
    answer.cellsOffset = prefilter.cells(shift).address - image.address;
    answer.cellShift = shift;
    answer.oneBytePrefixes = prefilter.oneBytePrefixes;
    answer.firstBytes = prefilter.firstBytes;
  }

  /** True when the image surely allows the path. */
  @inline static passes(image: Image, slash: usize, end: usize): bool {
    if (!ASC_FEATURE_SIMD || image.prefilterShift === 0) return false;
    const prefilter = Prefilter.of(image);
    if (!prefilter.passesStart(image.prefilterShift, slash, end)) return false;
    return !prefilter.needsWholePath(image) || prefilter.passesWholePath(image, slash, end);
  }

  /** `passesStart` by the byte after the slash alone, which is enough for most paths. */
  @inline passesFirstByte(slash: usize, end: usize): bool {
    return (~(this.firstBytes >> load<u32>(slash, 1)) & <u32>(slash + ROOT_BYTES < end)) !== 0;
  }

  /** True when no Disallow's prefix starts the path. It takes no branch. */
  @inline passesStart(shift: u32, slash: usize, end: usize): bool {
    const cell = this.cells(shift)[cellNumber(shift, slash)];
    const short = shortKey(slash);
    const middle = nextKey(short, slash + MIDDLE_KEY_END);
    const hits =
      (this.oneBytePrefixes >> load<u32>(slash, 1)) |
      holds(cell, short) |
      holds(cell, middle) |
      holds(cell, nextKey(middle, slash + LONG_KEY_END));
    return (~hits & <u32>(slash + ROOT_BYTES < end)) !== 0;
  }

  /** Whether `passesStart` is not enough. */
  @inline needsWholePath(image: Image): bool {
    return this.hasFloatingRules || respellsPaths(image);
  }

  /** True when no floating rule can match the path, and it has no other spelling. */
  @inline passesWholePath(image: Image, slash: usize, end: usize): bool {
    if (respellsPaths(image) && mayBeRespelt(image.features, slash, end)) return false;
    return !this.hasFloatingRules || !Index.mayMatchFloatingRule(image, slash, end);
  }

  @inline private cells(shift: u32): Cells<u32> {
    return changetype<Cells<u32>>(this.address - cellBytes(shift));
  }

  @inline private addPrefix(shift: u32, slash: usize, end: usize): void {
    const length = end - slash - 1;
    // `https://h?a/b` has the path `/?a/b`, but JavaScript sees only `/b`. A needle stops such a URL.
    const initial = <u32>load<u8>(slash, 1);
    if (initial === QUESTION_MARK || initial === SEMICOLON) addNeedle(initial);
    this.firstBytes |= 1 << initial;
    if (length === 0) answer.needles = USELESS_FOR_STRINGS;
    if (length <= 1) {
      this.oneBytePrefixes |= 1 << initial;
      return;
    }
    let key = shortKey(slash);
    if (length >= MIDDLE_KEY_END) key = nextKey(key, slash + MIDDLE_KEY_END);
    if (length >= LONG_KEY_END) key = nextKey(key, slash + LONG_KEY_END);
    const bits =
      length < SHORT_KEY_END
        ? u32.MAX_VALUE
        : (1 << (key >> FIRST_BIT_SHIFT)) | (1 << (key >> SECOND_BIT_SHIFT));
    const cells = this.cells(shift);
    const number = cellNumber(shift, slash);
    cells[number] = cells[number] | bits;
  }
}

/** Zero stands for a rule that has no needle. */
function addNeedle(needle: u32): void {
  const needles = answer.needles;
  for (let rest = needles; rest !== 0; rest >>= BYTE_BITS) if (<u32>(<u8>rest) === needle) return;
  const isFull = needles >> (BYTE_BITS * (MAX_NEEDLES - 1)) !== 0;
  answer.needles = needle === 0 || isFull ? USELESS_FOR_STRINGS : (needles << BYTE_BITS) | needle;
}

/** Whether a path may be judged in another spelling than it is given in. */
function respellsPaths(image: Image): bool {
  return ((image.features & NORMALISES) | (image.traits & HAS_ESCAPES)) !== 0;
}

function mayBeRespelt(features: u32, slash: usize, end: usize): bool {
  if (features & NORMALISES) return keptInPaths(features).skip(slash, end) < end;
  return hasRawByte(slash, end);
}

/** A byte that every URL matching this floating rule has, or zero. */
function needleOf(rule: Rule): u32 {
  const end = rule.patternEnd;
  for (let index = 0; index < NEEDLE_CHOICES.length; index++) {
    const choice = <u8>NEEDLE_CHOICES.charCodeAt(index);
    if (findByte(rule.pattern, end, choice) < end) return choice;
  }
  return 0;
}

function cellBytes(shift: u32): usize {
  return CELL_BYTES << (32 - shift);
}

function cellNumber(shift: u32, slash: usize): usize {
  return (<u32>load<u16>(slash, 1) * KEY_FACTOR) >> shift;
}

function shortKey(slash: usize): u32 {
  return (load<u32>(slash, 1) & THREE_BYTES) * KEY_FACTOR;
}

function nextKey(key: u32, byte: usize): u32 {
  return (key + <u32>load<u8>(byte)) * KEY_FACTOR;
}

/** Its lowest bit says whether the cell has both bits of the key. */
function holds(cell: u32, key: u32): u32 {
  return (cell >> (key >> FIRST_BIT_SHIFT)) & (cell >> (key >> SECOND_BIT_SHIFT));
}
