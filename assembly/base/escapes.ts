// Percent-escapes: patterns and paths are put in one spelling, so that matching can compare bytes.

import { NORMALISES, RESERVED_SPELLINGS } from "../abi";
import {
  CASE_BIT,
  DOLLAR,
  DOT,
  FIRST_NON_ASCII,
  HYPHEN,
  isDigit,
  isLetter,
  LOWER_A,
  PERCENT,
  SPACE,
  STAR,
  TILDE,
  UNDERSCORE,
  UPPER_A,
  ZERO,
} from "./ascii";
import { ByteSet, SET_BYTES } from "./byte-set";
import { appendBytes, Bytes, LOW_NIBBLE, NIBBLE_BITS, STEP, VECTOR, VECTOR_LANES } from "./bytes";

const NOT_AN_ESCAPE: u32 = 0x100;
export const ESCAPE_LENGTH: usize = 3;

// Both spellings of a literal `*` or `$` become one byte that a wildcard cannot match inside of.
// These are free, because the normaliser escapes real controls.
const LITERAL_STAR: u32 = 1;
const LITERAL_DOLLAR: u32 = 2;

// The bytes that each way of spelling surely leaves alone.
const KEPT_BY_GOOGLE = ByteSet.printableExcept(memory.data(SET_BYTES), "% ");
const KEPT_BY_NORMALISER = ByteSet.printableExcept(memory.data(SET_BYTES), '% "<>[\\]^`{|}');
const KEPT_IN_RFC_PATTERNS = ByteSet.printableExcept(memory.data(SET_BYTES), '% "<>[\\]^`{|}$');
const KEPT_IN_RFC_PATHS = ByteSet.printableExcept(memory.data(SET_BYTES), '% "<>[\\]^`{|}$*');

export function keptInPatterns(features: u32): ByteSet {
  return features & RESERVED_SPELLINGS ? KEPT_IN_RFC_PATTERNS : keptInPaths(features);
}

export function keptInPaths(features: u32): ByteSet {
  if (!(features & NORMALISES)) return KEPT_BY_GOOGLE;
  return features & RESERVED_SPELLINGS ? KEPT_IN_RFC_PATHS : KEPT_BY_NORMALISER;
}

function hexValue(byte: u32): u32 {
  if (isDigit(byte)) return byte - ZERO;
  const letter = (byte | CASE_BIT) - LOWER_A;
  return letter < 6 ? letter + 10 : NOT_AN_ESCAPE;
}

function hexDigit(value: u32): u32 {
  return value < 10 ? ZERO + value : UPPER_A + value - 10;
}

/** The byte that a `%XX` at this position stands for, or NOT_AN_ESCAPE. */
export function readEscape(at: usize, end: usize): u32 {
  if (load<u8>(at) !== PERCENT || at + ESCAPE_LENGTH > end) return NOT_AN_ESCAPE;
  return min((hexValue(load<u8>(at, 1)) << NIBBLE_BITS) | hexValue(load<u8>(at, 2)), NOT_AN_ESCAPE);
}

export function writeEscape(out: usize, byte: u32): usize {
  store<u8>(out, PERCENT);
  store<u8>(out, hexDigit(byte >> NIBBLE_BITS), 1);
  store<u8>(out, hexDigit(byte & LOW_NIBBLE), 2);
  return out + ESCAPE_LENGTH;
}

function isUnreserved(byte: u32): bool {
  if (isLetter(byte) || isDigit(byte)) return true;
  return byte === HYPHEN || byte === DOT || byte === UNDERSCORE || byte === TILDE;
}

/**
 * Copies a pattern or path to `out` in its one spelling, and gives the copy's end. Non-ASCII bytes
 * are escaped and escapes go to upper case. A dialect that normalises also escapes whatever is not
 * in `kept`, and decodes unreserved characters.
 */
export function respell(out: usize, from: usize, end: usize, kept: ByteSet, features: u32): usize {
  const normalises = (features & NORMALISES) !== 0;
  while (from < end) {
    let byte = <u32>load<u8>(from);
    if (kept.has(byte)) {
      const runEnd = kept.skip(from, end);
      out = appendBytes(out, from, runEnd - from);
      from = runEnd;
      continue;
    }
    const escaped = readEscape(from, end);
    let escapes = byte >= FIRST_NON_ASCII || (normalises && byte !== PERCENT);
    if (escaped !== NOT_AN_ESCAPE) {
      byte = escaped;
      escapes = !(normalises && isUnreserved(byte));
    }
    from += escaped === NOT_AN_ESCAPE ? 1 : ESCAPE_LENGTH;
    if (features & RESERVED_SPELLINGS && (byte === STAR || byte === DOLLAR)) {
      out = Bytes.write(out, byte === STAR ? LITERAL_STAR : LITERAL_DOLLAR);
    } else {
      out = escapes ? writeEscape(out, byte) : Bytes.write(out, byte);
    }
  }
  return out;
}

/** Whether a request would escape any of these bytes. Such a *raw byte* is a space, or one that is not ASCII. */
export function hasRawByte(from: usize, end: usize): bool {
  if (ASC_FEATURE_SIMD) {
    let lanes: u32;
    from -= STEP;
    do {
      from += STEP;
      lanes = rawLanes(v128.load(from)) | (rawLanes(v128.load(from, VECTOR)) << VECTOR_LANES);
    } while (lanes === 0 && from + STEP < end);
    return from + ctz(lanes) < end;
  } else {
    while (from < end && !isRaw(load<u8>(from))) from++;
    return from < end;
  }
}

/** A bitmask takes each lane's top bit, which a byte that is not ASCII has already. */
function rawLanes(bytes: v128): u32 {
  return i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, i8x16.splat(<i8>SPACE))));
}

function isRaw(byte: u32): bool {
  return byte === SPACE || byte >= FIRST_NON_ASCII;
}

/** Copies a path to `out` with only its raw bytes escaped, as `escapeTarget` does, and gives the copy's end. */
export function escapeRawBytes(out: usize, from: usize, end: usize): usize {
  for (; from < end; from++) {
    const byte = <u32>load<u8>(from);
    out = isRaw(byte) ? writeEscape(out, byte) : Bytes.write(out, byte);
  }
  return out;
}

/** Copies text to `out` with every escape decoded, and gives the copy's end. */
export function decodeEscapes(out: usize, from: usize, end: usize): usize {
  while (from < end) {
    const escaped = readEscape(from, end);
    out = Bytes.write(out, escaped === NOT_AN_ESCAPE ? load<u8>(from) : escaped);
    from += escaped === NOT_AN_ESCAPE ? 1 : ESCAPE_LENGTH;
  }
  return out;
}
