import { REFERRALS } from "../../assembly/layout/memory.js";
import { EXPIRED, NEEDS_URL_PARSER } from "../../assembly/layout/verdict.js";
import { checkLines, checkTarget, targetTooLong } from "../api/arguments.js";
import { DEFAULT_MAX_BYTES, Verdict } from "../api/constants.js";
import { decode, LF } from "../api/text.js";
import type { Rule, Target } from "../api/types.js";
import {
  checkEachLine,
  judgeInBuffer,
  parseFile,
  sharedEngine,
  TOO_LONG,
} from "../engine/index.js";
import type { Load, RobotsResponse } from "./load.js";
import { type Location, locate, robotsUrlOf, tryLocate } from "./location.js";
import {
  type CacheSettings,
  checkCacheOptions,
  LARGEST_BUDGET,
  type RobotsCacheOptions,
} from "./options.js";
import {
  type Outcome,
  outcomeOf,
  type Standing,
  standInBody,
  standingAfterAnswer,
  standingAfterFailure,
  UNREACHABLE,
} from "./policy.js";
import { type Digest, type Entry, Store } from "./store.js";

/** Someone waiting for a load. It is called at once with the entry, before that can move or go. */
interface Waiter {
  answer(entry: Entry): void;
  reject(error: unknown): void;
}

/** One crawler's rules for very many origins, within a memory budget. */
export class RobotsCache {
  readonly #settings: CacheSettings;
  readonly #waiters = new Map<string, Waiter[]>();
  #openedStore: Store | undefined;

  constructor(options: RobotsCacheOptions) {
    this.#settings = checkCacheOptions(options);
  }

  /** The number of origins held, expired ones included. */
  get size(): number {
    return this.#openedStore?.instance.exports.originCount() ?? 0;
  }

  /** How much of the budget those origins take. */
  get bytes(): number {
    return (this.#openedStore?.instance.exports.originBytes() ?? 0) >>> 0;
  }

  /** Records the response to a request for the robots.txt of the URL's origin. */
  set(url: Target, response: RobotsResponse): void {
    this.#record(locate(url).origin, outcomeOf(response));
  }

  /** Forgets the URL's origin, and says whether it was held. */
  delete(url: Target): boolean {
    const entry = this.#store.find(locate(url).origin);
    entry?.remove();
    return entry !== undefined;
  }

  /** Whether the URL is allowed, or undefined when its origin is unknown or expired. */
  peek(url: Target): boolean | undefined {
    const text = checkTarget(url, "url");
    const { instance } = this.#store;
    const now = this.#settings.now();
    const length = instance.writeTarget(text);
    if (length === TOO_LONG) throw targetTooLong();
    const verdict = instance.exports.peek(length, now);
    if (verdict === NEEDS_URL_PARSER)
      return this.#peekAt(locate(text, this.#settings.dialect), now);
    return verdict === EXPIRED ? undefined : verdict === Verdict.Allowed;
  }

  /** A `Verdict` for each line of UTF-8. The origins may come in any order. */
  peekLines(lines: Uint8Array): Uint8Array {
    const now = this.#settings.now();
    return checkEachLine(checkLines(lines), (piece) => this.#peekPiece(piece, now));
  }

  /** Whether the URL is allowed. Loads its robots.txt when needed, once for concurrent callers. */
  async allowed(url: Target): Promise<boolean> {
    return this.peek(url) ?? this.#ask(url, (entry, target) => entry.allowed(target));
  }

  /** Null also when the verdict comes from a status and not from a file. */
  async matchedRule(url: Target): Promise<Rule | null> {
    return this.#ask(url, (entry, target) =>
      entry.standing.hasCopy ? entry.matchedRule(target) : null,
    );
  }

  async crawlDelay(url: Target): Promise<number | null> {
    return this.#ask(url, (entry) => entry.crawlDelay());
  }

  async sitemaps(url: Target): Promise<readonly string[]> {
    return this.#ask(url, (entry) => entry.sitemaps());
  }

  /** Opened on first use, because a Worker may not draw random numbers while it starts. */
  get #store(): Store {
    this.#openedStore ??= new Store(sharedEngine.module, this.#settings.maxBytes);
    return this.#openedStore;
  }

  #freshEntry(origin: string, now: number): Entry | undefined {
    const entry = this.#store.find(origin);
    return entry !== undefined && now < entry.standing.expiresAt ? entry : undefined;
  }

  #peekAt({ origin, target }: Location, now: number): boolean | undefined {
    return this.#freshEntry(origin, now)?.allowed(target);
  }

  #peekPiece(piece: Uint8Array, now: number): Uint8Array {
    const { instance } = this.#store;
    const verdicts = judgeInBuffer(instance, piece, () =>
      instance.exports.peekLines(piece.length, now),
    );
    let line = verdicts.indexOf(NEEDS_URL_PARSER);
    for (let referral = REFERRALS; line >= 0; referral += Uint32Array.BYTES_PER_ELEMENT) {
      const start = instance.u32(referral);
      verdicts[line] = this.#peekLine(
        decode(piece, start, piece.indexOf(LF, start) + 1 || piece.length),
        now,
      );
      line = verdicts.indexOf(NEEDS_URL_PARSER, line + 1);
    }
    return verdicts;
  }

  #peekLine(line: string, now: number): Verdict {
    const location = tryLocate(line.replace(/\r?\n$/, ""), this.#settings.dialect);
    if (typeof location === "string") return Verdict.Invalid;
    const isAllowed = this.#peekAt(location, now);
    if (isAllowed === undefined) return Verdict.Unknown;
    return isAllowed ? Verdict.Allowed : Verdict.Disallowed;
  }

  #ask<Answer>(
    url: Target,
    read: (entry: Entry, target: string) => Answer,
  ): Answer | Promise<Answer> {
    const { dialect, load, now } = this.#settings;
    const { origin, target } = locate(url, dialect);
    const fresh = this.#freshEntry(origin, now());
    if (fresh !== undefined) return read(fresh, target);
    if (load === undefined)
      throw new Error(`${origin} is unknown or expired, and this cache has no load option`);
    return new Promise((resolve, reject) => {
      const waiter = { answer: (entry: Entry) => resolve(read(entry, target)), reject };
      const waiters = this.#waiters.get(origin);
      if (waiters === undefined) void this.#loadFor(origin, load, [waiter]);
      else waiters.push(waiter);
    });
  }

  async #loadFor(origin: string, load: Load, waiters: Waiter[]): Promise<void> {
    this.#waiters.set(origin, waiters);
    let outcome: Outcome;
    try {
      outcome = outcomeOf(await load(robotsUrlOf(origin)));
    } catch {
      outcome = UNREACHABLE;
    }
    // A `set` has answered them meanwhile, with something newer.
    if (this.#waiters.get(origin) !== waiters) return;
    try {
      this.#record(origin, outcome);
    } catch (error) {
      this.#waiters.delete(origin);
      for (const waiter of waiters) waiter.reject(error);
    }
  }

  /** Applies the policy, and answers whoever was waiting for the origin. */
  #record(origin: string, outcome: Outcome): void {
    const { ttlMs } = this.#settings;
    const now = this.#settings.now();
    if (outcome !== UNREACHABLE) {
      this.#put(origin, outcome, standingAfterAnswer(now, ttlMs));
      return;
    }
    const entry = this.#store.find(origin);
    const standing = standingAfterFailure(entry?.standing, now, ttlMs);
    if (entry !== undefined && standing.hasCopy) {
      entry.standing = standing;
      this.#answerWaiters(origin, entry);
    } else {
      this.#put(origin, standInBody(standing, now), standing);
    }
  }

  #put(origin: string, body: string | Uint8Array, standing: Standing): void {
    const digest = this.#digest(body);
    const entry = this.#store.put(origin, digest, standing);
    if (!this.#waiters.has(origin)) return;
    // Rules too large for the budget still answer those who waited, from a store that is then dropped.
    const lent =
      entry ?? new Store(sharedEngine.module, LARGEST_BUDGET).put(origin, digest, standing);
    this.#answerWaiters(origin, lent as Entry);
  }

  #answerWaiters(origin: string, entry: Entry): void {
    for (const waiter of this.#waiters.get(origin) ?? []) waiter.answer(entry);
    this.#waiters.delete(origin);
  }

  #digest(body: string | Uint8Array): Digest {
    const { agent, dialect } = this.#settings;
    const file = parseFile(sharedEngine, body, { dialect, maxBytes: DEFAULT_MAX_BYTES });
    // The image is a view into the engine's arena, so it is taken last.
    return {
      crawlDelay: file.crawlDelay(agent),
      sitemaps: file.readSitemaps(),
      image: file.lendImage(agent),
    };
  }
}
