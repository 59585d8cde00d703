// The calls of one pacer that wait for each origin. Only the first asks for a turn or has a timer, so
// a long queue costs a ledger nothing, and an empty one keeps no process alive.
//
// On Workers a cancelled request just stops, and so never leaves its queue. There each call shows at
// short intervals that it is alive, and one that no longer does is passed over.

import { sharesPromises } from "#runtime";
import { SECOND_MS } from "../time.js";
import { Latch, Queue } from "../waiting.js";

/** A call that is silent for so long counts as cancelled. If it was only busy, it just loses its place. */
const CANCELLED_AFTER_MS = SECOND_MS;
const SHOW_ALIVE_MS = CANCELLED_AFTER_MS / 4;

export interface Waiter {
  readonly origin: string;
  readonly lane: Queue<Waiter>;
  /** Opened to wake the call. If the call is busy just then, its next sleep ends at once. */
  alarm: Latch;
  aliveAt: number;
}

export class Queues {
  readonly #byOrigin = new Map<string, { ahead: Queue<Waiter>; others: Queue<Waiter> }>();

  lengthOf(origin: string): number {
    const queue = this.#byOrigin.get(origin);
    return queue === undefined ? 0 : queue.ahead.size + queue.others.size;
  }

  join(origin: string, isAhead: boolean): Waiter {
    // Nothing else would drop a queue whose last call was cancelled.
    if (!sharesPromises) for (const other of this.#byOrigin.keys()) this.#passOverCancelled(other);
    const queue = this.#byOrigin.get(origin) ?? { ahead: new Queue(), others: new Queue() };
    this.#byOrigin.set(origin, queue);
    const lane = isAhead ? queue.ahead : queue.others;
    const waiter = { origin, lane, alarm: new Latch(), aliveAt: Date.now() };
    lane.add(waiter);
    return waiter;
  }

  leave(waiter: Waiter): void {
    const wasFirst = this.#firstOf(waiter.origin) === waiter;
    waiter.lane.delete(waiter);
    waiter.alarm.open();
    if (this.lengthOf(waiter.origin) === 0) this.#byOrigin.delete(waiter.origin);
    else if (wasFirst) this.wakeFirst(waiter.origin);
  }

  /** The first call may ask for a turn. So may one that was passed over, and is alive after all. */
  mayAsk(waiter: Waiter): boolean {
    return this.#firstOf(waiter.origin) === waiter || !waiter.lane.has(waiter);
  }

  wakeFirst(origin: string): void {
    this.#firstOf(origin)?.alarm.open();
  }

  /** Ends at the time, or when the call is woken. */
  async sleep(waiter: Waiter, until: number): Promise<void> {
    const longestMs = sharesPromises ? Number.POSITIVE_INFINITY : SHOW_ALIVE_MS;
    while (Date.now() < until) {
      waiter.aliveAt = Date.now();
      if (!sharesPromises) this.#passOverCancelled(waiter.origin);
      if (await waiter.alarm.wait(Math.min(until - Date.now(), longestMs))) break;
    }
    waiter.alarm = new Latch();
  }

  #firstOf(origin: string): Waiter | undefined {
    const queue = this.#byOrigin.get(origin);
    return queue?.ahead.first ?? queue?.others.first;
  }

  #passOverCancelled(origin: string): void {
    for (let first = this.#firstOf(origin); first !== undefined; first = this.#firstOf(origin)) {
      if (Date.now() - first.aliveAt <= CANCELLED_AFTER_MS) return;
      this.leave(first);
    }
  }
}
