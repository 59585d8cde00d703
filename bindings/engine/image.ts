import {
  IMAGE_SIZE,
  IMAGE_TIER,
  LAST_LINE,
  ORDER_ALLOW_SHIFT,
  ORDER_LINE_SHIFT,
  RULE_ANCHORED,
  RULE_ORDER,
  RULE_PATTERN,
  RULE_RESPELT,
  TIER_DEFERRED,
} from "../../assembly/layout/image.js";
import { targetTooLong } from "../api/arguments.js";
import { decode } from "../api/text.js";
import type { Rule } from "../api/types.js";
import type { Arena } from "./arena.js";
import { type Instance, TOO_LONG } from "./instance.js";

/** Building an index costs about as much as this many checks without one. */
export const CHECKS_BEFORE_INDEXING = 8;
const NOT_RESIDENT = -1;

/** Where the rules of an image come from. */
export interface RuleSource<Key> {
  readonly switches: number;
  /** Stages the packed file, marks the groups that apply, and gives the staged address. */
  select(instance: Instance, key: Key): number;
}

/**
 * One agent's compiled rules, which live in an arena for as long as it keeps them. They are first
 * compiled with no index, then again with one once they have been asked enough. If they are wanted
 * after the arena has flushed them, they are compiled a last time and a copy is saved.
 */
export class Image<Key> {
  /** Valid in the instance that `load` gave, until the arena is next prepared. */
  address = 0;
  /** The arena's epoch when the finished image, or one that still lacks its index, went in. */
  private epoch = NOT_RESIDENT;
  private unindexedEpoch = NOT_RESIDENT;
  private checksSoFar = 0;
  private saved: Uint8Array | undefined = undefined;

  constructor(
    readonly arena: Arena,
    private readonly source: RuleSource<Key>,
    readonly key: Key,
  ) {}

  /** The instance that holds the image, ready for this many checks. */
  load(checks: number): Instance {
    return this.epoch === this.arena.epoch ? this.arena.instance : this.restore(checks);
  }

  check(target: string): number {
    return checkTargetIn(this.load(1), this.address, target);
  }

  /** Compiles for someone who keeps a copy elsewhere, so the arena gives the room back at once. */
  lend(): Uint8Array {
    const instance = this.arena.prepare();
    const address = this.compile(instance, true);
    instance.exports.setTop(address);
    return viewOfImage(instance, address);
  }

  private compile(instance: Instance, mayIndex: boolean): number {
    this.source.select(instance, this.key);
    return instance.exports.compile(this.source.switches, mayIndex);
  }

  private restore(checks: number): Instance {
    const { arena, saved } = this;
    if (saved !== undefined) {
      const instance = arena.prepare();
      this.address = instance.exports.allocateImage(saved.length);
      instance.bytes.set(saved, this.address);
      this.epoch = arena.epoch;
      return instance;
    }

    this.checksSoFar += checks;
    const isResident = this.unindexedEpoch === arena.epoch;
    if (isResident && this.checksSoFar <= CHECKS_BEFORE_INDEXING) return arena.instance;
    // What was flushed and is wanted again will be flushed again, and a copy costs less than compiling.
    const wasFlushed =
      this.epoch !== NOT_RESIDENT || (this.unindexedEpoch !== NOT_RESIDENT && !isResident);
    const instance = arena.prepare();
    this.address = this.compile(instance, wasFlushed || this.checksSoFar > CHECKS_BEFORE_INDEXING);
    if (instance.bytes[this.address + IMAGE_TIER] === TIER_DEFERRED)
      this.unindexedEpoch = arena.epoch;
    else this.epoch = arena.epoch;
    if (wasFlushed) this.saved = viewOfImage(instance, this.address).slice();
    return instance;
  }
}

function viewOfImage(instance: Instance, address: number): Uint8Array {
  return instance.bytes.subarray(address, address + instance.u32(address + IMAGE_SIZE));
}

export function checkTargetIn(instance: Instance, image: number, target: string): number {
  const length = instance.writeTarget(target);
  if (length === TOO_LONG) throw targetTooLong();
  return instance.exports.check(image, length);
}

/** The line of the rule that decided the instance's last check, or null. */
export function winningLine(instance: Instance): number | null {
  const rule = instance.exports.winningRule() >>> 0;
  if (rule === 0) return null;
  return LAST_LINE - ((instance.u32(rule + RULE_ORDER) >>> ORDER_LINE_SHIFT) & LAST_LINE);
}

/** The rule that decided the instance's last check, as the file wrote it. */
export function winningRule(instance: Instance): Rule | null {
  const line = winningLine(instance);
  if (line === null) return null;
  const { bytes } = instance;
  const rule = instance.exports.winningRule() >>> 0;
  const order = instance.u32(rule + RULE_ORDER);
  const isRespelt = (order & RULE_RESPELT) !== 0;
  const start = isRespelt ? bytes.indexOf(0, rule + RULE_PATTERN) + 1 : rule + RULE_PATTERN;
  const anchor = !isRespelt && order & RULE_ANCHORED ? "$" : "";
  return {
    action: order >>> ORDER_ALLOW_SHIFT ? "allow" : "disallow",
    pattern: decode(bytes, start, bytes.indexOf(0, start)) + anchor,
    line,
  };
}
