// What this add-on, the linter, the diff and the survey all ask of a file's lines: whom one addresses,
// and whether it is about the whole site. Many lines are alike, so they remember their answers.

import { agentsOf, requireAgentOrAllOf } from "../../core/agents.js";
import { fileOf, type LoweredRule } from "../../core/robots-txt.js";
import { tokenOf } from "../../core/tokens.js";
import type { Agent, AllOf, Dialect, RobotsTxt } from "../../core/types.js";

export const STAR = "*";
const NAMES_THE_STAR = /^\*(?:$|[\t-\r ])/;
const STARS_AND_ONE_SLASH = /^\**(?:\/\**)?$/;

/** The value that a Map or WeakMap holds for the key. It is made and added if there is none. */
export function remembered<Key, Value>(
  store: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = store.get(key);
  if (value === undefined) {
    value = make();
    store.set(key, value);
  }
  return value;
}

/** Validates an `agent` argument, and gives the members of an `allOf` or else the one agent. */
export function requireMembers(robots: RobotsTxt, agent: Agent | AllOf): readonly Agent[] {
  return agentsOf(requireAgentOrAllOf(agent, fileOf(robots).dialect));
}

/** Whom a User-agent value names: the star, a token in the file's own case, or nobody (""). */
export function nameIn(value: string, dialect: Dialect): string {
  return NAMES_THE_STAR.test(value) ? STAR : tokenOf(value, dialect);
}

/** Gives the names of some User-agent values in lower case. Lines share their lists, so each is read once. */
export function nameReader(dialect: Dialect): (values: readonly string[]) => ReadonlySet<string> {
  const known = new Map<readonly string[], Set<string>>();
  const lowerCaseName = (value: string): string => nameIn(value, dialect).toLowerCase();
  return (values) => remembered(known, values, () => new Set(values.map(lowerCaseName)));
}

/**
 * Whether a pattern matches every path, as `/`, `/*` and `*` do. An anchored pattern must reach the
 * path's end, which is what a final `$` asks for.
 */
export function matchesEveryPath(pattern: string, anchored: boolean): boolean {
  return (
    pattern !== "" && STARS_AND_ONE_SLASH.test(pattern) && (!anchored || pattern.endsWith("*"))
  );
}

/** The same for a pattern as a file has it, with any final `$` still on. */
export function isSiteWide(written: string): boolean {
  const anchored = written.endsWith("$");
  return matchesEveryPath(anchored ? written.slice(0, -1) : written, anchored);
}

/** Of the rules that match every path, the one that wins. No rule that it outranks ever decides. */
export function strongestSiteWide(rules: readonly LoweredRule[]): LoweredRule | undefined {
  let best: LoweredRule | undefined;
  for (const rule of rules) {
    const isStronger = best === undefined || outranks(rule, best);
    if (isStronger && matchesEveryPath(rule.pattern, rule.anchored)) best = rule;
  }
  return best;
}

export function disallows({ rule }: LoweredRule): boolean {
  return rule.action === "disallow";
}

export function outranks(rule: LoweredRule, other: LoweredRule): boolean {
  if (rule.priority !== other.priority) return rule.priority > other.priority;
  return !disallows(rule) && disallows(other);
}
