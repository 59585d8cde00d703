import { SLASH } from "../ascii";
import { Bytes } from "../bytes";
import { ENTRY_EXPIRES_AT } from "../layout/entry";
import { INPUT, MAX_TARGET_BYTES, VERDICTS } from "../layout/memory";
import { EXPIRED, NEEDS_URL_PARSER } from "../layout/verdict";
import { dropCarriageReturn, findLineFeed } from "../match/batch";
import { skipWebScheme } from "../match/target";
import { judgeIfCanonical } from "./canonical";
import { hashOrigin, imageOf, lookUp, NO_ENTRY } from "./table";

/** The verdict on the URL in the input buffer. */
export function peek(length: usize, now: f64): i32 {
  return peekUrl(INPUT, INPUT + length, now);
}

/** Judges each line of the input buffer into VERDICTS, and gives their number. */
export function peekLines(length: usize, now: f64): usize {
  const inputEnd = INPUT + length;
  let verdict = VERDICTS;
  for (let start = INPUT; start < inputEnd; verdict++) {
    const lineEnd = findLineFeed(start, inputEnd);
    store<u8>(verdict, peekUrl(start, dropCarriageReturn(start, lineEnd, inputEnd), now));
    start = lineEnd + 1;
  }
  return verdict - VERDICTS;
}

/** The table holds only canonical origins, so finding one proves that the URL spells it that way. */
function peekUrl(start: usize, end: usize, now: f64): i32 {
  const host = skipWebScheme(start);
  if (host === start || host > end || end - start > MAX_TARGET_BYTES) return NEEDS_URL_PARSER;
  const path = Bytes.find(host, end, SLASH);
  if (path === end) return NEEDS_URL_PARSER;
  const entry = lookUp(start, path - start, hashOrigin(start, path - start));
  if (entry === NO_ENTRY) return NEEDS_URL_PARSER;
  if (!(now < load<f64>(entry, ENTRY_EXPIRES_AT))) return EXPIRED;
  return judgeIfCanonical(imageOf(entry), path, end);
}
