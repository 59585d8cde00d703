// Most directives are a Disallow that needs no respelling, and they come in runs. This loop lowers only
// those, to the very rules that lower.ts would write. It makes no call, so its state stays in registers.

import { DOLLAR, NUL, PERCENT, SLASH, STAR } from "../ascii";
import { Bytes, VECTOR } from "../bytes";
import { reserve } from "../heap";
import { VECTOR_LANES } from "../layout/bits";
import { DISALLOW, TEXT } from "../layout/directive";
import { BORROWS_HEADS, DOLLAR_ANCHORS, NORMALISES } from "../layout/features";
import { LAST_LINE, ORDER_LINE_SHIFT, RULE_GOES_ON, RULE_PATTERN } from "../layout/image";
import { Directive } from "../parse/directive";
import { Rule } from "../rule";
import { commonLength, LINK_BYTES, LONGEST_TEXT, link, Previous } from "./borrow";
import { Lowered } from "./lower";

/** A rule is three bytes longer than its record, which has at least eight. */
const MAX_GROWTH: usize = 2;

/** Only Google's spelling leaves so much alone. */
export function mayBePlain(record: usize, features: u32): bool {
  const spelling = features & (DOLLAR_ANCHORS | NORMALISES);
  return spelling === DOLLAR_ANCHORS && Directive.kind(record) === DISALLOW;
}

/** Gives the first record that it did not take. It leaves a rule that refuses every path to lower.ts. */
export function lowerPlainRules(record: usize, groupEnd: usize, features: u32): usize {
  reserve(Lowered.end + MAX_GROWTH * (groupEnd - record));
  const longestLender = features & BORROWS_HEADS ? LONGEST_TEXT : 0;
  let rule = Lowered.end;
  let previous = Previous.rule;
  let previousHead = Previous.head;
  let previousLength = Previous.headLength;
  let count: u32 = 0;
  for (; record < groupEnd && Directive.kind(record) === DISALLOW; count++) {
    const pattern = record + TEXT;
    const writtenEnd = Directive.end(record);
    if (writtenEnd - pattern <= 1 || load<u8>(pattern) !== SLASH) break;
    let order = (LAST_LINE - Directive.line(record)) << ORDER_LINE_SHIFT;
    let end = writtenEnd;
    let headEnd = end;
    const sign = inline.always(findSign(pattern, end));
    if (sign < end) {
      if (inline.always(mayNeedRespelling(sign, end))) break;
      const isAnchored = load<u8>(end - 1) === DOLLAR;
      end -= <usize>isAnchored;
      headEnd = Bytes.find(sign, end, STAR);
      order |= Rule.shapeOf(headEnd, end, isAnchored);
      if (headEnd - pattern === 1 && !(order & RULE_GOES_ON)) break;
    }
    Rule.writeHeader(rule, headEnd - pattern, order, writtenEnd - pattern);

    const lendable = end - pattern <= longestLender ? headEnd - pattern : 0;
    let own = pattern;
    let out = rule + RULE_PATTERN;
    if (load<u64>(pattern) === load<u64>(previousHead)) {
      const most = min(lendable, previousLength);
      const shared = inline.always(commonLength(pattern, previousHead, most));
      if (inline.always(link(rule, previous, shared))) {
        own += shared;
        out += LINK_BYTES;
      }
    }
    out = Bytes.append(out, own, end - own);
    store<u8>(out, NUL);
    previous = rule;
    previousHead = pattern;
    previousLength = lendable;
    rule = out + 1;
    record = writtenEnd;
  }
  Previous.rule = previous;
  Previous.head = previousHead;
  Previous.headLength = previousLength;
  Lowered.end = rule;
  Lowered.count += count;
  if (count > 0) Lowered.disallowsSome = true;
  return record;
}

/** One signed comparison finds `$`, `%`, `*` and non-ASCII, with a few harmless bytes. It may pass `end`. */
function findSign(from: usize, end: usize): usize {
  const bound = i8x16.splat(STAR + 1);
  let lanes: u32;
  from -= 2 * VECTOR;
  do {
    from += 2 * VECTOR;
    lanes =
      i8x16.bitmask(i8x16.lt_s(v128.load(from), bound)) |
      (i8x16.bitmask(i8x16.lt_s(v128.load(from, VECTOR), bound)) << VECTOR_LANES);
  } while (lanes === 0 && from + 2 * VECTOR < end);
  return from + ctz(lanes);
}

/** Whether there is a `%`, or a byte with its top bit set. */
function mayNeedRespelling(from: usize, end: usize): bool {
  for (; from < end; from += VECTOR) {
    const block = v128.load(from);
    const lanes = i8x16.bitmask(v128.or(block, i8x16.eq(block, i8x16.splat(PERCENT))));
    if (lanes !== 0) return from + ctz(lanes) < end;
  }
  return false;
}
