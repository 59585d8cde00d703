import { agentsOf } from "../../core/agents.js";
import { requireLines, requireTarget, requireTargets } from "../../core/arguments.js";
import { Verdict } from "../../core/constants.js";
import type { Agent, Rule, Target } from "../../core/types.js";
import { parseUrl } from "../../core/url.js";
import type { Ruling } from "../../engine/index.js";
import { remembered } from "../directives/common.js";
import { Holdings } from "./holdings.js";
import { type Decision, decisionOf, EVIDENCE, type Findings, judge, TERMS } from "./judge.js";
import { isLoadable, requireLoadable, WRONG_SCHEME } from "./load.js";
import { type Location, locate, originOf, tryLocate } from "./location.js";
import { type CacheSettings, type RobotsCacheOptions, requireCacheOptions } from "./options.js";
import { Refresher } from "./refresher.js";
import { type RobotsResponse, requireResponse } from "./response.js";
import { retryAfterLeftMs } from "./standing.js";
import { isRedirect } from "./status.js";
import { systemClock } from "./time.js";

/** Counts since the cache was made. */
export interface CacheStats {
  /** Calls of `load`. */
  readonly loads: number;
  /** Those of them that threw, or whose response was a failure. */
  readonly failures: number;
  /** Fresh records in the store, each of which saved a load. */
  readonly storeHits: number;
  /** Origins that were dropped to stay within `maxBytes`. */
  readonly evictions: number;
}

const verdictOf = ({ allowed, entry }: Ruling): Verdict =>
  allowed ? Verdict.Allowed : entry.refusal;

/**
 * One crawler's rules for very many origins, within a memory budget.
 * @example
 * const load = httpLoader({ userAgent: "ExampleBot/1.0" });
 * const cache = new RobotsCache({ agent: "ExampleBot", load });
 * if (await cache.allowed(url)) await fetch(url);
 */
export class RobotsCache {
  readonly #settings: CacheSettings;
  readonly #holdings: Holdings;
  readonly #refresher: Refresher;

  constructor(options: RobotsCacheOptions) {
    this.#settings = requireCacheOptions(options);
    this.#holdings = new Holdings(this.#settings);
    this.#refresher = new Refresher(this.#settings, this.#holdings);
  }

  /**
   * The number of origins held, expired ones included.
   * @example
   * console.log(`${cache.size} origins`);
   */
  get size(): number {
    return this.#holdings.openedTable?.size ?? 0;
  }

  /**
   * How much of the budget those origins take.
   * @example
   * const bytesForEachOrigin = cache.bytes / cache.size;
   */
  get bytes(): number {
    return this.#holdings.openedTable?.bytes ?? 0;
  }

  /**
   * A snapshot of the cache's counts.
   * @example
   * const { loads, failures, storeHits, evictions } = cache.stats;
   */
  get stats(): CacheStats {
    return { ...this.#refresher.counts, evictions: this.#holdings.openedTable?.evictions ?? 0 };
  }

  /**
   * Takes in the response to a request for the robots.txt of the URL's origin. An answer also goes
   * to the store.
   * @throws RangeError for a redirect, which must be followed first.
   * @example
   * cache.set("https://a.example/robots.txt", { status: 200, body: "User-agent: *\nDisallow: /a" });
   */
  set(url: Target, response: RobotsResponse): void {
    const origin = originOf(url);
    const valid = requireResponse(response);
    if (isRedirect(valid.status))
      throw new RangeError(
        `status ${valid.status} is a redirect: follow it, and set what it leads to`,
      );
    this.#refresher.take(origin, valid);
  }

  /**
   * Drops the URL's origin from memory, and says whether it was held. The store keeps its record.
   * @example
   * cache.delete("https://a.example"); // true
   */
  delete(url: Target): boolean {
    const entry = this.#holdings.table.find(originOf(url));
    entry?.remove();
    return entry !== undefined;
  }

  /**
   * Whether the URL is allowed, or undefined when its origin is unknown or expired. It never loads.
   * @example
   * const isAllowed = cache.peek(url) ?? (await cache.allowed(url));
   */
  peek(url: Target): boolean | undefined {
    const text = requireTarget(url, "url");
    const now = this.#callersTime();
    const isAllowed = this.#holdings.table.peek(text, now);
    return isAllowed === null ? this.#locateAndJudge(text, now)?.allowed : isAllowed;
  }

  /**
   * A `Verdict` for each URL. The origins may come in any order. It never loads.
   * @example
   * cache.peekMany(["https://a.example/a", "https://new.example/"]); // Disallowed, Unknown
   */
  peekMany(urls: readonly Target[]): Uint8Array {
    const now = this.#settings.now();
    const decide = (url: string): Verdict => this.#peekVerdict(url, now);
    return this.#holdings.table.peekMany(requireTargets(urls), now, decide);
  }

  /**
   * A `Verdict` for each line of UTF-8. The origins may come in any order. It never loads.
   * @example
   * const verdicts = cache.peekLines(readFileSync("frontier.txt"));
   */
  peekLines(lines: Uint8Array): Uint8Array {
    const now = this.#settings.now();
    const decide = (line: string): Verdict => this.#peekVerdict(line.replace(/\r?\n$/, ""), now);
    return this.#holdings.table.peekLines(requireLines(lines), now, decide);
  }

  /**
   * What `check` gives, or undefined when the origin is unknown or expired. It never loads.
   * @example
   * const why = cache.explain(url);
   * if (why?.reason === "unreachable") askAgainAt(why.expiresAt);
   */
  explain(url: Target): Decision | undefined {
    const ruling = this.#judge(url);
    return ruling && this.#decisionOf(ruling);
  }

  /**
   * The first agent of an `allOf` that is refused the URL, by a rule or by `purpose`. It is undefined
   * when the URL is allowed, or its origin is unknown or expired. It never loads.
   * @example
   * const cache = new RobotsCache({ agent: allOf("GPTBot", "CCBot") });
   * cache.set("https://a.example", { status: 200, body: "User-agent: CCBot\nDisallow: /" });
   * cache.refusedAgent("https://a.example/essay"); // "CCBot"
   */
  refusedAgent(url: Target): Agent | undefined {
    return this[EVIDENCE](url)?.agent;
  }

  /**
   * The verdict, its reason and the delay. Loads the robots.txt when needed, once for concurrent callers.
   * @example
   * const { allowed, reason, crawlDelay, expiresAt } = await cache.check(url);
   * if (reason === "unreachable") askAgainAt(expiresAt);
   */
  async check(url: Target): Promise<Decision> {
    return (this.#refresher.isSettled && this.explain(url)) || this.#rule(url, this.#decisionOf);
  }

  /**
   * Whether the URL is allowed. Loads its robots.txt when needed, once for concurrent callers.
   * @example
   * if (await cache.allowed("https://a.example/page")) await fetch("https://a.example/page");
   */
  async allowed(url: Target): Promise<boolean> {
    const isAllowed = this.#refresher.isSettled ? this.peek(url) : undefined;
    return isAllowed ?? this.#rule(url, (ruling) => ruling.allowed);
  }

  /**
   * A `Verdict` for each URL, and never `Unknown`: the unknown origins are loaded side by side.
   * @example
   * const verdicts = await cache.allowedMany(links);
   * const wanted = links.filter((_, index) => verdicts[index] === Verdict.Allowed);
   */
  async allowedMany(urls: readonly Target[]): Promise<Uint8Array> {
    const { dialect, concurrency } = this.#settings;
    const texts = requireTargets(urls);
    const verdicts = this.#refresher.isSettled
      ? this.peekMany(texts)
      : new Uint8Array(texts.length).fill(Verdict.Unknown);
    const unknown = new Map<string, [index: number, location: Location][]>();
    for (const [index, url] of texts.entries()) {
      if (verdicts[index] !== Verdict.Unknown) continue;
      // So it stays if the URL does not parse, or the loader refuses its scheme.
      verdicts[index] = Verdict.Invalid;
      const location = tryLocate(url, dialect);
      if (typeof location === "string") continue;
      remembered(unknown, location.origin, () => []).push([index, location]);
    }
    // Each lane takes the next origin when it is free, so a huge batch makes few promises at a time.
    const queue = unknown.entries();
    const runLane = async (): Promise<void> => {
      for (const [origin, itsUrls] of queue) {
        try {
          await this.#refresher.ask(origin, (entry) => {
            for (const [index, location] of itsUrls)
              verdicts[index] = verdictOf(judge(entry, location));
          });
        } catch (error) {
          if (Object(error).code !== WRONG_SCHEME) throw error;
        }
      }
    };
    const lanes = Array.from({ length: Math.min(unknown.size, concurrency) }, runLane);
    // If one lane fails, this stops the others.
    await Promise.all(lanes).finally(() => unknown.clear());
    return verdicts;
  }

  /**
   * The rule that decides the URL. Null also when the verdict comes from a status and not a file.
   * @example
   * await cache.matchedRule("https://a.example/a"); // { action: "disallow", pattern: "/a", line: 2 }
   */
  async matchedRule(url: Target): Promise<Rule | null> {
    return this.#rule(url, (ruling) => ruling.rule);
  }

  /**
   * The seconds that the URL's origin wants between requests, or null.
   * @example
   * const seconds = (await cache.crawlDelay(url)) ?? 1;
   */
  async crawlDelay(url: Target): Promise<number | null> {
    const { origin } = locate(url, this.#settings.dialect);
    return this.#refresher.ask(origin, (entry) => entry.crawlDelay);
  }

  /**
   * The Sitemap values of the URL's origin. One that starts with `/` is resolved against it.
   * @example
   * await cache.sitemaps("https://a.example"); // ["https://a.example/map.xml"]
   */
  async sitemaps(url: Target): Promise<readonly string[]> {
    const { origin } = locate(url, this.#settings.dialect);
    const values = await this.#refresher.ask(origin, (entry) => entry.sitemaps());
    return values.map((value) => (value.startsWith("/") && parseUrl(value, origin)?.href) || value);
  }

  /**
   * Asks the site now, whatever memory and the store hold, or joins a load that is under way. If that
   * fails the copy in use stays, and the promise still resolves.
   * @example
   * await cache.refresh("https://a.example");
   */
  async refresh(url: Target): Promise<void> {
    return this.#refresher.refresh(locate(url, this.#settings.dialect).origin);
  }

  /**
   * Resolves when the store has every answer that the cache took before the call.
   * @throws An error with a `count` of the records that were lost since the last flush, or that still
   * wait for a store that has been silent for 15 seconds.
   * @example
   * for (const { url, ...response } of records) cache.set(url, response);
   * await cache.flush();
   */
  async flush(): Promise<void> {
    return this.#refresher.flush();
  }

  /**
   * Aborts the loads under way, rejects those who wait for them, and flushes. Afterwards the cache
   * answers only from memory. It does not close the store.
   * @example
   * await cache.close();
   * await redis.close();
   */
  async close(): Promise<void> {
    return this.#refresher.close();
  }

  /** @internal As `check`, but it gives no promise when memory has the answer. */
  [TERMS](url: Target): Findings | Promise<Findings> {
    return this.#rule(url, this.#findingsOf);
  }

  /** @internal As `explain`. */
  [EVIDENCE](url: Target): Findings | undefined {
    const ruling = this.#judge(url);
    return ruling && this.#findingsOf(ruling);
  }

  readonly #findingsOf = (ruling: Ruling): Findings => ({
    decision: this.#decisionOf(ruling),
    requestGap: ruling.entry.requestGap,
    retryAfterMs: retryAfterLeftMs(ruling.entry.standing, this.#settings),
    agent: ruling.allowed ? undefined : agentsOf(this.#settings.agent)[ruling.member],
    preferenceLine: ruling.vetoLine,
  });

  readonly #decisionOf = (ruling: Ruling): Decision => decisionOf(ruling, this.#settings.purpose);

  /** Judges a URL, after a load if its origin needs one. */
  #rule<Result>(url: Target, read: (ruling: Ruling) => Result): Result | Promise<Result> {
    const ruling = this.#refresher.isSettled ? this.#judge(url) : undefined;
    if (ruling !== undefined) return read(ruling);
    const location = locate(url, this.#settings.dialect);
    return this.#refresher.ask(location.origin, (entry) => read(judge(entry, location)));
  }

  /** Undefined for the system's clock, which is quicker for the table to read by itself. */
  #callersTime(): number | undefined {
    const { now } = this.#settings;
    return now === systemClock ? undefined : now();
  }

  /** From memory alone. The table gives null for a URL that must be parsed first. */
  #judge(url: Target): Ruling | undefined {
    const text = requireTarget(url, "url");
    const now = this.#callersTime();
    const ruling = this.#holdings.table.judge(text, now);
    return ruling === null ? this.#locateAndJudge(text, now) : ruling;
  }

  #locateAndJudge(url: string, now = systemClock()): Ruling | undefined {
    const location = locate(url, this.#settings.dialect);
    const entry = this.#holdings.freshEntry(location.origin, now);
    if (entry === undefined) requireLoadable(this.#settings.load, location.origin);
    return entry && judge(entry, location);
  }

  #peekVerdict(url: string, now: number): Verdict {
    const location = tryLocate(url, this.#settings.dialect);
    if (typeof location === "string") return Verdict.Invalid;
    const entry = this.#holdings.freshEntry(location.origin, now);
    if (entry !== undefined) return verdictOf(judge(entry, location));
    return isLoadable(this.#settings.load, location.origin) ? Verdict.Unknown : Verdict.Invalid;
  }
}
