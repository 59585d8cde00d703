// Crawling and purposes, such as AI training, are compared by the same search. For either, a file
// gives each agent some sets of rules, and a path is refused when any of them refuses it.

import { fileOf } from "../../core/robots-txt.js";
import type { RobotsTxt, Rule } from "../../core/types.js";
import { remembered } from "../directives/common.js";
import type { Purpose } from "../directives/notations.js";
import { allLines, linesForName, type Sections } from "../directives/preference-lines.js";
import { type RuleList, refusalRulesOf, wordingOf } from "../directives/refusal-rules.js";
import { RuleSet } from "./rule-set.js";
import { STEPS, stepsToLower, type Work } from "./work.js";

/** Gives equal things the same number, so that a long text is compared only once. */
export type Numbering = (thing: unknown) => number;

export function numbering(): Numbering {
  const numbers = new Map<unknown, number>();
  return (thing) => remembered(numbers, thing, () => numbers.size);
}

/** What one file says of crawling, or of one purpose. A name must have a group, or be the star. */
export interface Policy {
  /** A number for each of the agent's sets. Sets with the same rules, in either file, share it. */
  wordingsOf(name: string): number[];
  ruleSetOf(name: string, index: number): RuleSet;
  /** What a change shows for a rule of the agent's sets. */
  shownRule(name: string, rule: Rule): Rule | null;
}

/** A purpose, or else crawling for a few agents. For all of them, a `Roster` is the quicker policy. */
export function policyOf(
  robots: RobotsTxt,
  purpose: Purpose | undefined,
  work: Work,
  numberOf: Numbering,
): Policy {
  const file = fileOf(robots);
  const lists = new Map<string | Sections, RuleList[]>();
  const sets = new Map<RuleList, RuleSet>();

  function crawlingRulesOf(name: string): RuleList[] {
    const rules = file.loweredRules(name);
    for (const { rule } of rules) work.spend(stepsToLower(rule.pattern));
    return [rules];
  }
  function listsOf(name: string): RuleList[] {
    if (purpose === undefined) return remembered(lists, name, () => crawlingRulesOf(name));
    work.spend(STEPS.start + STEPS.visit * allLines(robots).length);
    const sections = linesForName(robots, name);
    return remembered(lists, sections, () => {
      // Each line's path is lowered as a file of its own.
      for (const { source } of [...sections.own, ...sections.fused, ...sections.global])
        work.spend(STEPS.readGroup + stepsToLower(source.value));
      return refusalRulesOf(robots, [sections], purpose);
    });
  }
  return {
    wordingsOf: (name) => listsOf(name).map((rules) => numberOf(wordingOf(rules))),
    ruleSetOf(name, index) {
      const rules = listsOf(name)[index] as RuleList;
      const kind = purpose === undefined ? "crawling" : "preference";
      return remembered(sets, rules, () => new RuleSet(rules, kind, file.dialect, work));
    },
    shownRule: (_, rule) => (purpose === undefined ? rule : null),
  };
}
