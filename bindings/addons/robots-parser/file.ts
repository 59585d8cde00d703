// Reads a file as robots-parser does. The engine takes a few characters otherwise, so the rare files
// that hold one are rewritten first.

import { decode } from "../../core/text.js";
import type { DropInFile, RuleSet } from "../../engine/index.js";

/** The engine ends a line at NUL and trims only ASCII blanks. robots-parser keeps NUL, and trims all blanks. */
const NUL_OR_ODD_BLANK = /\0|[^\S\t-\r ]/;
/**
 * It has no UTF-8, so the engine would read U+FFFD, and a rule that holds one would match URLs. In
 * robots-parser such a rule matches nothing, and names and values keep the surrogate.
 */
const LONE_SURROGATE = /\p{Surrogate}/gu;
/** A lone surrogate goes through the engine in hex, between two characters that no text or URL uses. */
const MARK = /\ufdd0(d[89a-f][\da-f]{2})\ufdd0/g;
const markOf = (surrogate: string): string => `\ufdd0${surrogate.charCodeAt(0).toString(16)}\ufdd0`;

export function rewritten(body: string | Uint8Array): string | Uint8Array {
  const text = typeof body === "string" ? body.replace(LONE_SURROGATE, markOf) : decode(body);
  if (!NUL_OR_ODD_BLANK.test(text)) return typeof body === "string" ? text : body;
  return text.replaceAll("\0", "%00").replace(/[^\r\n]+/g, (line) => {
    const content = line.split("#", 1)[0] as string;
    const colon = content.indexOf(":");
    if (colon < 0) return content.trim();
    return `${content.slice(0, colon).trim()}:${content.slice(colon + 1).trim()}`;
  });
}

export function restoreSurrogates(value: string): string {
  return value.replace(MARK, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** What the groups that name one agent say. */
export interface AgentRules {
  readonly groupIds: number[];
  crawlDelay?: number | undefined;
  /** Compiled on first use. */
  rules?: RuleSet;
}

/** robots-parser's name for an agent, in a file or in a call. */
export function agentName(value: string): string {
  return (value.toLowerCase().split("/", 1)[0] as string).trim();
}

/** A file's agents by name. As in robots-parser, only a rule or a delay makes a name count. */
export function agentsIn(file: DropInFile): Map<string, AgentRules> {
  const agents = new Map<string, AgentRules>();
  for (const { id, userAgents, crawlDelays, hasRules } of file.groups()) {
    if (crawlDelays.length === 0 && !hasRules) continue;
    const lastDelay = crawlDelays.map(Number).findLast((delay) => !Number.isNaN(delay));
    for (const value of userAgents) {
      if (value === "") continue;
      const name = agentName(restoreSurrogates(value));
      const agent = agents.get(name) ?? { groupIds: [] };
      agent.groupIds.push(id);
      agent.crawlDelay = lastDelay ?? agent.crawlDelay;
      agents.set(name, agent);
    }
  }
  return agents;
}
