import type { Agent, AllOf, RobotsTxt, Target } from "../../core/types.js";
import { requireMembers } from "./common.js";
import { CONTENT_SIGNAL, CONTENT_USAGE, type Notation, type Pair } from "./notations.js";
import {
  covers,
  linesFor,
  type PreferenceLine,
  requireOptionalTarget,
  tiersOf,
} from "./preference-lines.js";

/** Signal names and their choices, such as `{ "ai-train": "no" }`. It has no prototype. */
export type ContentSignals = Record<string, string>;

/** Usage names and their choices, such as `{ "train-ai": "n" }`. It has no prototype. */
export type ContentUsage = Record<string, "y" | "n">;

/**
 * The Content-Signal preferences for an agent. For each name, the longest path that matches
 * `target` wins, and at equal length `no` wins. Global lines supply the names that the agent's
 * groups leave open. With no target, only the lines for the whole site count.
 * @example
 * const robots = parse("User-agent: *\nContent-Signal: search=yes, ai-train=no");
 * contentSignal(robots, "ExampleBot"); // { search: "yes", "ai-train": "no" }
 */
export function contentSignal(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  target?: Target,
): ContentSignals {
  return readPreferences(robots, agent, target, CONTENT_SIGNAL);
}

/**
 * The Content-Usage preferences for an agent. Only the lines with the longest path that matches
 * `target` count, and among them `n` wins. Global lines count when no line of the agent's groups
 * matches. With no target, only the lines for the whole site count.
 * @example
 * const robots = parse("User-agent: *\nContent-Usage: /news/ train-ai=n");
 * contentUsage(robots, "ExampleBot", "/news/today"); // { "train-ai": "n" }
 */
export function contentUsage(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  target?: Target,
): ContentUsage {
  return readPreferences(robots, agent, target, CONTENT_USAGE) as ContentUsage;
}

function readPreferences(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  target: Target | undefined,
  notation: Notation,
): Record<string, string> {
  const text = requireOptionalTarget(target);
  const matching = (lines: readonly PreferenceLine[]): PreferenceLine[] =>
    lines.filter((line) => line.notation === notation && covers(line, text));
  const pairsOf = (lines: PreferenceLine[]): Pair[] => lines.flatMap(({ pairs }) => pairs);
  const isRefusal = ([, choice]: Pair): boolean => choice === notation.refusal;
  /** One choice for each name: a refusal if there is one, and else the first. */
  const strictest = (pairs: Pair[]): Pair[] => [
    ...new Map([...firstOfEachName(pairs), ...pairs.filter(isRefusal)]),
  ];

  // This ranks the lines as rankings.ts does, but for all the names in one pass.
  const ofMembers = requireMembers(robots, agent).flatMap((member) => {
    const { own, fused, global } = linesFor(robots, member);
    const tiers = [own, global].map(matching).flatMap(tiersOf);
    const deciding = notation.inherits ? tiers : tiers.slice(0, 1);
    const choices = firstOfEachName(deciding.flatMap((tier) => strictest(pairsOf(tier))));
    const granted = new Map(pairsOf(matching(own)).filter((pair) => !isRefusal(pair)));
    const refusals = pairsOf(matching(fused)).filter(isRefusal);
    return [...choices, ...refusals.filter(([name]) => !granted.has(name))];
  });
  return Object.setPrototypeOf(Object.fromEntries(strictest(ofMembers)), null);
}

function firstOfEachName(pairs: Pair[]): Pair[] {
  const seen = new Set<string>();
  return pairs.filter(([name]) => !seen.has(name) && seen.add(name));
}
