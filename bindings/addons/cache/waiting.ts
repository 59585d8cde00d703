// The ways to wait that work on every runtime. On Cloudflare Workers a promise belongs to the request
// that made it, so requests that share a cache there share only plain values, and poll them.

import { keepAliveMs, sharesPromises } from "#runtime";
import { MAX_TIMER_MS } from "./time.js";

const POLL_MS = 10;

/** Something that happens once, and that anyone may wait for. */
export class Latch {
  isOpen = false;
  #wakers: Set<() => void> | undefined;

  open(): void {
    this.isOpen = true;
    for (const wake of this.#wakers ?? []) wake();
  }

  /** Whether it opens within a time. */
  async wait(ms: number = Number.POSITIVE_INFINITY): Promise<boolean> {
    if (sharesPromises && !this.isOpen) await this.#sleep(ms);
    else for (const end = Date.now() + ms; !this.isOpen && Date.now() < end; ) await nextPoll();
    return this.isOpen;
  }

  #sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const wake = (): void => {
        clearTimeout(timer);
        this.#wakers?.delete(wake);
        resolve();
      };
      this.#wakers = (this.#wakers ?? new Set()).add(wake);
      if (ms === Number.POSITIVE_INFINITY) return;
      // After a busy spell timers run before I/O. Two of them let a reply that has come be read first.
      const half = Math.min(ms / 2, MAX_TIMER_MS);
      timer = setTimeout(() => {
        timer = setTimeout(wake, Math.ceil(half));
      }, Math.floor(half));
    });
  }
}

let sharedPoll: Promise<void> | undefined;

/**
 * A request may have only so many timers, so calls made in one go share theirs. They come from one
 * request, since no other can run before the next microtask.
 */
function nextPoll(): Promise<void> {
  if (sharedPoll === undefined) {
    sharedPoll = new Promise((resolve) => setTimeout(resolve, POLL_MS));
    queueMicrotask(() => {
      sharedPoll = undefined;
    });
  }
  return sharedPoll;
}

/** Waits that have a timeout. `expireAll` ends them all at once, as closing a cache must. */
export class Timeouts {
  readonly #latches = new Set<Latch>();

  /** Whether work is fulfilled in time. If it is rejected in time, so is this. */
  async endsWithin(work: Promise<unknown>, ms?: number): Promise<boolean> {
    const latch = new Latch();
    this.#latches.add(latch);
    try {
      return await Promise.race([work.then(() => true), latch.wait(ms).then(() => false)]);
    } finally {
      this.#latches.delete(latch);
      latch.open();
    }
  }

  expireAll(): void {
    for (const latch of this.#latches) latch.open();
  }
}

/** First in, first out, with each item in it once. Any item can leave in constant time. */
export class Queue<Item> extends Set<Item> {
  /** It is kept, because a new iterator would step over every deleted item again. */
  readonly #rest = this.values();
  #first: Item | undefined;

  get first(): Item | undefined {
    if (this.size === 0) return undefined;
    if (!this.has(this.#first as Item)) this.#first = this.#rest.next().value;
    return this.#first;
  }

  /** The queue must not be empty. */
  shift(): Item {
    const item = this.first as Item;
    this.delete(item);
    this.#first = undefined;
    return item;
  }
}

/** Whether Workers may have stopped work that began at a time, so that it will never end. */
export const mayBeStopped = (startedAt: number): boolean => Date.now() - startedAt >= keepAliveMs;

/** How often to see whether awaited work has been stopped. It is infinite except on Workers. */
export const recheckMs = (): number => keepAliveMs / 10;

/** Lets only so many pieces of work run at once, in order. With room to spare, work starts within the call. */
export class Limiter {
  readonly #queue = new Queue<Latch>();
  readonly #startTimes = new Map<Latch, number>();

  constructor(private readonly most: number) {}

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = new Latch();
    this.#queue.add(turn);
    this.#admit();
    while (!turn.isOpen && !(await turn.wait(recheckMs()))) {
      for (const [other, startedAt] of this.#startTimes)
        if (mayBeStopped(startedAt)) this.#startTimes.delete(other);
      this.#admit();
    }
    try {
      return await work();
    } finally {
      this.#startTimes.delete(turn);
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#startTimes.size < this.most && this.#queue.size > 0) {
      const turn = this.#queue.shift();
      this.#startTimes.set(turn, Date.now());
      turn.open();
    }
  }
}
