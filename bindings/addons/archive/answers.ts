// From captures to the one answer that a crawler would have for each origin.

import { MAX_REDIRECTS } from "../cache/headers.js";
import { type Circumstances, type Meaning, meaningOf } from "../cache/meaning.js";
import type { RobotsRecord } from "../cache/record.js";
import { DEAD_END, NOT_MODIFIED } from "../cache/status.js";
import { KIBIBYTE, MEBIBYTE, NO_BYTES } from "./bytes.js";
import { BAD_GATEWAY } from "./capture.js";
import type { CaptureLog, LoggedCapture } from "./capture-log.js";
import { decoded, type Response } from "./http.js";
import { type OnProblem, type Problem, skipped } from "./problems.js";

/** A URL with more captures than this, such as a parking page, is worked out only once. */
const FEW_CAPTURES = 4;
/** Larger bodies are kept once they are decoded, since thousands of origins may lead to one. */
const SMALL_BODY_BYTES = 16 * KIBIBYTE;
const MAX_KEPT_BYTES = 64 * MEBIBYTE;

/** What bears on the meaning of a saved response. */
export type Policy = Pick<Circumstances, "dialect" | "forbidden">;

/** Where a capture leads, through its redirects and revisits. It holds no body, so it is cheap to remember. */
interface Route {
  /** The two ends of the redirects. With none, they are the same. */
  readonly first: LoggedCapture;
  readonly last: LoggedCapture;
  readonly fetchedAt: number | undefined;
  /** The capture that holds the response, or a status that stands in for one. */
  readonly end: LoggedCapture | number;
  /** Set when the redirects did not end: the URLs that they led to. */
  readonly endlessPath?: readonly string[] | undefined;
}

/** The meaning is worked out only when there is a rival, since that may take parsing the body. */
type Reading = Response & { meaning?: Meaning };

export class Answers {
  readonly #routes = new Map<string, Route | undefined>();
  readonly #kept = new Map<number, Reading>();
  #keptBytes = 0;
  readonly #reported = new Set<number>();

  constructor(
    private readonly log: CaptureLog,
    private readonly onProblem: OnProblem,
    private readonly policy: Policy = {},
  ) {}

  /** The answer that an origin's captures give. Undefined when they lead to nothing that was saved. */
  among(url: string, captures: LoggedCapture[]): RobotsRecord | undefined {
    const route = this.#choose(captures, MAX_REDIRECTS);
    if (route === undefined) return undefined;
    const { status, body } = this.#read(route);
    const { fetchedAt, first, last } = route;
    const maxAgeMs = first.maxAgeMs ?? last.maxAgeMs;
    const { etag, lastModified } = last;
    return { url, status, body, fetchedAt, maxAgeMs, etag, lastModified };
  }

  /**
   * What a cache would hold after these captures, if files never expired. It looks back to the last
   * one that is sure: a file, or a plain "no file". A file outlasts all that came since. Anything
   * else gives way to the latest that is in doubt, unreadable or leads to nothing that was saved.
   */
  #choose(captures: LoggedCapture[], redirectsLeft: number): Route | undefined {
    const [only] = captures;
    if (only !== undefined && captures.length === 1 && !isRenewal(only))
      return this.#follow(only, redirectsLeft);
    let unsure: Route | "unsaved" | undefined;
    let failure: Route | undefined;
    let loop: Route | undefined;
    let unplaced: Route | undefined;
    let renewal: LoggedCapture | undefined;
    const misdated = misdatedAmong(captures);
    for (const capture of latestFirst(captures, misdated)) {
      if (isRenewal(capture)) {
        renewal ??= capture;
        continue;
      }
      let route = this.#follow(capture, redirectsLeft);
      if (route === undefined) {
        unsure ??= "unsaved";
        continue;
      }
      // A site that sets a cookie redirects to itself once, and another capture has the real answer.
      if (route.endlessPath?.includes(capture.url)) {
        loop ??= route;
        continue;
      }
      const { outcome, isInDoubt, isUnreadable, isForbidden } = this.#meaningOf(route);
      if (outcome === "failure") {
        failure ??= route;
        if (isUnreadable) unsure ??= route;
        continue;
      }
      route = { ...route, fetchedAt: renewal?.fetchedAt ?? route.fetchedAt };
      renewal = undefined;
      if (outcome === "file") return route;
      // A "no file" that may be older than any other capture opens the site only if none speaks.
      if (misdated.has(capture) && (isInDoubt || !isForbidden)) {
        unplaced ??= route;
        continue;
      }
      unsure ??= route;
      if (!isInDoubt) break;
    }
    if (renewal !== undefined) this.#reportOrphan(renewal);
    return unsure === "unsaved" ? failure : (unsure ?? unplaced ?? failure ?? loop);
  }

  #follow(first: LoggedCapture, redirectsLeft: number): Route | undefined {
    const capture = first.links.isRevisit ? this.log.originalOf(first) : first;
    if (capture === undefined) return this.#reportOrphan(first);
    const { location, links } = capture;
    const fetchedAt = first.fetchedAt ?? capture.fetchedAt;
    const own = { first, last: first, fetchedAt, end: capture };
    if (location === undefined) return own;
    if (redirectsLeft === 0) return { ...own, end: DEAD_END, endlessPath: [location] };
    const target = this.#chooseAt(location, redirectsLeft - 1);
    if (target === undefined) return undefined;
    // Several Location headers may have been joined into this URL, so a 404 there proves nothing.
    if (links.mayBeSeveral && this.#meaningOf(target).outcome === "no-file")
      return { ...own, end: BAD_GATEWAY };
    const endlessPath = target.endlessPath?.concat(location);
    return { ...target, first, fetchedAt: first.fetchedAt ?? target.fetchedAt, endlessPath };
  }

  #chooseAt(url: string, redirectsLeft: number): Route | undefined {
    const key = `${redirectsLeft} ${url}`;
    if (this.#routes.has(key)) return this.#routes.get(key);
    const captures = this.log.at(url);
    const route = this.#choose(captures, redirectsLeft);
    if (captures.length > FEW_CAPTURES) this.#routes.set(key, route);
    return route;
  }

  #meaningOf(route: Route): Meaning {
    const reading = this.#read(route);
    reading.meaning ??= meaningOf({ status: reading.status, body: reading.body }, this.policy);
    return reading.meaning;
  }

  #read({ end }: Route): Reading {
    if (typeof end === "number") return { status: end, body: NO_BYTES };
    const kept = this.#kept.get(end.number);
    if (kept !== undefined) return kept;
    const saved = this.log.bodyOf(end);
    const { status, body } = decoded(end, saved, (problem) => this.#reportOnce(end, problem));
    const reading = { status, body: Buffer.from(body) };
    const bytes = Math.max(saved.length, body.length);
    if (bytes > SMALL_BODY_BYTES) {
      if (this.#keptBytes > MAX_KEPT_BYTES) this.#kept.clear();
      this.#keptBytes = (this.#kept.size === 0 ? 0 : this.#keptBytes) + bytes;
      this.#kept.set(end.number, reading);
    }
    return reading;
  }

  #reportOrphan(revisit: LoggedCapture): undefined {
    const name = revisit.links.refersToId ?? revisit.links.digest ?? revisit.url;
    const cause = `it is a revisit of a response that was not given (${name})`;
    this.#reportOnce(revisit, skipped(revisit, cause));
  }

  #reportOnce({ number }: LoggedCapture, problem: Problem): void {
    if (!this.#reported.has(number)) this.onProblem(problem);
    this.#reported.add(number);
  }
}

/** A "not modified" revisit that names no original renews the capture of its URL before it. */
function isRenewal({ status, links }: LoggedCapture): boolean {
  const { isRevisit, refersToId, refersToDate } = links;
  return !!isRevisit && status === NOT_MODIFIED && (refersToId ?? refersToDate) === undefined;
}

/** Those dated in the future. If all are, one wrong clock dated them, and it still shows their order. */
function misdatedAmong(captures: LoggedCapture[]): Set<LoggedCapture> {
  const now = Date.now();
  const inFuture = captures.filter(({ fetchedAt = now }) => fetchedAt > now);
  return new Set(inFuture.length < captures.length ? inFuture : []);
}

/** By date and then by order. A capture with no true date is later than all that were read before it. */
function latestFirst(captures: LoggedCapture[], misdated: Set<LoggedCapture>): LoggedCapture[] {
  let latest = Number.MIN_SAFE_INTEGER;
  const dated = captures.map((capture) => {
    const time = misdated.has(capture) ? latest : (capture.fetchedAt ?? latest);
    latest = Math.max(latest, time);
    return { capture, time };
  });
  return dated
    .sort((a, b) => b.time - a.time || b.capture.number - a.capture.number)
    .map(({ capture }) => capture);
}
