import { ROBOTS_PARSER } from "../../assembly/layout/dialects.js";
import { CRAWL_DELAY, GROUP, GROUP_SELECTED, USER_AGENT } from "../../assembly/layout/directive.js";
import {
  Image,
  type Instance,
  isRule,
  Records,
  type RuleSource,
  sharedEngine,
} from "../engine/index.js";

export const STAR = "*";

/** The groups that name one agent. */
export interface AgentRules {
  readonly image: Image<number[]>;
  crawlDelay: number | undefined;
}

/** robots-parser's name for an agent, in a file or in a call. */
export function agentName(value: string): string {
  return (value.toLowerCase().split("/", 1)[0] as string).trim();
}

/** A file's agents by robots-parser's rules, where only a rule or a delay makes a name count. */
export class Agents implements RuleSource<number[]> {
  readonly switches: number = ROBOTS_PARSER;
  readonly byName = new Map<string, AgentRules>();
  /** For a name with no group. */
  readonly none: AgentRules;

  constructor(private readonly packed: Uint8Array) {
    const arena = sharedEngine.arenaFor(packed.length);
    const emptyRules = (): AgentRules => ({
      image: new Image<number[]>(arena, this, []),
      crawlDelay: undefined,
    });
    this.none = emptyRules();
    const records = new Records(packed);
    for (const group of records.ofKind(GROUP)) {
      const delays = records.texts(CRAWL_DELAY, group).map(Number);
      if (delays.length === 0 && records.matching(isRule, group).length === 0) continue;
      const lastDelay = delays.findLast((delay) => !Number.isNaN(delay));
      for (const value of records.texts(USER_AGENT, group)) {
        if (value === "") continue;
        const name = agentName(value);
        const rules = this.byName.get(name) ?? emptyRules();
        rules.image.key.push(group);
        rules.crawlDelay = lastDelay ?? rules.crawlDelay;
        this.byName.set(name, rules);
      }
    }
  }

  select(instance: Instance, groups: number[]): number {
    const staged = instance.stage(this.packed);
    for (const group of groups) instance.bytes[staged + group + GROUP_SELECTED] = 1;
    return staged;
  }
}
