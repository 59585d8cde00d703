// Judges many targets a step at a time: find their ends, try the prefilter, and judge the few that it
// stopped, the *suspects*. Each step is one small loop over many targets, so the processor can overlap them.

import { ALLOWED, INVALID, MAX_TARGET_BYTES, TARGETS_PER_CALL, UNKNOWN } from "../abi";
import { COLON, CR, LF, SLASH, SPACE, skipBlanks } from "../base/ascii";
import { Bytes, NO_BOUND, STEP } from "../base/bytes";
import { Cells, INPUT, SLACK } from "../base/memory";
import { Image } from "../lower/image";
import { searchChain } from "./judge";
import { Path, path } from "./path";
import { Prefilter } from "./prefilter";

/** Line ends are found this many bytes at a time, and each of those may end a line. */
const BLOCK_BYTES: usize = 2 * STEP;
/** A length of origin that no next target can share, since `sharedPrefix` never gives more. */
const NEVER_SHARED: usize = STEP;

/** Where each target ends, as an offset in the input buffer. The cell before the first is in use too. */
export const ENDS: usize =
  memory.data(<i32>(TARGETS_PER_CALL * sizeof<u32>() + SLACK), 4) + sizeof<u32>();
/** A byte for each target. */
export const VERDICTS: usize = memory.data(<i32>TARGETS_PER_CALL);

const ends = changetype<Cells<u32>>(ENDS);
const verdicts = changetype<Cells<u8>>(VERDICTS);
/** Where each path starts. An address at or past the target's end means that it was not found. */
const slashes = changetype<Cells<usize>>(memory.data(<i32>(TARGETS_PER_CALL * sizeof<usize>()), 4));
/** The index of each suspect. */
const suspects = changetype<Cells<usize>>(
  memory.data(<i32>(TARGETS_PER_CALL * sizeof<usize>()), 4),
);

/** Up to TARGETS_PER_CALL targets in the input buffer. */
@unmanaged
export class Batch {
  count: usize;
  /** 1 for lines, which have an LF between one and the next, and 0 for targets that lie side by side. */
  private gap: usize;
  private textEnd: usize;

  /** The targets whose ends the bindings have listed. */
  static ofTargets(count: usize): Batch {
    ends[-1] = 0;
    batch.count = count;
    batch.gap = 0;
    return batch;
  }

  /** As many as fit of the lines from an offset on. There must be one, and the last needs no LF. */
  static ofLines(from: usize, length: usize): Batch {
    store<u8>(INPUT + length, LF);
    ends[-1] = <u32>from - 1;
    batch.count = listLineEnds(from, length - <usize>(load<u8>(INPUT + length - 1) === LF));
    batch.gap = 1;
    batch.textEnd = INPUT + length;
    return batch;
  }

  @inline start(index: usize): usize {
    return INPUT + ends[index - 1] + this.gap;
  }

  /** A line's CR is dropped, but only before an LF. */
  @inline end(index: usize): usize {
    const end = INPUT + ends[index];
    const mayHaveOne = this.gap & <usize>(end < this.textEnd) & <usize>(end > this.start(index));
    return end - (mayHaveOne & <usize>(load<u8>(end - 1) === CR));
  }

  @inline setVerdict(index: usize, verdict: i32): void {
    verdicts[index] = <u8>verdict;
  }

  judge(image: Image): usize {
    let left: usize;
    if (image.constantVerdict !== UNKNOWN) left = this.fill(image.constantVerdict);
    else if (ASC_FEATURE_SIMD && image.prefilterShift !== 0) left = this.sift(image);
    else left = this.fill(UNKNOWN);
    for (let place: usize = 0; place < left; place++) {
      this.setVerdict(suspects[place], this.judgeOne(image, suspects[place]));
    }
    return this.count;
  }

  @inline private judgeOne(image: Image, index: usize): i32 {
    const start = this.start(index);
    const end = this.end(index);
    const isBlank = this.gap !== 0 && skipBlanks(start, end) === end;
    if (isBlank || end - start > MAX_TARGET_BYTES) return INVALID;
    if (slashes[index] < end) path.set(slashes[index], end);
    else path.find(start, end, image.features);
    path.finish(image.features);
    return searchChain(image, path).verdict;
  }

  /** Gives this verdict to the targets that are plainly valid. It lists the suspects, and gives their number. */
  private fill(verdict: i32): usize {
    const count = this.count;
    let left: usize = 0;
    for (let index: usize = 0; index < count; index++) {
      const start = this.start(index);
      const isValid =
        <i32>(<u32>load<u8>(start) > SPACE) &
        <i32>(INPUT + ends[index] - start <= MAX_TARGET_BYTES);
      slashes[index] = NO_BOUND;
      this.setVerdict(index, verdict);
      left = keepSuspect(left, index, isValid & <i32>(verdict !== UNKNOWN));
    }
    return left;
  }

  /** The same with ALLOWED, for the targets that pass the prefilter. */
  private sift(image: Image): usize {
    const count = this.count;
    const prefilter = Prefilter.of(image);
    const shift = <u32>image.prefilterShift;
    this.findSlashes();
    let stopped: usize = 0;
    for (let index: usize = 0; index < count; index++) {
      verdicts[index] = <u8>ALLOWED;
      stopped = keepSuspect(
        stopped,
        index,
        prefilter.passesFirstByte(slashes[index], INPUT + ends[index]),
      );
    }
    let left: usize = 0;
    for (let place: usize = 0; place < stopped; place++) {
      const index = suspects[place];
      const passes = prefilter.passesStart(shift, slashes[index], INPUT + ends[index]);
      verdicts[index] = <u8>(UNKNOWN - <i32>passes);
      left = keepSuspect(left, index, passes);
    }
    return prefilter.needsWholePath(image) ? siftWholePaths(image, count, left) : left;
  }

  /** A target that has no slash, or is too long, gets its end: no path that short passes the prefilter. */
  private findSlashes(): void {
    const count = this.count;
    const gap = this.gap;
    let start = this.start(0);
    for (let index: usize = 0; index < count; ) {
      // Targets mostly have the origin of the one before, and then their path starts at the same offset.
      const leader = start;
      const leaderEnd = INPUT + ends[index];
      const found = Path.findStart(start, leaderEnd);
      const hasSlash = found < leaderEnd && load<u8>(found) === SLASH;
      const offset = (hasSlash ? found : leaderEnd) - start;
      // What comes before the slash of `/` or `http:/` is no origin: the next target may have a second slash.
      const isOrigin = hasSlash && offset > 0 && load<u8>(found - 1) !== COLON;
      const originBytes = isOrigin ? offset : NEVER_SHARED;
      do {
        const end = INPUT + ends[index];
        slashes[index++] = end - start > MAX_TARGET_BYTES ? end : start + offset;
        start = end + gap;
      } while (index < count && Bytes.sharedPrefix(start, leader) > originBytes);
    }
  }
}

const batch = changetype<Batch>(memory.data(offsetof<Batch>(), 4));

/** Judges lines of the input buffer into VERDICTS, and gives their number. A blank line is invalid. */
export function judgeLines(image: Image, from: usize, length: usize): usize {
  return Batch.ofLines(from, length).judge(image);
}

/** The same for the targets whose ends are listed at ENDS. */
export function judgeTargets(image: Image, count: usize): void {
  Batch.ofTargets(count).judge(image);
}

function siftWholePaths(image: Image, count: usize, left: usize): usize {
  const prefilter = Prefilter.of(image);
  for (let index: usize = 0; index < count; index++) {
    if (verdicts[index] !== ALLOWED) continue;
    left = keepSuspect(
      left,
      index,
      prefilter.passesWholePath(image, slashes[index], INPUT + ends[index]),
    );
  }
  return left;
}

/** Adds a target to this many suspects, unless it is settled, and gives their new number. It takes no branch. */
function keepSuspect(count: usize, index: usize, isSettled: i32): usize {
  suspects[count] = index;
  return count + 1 - <usize>isSettled;
}

/**
 * Lists the next LFs, none past `last`, and gives their number. Searching from each line's start would
 * make every line wait for the one before it, and mispredict a branch on each long one.
 */
function listLineEnds(from: usize, last: usize): usize {
  let count: usize = 0;
  do {
    if (ASC_FEATURE_SIMD) {
      let feeds = Bytes.joinLanes(
        Bytes.lanesOf(INPUT + from, LF),
        Bytes.lanesOf(INPUT + from + STEP, LF),
      );
      let index = count;
      count += <usize>popcnt(feeds);
      // Three a turn, wanted or not: few blocks have more, so the exit is predictable.
      do {
        ends[index] = <u32>(from + <usize>ctz(feeds));
        feeds &= feeds - 1;
        ends[index + 1] = <u32>(from + <usize>ctz(feeds));
        feeds &= feeds - 1;
        ends[index + 2] = <u32>(from + <usize>ctz(feeds));
        feeds &= feeds - 1;
        index += 3;
      } while (feeds !== 0);
      from += BLOCK_BYTES;
    } else {
      from = Bytes.find(INPUT + from, INPUT + last, LF) - INPUT;
      ends[count++] = <u32>from;
      from++;
    }
  } while (from <= last && count <= TARGETS_PER_CALL - BLOCK_BYTES);
  while (ends[count - 1] > last) count--;
  return count;
}
