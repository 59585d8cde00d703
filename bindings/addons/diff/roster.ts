import { delaySeconds } from "../../core/delay.js";
import type { ParsedFile } from "../../core/robots-txt.js";
import type { Group, Rule } from "../../core/types.js";
import { nameIn, remembered, STAR } from "../directives/common.js";
import { type Numbering, numbering, type Policy } from "./policy.js";
import { RuleSet } from "./rule-set.js";
import { STEPS, stepsToAsk, stepsToLower, type Work } from "./work.js";

/** The groups that one agent obeys. */
interface Selection {
  readonly name: string;
  readonly groups: Group[];
  /** The number of each group's text. */
  texts: string;
}

/** The rules of the first agent that had some wording, which serve for all the others too. */
interface SharedRules {
  readonly set: RuleSet;
  readonly groups: readonly Group[];
  placesByLine?: Map<number, readonly [group: number, rule: number]>;
}

/**
 * The agents that one file names, and their rules. Large files repeat the same rules for many agents,
 * so work is done once for each wording: the text of an agent's rules, whatever lines they are on.
 */
export class Roster implements Policy {
  private readonly selections = new Map<string, Selection>([
    [STAR, { name: STAR, groups: [], texts: "" }],
  ]);
  private readonly rulesByWording = new Map<number, SharedRules>();
  private readonly stepsToAsk: ReturnType<typeof stepsToAsk>;

  /** Two rosters that share `numberOf` have wordings that can be compared. */
  constructor(
    private readonly file: ParsedFile,
    private readonly work: Work,
    private readonly numberOf: Numbering = numbering(),
  ) {
    const groups = file.readGroups();
    work.spend(STEPS.readGroup * groups.length);
    this.stepsToAsk = stepsToAsk(file, groups);
    for (const group of groups) this.addGroup(group);
  }

  /** The star first, and then the others as the file first spells them. */
  get names(): string[] {
    return Array.from(this.selections.values(), ({ name }) => name);
  }

  has(name: string): boolean {
    return this.selections.has(name.toLowerCase());
  }

  wordingsOf(name: string): [number] {
    return [this.numberOf(this.select(name).texts)];
  }

  rulesOf(name: string): Rule[] {
    const rules = this.select(name).groups.flatMap((group) => group.rules);
    this.work.spend(STEPS.visit * rules.length);
    return rules;
  }

  /** Agents with one wording share a set, which has the first one's line numbers. */
  ruleSetOf(name: string): RuleSet {
    return this.sharedRulesOf(name).set;
  }

  /** A rule of `ruleSetOf(name)`, with the line number that it has in the agent's own groups. */
  shownRule(name: string, rule: Rule): Rule {
    const shared = this.sharedRulesOf(name);
    const { groups } = this.select(name);
    if (groups === shared.groups) return rule;
    shared.placesByLine ??= new Map(
      shared.groups.flatMap(({ rules }, group) =>
        rules.map(({ line }, index) => [line, [group, index]] as const),
      ),
    );
    const [group, index] = shared.placesByLine.get(rule.line) as readonly [number, number];
    return groups[group]?.rules[index] as Rule;
  }

  crawlDelay(name: string): number | null {
    const { groups } = this.select(name);
    const values = groups.flatMap(({ crawlDelays }) => crawlDelays);
    this.work.spend(STEPS.start + STEPS.visit * (groups.length + values.length));
    // Asking the engine costs a pass over the file, and is needed only when the delays differ.
    if (values.every((value) => value === values[0])) return delaySeconds(values[0] ?? "");
    this.work.spend(this.stepsToAsk.delay);
    return this.file.crawlDelay(name);
  }

  private addGroup(group: Group): void {
    const text = group.rules.map(({ action, pattern }) => action[0] + pattern).join("\n");
    // Bytes that are not UTF-8 all decode to U+FFFD, so such a text does not identify the rules.
    const number = this.numberOf(text.includes("\ufffd") ? group : text);
    for (const value of group.userAgents) {
      const name = nameIn(value, this.file.dialect);
      if (name === "") continue;
      this.work.spend(STEPS.readLine);
      const newSelection = (): Selection => ({ name, groups: [], texts: "" });
      const selection = remembered(this.selections, name.toLowerCase(), newSelection);
      if (selection.groups.at(-1) === group) continue;
      selection.groups.push(group);
      selection.texts += `${number} `;
    }
  }

  private select(name: string): Selection {
    return (this.selections.get(name.toLowerCase()) ?? this.selections.get(STAR)) as Selection;
  }

  private sharedRulesOf(name: string): SharedRules {
    const { file, work } = this;
    return remembered(this.rulesByWording, this.wordingsOf(name)[0], () => {
      work.spend(STEPS.readGroup + this.stepsToAsk.rules);
      for (const { pattern } of this.rulesOf(name)) work.spend(stepsToLower(pattern));
      const set = new RuleSet(file.loweredRules(name), "crawling", file.dialect, work);
      return { set, groups: this.select(name).groups };
    });
  }
}
