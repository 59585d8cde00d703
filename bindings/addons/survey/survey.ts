import { requireTokens } from "../../core/agents.js";
import {
  requireDialect,
  requireOptionNames,
  requireWholeNumber,
  wrongType,
} from "../../core/arguments.js";
import type { Dialect } from "../../core/types.js";
import type { RobotsRecord } from "../cache/record.js";
import type { Access, AccessOptions } from "../diff/access.js";
import { STAR } from "../directives/common.js";
import { requireChoice, requireOptionalFunction, requirePurpose } from "../options.js";
import { type Judgement, judgeFor } from "./judge.js";

export interface SurveyOptions extends AccessOptions {
  /** Product tokens, each counted apart. `"*"` stands for a crawler that no file names. */
  agents: readonly string[];
  /** @default "google" */
  dialect?: Dialect | undefined;
  /** With `"disallow"`, a 401 or 403 closes an origin. @default "allow" */
  forbidden?: "allow" | "disallow" | undefined;
  /** Also find this many names that most files address. */
  top?: number | undefined;
  /** Hears how each origin was counted. A promise that it returns is waited for. */
  onOrigin?: ((origin: SurveyedOrigin) => unknown) | undefined;
  /** Hears of a file that is too large or intricate to settle. It counts as partly closed. */
  onUnsettled?: ((url: string) => void) | undefined;
}

export interface SurveyedOrigin extends Pick<RobotsRecord, "url" | "status" | "fetchedAt"> {
  outcome: Judgement["outcome"];
  /** By agent. It is null at an unreachable origin. */
  access: Record<string, Access | null>;
}

/** Numbers of origins. `closed`, `partly` and `open` add up to those that were not unreachable. */
export interface AgentCounts extends Record<Access, number> {
  agent: string;
  /** Those whose file has a group for this agent. */
  named: number;
  /** Those that are both named and closed. */
  namedClosed: number;
}

export interface Survey {
  origins: number;
  /** The origins whose response tells nothing of their rules, such as a 503. */
  unreachable: number;
  /** The origins that answered, but with no file. */
  noFile: number;
  agents: AgentCounts[];
  /** Each origin by the agent that it gives the least access. */
  any: Record<Access, number>;
  /** With the option `top`: names in lower case, the most often addressed first. */
  top?: { name: string; origins: number }[];
}

const WORST_FIRST: readonly Access[] = ["closed", "partly", "open"];
const LISTENERS = ["onOrigin", "onUnsettled"] as const;

/**
 * How many origins close, partly close or stay open to each agent, and how many name it. Each record
 * counts as one origin, so pass one for each, as `savedAnswers` of `robotstxt-wasm/archive` does.
 * @example
 * const body = "User-agent: GPTBot\nDisallow: /";
 * const records = [{ url: "https://a.example/robots.txt", status: 200, body }];
 * const { any } = await survey(records, { agents: ["GPTBot", "CCBot"] });
 * any; // { closed: 1, partly: 0, open: 0 }
 */
export async function survey(
  records: Iterable<RobotsRecord> | AsyncIterable<RobotsRecord>,
  options: SurveyOptions,
): Promise<Survey> {
  const dialect = requireSurveyOptions(options);
  const { top, onOrigin, onUnsettled } = options;
  const judge = judgeFor(options.agents, dialect, options);
  const any = { closed: 0, partly: 0, open: 0 };
  const agents = options.agents.map((agent) => ({ agent, ...any, named: 0, namedClosed: 0 }));
  const result: Survey = { origins: 0, unreachable: 0, noFile: 0, agents, any };
  const originsByName = new Map<string, number>();

  for await (const record of records) {
    const { outcome, access: exact, names } = judge(record);
    const { url, status, fetchedAt } = record;
    if (exact.includes(null)) onUnsettled?.(url);
    const access = exact.map((one) => one ?? "partly");
    access.forEach((one, index) => {
      const counts = agents[index] as AgentCounts;
      const isNamed = names.has(counts.agent.toLowerCase());
      counts[one]++;
      counts.named += Number(isNamed);
      counts.namedClosed += Number(isNamed && one === "closed");
    });
    result.origins++;
    if (outcome === "no-file") result.noFile++;
    if (outcome === "unreachable") result.unreachable++;
    else any[WORST_FIRST.find((one) => access.includes(one)) ?? "open"]++;
    if (top !== undefined)
      for (const name of names) originsByName.set(name, (originsByName.get(name) ?? 0) + 1);
    if (onOrigin !== undefined) {
      const byAgent = agents.map(({ agent }, index) => [agent, access[index] ?? null]);
      await onOrigin({ url, status, fetchedAt, outcome, access: Object.fromEntries(byAgent) });
    }
  }
  if (top !== undefined) {
    result.top = Array.from(originsByName, ([name, origins]) => ({ name, origins }))
      .filter(({ name }) => name !== STAR && name !== "")
      .sort((a, b) => b.origins - a.origins || (a.name < b.name ? -1 : 1))
      .slice(0, top);
  }
  return result;
}

function requireSurveyOptions(options: SurveyOptions): Dialect {
  requireOptionNames(options, ["agents", "dialect", "purpose", "forbidden", "top", ...LISTENERS]);
  const { agents, forbidden, top = 1 } = options;
  const dialect = requireDialect(options.dialect);
  if (!Array.isArray(agents)) throw wrongType("agents", "an array of names", agents);
  for (const agent of agents) {
    if (typeof agent !== "string") throw wrongType("each of agents", "a string", agent);
    if (agent !== STAR) requireTokens(agent, dialect);
  }
  requirePurpose(options.purpose);
  requireChoice("forbidden", forbidden, ["allow", "disallow"]);
  requireWholeNumber("top", top, 1, Number.MAX_SAFE_INTEGER);
  for (const name of LISTENERS) requireOptionalFunction(name, options[name]);
  return dialect;
}
