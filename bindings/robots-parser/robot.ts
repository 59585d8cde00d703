import { ROBOTS_PARSER } from "../../assembly/layout/dialects.js";
import { EXTENSION, GLOBAL_EXTENSION, SITEMAP } from "../../assembly/layout/directive.js";
import { ALLOWED, NEEDS_URL_PARSER } from "../../assembly/layout/verdict.js";
import { checkBody } from "../api/arguments.js";
import { LARGEST_MAX_BYTES } from "../api/constants.js";
import type { Body } from "../api/types.js";
import { isWebUrl, parseUrl, targetOfUrl } from "../api/url.js";
import { pack, Records, sharedEngine, TOO_LONG, winningLine } from "../engine/index.js";
import { type AgentRules, Agents, agentName, STAR } from "./agents.js";
import { withPlainBlanks } from "./blanks.js";
import type { Robot } from "./types.js";

/** Relative URLs all resolve here, so they match each other and no real site. */
const RELATIVE_BASE = "http://relative.invalid/";
const NO_LINE = -1;

/** robots-parser takes 80 for the default port of every scheme but https. */
function siteOf(url: URL): string {
  return `${url.protocol}//${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
}

export class DropInRobot implements Robot {
  readonly #packed: Uint8Array;
  readonly #agents: Agents;
  readonly #site: string | undefined;
  /** How the site's URLs start in canonical form. Those need no URL parser. */
  readonly #canonicalStart: string | undefined;
  #lastAgent: string | undefined;
  #lastRules: AgentRules;

  constructor(url: string | URL, contents: Body) {
    const body = withPlainBlanks(checkBody(contents));
    this.#packed = pack(sharedEngine, body, LARGEST_MAX_BYTES, ROBOTS_PARSER).packed;
    this.#agents = new Agents(this.#packed);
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
    const rules = this.#agents.byName.get(agentName(ua || STAR)) ?? this.#agents.none;
    const isAllowed = this.#allows(rules, url);
    return isAllowed === undefined ? undefined : !isAllowed;
  }

  getMatchingLineNumber(url: string | URL, ua?: string): number {
    const rules = this.#rulesFor(ua);
    if (this.#allows(rules, url) === undefined) return NO_LINE;
    return winningLine(rules.image.arena.instance) ?? NO_LINE;
  }

  getCrawlDelay(ua?: string): number | undefined {
    return this.#rulesFor(ua).crawlDelay;
  }

  getSitemaps(): string[] {
    return new Records(this.#packed).texts(SITEMAP);
  }

  getPreferredHost(): string | null {
    const records = new Records(this.#packed);
    const unknown = records.matching((kind) => kind === EXTENSION || kind === GLOBAL_EXTENSION);
    const { host } = records.extensions(unknown);
    return host?.findLast((value) => value !== "")?.toLowerCase() ?? null;
  }

  #rulesFor(ua: string | undefined): AgentRules {
    if (ua !== this.#lastAgent) {
      this.#lastRules = this.#findRules(ua);
      this.#lastAgent = ua;
    }
    return this.#lastRules;
  }

  #findRules(ua: string | undefined): AgentRules {
    const { byName, none } = this.#agents;
    return byName.get(agentName(ua || STAR)) ?? byName.get(STAR) ?? none;
  }

  #allows({ image }: AgentRules, url: string | URL): boolean | undefined {
    const start = this.#canonicalStart;
    if (typeof url === "string" && start !== undefined && url.startsWith(start)) {
      const instance = image.load();
      const length = instance.writeTarget(url);
      const verdict =
        length === TOO_LONG
          ? NEEDS_URL_PARSER
          : instance.exports.checkIfCanonical(image.address, start.length - 1, length);
      if (verdict !== NEEDS_URL_PARSER) return verdict === ALLOWED;
    }
    const parsed = parseUrl(url, RELATIVE_BASE);
    if (parsed === undefined || siteOf(parsed) !== this.#site) return undefined;
    // A URL too long to judge is treated as one that this file cannot speak for.
    const instance = image.load();
    const length = instance.writeTarget(targetOfUrl(parsed));
    return length === TOO_LONG
      ? undefined
      : instance.exports.check(image.address, length) === ALLOWED;
  }
}
