import { SLASH } from "../ascii";
import { Bytes } from "../bytes";
import { ENTRY_EXPIRES_AT, ENTRY_HASH, ENTRY_NEXT } from "../layout/entry";
import { INPUT, MAX_TARGET_BYTES, REFERRALS, VERDICTS } from "../layout/memory";
import { EXPIRED, INVALID, NEEDS_URL_PARSER } from "../layout/verdict";
import { dropCarriageReturn, findLineFeed } from "../match/batch";
import { skipWebScheme } from "../match/target";
import { Rule } from "../rule";
import { judgeIfCanonical } from "./canonical";
import { hashOrigin, imageOf, lookUp, NO_ENTRY, slotOf } from "./table";

/** A URL on its way to a verdict. */
@unmanaged
class Query {
  start: usize = 0;
  /** The slash after the origin, or `end` when only the URL parser can find the origin. */
  path: usize = 0;
  end: usize = 0;
  hash: u32 = 0;
  /** The next address to bring into the processor's cache. */
  ahead: usize = 0;
}

const QUERY_BYTES: usize = offsetof<Query>();
const QUERIES_AT_ONCE: usize = 32;
const QUERIES = memory.data(<i32>(QUERIES_AT_ONCE * QUERY_BYTES), 4);
const CACHE_LINE: usize = 64;
const LINES_OF_RULES: usize = 4;
/** These must lie within SLACK. */
const LINES_OF_INDEX: usize = 4;

/** The verdict on the URL in the input buffer. */
export function peek(length: usize, now: f64): i32 {
  open(changetype<Query>(QUERIES), INPUT, INPUT + length);
  return answer(changetype<Query>(QUERIES), now);
}

/** Judges each line of the input buffer into VERDICTS and REFERRALS, and gives their number. */
export function peekLines(length: usize, now: f64): usize {
  const inputEnd = INPUT + length;
  let verdicts = VERDICTS;
  let referrals = REFERRALS;
  for (let start = INPUT; start < inputEnd; ) {
    let end = QUERIES;
    for (; start < inputEnd && end < QUERIES + QUERIES_AT_ONCE * QUERY_BYTES; end += QUERY_BYTES) {
      const lineEnd = findLineFeed(start, inputEnd);
      open(changetype<Query>(end), start, dropCarriageReturn(start, lineEnd, inputEnd));
      start = lineEnd + 1;
    }
    fetchAhead(end);
    for (let at = QUERIES; at < end; at += QUERY_BYTES) {
      const query = changetype<Query>(at);
      const verdict = query.start === query.end ? INVALID : answer(query, now);
      store<u8>(verdicts++, verdict);
      if (verdict !== NEEDS_URL_PARSER) continue;
      store<u32>(referrals, query.start - INPUT);
      referrals += 4;
    }
  }
  return verdicts - VERDICTS;
}

function open(query: Query, start: usize, end: usize): void {
  const host = skipWebScheme(start);
  const mayBeCanonical = host !== start && host < end && end - start <= MAX_TARGET_BYTES;
  const path = mayBeCanonical ? Bytes.find(host, end, SLASH) : end;
  query.start = start;
  query.path = path;
  query.end = end;
  query.hash = path < end ? hashOrigin(start, path - start) : 0;
}

/**
 * A look-up waits for memory three times over: for the slot, the entry and the index. Taking each
 * step for many URLs in one tight loop lets those waits overlap. Wasm has no prefetch, so these are
 * real loads. From NO_ENTRY they read the zeroes at the start of memory.
 */
function fetchAhead(end: usize): void {
  for (let at = QUERIES; at < end; at += QUERY_BYTES) {
    const query = changetype<Query>(at);
    query.ahead = load<usize>(slotOf(query.hash));
  }
  for (let at = QUERIES; at < end; at += QUERY_BYTES) {
    const query = changetype<Query>(at);
    const first = query.ahead;
    const isFirst = load<u32>(first, ENTRY_HASH) === query.hash;
    query.ahead = select<usize>(first, load<usize>(first, ENTRY_NEXT), isFirst);
  }
  for (let at = QUERIES; at < end; at += QUERY_BYTES) {
    const query = changetype<Query>(at);
    query.ahead = Rule.endOfAll(imageOf(query.ahead));
  }
  for (let at = QUERIES; at < end; at += QUERY_BYTES) {
    const query = changetype<Query>(at);
    // The index starts here, and for most files all the rules lie in the lines before it.
    const first = max(query.ahead, LINES_OF_RULES * CACHE_LINE) - LINES_OF_RULES * CACHE_LINE;
    let bytes: usize = 0;
    for (let line: usize = 0; line < LINES_OF_RULES + LINES_OF_INDEX; line++) {
      bytes |= load<u8>(first + line * CACHE_LINE);
    }
    query.ahead = bytes;
  }
}

/** The table holds only canonical origins, so finding one proves that the URL spells it that way. */
function answer(query: Query, now: f64): i32 {
  if (query.path === query.end) return NEEDS_URL_PARSER;
  const entry = lookUp(query.start, query.path - query.start, query.hash);
  if (entry === NO_ENTRY) return NEEDS_URL_PARSER;
  if (!(now < load<f64>(entry, ENTRY_EXPIRES_AT))) return EXPIRED;
  return judgeIfCanonical(imageOf(entry), query.path, query.end);
}
