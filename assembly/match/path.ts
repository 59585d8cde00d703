// Finds the path of a target, in the spelling that the dialect's patterns have.

import { MAX_TARGET_BYTES, NORMALISES, SELECTORS } from "../abi";
import { answer } from "../base/answer";
import { COLON, HASH, QUESTION_MARK, SEMICOLON, SLASH, startsWithWord, TAB } from "../base/ascii";
import { Bytes, findByte, STEP } from "../base/bytes";
import { decodeEscapes, ESCAPE_LENGTH, keptInPaths, respell } from "../base/escapes";
import { INPUT, SLACK } from "../base/memory";

const TWO_SLASHES: u16 = 0x2f2f;
const GOPHER_PREFIX = "gopher://";

/** Holds a path that had to be spelt another way. */
export const RESPELT_PATH = memory.data(<i32>(ESCAPE_LENGTH * MAX_TARGET_BYTES + SLACK));

/** A path and its query. It starts with a slash. */
@unmanaged
export class Path {
  start: usize;
  end: usize;

  /** The first `/`, `?`, `;` or `#`, or else `end`. Any of them ends a host. */
  @inline private static findDelimiter(from: usize, end: usize): usize {
    return Bytes.findAny(from, end, SLASH, QUESTION_MARK, SEMICOLON, HASH);
  }

  /** Where a target's scheme and host end. It is the path's slash, if the path has one. */
  @inline static findStart(start: usize, end: usize): usize {
    if (start + 2 <= end && load<u16>(start) === TWO_SLASHES) start += 2;
    const stop = Path.findDelimiter(start, end);
    const endsScheme =
      stop > start &&
      stop + 2 <= end &&
      load<u8>(stop - 1) === COLON &&
      load<u16>(stop) === TWO_SLASHES;
    return endsScheme ? Path.findDelimiter(stop + 2, end) : stop;
  }

  /**
   * Becomes the rest of a target from its path on, which is all that the prefilter needs. To supply a
   * missing slash, it overwrites the byte before the path.
   */
  @inline find(start: usize, end: usize, features: u32): void {
    assert(end - start <= MAX_TARGET_BYTES, "the target is too long");
    if (features & SELECTORS) this.findSelector(start, end);
    else this.set(Path.findStart(start, end), end);
  }

  /** The same for a caller that knows where the path starts. */
  @inline set(start: usize, end: usize): void {
    if (start === end || load<u8>(start) !== SLASH) store<u8>(--start, SLASH);
    this.start = start;
    this.end = end;
  }

  /** Drops the fragment, and takes the dialect's spelling. Call it once, before a search. */
  finish(features: u32): void {
    if (features & SELECTORS) return;
    this.end = findFragment(this.start, this.end);
    if (features & NORMALISES) this.normalise(features);
  }

  private normalise(features: u32): void {
    const kept = keptInPaths(features);
    if (kept.skip(this.start, this.end) === this.end) return;
    this.end = respell(RESPELT_PATH, this.start, this.end, kept, features);
    this.start = RESPELT_PATH;
  }

  private findSelector(start: usize, end: usize): void {
    if (startsWithWord(start, end, GOPHER_PREFIX)) {
      const fragment = findByte(start, end, HASH);
      const slash = findByte(start + <usize>GOPHER_PREFIX.length, fragment, SLASH);
      // The first byte is the item type.
      start = RESPELT_PATH + 1;
      end = max(start, decodeEscapes(RESPELT_PATH, min(slash + 1, fragment), fragment));
    }
    this.set(start, findByte(start, end, TAB));
  }
}

/** The path of the target that is being judged. */
export const path = changetype<Path>(memory.data(offsetof<Path>(), 4));

/** `Path#find` as a call, for the target in the input buffer. */
export function findInInput(length: usize, features: u32): void {
  path.find(INPUT, INPUT + length, features);
}

/** Answers with the path of the target in the input buffer. */
export function findPath(length: usize, features: u32): void {
  findInInput(length, features);
  path.finish(features);
  answer.path = path.start;
  answer.pathEnd = path.end;
}

/** The first turn is wide enough for most paths, so their length costs no branch. */
function findFragment(from: usize, end: usize): usize {
  if (ASC_FEATURE_SIMD) {
    const lanes = Bytes.joinLanes(Bytes.lanesOf(from, HASH), Bytes.lanesOf(from + STEP, HASH));
    from += <usize>ctz(lanes);
    if (<i32>(lanes !== 0) | <i32>(from >= end)) return min(from, end);
  }
  return findByte(from, end, HASH);
}
