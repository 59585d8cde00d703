// All that a file says of a purpose, as plain rules. Whatever can judge Allow and Disallow rules, such
// as the diff's search or the cache's table, can then judge a purpose without knowing a notation.

import { fileOf, type LoweredRule } from "../../core/robots-txt.js";
import type { Agent, AllOf, RobotsTxt } from "../../core/types.js";
import { disallows, outranks, remembered, requireMembers, strongestSiteWide } from "./common.js";
import type { Purpose } from "./notations.js";
import { linesFor, type Sections } from "./preference-lines.js";
import { type Ranking, rankingsOf, rulesOfTrainingGroup } from "./rankings.js";

/**
 * Rules that refuse a path when the one that wins is a Disallow. `/robots.txt` is not special to them.
 * A priority is only a rank, and fits in 16 bits. Each `rule.line` is the line of the preference.
 */
export type RuleList = readonly LoweredRule[];

/** `rfc9309` always allows `/robots.txt`, so a group's rules get this one too. It stands on no line. */
const ROBOTS_TXT_ITSELF: LoweredRule = {
  pattern: "/robots.txt",
  anchored: true,
  priority: 0xffff,
  rule: { action: "allow", pattern: "/robots.txt$", line: 0 },
};

const rulesBySource = /* @__PURE__ */ new WeakMap<Ranking | RobotsTxt, RuleList>();
const wordings = /* @__PURE__ */ new WeakMap<RuleList, string>();

/**
 * `explainPurpose` says no exactly when one of these lists refuses the target. Each has a Disallow,
 * and no two read the same.
 */
export function refusalRules(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  purpose: Purpose,
): RuleList[] {
  const ofAgents = requireMembers(robots, agent).map((member) => linesFor(robots, member));
  return refusalRulesOf(robots, ofAgents, purpose);
}

/** The same, for agents whose lines have been found. */
export function refusalRulesOf(
  robots: RobotsTxt,
  ofAgents: readonly Sections[],
  purpose: Purpose,
): RuleList[] {
  const ofLines = ofAgents
    .flatMap((sections) => rankingsOf(sections, purpose))
    .map((ranking) => remembered(rulesBySource, ranking, () => lowerRanking(ranking)));
  const ofGroup =
    purpose === "ai-training" ? remembered(rulesBySource, robots, () => lowerGroup(robots)) : [];
  const distinct = new Map<string, RuleList>();
  for (const rules of [ofGroup, ...ofLines]) {
    if (rules.length > 0) remembered(distinct, wordingOf(rules), () => rules);
  }
  return [...distinct.values()];
}

/** A key that is equal for two lists that have the same rules, on whatever lines. */
export function wordingOf(rules: RuleList): string {
  return remembered(wordings, rules, () => spellOut(rules));
}

/** The same, for a list that is asked about only once. */
export function spellOut(rules: RuleList): string {
  let text = "";
  for (const { priority, anchored, pattern, rule } of rules)
    text += `${priority}${rule.action === "allow" ? "+" : "-"}${anchored ? "$" : " "}${pattern}\n`;
  return text;
}

function lowerRanking(ranking: Ranking): RuleList {
  const rules = ranking.flatMap(({ answer, lines }, index) =>
    lines.flatMap(({ source, scope }) => {
      const action = answer === "no" ? "disallow" : "allow";
      const rule = { action, pattern: source.value, line: source.line } as const;
      return scope().forms.map((form) => ({ ...form, priority: ranking.length - index, rule }));
    }),
  );
  return unlessHarmless(rules);
}

function lowerGroup(robots: RobotsTxt): RuleList {
  const rules = unlessHarmless(rulesOfTrainingGroup(robots));
  const sparesItself = rules.length > 0 && fileOf(robots).dialect === "rfc9309";
  return sparesItself ? [...rules, ROBOTS_TXT_ITSELF] : rules;
}

/** Drops the rules that one for the whole site outranks, and all of them if no Disallow is left. */
function unlessHarmless(rules: RuleList): RuleList {
  const floor = strongestSiteWide(rules);
  const deciding = rules.filter((rule) => !floor || rule === floor || outranks(rule, floor));
  return deciding.some(disallows) ? deciding : [];
}
