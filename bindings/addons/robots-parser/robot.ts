import { requireBody } from "../../core/arguments.js";
import type { Body } from "../../core/types.js";
import { isWebUrl, parseUrl, targetOfUrl } from "../../core/url.js";
import { DropInFile } from "../../engine/index.js";
import { STAR } from "../directives/common.js";
import { type AgentRules, agentName, agentsIn, restoreSurrogates, rewritten } from "./file.js";
import type { Robot } from "./types.js";

/** Relative URLs all resolve here, so they match each other and no real site. */
const RELATIVE_BASE = "http://relative.invalid/";
const NO_LINE = -1;

/** robots-parser takes 80 for the default port of every scheme but https. */
function siteOf(url: URL): string {
  return `${url.protocol}//${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
}

export class DropInRobot implements Robot {
  readonly #file: DropInFile;
  readonly #agents: Map<string, AgentRules>;
  /** For a name with no group. */
  readonly #nobody: AgentRules = { groupIds: [] };
  readonly #site: string | undefined;
  /** How the site's URLs start in canonical form. Those need no URL parser. */
  readonly #canonicalStart: string | undefined;
  #lastAgent: string | undefined;
  #lastRules: AgentRules;

  constructor(url: string | URL, contents: Body) {
    this.#file = new DropInFile(rewritten(requireBody(contents)));
    this.#agents = agentsIn(this.#file);
    this.#lastRules = this.#findRules(undefined);
    const parsed = parseUrl(url, RELATIVE_BASE);
    this.#site = parsed && siteOf(parsed);
    this.#canonicalStart =
      parsed && isWebUrl(parsed) ? new URL("/", parsed.origin).href : undefined;
  }

  isAllowed(url: string | URL, ua?: string): boolean | undefined {
    return this.#allows(this.#rulesFor(ua), url);
  }

  isDisallowed(url: string | URL, ua?: string): boolean {
    return !this.isAllowed(url, ua);
  }

  isExplicitlyDisallowed(url: string | URL, ua?: string): boolean | undefined {
    const rules = this.#agents.get(agentName(ua || STAR)) ?? this.#nobody;
    const isAllowed = this.#allows(rules, url);
    return isAllowed === undefined ? undefined : !isAllowed;
  }

  getMatchingLineNumber(url: string | URL, ua?: string): number {
    const agent = this.#rulesFor(ua);
    if (this.#allows(agent, url, true) === undefined) return NO_LINE;
    return agent.rules?.lastLine() ?? NO_LINE;
  }

  getCrawlDelay(ua?: string): number | undefined {
    return this.#rulesFor(ua).crawlDelay;
  }

  getSitemaps(): string[] {
    return this.#file.sitemaps().map(restoreSurrogates);
  }

  getPreferredHost(): string | null {
    const { host } = this.#file.extensions();
    const last = host?.findLast((value) => value !== "");
    return last === undefined ? null : restoreSurrogates(last).toLowerCase();
  }

  #rulesFor(ua: string | undefined): AgentRules {
    if (ua !== this.#lastAgent) {
      this.#lastRules = this.#findRules(ua);
      this.#lastAgent = ua;
    }
    return this.#lastRules;
  }

  #findRules(ua: string | undefined): AgentRules {
    return this.#agents.get(agentName(ua || STAR)) ?? this.#agents.get(STAR) ?? this.#nobody;
  }

  #allows(agent: AgentRules, url: string | URL, explains = false): boolean | undefined {
    agent.rules ??= this.#file.rulesOf(agent.groupIds);
    const start = this.#canonicalStart;
    if (typeof url === "string" && start !== undefined && url.startsWith(start)) {
      const isAllowed = agent.rules.allowsIfCanonical(url, start.length - 1, explains);
      if (isAllowed !== undefined) return isAllowed;
    }
    const parsed = parseUrl(url, RELATIVE_BASE);
    if (parsed === undefined || siteOf(parsed) !== this.#site) return undefined;
    // A URL too long to judge is treated as one that this file cannot speak for.
    return agent.rules.allows(targetOfUrl(parsed), explains);
  }
}
