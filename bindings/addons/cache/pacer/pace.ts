// An origin's pace is one small value, and `step` is the only thing that changes it. It has no clock
// and no I/O, so the same rules hold in one process's memory and in a ledger that many share.

import { asksToSlowDown } from "../status.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../time.js";

/** Times are in milliseconds since 1970. */
export interface Pace {
  /** The gap before the next turn counts from here. */
  readonly lastAt: number;
  /** When a turn last ended or lapsed. */
  readonly endedAt: number;
  /** The gap that was last in force. It only says how long to remember the origin. */
  readonly gapMs: number;
  /** The gap that 429s and 503s with no Retry-After have built up, or 0. */
  readonly backoffMs: number;
  /** When the latest Retry-After is over. */
  readonly notBefore: number;
  /** For each open turn, when it lapses. That time also serves as the turn's name. */
  readonly open: readonly number[];
  /** The pacers that wait for a turn, in order, so that a busy one cannot shut out the others. */
  readonly waiting: readonly string[];
}

type Draft = { -readonly [Field in keyof Pace]: Pace[Field] };

export interface PacerSettings {
  /** Tells this pacer from the others that share a ledger. */
  readonly id: string;
  readonly minDelayMs: number;
  readonly maxDelayMs: number;
  readonly perOrigin: number;
  /** How soon to ask again while another turn is in the way. Infinite if its end will wake us. */
  readonly pollMs: number;
}

export interface PaceEvent {
  /** "look" only finds the time. "ask ahead" goes before the other pacers that wait. */
  readonly type: "look" | "ask" | "ask ahead" | "end";
  /** The longer of the Crawl-delay and the Request-rate. */
  readonly siteGapMs: number;
  /** What is left of a Retry-After: that of robots.txt, or for an end, that of the response. */
  readonly retryAfterMs: number | undefined;
  /** For an end: which turn it is. */
  readonly lapsesAt?: number;
  /** For an end: the response's status, if one came. */
  readonly status?: number | undefined;
}

export interface Step {
  readonly pace: Pace;
  readonly answer: "go" | "wait" | "refuse" | "noted";
  /** After "go", when the turn lapses. After "wait", when to ask again. Else when a turn could begin. */
  readonly at: number;
}

/** A longer wait counts as this, so every time is a finite number and every origin is forgotten. */
const MAX_WAIT_MS = 365 * DAY_MS;
const MIN_LAPSE_MS = 30 * SECOND_MS;
const MIN_BACKOFF_MS = SECOND_MS;
const MAX_BACKOFF_MS = HOUR_MS;
/** How long a free turn is kept for each pacer that waits in front, which may have died. */
const GRACE_MS = SECOND_MS;
const FIRST_SERVER_ERROR = 500;

/** Most lists are empty, and save memory by sharing this one. */
const NONE: readonly never[] = [];

/** The pace of an origin that nobody remembers. */
export const IDLE: Pace = {
  lastAt: -MAX_WAIT_MS,
  endedAt: -MAX_WAIT_MS,
  gapMs: 0,
  backoffMs: 0,
  notBefore: 0,
  open: NONE,
  waiting: NONE,
};

/** The pace after an event. To ask again while waiting changes nothing, so it fails no other pacer's swap. */
export function step(before: Pace, event: PaceEvent, settings: PacerSettings, now: number): Step {
  const gapMs = Math.min(Math.max(event.siteGapMs, settings.minDelayMs), MAX_WAIT_MS);
  const retryAt = event.retryAfterMs ? now + Math.min(event.retryAfterMs, MAX_WAIT_MS) : 0;
  // Written out, because a spread makes a whole turn over 40% slower.
  const pace: Draft = {
    lastAt: before.lastAt,
    endedAt: before.endedAt,
    gapMs: Math.max(before.gapMs, gapMs),
    backoffMs: before.backoffMs,
    notBefore: Math.max(before.notBefore, retryAt),
    open: before.open,
    waiting: before.waiting,
  };
  for (const lapsesAt of before.open)
    if (lapsesAt <= now) close(pace, lapsesAt, lapsesAt, settings);
  if (event.type !== "end") return answer(pace, event, gapMs, settings, now);

  close(pace, event.lapsesAt, now, settings);
  // No response, like a server error, neither lengthens the back-off nor eases it.
  const { status = FIRST_SERVER_ERROR } = event;
  if (asksToSlowDown(status)) {
    pace.lastAt = Math.max(pace.lastAt, now);
    const doubledMs = Math.max(2 * pace.backoffMs, 2 * gapMs, MIN_BACKOFF_MS);
    if (event.retryAfterMs === undefined) pace.backoffMs = Math.min(doubledMs, MAX_BACKOFF_MS);
  } else if (status < FIRST_SERVER_ERROR) {
    const halvedMs = pace.backoffMs / 2;
    pace.backoffMs = halvedMs < Math.max(gapMs, MIN_BACKOFF_MS) ? 0 : halvedMs;
  }
  return { pace, answer: "noted", at: now };
}

function close(pace: Draft, turn: number | undefined, at: number, settings: PacerSettings): void {
  pace.open = without(pace.open, turn);
  pace.endedAt = Math.max(pace.endedAt, at);
  // A request can reach its server at any moment of its turn, for it may queue for a connection.
  // So one at a time, the gap counts from the turn's end.
  if (settings.perOrigin === 1) pace.lastAt = Math.max(pace.lastAt, at);
}

/** Whether a turn may begin now, must wait, or is refused. */
function answer(
  pace: Draft,
  event: PaceEvent,
  gapMs: number,
  settings: PacerSettings,
  now: number,
): Step {
  const { id, maxDelayMs, perOrigin, pollMs } = settings;
  const isFull = pace.open.length >= perOrigin;
  const gapFrom = isFull && perOrigin === 1 ? Math.max(pace.lastAt, now) : pace.lastAt;
  // Only the wait that the site asks for can exceed `maxDelayMs`, and not our own `minDelayMs`.
  const siteGapMs = Math.max(Math.min(event.siteGapMs, gapMs), pace.backoffMs);
  const siteReadyAt = Math.max(pace.notBefore, gapFrom + siteGapMs);
  const freeAt = Math.max(siteReadyAt, gapFrom + gapMs, pace.endedAt);
  const readyAt = Math.max(freeAt, now);
  if (event.type === "look") return { pace, answer: "noted", at: readyAt };

  const others = without(pace.waiting, id);
  if (siteReadyAt - now > maxDelayMs)
    return { pace: { ...pace, waiting: others }, answer: "refuse", at: readyAt };

  const heldPlace = pace.waiting.includes(id) ? pace.waiting.indexOf(id) : others.length;
  const place = event.type === "ask ahead" ? 0 : heldPlace;
  const ownAt = isFull ? Math.min(...pace.open) : freeAt + place * GRACE_MS;
  if (ownAt > now) {
    pace.waiting = others.toSpliced(place, 0, id);
    return { pace, answer: "wait", at: Math.max(readyAt, Math.min(now + pollMs, ownAt)) };
  }

  const lapsesAt = now + Math.min(Math.max(maxDelayMs, MIN_LAPSE_MS), MAX_WAIT_MS);
  pace.lastAt = now;
  pace.gapMs = gapMs;
  pace.open = pace.open.length === 0 ? [lapsesAt] : [...pace.open, lapsesAt];
  // Any pacers that were in front did not come for the turn, and lose their places.
  pace.waiting = place === 0 ? others : others.slice(place);
  return { pace, answer: "go", at: lapsesAt };
}

/** From this time on, `IDLE` can stand for the pace. */
export function forgetAt(pace: Pace): number {
  const { lastAt, endedAt, gapMs, backoffMs, notBefore, open, waiting } = pace;
  const nextAt = Math.max(
    notBefore,
    endedAt,
    Math.max(lastAt, ...open) + Math.max(gapMs, backoffMs),
  );
  // A back-off outlasts its wait, so that it goes on doubling for a crawler that comes back late.
  return nextAt + (backoffMs > 0 ? MAX_BACKOFF_MS : waiting.length * GRACE_MS);
}

function without<Item>(items: readonly Item[], item: Item | undefined): readonly Item[] {
  const index = items.indexOf(item as Item);
  if (index < 0) return items;
  return items.length === 1 ? NONE : items.toSpliced(index, 1);
}
