// Many files are asked only once or twice. For those verdicts, the rules that plainly cannot match the
// target's path are not worth lowering.

import { ALLOW, DISALLOW, SELECTORS, WHOLE_PATH_CLASSES } from "../abi";
import { ByteSet, SET_BYTES } from "../base/byte-set";
import { Bytes, STEP } from "../base/bytes";
import { hasRawByte } from "../base/escapes";
import { Directive, Group } from "../parse/file";

/** The bytes that stand for themselves, in patterns and paths, in every dialect. */
const LITERAL = ByteSet.printableExcept(memory.data(SET_BYTES), '% "<>[\\]^`{|}$*?');
/** A matching pattern may have these though the path does not. A query may spell a colon `%3A`. */
const NEVER_NEEDED = ByteSet.of(memory.data(SET_BYTES), "*?:");
/** Those, and the literal bytes that the path has. It is filled when it is first wanted. */
const harmless = changetype<ByteSet>(memory.data(SET_BYTES));

@unmanaged
export class Focus {
  private path: usize;
  private end: usize;
  /** How many of the path's first STEP bytes are literal. */
  private literalBytes: usize;
  private knowsHarmless: bool;

  /** The focus on a path, which lasts until the next call, or null when every rule may count. */
  static on(path: usize, end: usize, features: u32): Focus | null {
    // A selector has no literal bytes to go by, and in "Robots: 2" any Allow changes the default.
    if (features & (SELECTORS | WHOLE_PATH_CLASSES)) return null;
    const literalEnd = LITERAL.skip(path, end);
    // A raw path may be judged again in its escaped form, against rules that this would skip.
    if (literalEnd < end && hasRawByte(literalEnd, end)) return null;
    focus.path = path;
    focus.end = end;
    focus.literalBytes = min(literalEnd - path, STEP);
    focus.knowsHarmless = false;
    return focus;
  }

  /** From this directive on, the first rule that may match the path in some form, or else the group's end. */
  skipToRule(directive: Directive, groupEnd: Group): Directive {
    const path = this.path;
    const literalBytes = this.literalBytes;
    const literal = LITERAL;
    for (; directive !== groupEnd; directive = directive.next) {
      const same = Bytes.sharedPrefix(directive.text, path);
      const difference = directive.text + same;
      const isInBoth = <i32>(same < literalBytes) & <i32>(difference < directive.textEnd);
      if (isInBoth & <i32>literal.has(load<u8>(difference))) continue;
      // An Allow of an index page also matches its folder, which lacks the page's letters.
      if (directive.kind === ALLOW) break;
      if (directive.kind === DISALLOW && !this.lacksByteOf(directive)) break;
    }
    return directive;
  }

  private lacksByteOf(rule: Directive): bool {
    if (!this.knowsHarmless) {
      harmless.fill(this.path, this.end);
      harmless.lowRows = (harmless.lowRows & LITERAL.lowRows) | NEVER_NEEDED.lowRows;
      harmless.highRows = (harmless.highRows & LITERAL.highRows) | NEVER_NEEDED.highRows;
      this.knowsHarmless = true;
    }
    const stop = harmless.skip(rule.text, rule.textEnd);
    return stop < rule.textEnd && LITERAL.has(load<u8>(stop));
  }
}

const focus = changetype<Focus>(memory.data(offsetof<Focus>(), 4));
