import { withErrorsThrown } from "./keyv.js";
import type { OnError } from "./load.js";
import { robotsUrl } from "./location.js";
import { type Circumstances, type Meaning, meaningAlone, UNREADABLE_BODY } from "./meaning.js";
import { readRecord, writeRecord } from "./record.js";
import type { Answer, Stored } from "./standing.js";
import { isSuccess } from "./status.js";
import { SECOND_MS } from "./time.js";
import { Limiter, Timeouts } from "./waiting.js";
import { BRIEF_MS, isPromise, MAX_CALLS, STALL_MS, WriteQueue } from "./write-queue.js";

/** Where answers are kept: a `Map`, Keyv, a Redis client or the like. Either method may give a promise. */
export interface Store {
  /** The text that was set for a robots.txt URL, or else undefined or null. */
  get(key: string): unknown;
  /** To throw, or to give `false`, is to fail. */
  set(key: string, text: string): unknown;
}

/**
 * Past this many, the store gets one read a second until it answers. A client that has lost its
 * server queues every call, and even brief waits add up.
 */
const MAX_OVERDUE_READS = 20;

/** A caller's store, behind methods that never wait long, and of which only `flush` rejects. */
export class GuardedStore {
  readonly timeouts = new Timeouts();
  readonly writes: WriteQueue;
  readonly #turns = new Limiter(MAX_CALLS);
  readonly #onFault: OnError;
  #givesPromises = false;
  /** Since the store last answered one. */
  #overdueReads = 0;
  #lastReadAt = 0;
  readonly #store: Store;

  constructor(
    store: Store,
    private readonly settings: Circumstances & { onError: OnError },
  ) {
    const { onError } = settings;
    this.#store = withErrorsThrown(store);
    this.#onFault = throttled(onError);
    this.writes = new WriteQueue(this.#store, this.timeouts, this.#onFault, throttled(onError));
  }

  write(key: string, { response, meaning, fetchedAt }: Answer, now: number): void {
    const { status, maxAgeMs } = response;
    // Only a file keeps its validators: one that comes later may be dated before the page that it replaces.
    const kept =
      meaning.outcome === "file"
        ? response
        : { status, body: isSuccess(status) ? excerptFor(meaning) : "" };
    // Once a future date had passed, a reader would count the record's life from there.
    const date = Math.min(fetchedAt ?? now, now);
    this.writes.add(key, writeRecord(key, { ...kept, maxAgeMs, fetchedAt: date }));
  }

  /** It gives a promise only when the store does, so that `set` with a `Map` is done within the call. */
  read(key: string, isWanted = (): boolean => true): Stored | Promise<Stored> {
    const parse = (text: unknown): Stored => this.#answerIn(text, key);
    const fail = (error: unknown): Stored => {
      if (isWanted()) this.#onFault(error, key);
      return "unread";
    };
    const queued = this.writes.textFor(key);
    if (queued !== undefined) return parse(queued);
    if (this.#givesPromises)
      return this.#turns.run(async () => (isWanted() ? this.#get(key) : null)).then(parse, fail);
    try {
      const text = this.#get(key);
      return text instanceof Promise ? text.then(parse, fail) : parse(text);
    } catch (error) {
      return fail(error);
    }
  }

  /** A redirect, a failure or a damaged record is no answer, and so will be replaced. */
  #answerIn(text: unknown, key: string): Answer | undefined {
    if (text === undefined || text === null) return undefined;
    try {
      const response = readRecord(text as string);
      const owner = robotsUrl(response.url);
      if (owner !== key)
        throw new Error(`the store holds the record of ${owner} under another key`);
      const meaning = meaningAlone(response, this.settings);
      if (meaning.outcome === "failure") return undefined;
      return { response, meaning, fetchedAt: response.fetchedAt ?? null };
    } catch (error) {
      this.#onFault(error, key);
      return undefined;
    }
  }

  #get(key: string): unknown {
    if (this.#overdueReads >= MAX_OVERDUE_READS && Date.now() - this.#lastReadAt < STALL_MS)
      throw new Error("the store has stopped answering, so it was not asked");
    this.#lastReadAt = Date.now();
    const text = this.#store.get(key);
    this.#givesPromises ||= isPromise(text);
    return this.#givesPromises ? this.#inTime(text) : text;
  }

  async #inTime(reading: unknown): Promise<unknown> {
    const answer = Promise.resolve(reading).then((text) => {
      this.#overdueReads = 0;
      return text;
    });
    const timeoutMs = this.#overdueReads === 0 ? STALL_MS : BRIEF_MS;
    if (await this.timeouts.endsWithin(answer, timeoutMs)) return answer;
    this.#overdueReads++;
    throw new Error(`the store did not answer within ${timeoutMs} ms`);
  }
}

/** Enough of a body that is no file to keep its meaning. Whole pages would be half of a store's bytes. */
function excerptFor({ isUnreadable, notices }: Meaning): string {
  if (isUnreadable) return UNREADABLE_BODY;
  return notices.includes("html") ? "<html>" : "error";
}

/** Passes on one error a second, since an outage fails every call in the same way. */
function throttled(onError: OnError): OnError {
  let lastAt = Number.NEGATIVE_INFINITY;
  return (error, robotsUrl) => {
    if (Math.abs(Date.now() - lastAt) < SECOND_MS) return;
    lastAt = Date.now();
    onError(error, robotsUrl);
  };
}
