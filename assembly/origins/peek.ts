// Verdicts on whole URLs of any origin. What is not plainly in canonical form goes back to the bindings.

import { DISALLOWED, INVALID, MAX_TARGET_BYTES, NEEDS_PARSING, UNKNOWN } from "../abi";
import { SLASH } from "../base/ascii";
import { BYTE_BITS, Bytes, STEP } from "../base/bytes";
import { INPUT, Struct } from "../base/memory";
import { HAS_NEXT, Image, IS_VETO } from "../lower/image";
import { Batch } from "../match/batch";
import { Canonical, isCanonicalHost, NOT_CANONICAL } from "../match/canonical";
import { judge, judgePath } from "../match/judge";
import { path } from "../match/path";
import { Block, BlockKind, Entry, Listed, NO_HANDLE, Share } from "./blocks";
import { buckets } from "./buckets";
import { entries } from "./entries";
import { ring } from "./ring";

const HTTPS_PREFIX: u64 = 0x2f2f3a7370747468; // "https://"
const HTTP_PREFIX: u64 = 0x2f2f3a70747468; // "http://"
const HTTPS_LENGTH: usize = 8;
/** A byte that is not UTF-8 grows to nine, `%EF%BF%BD`. Even so, a URL this short stays within the limit. */
const SURELY_SHORT_BYTES: usize = MAX_TARGET_BYTES / 9;

const CACHE_LINE: usize = 64;
/** A smaller table stays in the processor's caches, and gains nothing from prefetching. */
const FAR_FROM_BYTES: usize = 2 << 20;
/** So many URLs take each step of a look-up together. What more would fetch would not stay in the cache. */
const QUERIES_PER_TURN: usize = 64;
/** Few buckets hold more blocks than this. */
const CHAIN_STEPS = 2;

/** A URL on its way to a verdict. */
@unmanaged
class Query extends Struct {
  private start: usize;
  /** It is `start` when only a URL parser can find it. */
  private originEnd: usize;
  private end: usize;
  hash: u32;
  /** The first block of the hash's bucket. */
  first: Listed | null;
  /** The next block to bring into the processor's cache. */
  ahead: Listed;

  @inline plus(count: usize): Query {
    return changetype<Query>(this.address + count * offsetof<Query>());
  }

  @inline get isEmpty(): bool {
    return this.start === this.end;
  }

  @inline open(start: usize, end: usize): void {
    const mayBeCanonical =
      schemeLength(start) > 0 && start + HTTPS_LENGTH <= end && end - start <= SURELY_SHORT_BYTES;
    // No host is empty, so the search need not wait to learn which scheme it is.
    const originEnd = mayBeCanonical ? Bytes.find(start + HTTPS_LENGTH, end, SLASH) : start;
    this.start = start;
    this.originEnd = originEnd;
    this.end = end;
    this.hash = buckets.hashOf(start, originEnd - start);
  }

  /**
   * If it `explains`, it also answers with the reasons and the entry. `isAlone` means that it is in no
   * batch, so nothing has been prefetched for it.
   */
  @inline judge(now: f64, explains: bool, isAlone: bool): i32 {
    const start = this.start;
    const slash = this.originEnd;
    if (slash === start) return NEEDS_PARSING;
    const entry = entries.find(this.first, start, slash - start, this.hash);
    // The table holds only canonical origins, so finding one proves that the URL spells it that way.
    if (entry === null)
      return isCanonicalHost(start + schemeLength(start), slash) ? UNKNOWN : NEEDS_PARSING;
    if (!(now < entry.expiresAt)) return UNKNOWN;
    if (isAlone && ring.liveBytes >= FAR_FROM_BYTES) prefetchImage(entry.image);
    const verdict = judgeRest(entry.image, slash, this.end, explains);
    if (explains) entry.describe();
    return verdict === DISALLOWED ? entry.refusal : verdict;
  }
}

const queries = changetype<Query>(memory.data(<i32>(QUERIES_PER_TURN * offsetof<Query>()), 4));

/** The verdict on the URL in the input buffer: see `Query#judge`. */
export function peek(length: usize, now: f64, explains: bool): i32 {
  queries.open(INPUT, INPUT + length);
  queries.first = buckets.first(queries.hash);
  return queries.judge(now, explains, true);
}

/** As `judgeLines` of match/batch.ts, for URLs of any origin. */
export function peekLines(from: usize, length: usize, now: f64): usize {
  return peekBatch(Batch.ofLines(from, length), now);
}

/** As `judgeTargets`, likewise. */
export function peekTargets(count: usize, now: f64): void {
  peekBatch(Batch.ofTargets(count), now);
}

/** `judge` by an entry's rules, or by its vetoes alone. That gives UNKNOWN when it has none. */
export function judgeByEntry(entry: Entry, length: usize, onlyVetoes: bool): i32 {
  let image = entry.image;
  while (onlyVetoes && !image.has(IS_VETO)) {
    if (!image.has(HAS_NEXT)) return UNKNOWN;
    image = image.next;
  }
  return judge(image, length, true);
}

/** The verdict on what follows a URL's origin. */
function judgeRest(image: Image, slash: usize, end: usize, explains: bool): i32 {
  // The scan comes first, because it fills the wait for the image.
  end = Canonical.endOf(slash, end);
  if (!explains && image.constantVerdict !== UNKNOWN) return image.constantVerdict;
  if (end === NOT_CANONICAL) return NEEDS_PARSING;
  path.set(slash, end);
  return inline.always(judgePath(image, path, explains));
}

function peekBatch(batch: Batch, now: f64): usize {
  for (let first: usize = 0; first < batch.count; first += QUERIES_PER_TURN) {
    const count = min(batch.count - first, QUERIES_PER_TURN);
    const end = queries.plus(count);
    for (let index: usize = 0; index < count; index++) {
      queries.plus(index).open(batch.start(first + index), batch.end(first + index));
    }
    for (let query = queries; query !== end; query = query.plus(1)) {
      query.first = buckets.first(query.hash);
      query.ahead = changetype<Listed>(query.first);
    }
    if (ASC_FEATURE_SIMD && ring.liveBytes >= FAR_FROM_BYTES) prefetch(end);
    for (let index: usize = 0; index < count; index++) {
      const query = queries.plus(index);
      batch.setVerdict(first + index, query.isEmpty ? INVALID : query.judge(now, false, false));
    }
  }
  return batch.count;
}

/**
 * A look-up waits for memory at each step from the bucket's first block to the image's prefilter.
 * Taking each step for many URLs in one tight loop lets those waits overlap.
 */
function prefetch(end: Query): void {
  for (let step = 0; step < CHAIN_STEPS; step++) {
    for (let query = queries; query !== end; query = query.plus(1)) {
      const block = query.ahead;
      query.ahead = select<Listed>(
        block,
        changetype<Listed>(block.next),
        block.hash === query.hash,
      );
    }
  }
  for (let query = queries; query !== end; query = query.plus(1)) {
    const entry = changetype<Entry>(query.ahead);
    Block.prefetch(entry.origin + STEP);
    query.ahead = Share.of(select<u32>(entry.rules, NO_HANDLE, entry.kind === BlockKind.Entry));
  }
  for (let query = queries; query !== end; query = query.plus(1)) {
    const image = changetype<Share>(query.ahead).content;
    Block.prefetch(image);
    Block.prefetch(image + CACHE_LINE);
  }
  for (let query = queries; query !== end; query = query.plus(1)) {
    prefetchImage(changetype<Image>(changetype<Share>(query.ahead).content));
  }
}

/** Fetches the start of the index, and the image's end, which has the floating rules and the prefilter. */
function prefetchImage(image: Image): void {
  const index = image.rulesEnd.address;
  const last = max(image.end, 3 * CACHE_LINE) - 1;
  Block.prefetch(index);
  Block.prefetch(index + CACHE_LINE);
  Block.prefetch(index + 2 * CACHE_LINE);
  Block.prefetch(last);
  Block.prefetch(last - CACHE_LINE);
  Block.prefetch(last - 2 * CACHE_LINE);
}

/** That of `https://` or `http://`, or else zero. */
function schemeLength(start: usize): usize {
  const word = load<u64>(start);
  const isHttp = word << BYTE_BITS === HTTP_PREFIX << BYTE_BITS;
  return select<usize>(
    HTTPS_LENGTH,
    select<usize>(HTTPS_LENGTH - 1, 0, isHttp),
    word === HTTPS_PREFIX,
  );
}
