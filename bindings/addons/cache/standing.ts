// An origin's *standing* is what memory holds beside its rules: where they come from, when they expire,
// and how the last attempt went. These functions say how a response changes it. They do no I/O.

import type { Basis, Failure, Standing } from "../../engine/index.js";
import { besideFile, type Meaning, UNREADABLE_BODY } from "./meaning.js";
import type { RobotsResponse, ValidResponse } from "./response.js";
import { asksToSlowDown, NOT_MODIFIED, OK } from "./status.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./time.js";

const MIN_LIFE_MS = HOUR_MS;
const FIRST_RETRY_MS = MINUTE_MS;
const MAX_RETRY_MS = HOUR_MS;
const GIVE_UP_MS = 30 * DAY_MS;
/** Failures that are further apart do not show that the site was down in between. */
const MAX_ATTEMPT_GAP_MS = 7 * DAY_MS;
/** The table keeps it in 32 bits, which is 49 days. */
const MAX_RETRY_AFTER_MS = 2 ** 32 - 1;
const MAX_STATUS = 999;
const LONG_AGO = Number.NEGATIVE_INFINITY;

/** A response and what it means. The one whose rules are in use is the origin's *copy*. */
export interface Answer {
  readonly response: ValidResponse;
  readonly meaning: Meaning;
  /** Null for a record that has no date, which is never fresh. */
  readonly fetchedAt: number | null;
  /** Set when this is the store's record, which a 304 has confirmed. */
  readonly isUnchanged?: true;
  /** Set when `load` threw. The response's status is then NaN, unless one came. */
  readonly failure?: Failure;
}

/** A store cannot delete, so this takes the place of a "no file" that has ended. It reads as no answer. */
const UNREADABLE: Answer = {
  response: { status: OK, body: UNREADABLE_BODY },
  meaning: { outcome: "failure", notices: [], isForbidden: false, isUnreadable: true },
  fetchedAt: null,
};

/** What the store holds for an origin: an answer, none, or "unread" when it did not say. */
export type Stored = Answer | undefined | "unread";

/** All that is known of an origin at the moment when a response comes. */
export interface Known {
  readonly held: Standing | undefined;
  readonly stored: Stored;
  readonly now: number;
  readonly ttlMs: number;
}

/** What a response makes of an origin. */
export interface Change {
  readonly standing: Standing;
  /** The answer whose rules come into use. With none, a file in memory keeps its own. */
  readonly copy: Answer | undefined;
}

export function isFile(stored: Stored): stored is Answer {
  return typeof stored === "object" && stored.meaning.outcome === "file";
}

function isNoFile(stored: Stored): boolean {
  return typeof stored === "object" && basisOf(stored.meaning) === "no-file";
}

/** Whether the rules in use come from an answer, as opposed to standing in for one. */
export function hasCopy(held: Standing | undefined): boolean {
  return held !== undefined && held.basis !== "unreachable" && held.basis !== "given-up";
}

/** How long an answer stays fresh. */
export function lifeMsOf({ maxAgeMs }: RobotsResponse, ttlMs: number): number {
  return maxAgeMs === undefined ? ttlMs : Math.min(ttlMs, Math.max(maxAgeMs, MIN_LIFE_MS));
}

function basisOf({ outcome, isForbidden, isInDoubt }: Meaning): Basis {
  if (outcome === "file") return "file";
  return isForbidden && !isInDoubt ? "forbidden" : "no-file";
}

/** The status that the server sent, or null if none came. */
export function statusOf({ response: { status }, isUnchanged }: Answer): number | null {
  if (isUnchanged) return NOT_MODIFIED;
  return Number.isInteger(status) && status > 0 && status <= MAX_STATUS ? status : null;
}

/** What an answer means in the end: doubt is a failure while memory or the store has a recent file. */
export function weigh(answer: Answer, { held, stored, now }: Known): Meaning {
  if (!answer.meaning.isInDoubt) return answer.meaning;
  const time = Math.min(answer.fetchedAt ?? now, now);
  const ages: number[] = [];
  if (held?.basis === "file") ages.push(time - (held.fetchedAt ?? time));
  if (isFile(stored)) ages.push(time - (stored.fetchedAt ?? time));
  // For all that is known, the store has a new file.
  if (stored === "unread") ages.push(0);
  return besideFile(answer.meaning, Math.min(...ages));
}

/**
 * What the store should hold from now on, if not what it holds. A failure leaves it alone, unless an
 * unreadable response has ended its "no file", which must not count again after a restart.
 */
export function toStore(answer: Answer, known: Known): Answer | undefined {
  if (weigh(answer, known).outcome === "failure") {
    const { basis, wasUnreadable } = afterFailure(answer, known).standing;
    return wasUnreadable && basis !== "no-file" && isNoFile(known.stored) ? UNREADABLE : undefined;
  }
  if (!answer.meaning.isForbidden) return answer;
  // Other caches that share the store may take a 401 or 403 for doubt, so it too spares a recent file there.
  const asDoubt = { ...answer, meaning: { ...answer.meaning, isInDoubt: true as const } };
  return weigh(asDoubt, { ...known, held: undefined }).outcome === "failure" ? undefined : answer;
}

/** The store's answer, unless memory knows better. */
export function savedCopy(known: Known): Answer | undefined {
  const { held, stored, now, ttlMs } = known;
  if (typeof stored !== "object") return undefined;
  if (held === undefined) return stored;
  const [savedAt, heldAt] = [stored.fetchedAt ?? LONG_AGO, held.fetchedAt ?? LONG_AGO];
  const opensSite = isNoFile(stored);
  // An unreadable response has ended every "no file" from before it.
  if (opensSite && held.wasUnreadable && !(savedAt > failedAt(held, ttlMs) && savedAt <= now))
    return undefined;
  if (!hasCopy(held)) return stored;
  if (weigh(stored, known).outcome === "failure") return undefined;
  // A date in the future does not say which came last, so the one that has rules wins.
  const isInDispute = Math.max(savedAt, heldAt) > now && opensSite !== (held.basis === "no-file");
  return (isInDispute ? !opensSite : savedAt >= heldAt) ? stored : undefined;
}

/** Every standing has the same keys in the same order, which V8 reads faster than objects of many shapes. */
export function changeBy(answer: Answer, known: Known): Change {
  if (weigh(answer, known).outcome === "failure") return afterFailure(answer, known);
  const { response, meaning, fetchedAt } = answer;
  const { now, ttlMs } = known;
  const standing = {
    basis: basisOf(meaning),
    status: statusOf(answer),
    failure: null,
    retryAfterMs: 0,
    wasUnreadable: false,
    notices: meaning.notices,
    fetchedAt,
    expiresAt: fetchedAt === null ? LONG_AGO : Math.min(fetchedAt, now) + lifeMsOf(response, ttlMs),
    failures: 0,
    failingSince: 0,
  };
  return { standing, copy: answer };
}

/** The last answer stays in use, from the store or from memory. An unreadable response ends a "no file". */
function afterFailure(answer: Answer, known: Known): Change {
  const { held, stored, now, ttlMs } = known;
  const { response, meaning, failure = meaning.isUnreadable ? "unreadable" : "status" } = answer;
  const isUnreadable = failure === "unreadable";
  // A stored file that has turned doubt into a failure also outranks a newer "no file" in memory.
  const outranks = meaning.isInDoubt && held?.basis === "no-file" && isFile(stored);
  const saved = outranks ? stored : savedCopy(known);
  const copy = isUnreadable && isNoFile(saved) ? undefined : saved;
  const kept = hasCopy(held) && !(isUnreadable && held?.basis === "no-file") ? held : undefined;
  const basis = copy ? basisOf(copy.meaning) : kept?.basis;
  const isSameOutage =
    held !== undefined &&
    !hasCopy(held) &&
    !isUnreadable &&
    held.failure !== "unreadable" &&
    now - failedAt(held, ttlMs) <= MAX_ATTEMPT_GAP_MS;
  const failingSince = isSameOutage ? held.failingSince : now;
  const failures = (held?.failures ?? 0) + 1;
  const askedMs = Math.ceil(response.retryAfterMs ?? 0);
  const retryAfterMs = Math.min(Math.max(askedMs, 0), MAX_RETRY_AFTER_MS);
  const standing: Standing = {
    basis: basis ?? (now - failingSince >= GIVE_UP_MS ? "given-up" : "unreachable"),
    status: statusOf(answer),
    failure,
    retryAfterMs,
    wasUnreadable: isUnreadable || held?.wasUnreadable === true,
    notices: meaning.notices,
    fetchedAt: (copy ?? kept)?.fetchedAt ?? null,
    expiresAt: now + backOffMs(failures, retryAfterMs, ttlMs),
    failures,
    failingSince,
  };
  return { standing, copy };
}

function backOffMs(failures: number, retryAfterMs: number, ttlMs: number): number {
  const doublingMs = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS);
  return Math.min(Math.max(doublingMs, retryAfterMs), ttlMs);
}

/** When the last attempt failed. The table spends no bytes on it, since the back-off leads back to it. */
function failedAt(held: Standing, ttlMs: number): number {
  return held.expiresAt - backOffMs(held.failures, held.retryAfterMs ?? 0, ttlMs);
}

/** What is left of the Retry-After of robots.txt, if that binds the site's pages too. */
export function retryAfterLeftMs(held: Standing, clock: { now(): number; ttlMs: number }): number {
  if (!held.retryAfterMs || !asksToSlowDown(held.status)) return 0;
  return Math.max(failedAt(held, clock.ttlMs) + held.retryAfterMs - clock.now(), 0);
}
