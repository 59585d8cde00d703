// All of a cache's I/O: it gets an origin's rules from the store, from `load` or from `set`. What a
// response then does to the origin is decided in standing.ts.

import { keepAlive } from "#runtime";
import type { Entry } from "../../engine/index.js";
import type { Holdings } from "./holdings.js";
import { failureOfError, type Load, requireLoadable, WRONG_FETCH, WRONG_SCHEME } from "./load.js";
import { robotsUrlOf } from "./location.js";
import { type Meaning, meaningAlone } from "./meaning.js";
import type { CacheSettings } from "./options.js";
import { requireResponse, type Validators, type ValidResponse } from "./response.js";
import { type Read, SingleFlight, type Task } from "./single-flight.js";
import {
  type Answer,
  changeBy,
  hasCopy,
  isFile,
  type Known,
  lifeMsOf,
  type Stored,
  savedCopy,
  statusOf,
  toStore,
  weigh,
} from "./standing.js";
import { GuardedStore } from "./store.js";
import { Limiter, Timeouts } from "./waiting.js";

const NO_RESPONSE: Meaning = { outcome: "failure", notices: [], isForbidden: false };
const readNothing = (): void => {};
const closedError = (): Error => new Error("the cache is closed");

export class Refresher {
  readonly counts = { loads: 0, failures: 0, storeHits: 0 };
  readonly #flights = new SingleFlight(this.#run.bind(this));
  readonly #store: GuardedStore | undefined;
  readonly #loads = new Timeouts();
  readonly #turns: Limiter;
  #isClosed = false;

  constructor(
    private readonly settings: CacheSettings,
    private readonly holdings: Holdings,
  ) {
    this.#turns = new Limiter(settings.concurrency);
    this.#store = settings.store && new GuardedStore(settings.store, settings);
  }

  /** False while a response from `set` waits for the store, which may change what memory says. */
  get isSettled(): boolean {
    return this.#flights.unsettled.size === 0;
  }

  /** Reads an origin's entry, after a flight unless memory's is fresh, or is a copy within `staleMs`. */
  ask<Result>(origin: string, read: Read<Result>): Result | Promise<Result> {
    if (this.#flights.unsettled.has(origin)) return this.#flights.wait(origin, read);
    const now = this.settings.now();
    const entry = this.holdings.table.find(origin);
    if (entry === undefined) return this.#wait(origin, read);
    const { standing } = entry;
    const graceMs = hasCopy(standing) ? this.settings.staleMs : 0;
    if (!(now < standing.expiresAt + graceMs)) return this.#wait(origin, read);
    const result = read(entry);
    if (now >= standing.expiresAt) this.#renew(origin);
    return result;
  }

  async refresh(origin: string): Promise<void> {
    while (this.#flights.unsettled.has(origin)) await this.#flights.wait(origin, readNothing);
    return this.#wait(origin, readNothing, true);
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#flights.unsettled].map((origin) => this.ask(origin, readNothing)));
    await this.#store?.writes.flush();
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#flights.rejectAll(closedError());
    this.#loads.expireAll();
    // A response that was set during the flush still waits for the store, so its read is left to end.
    return this.flush().finally(() => this.isSettled && this.#store?.timeouts.expireAll());
  }

  /** Takes a response from `set`. */
  take(origin: string, response: ValidResponse): void {
    const { ttlMs } = this.settings;
    const now = this.settings.now();
    const meaning = this.#reported(origin, meaningAlone(response, this.settings));
    const answer = { response, meaning, fetchedAt: response.fetchedAt ?? now };
    // A file or a 404 replaces whatever is known, so it is spared the look-ups.
    const isFinal = meaning.outcome !== "failure" && !meaning.isInDoubt && !meaning.isForbidden;
    const stored = isFinal ? undefined : this.#store?.read(robotsUrlOf(origin));
    const held = isFinal ? undefined : this.holdings.standingOf(origin);
    if (stored instanceof Promise)
      this.#takeLater(origin, answer, { held, stored: undefined, now, ttlMs }, stored);
    else this.#settle(origin, answer, { held, stored, now, ttlMs });
  }

  #wait<Result>(origin: string, read: Read<Result>, mustLoad = false): Promise<Result> {
    requireLoadable(this.settings.load, origin);
    if (this.#isClosed) throw closedError();
    return this.#flights.wait(origin, read, mustLoad);
  }

  /** Does a flight's task. It rejects only for a caller's mistake. */
  async #run(origin: string, task: Task, isWanted: () => boolean): Promise<void> {
    // On Workers, a request that starts a task anew cannot await the read that another began.
    const begun = task.reading;
    task.reading = undefined;
    const stored =
      this.#store && (await (begun ?? this.#store.read(robotsUrlOf(origin), isWanted)));
    if (!isWanted()) return;
    if (task.settle !== undefined) return task.settle(stored);
    if (task.mustLoad || !this.#serveRecord(origin, this.#known(origin, stored)))
      await this.#load(origin, stored, isWanted);
  }

  /** Starts a flight that nobody waits for, so a mistake in `load` goes to `onError`. */
  #renew(origin: string, mustLoad = false): void {
    if (this.#isClosed || this.#flights.isBusy(origin)) return;
    const { load, onError } = this.settings;
    const report = (error: unknown): void => {
      if (load !== undefined && !this.#isClosed) onError(error, robotsUrlOf(origin));
    };
    keepAlive(this.#flights.wait(origin, readNothing, mustLoad).catch(report));
  }

  /** Until the store replies, a failure or a refusal already shows in memory, but doubt opens nothing. */
  #takeLater(origin: string, answer: Answer, known: Known, reading: Promise<Stored>): void {
    const { outcome, isInDoubt, isUnreadable } = weigh(answer, known);
    const mayAnswer = outcome !== "failure";
    if (!isInDoubt) this.holdings.put(origin, changeBy(answer, known));
    // A failure keeps the answer before it, so it must not take the place of one that still waits.
    if (!mayAnswer && !isUnreadable && this.#flights.taskOf(origin)?.mayAnswer) return;
    const settle = (stored: Stored): void => this.#settle(origin, answer, { ...known, stored });
    this.#flights.replace(origin, { reading, settle, mayAnswer });
  }

  #settle(origin: string, answer: Answer, known: Known): void {
    this.#hold(origin, answer, known);
    this.#save(origin, answer, known);
  }

  /** Puts the store's record in use if it is fresh, or within `staleMs` of that. It says whether it did. */
  #serveRecord(origin: string, known: Known): boolean {
    const { held, now, ttlMs } = known;
    const saved = savedCopy(known);
    if (saved === undefined || saved.fetchedAt === null) return false;
    // Memory has just seen this very answer expire.
    if (held?.failures === 0 && held.fetchedAt === saved.fetchedAt) return false;
    // A record from a clock that is far ahead must not stay fresh for ever.
    const overdueMs = Math.abs(now - saved.fetchedAt) - lifeMsOf(saved.response, ttlMs);
    // With a copy in memory, this flight is the renewal, and a stale record will not do.
    if (overdueMs >= (hasCopy(held) ? 0 : this.settings.staleMs)) return false;
    this.#hold(origin, saved, known);
    // It is dated anew, or a reader would count its life from its own date once that had passed.
    if (saved.fetchedAt > now) this.#save(origin, saved, known);
    if (overdueMs < 0) this.counts.storeHits++;
    else this.#renew(origin, true);
    return true;
  }

  async #load(origin: string, stored: Stored, isWanted: () => boolean): Promise<void> {
    const { load, now, onLoad } = this.settings;
    if (load === undefined)
      throw new Error(`${origin} is unknown or expired, and this cache has no load option`);
    const url = robotsUrlOf(origin);
    let startedAt = 0;
    const answer = await this.#turns.run(async () => {
      startedAt = now();
      if (isWanted()) return this.#callLoad(origin, load, savedCopy(this.#known(origin, stored)));
    });
    if (answer === undefined) return;
    const known = this.#known(origin, stored);
    const outcome = answer.isUnchanged ? "unchanged" : weigh(answer, known).outcome;
    if (outcome === "failure") this.counts.failures++;
    if (isWanted() && this.#save(origin, answer, known)) await this.#store?.writes.giveTimeTo(url);
    if (isWanted()) this.#hold(origin, answer, known);
    onLoad({ url, status: statusOf(answer), outcome, durationMs: known.now - startedAt });
  }

  /** One call of `load`, which is conditional if `saved` allows. It gives nothing once the cache is closed. */
  async #callLoad(
    origin: string,
    load: Load,
    saved: Answer | undefined,
  ): Promise<Answer | undefined> {
    const url = robotsUrlOf(origin);
    const validators = validatorsOf(saved);
    const controller = new AbortController();
    this.counts.loads++;
    const loading = (async () => load(url, { signal: controller.signal, ...validators }))();
    try {
      // The signal is aborted here, and not by `close`, because Workers let no other request do it.
      if (!(await this.#loads.endsWithin(loading))) return void controller.abort();
    } catch (error) {
      if ([WRONG_SCHEME, WRONG_FETCH].includes(Object(error).code)) throw error;
      this.settings.onError(error, url);
      const { status, failure } = failureOfError(error);
      return { response: { status, body: "" }, meaning: NO_RESPONSE, fetchedAt: null, failure };
    }
    const response = requireResponse(await loading);
    const circumstances = { ...this.settings, wasConditional: validators !== undefined };
    const meaning = this.#reported(origin, meaningAlone(response, circumstances));
    const answer = { response, meaning, fetchedAt: response.fetchedAt ?? this.settings.now() };
    return meaning.outcome === "unchanged" ? confirmed(saved as Answer, answer) : answer;
  }

  /** Updates memory, and so answers those who wait for the origin. */
  #hold(origin: string, answer: Answer, known: Known): void {
    if (answer.meaning.isInDoubt) this.#reported(origin, weigh(answer, known));
    const isAwaited = this.#flights.taskOf(origin) !== undefined;
    const read = isAwaited ? (entry: Entry) => this.#flights.answer(origin, entry) : undefined;
    this.holdings.put(origin, changeBy(answer, known), read);
  }

  /** Says whether it wrote. */
  #save(origin: string, answer: Answer, known: Known): boolean {
    const kept = this.#store && toStore(answer, known);
    if (kept !== undefined) this.#store?.write(robotsUrlOf(origin), kept, known.now);
    return kept !== undefined;
  }

  #known(origin: string, stored: Stored): Known {
    const { now, ttlMs } = this.settings;
    return { held: this.holdings.standingOf(origin), stored, now: now(), ttlMs };
  }

  #reported(origin: string, meaning: Meaning): Meaning {
    if (meaning.fault) this.settings.onError(new Error(meaning.fault), robotsUrlOf(origin));
    return meaning;
  }
}

function validatorsOf(saved: Answer | undefined): Validators | undefined {
  const { etag, lastModified }: Validators = isFile(saved) ? saved.response : {};
  if (etag === undefined && lastModified === undefined) return undefined;
  return { ...(etag && { etag }), ...(lastModified && { lastModified }) };
}

/** The saved answer, with the date of the 304 and the headers that it repeats. */
function confirmed({ response: old, meaning }: Answer, { response, fetchedAt }: Answer): Answer {
  const { maxAgeMs = old.maxAgeMs, etag = old.etag, lastModified = old.lastModified } = response;
  const renewed = { ...old, maxAgeMs, etag, lastModified };
  return { response: renewed, meaning, fetchedAt, isUnchanged: true };
}
