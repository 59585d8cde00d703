// Rules that are well written, but change nothing or miss crawlers that they seem meant for.

import { escapeTarget, LineKind } from "../../../engine/index.js";
import { isSiteWide, remembered } from "../../directives/common.js";
import { startsAsPath } from "../line.js";
import { type Fault, fault, quote } from "./findings.js";
import { audienceOf, crawlerOutside, type Group, type Mention, namesEveryone } from "./groups.js";

const isAllow = ({ kind }: Mention): boolean => kind === LineKind.Allow;

/** The first rule of each pattern, among the groups that name the same agents. */
type FirstRules = Record<"allows" | "disallows", Map<string, Mention>>;

/** Finds rules that have the pattern of another rule for the same agents. */
export function* lintRepeats(groups: readonly Group[]): Generator<Fault> {
  const byAudience = new Map<string, FirstRules>();
  const noRules = (): FirstRules => ({ allows: new Map(), disallows: new Map() });
  for (const group of groups) {
    const { allows, disallows } = remembered(byAudience, audienceOf(group), noRules);
    for (const rule of group.rules) {
      const pattern = spellingOf(rule.value);
      if (pattern === undefined) continue;
      const first = remembered(isAllow(rule) ? allows : disallows, pattern, () => rule);
      if (first === rule) continue;
      const message = (): string => `This repeats line ${first.number} and changes nothing.`;
      yield fault("info", "duplicate-rule", rule, rule.content, message);
    }
  }
  for (const { allows, disallows } of byAudience.values()) {
    for (const [pattern, allow] of allows) {
      const rule = disallows.get(pattern);
      if (rule === undefined) continue;
      const message = (): string =>
        `This rule blocks nothing, because the Allow on line ${allow.number} has the same pattern and wins the tie.`;
      yield fault("warning", "overridden-rule", rule, rule.content, message);
    }
  }
}

/**
 * Equal for patterns that match alike. A raw space stays, because `%20` does not match it. Patterns
 * that are not UTF-8 have no spelling, since they may differ although they decode alike.
 */
function spellingOf(pattern: string): string | undefined {
  if (!/[%\x80-\uffff]/.test(pattern)) return pattern;
  if (pattern.includes("\ufffd")) return undefined;
  const escaped = pattern.replace(/[\x80-\uffff]+/g, escapeTarget);
  return escaped.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => escapes.toUpperCase());
}

const isRefusal = (rule: Mention): boolean => !isAllow(rule) && startsAsPath(rule.value);
const closesSite = (rule: Mention): boolean => !isAllow(rule) && isSiteWide(rule.value);

/** Finds named groups that disallow nothing, and so free their crawler from the star group's rules. */
export function* lintDroppedStarRules(groups: readonly Group[]): Generator<Fault> {
  const restricted = groups.filter(({ rules }) => rules.some(isRefusal));
  const ofStar = restricted.filter(namesEveryone);
  const example = ofStar[0]?.rules.find(isRefusal);
  // Where the star group closes the whole site, letting a crawler in is the point of its group.
  if (example === undefined || ofStar.some(({ rules }) => rules.some(closesSite))) return;
  const isFreed = crawlerOutside(restricted);
  for (const { agents } of groups) {
    const agent = agents.find(isFreed);
    if (agent === undefined) continue;
    const message = (): string =>
      `${quote(agent.value)} follows only its own group, which disallows nothing. It may fetch what the "*" group closes, such as ${quote(example.value)} on line ${example.number}. Repeat those rules here if they are meant for it too.`;
    yield fault("info", "star-rules-dropped", agent, agent.content, message);
  }
}
