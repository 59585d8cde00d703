// The cache and the drop-in judge a URL as it would be requested, which takes a URL parser. Most URLs are
// already in that form, the canonical one. This only recognises those; it never repairs.

import { NEEDS_PARSING } from "../abi";
import {
  APOSTROPHE,
  DOT,
  HASH,
  HYPHEN,
  isLetter,
  PERCENT,
  QUESTION_MARK,
  SLASH,
} from "../base/ascii";
import { ByteSet, SET_BYTES } from "../base/byte-set";
import { Bytes, findByte, STEP, VECTOR, VECTOR_LANES } from "../base/bytes";
import { ESCAPE_LENGTH, readEscape } from "../base/escapes";
import { INPUT } from "../base/memory";
import { Image } from "../lower/image";
import { judgePath } from "./judge";
import { path } from "./path";

// The bytes that no version of the URL standard escapes. An apostrophe is kept too, but only in a path.
const KEPT_ANYWHERE = ByteSet.printableExcept(memory.data(SET_BYTES), " \"#'<>\\^`{|}");
const KEPT_IN_QUERIES = ByteSet.printableExcept(memory.data(SET_BYTES), " \"#'<>");
const KEPT_IN_HOSTS = ByteSet.of(memory.data(SET_BYTES), "abcdefghijklmnopqrstuvwxyz0123456789-.");

export const NOT_CANONICAL: usize = 0;

/** `judge` for a URL whose origin the bindings have compared, or NEEDS_PARSING. */
export function judgeIfCanonical(
  image: Image,
  originLength: usize,
  length: usize,
  explains: bool,
): i32 {
  path.start = INPUT + originLength;
  path.end = Canonical.endOf(path.start, INPUT + length);
  if (path.end === NOT_CANONICAL) return NEEDS_PARSING;
  return judgePath(image, path, explains);
}

/**
 * Whether the URL standard would surely take this for a valid host name and leave it as it is. A last
 * label that starts with a letter is no IP address, and Punycode, which may be invalid, has two hyphens.
 */
export function isCanonicalHost(host: usize, end: usize): bool {
  if (KEPT_IN_HOSTS.skip(host, end) < end) return false;
  for (let at = Bytes.find(host, end, HYPHEN); at < end; at = findByte(at + 1, end, HYPHEN)) {
    if (load<u8>(at, 1) === HYPHEN) return false;
  }
  let lastLabel = end;
  while (lastLabel > host && load<u8>(lastLabel - 1) !== DOT) lastLabel--;
  return lastLabel < end && isLetter(load<u8>(lastLabel));
}

export class Canonical {
  /** From the slash after an origin, gives the end of the query, or NOT_CANONICAL. */
  @inline static endOf(slash: usize, end: usize): usize {
    let at = slash;
    if (ASC_FEATURE_SIMD) {
      let lanes: u64;
      at -= 2 * STEP;
      do {
        at += 2 * STEP;
        lanes = Bytes.joinLanes(Canonical.suspectsIn(at), Canonical.suspectsIn(at + STEP));
      } while (lanes === 0 && at + 2 * STEP < end);
      at += <usize>ctz(lanes);
    }
    return at < end ? lookCloser(slash, at, end) : end;
  }

  /** A bit for each suspect among the next STEP bytes: a byte that the standard may change, or a slash before a `.` or `%`. */
  @inline private static suspectsIn(from: usize): u32 {
    return (
      Canonical.suspectsInVector(from) | (Canonical.suspectsInVector(from + VECTOR) << VECTOR_LANES)
    );
  }

  @inline private static suspectsInVector(from: usize): u32 {
    const block = v128.load(from);
    const next = v128.load(from, 1);
    const opensSegment = v128.or(
      i8x16.eq(next, i8x16.splat(DOT)),
      i8x16.eq(next, i8x16.splat(PERCENT)),
    );
    const slashes = v128.and(i8x16.eq(block, i8x16.splat(SLASH)), opensSegment);
    return i8x16.bitmask(v128.or(KEPT_ANYWHERE.outside(block), slashes));
  }
}

/** `Canonical.endOf`, from the first suspect on. */
function lookCloser(slash: usize, at: usize, end: usize): usize {
  end = findByte(at, end, HASH);
  const query = findByte(slash, end, QUESTION_MARK);
  for (; at < query; at++) {
    const byte = load<u8>(at);
    if (byte === SLASH && isDotSegment(at + 1, query)) return NOT_CANONICAL;
    if (byte !== APOSTROPHE && !KEPT_ANYWHERE.has(byte)) return NOT_CANONICAL;
  }
  return KEPT_IN_QUERIES.skip(at, end) === end ? end : NOT_CANONICAL;
}

/** Whether a segment of a path is nothing but dots, raw or escaped. */
function isDotSegment(segment: usize, pathEnd: usize): bool {
  let at = segment;
  for (; at < pathEnd && load<u8>(at) !== SLASH; at++) {
    if (readEscape(at, pathEnd) === DOT) at += ESCAPE_LENGTH - 1;
    else if (load<u8>(at) !== DOT) return false;
  }
  return at > segment;
}
