import { sharesPromises } from "#runtime";
import {
  requireOptionNames,
  requireTarget,
  requireWholeNumber,
  wrongType,
} from "../../../core/arguments.js";
import type { Target } from "../../../core/types.js";
import { requireDuration } from "../../options.js";
import { readHead } from "../headers.js";
import { type Decision, type Findings, TERMS } from "../judge.js";
import { unlessAborted } from "../load.js";
import { originOf } from "../location.js";
import type { RobotsCache } from "../robots-cache.js";
import { asksToSlowDown } from "../status.js";
import { SECOND_MS } from "../time.js";
import { type Ledger, PacesInLedger, PacesInMemory } from "./ledger.js";
import type { PaceEvent, PacerSettings, Step } from "./pace.js";
import { Queues } from "./queue.js";
import { type RobotsError, refusalOf, waitTooLong } from "./robots-error.js";

export interface PacerOptions {
  /** The least gap between two requests to one origin. @default 1000 */
  minDelayMs?: number | undefined;
  /** When a site asks for a longer wait, the turn is refused at once. @default 30000 */
  maxDelayMs?: number | undefined;
  /** How many turns of one origin may be open at once. @default 1 */
  perOrigin?: number | undefined;
  /** Pacers that share one keep each site's pace together. The default is this pacer's memory. */
  ledger?: Ledger | undefined;
}

export interface TurnOptions {
  /** Ends the wait. */
  signal?: AbortSignal | null | undefined;
  /** Goes before the calls that wait, as a redirect's target should. @default false */
  ahead?: boolean | undefined;
}

/** As much of a response as a pacer reads. */
export interface TurnResponse {
  readonly status: number;
  /** A `Headers`, or a plain object such as Node gives. */
  readonly headers: Pick<Headers, "get"> | Record<string, string | string[] | undefined>;
}

/** The right to send one request. */
export interface Turn {
  readonly decision: Decision;
  /** Call it when the response's headers have come, or with nothing when none will. Only the first call counts. */
  end(response?: TurnResponse): Promise<void>;
}

type Signal = TurnOptions["signal"];
type Terms = Pick<Findings, "decision" | "requestGap" | "retryAfterMs">;

export const PACER_OPTIONS = ["minDelayMs", "maxDelayMs", "perOrigin", "ledger"] as const;
const DEFAULT_MIN_DELAY_MS = SECOND_MS;
const DEFAULT_MAX_DELAY_MS = 30 * SECOND_MS;
/** How often to ask a ledger whether another pacer's turn is over. */
const POLL_MS = 25;
/** Every open turn is listed in its origin's pace, which should stay small. */
const MAX_PER_ORIGIN = 10_000;

/**
 * Keeps each site's pace, for any HTTP client or scheduler.
 * @example
 * const pacer = new Pacer(cache);
 * const turn = await pacer.turn(url);
 * await fetch(url, { redirect: "manual" }).then(turn.end, () => turn.end());
 */
export class Pacer {
  readonly #termsOf: (url: string) => Terms | Promise<Terms>;
  readonly #paces: PacesInMemory | PacesInLedger;
  readonly #queues = new Queues();

  constructor(cache: Pick<RobotsCache, "check">, options: PacerOptions = {}) {
    if (typeof cache?.check !== "function") throw wrongType("cache", "a RobotsCache", cache);
    requireOptionNames(options, PACER_OPTIONS);
    const { ledger } = options;
    if (ledger !== undefined && typeof ledger?.swap !== "function")
      throw wrongType("ledger", "an object with a swap method", ledger);
    // A caller's own wrapper around a cache may have `check` alone.
    this.#termsOf =
      (cache as Partial<RobotsCache>)[TERMS]?.bind(cache) ??
      (async (url) => ({ decision: await cache.check(url), requestGap: null, retryAfterMs: 0 }));
    const settings: PacerSettings = {
      // Not `crypto.randomUUID`, which Workers refuse while a module is starting.
      id: Math.random().toString(36).slice(2),
      minDelayMs: requireDuration("minDelayMs", options.minDelayMs ?? DEFAULT_MIN_DELAY_MS),
      maxDelayMs: requireDuration("maxDelayMs", options.maxDelayMs ?? DEFAULT_MAX_DELAY_MS),
      perOrigin: requireWholeNumber("perOrigin", options.perOrigin ?? 1, 1, MAX_PER_ORIGIN),
      pollMs: ledger === undefined && sharesPromises ? Number.POSITIVE_INFINITY : POLL_MS,
    };
    this.#paces = ledger ? new PacesInLedger(settings, ledger) : new PacesInMemory(settings);
  }

  /**
   * Judges the URL, and waits until it may be requested.
   * @throws RobotsError when robots.txt refuses it, or its site asks for a wait over `maxDelayMs`.
   * @example
   * const turn = await pacer.turn(url, { signal: AbortSignal.timeout(60_000) });
   */
  async turn(url: Target, options?: TurnOptions): Promise<Turn> {
    if (options !== undefined) requireOptionNames(options, ["signal", "ahead"]);
    const { signal, ahead = false } = options ?? {};
    const text = requireTarget(url, "url");
    const origin = originOf(text);
    const queues = this.#queues;
    // To keep its place, a call joins its origin's queue before it first awaits. Most never await.
    let waiter = queues.lengthOf(origin) > 0 ? queues.join(origin, ahead) : undefined;
    let last: Step | undefined;
    try {
      // After each wait the URL is judged again, since the rules may have changed.
      for (;;) {
        signal?.throwIfAborted();
        let terms = this.#termsOf(text);
        if ("then" in terms) {
          waiter ??= queues.join(origin, ahead);
          terms = await unlessAborted(signal, terms);
        }
        if (!terms.decision.allowed) throw await unlessAborted(signal, this.#refusal(text, terms));
        let until = Number.POSITIVE_INFINITY;
        if (waiter === undefined || queues.mayAsk(waiter)) {
          const event = eventOf(ahead && last === undefined ? "ask ahead" : "ask", terms);
          let asking = this.#paces.apply(origin, event, last?.pace);
          if ("then" in asking) {
            waiter ??= queues.join(origin, ahead);
            asking = await this.#answerOf(asking, origin, terms, signal);
          }
          last = asking;
          if (last.answer === "go") return this.#open(origin, terms, last);
          if (last.answer === "refuse") throw waitTooLong(text, terms.decision, last.at);
          until = last.at;
        }
        waiter ??= queues.join(origin, ahead);
        await unlessAborted(signal, queues.sleep(waiter, until));
      }
    } finally {
      if (waiter !== undefined) queues.leave(waiter);
    }
  }

  /**
   * When a turn that is asked for now would begin at the soonest, in milliseconds since 1970. It
   * takes none. For a URL that robots.txt refuses, this is the refusal's `retryAt`, or else now.
   * @example
   * if ((await pacer.readyAt(url)) > Date.now()) workOnAnotherSite();
   */
  async readyAt(url: Target): Promise<number> {
    const text = requireTarget(url, "url");
    const terms = await this.#termsOf(text);
    if (!terms.decision.allowed) return (await this.#refusal(text, terms)).retryAt ?? Date.now();
    const origin = originOf(text);
    const { at, pace } = await this.#paces.apply(origin, eventOf("look", terms));
    return at + this.#queues.lengthOf(origin) * pace.gapMs;
  }

  /** A Retry-After for robots.txt is noted first: it also binds pacers whose caches have the file. */
  async #refusal(url: string, terms: Terms): Promise<RobotsError> {
    if (terms.retryAfterMs > 0) await this.#paces.apply(originOf(url), eventOf("look", terms));
    return refusalOf(url, terms.decision);
  }

  /** If the caller gives up before the ledger answers, a turn that it then grants is given back. */
  #answerOf(asking: Promise<Step>, origin: string, terms: Terms, signal: Signal): Promise<Step> {
    return unlessAborted(signal, asking).catch((error) => {
      asking
        .then((late) => (late.answer === "go" ? this.#open(origin, terms, late).end() : undefined))
        // Nobody is left to tell, and the turn will lapse.
        .catch(() => {});
      throw error;
    });
  }

  #open(origin: string, terms: Terms, { at: lapsesAt, pace }: Step): Turn {
    let isOpen = true;
    const end = async (response?: TurnResponse): Promise<void> => {
      if (!isOpen) return;
      const retryAfterMs = response === undefined ? undefined : retryAfterMsOf(origin, response);
      isOpen = false;
      const [siteGapMs, status] = [siteGapMsOf(terms), response?.status];
      const event: PaceEvent = { type: "end", siteGapMs, retryAfterMs, lapsesAt, status };
      const ending = this.#paces.apply(origin, event, pace);
      if ("then" in ending) await ending;
      this.#queues.wakeFirst(origin);
    };
    return { decision: terms.decision, end };
  }
}

function siteGapMsOf({ decision, requestGap }: Terms): number {
  return Math.ceil(Math.max(decision.crawlDelay ?? 0, requestGap ?? 0) * SECOND_MS);
}

function eventOf(type: PaceEvent["type"], terms: Terms): PaceEvent {
  return { type, siteGapMs: siteGapMsOf(terms), retryAfterMs: terms.retryAfterMs };
}

function retryAfterMsOf(origin: string, response: TurnResponse): number | undefined {
  const status = response?.status;
  if (typeof status !== "number") throw wrongType("the response's status", "a number", status);
  if (!asksToSlowDown(status)) return undefined;
  const { headers = {} } = response;
  return readHead(origin, status, (name) =>
    typeof headers.get === "function"
      ? headers.get(name)
      : Object.entries(headers)
          .find(([key]) => key.toLowerCase() === name)?.[1]
          ?.toString(),
  ).retryAfterMs;
}
