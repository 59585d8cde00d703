// From an origin's entry and a URL to a verdict and its reason.

import type { Agent, Notice, Rule } from "../../core/types.js";
import type { Entry, Failure, Ruling } from "../../engine/index.js";
import type { Purpose } from "../directives/notations.js";
import type { Location } from "./location.js";
import { DISPUTED_ESCAPE } from "./request-path.js";

/** Why the cache gives a verdict. */
export type Reason =
  "rule" | "no-rule" | "no-file" | "forbidden" | "unreachable" | "given-up" | Purpose;

/** All that a crawler needs to know before it requests a URL. */
export interface Decision {
  readonly allowed: boolean;
  /** A URL that is refused as "unreachable" is worth asking about again at `expiresAt`. */
  readonly reason: Reason;
  /** Null unless the reason is "rule". */
  readonly rule: Rule | null;
  /** That of the last attempt, or null if no response came. */
  readonly status: number | null;
  /** When the copy in use was fetched, or null. */
  readonly fetchedAt: number | null;
  /** When the cache will ask the site again. */
  readonly expiresAt: number;
  /** The seconds that the site wants between requests, or null. */
  readonly crawlDelay: number | null;
  /** What was amiss with the body of the last attempt. */
  readonly notices: readonly Notice[];
  /** What went wrong with the last attempt, or null. */
  readonly failure: Failure | null;
}

/** The part of a `Decision` that explains its verdict. */
export type CacheExplanation = Omit<Decision, "crawlDelay" | "notices" | "failure">;

/** A decision, with what else a pacer must obey and the command reports. */
export interface Findings {
  readonly decision: Decision;
  /** The seconds between requests that the site's Request-rate asks for, or null. */
  readonly requestGap: number | null;
  /** What is left of a Retry-After that came with a 429 or 503 for robots.txt itself, or 0. */
  readonly retryAfterMs: number;
  /** The first agent of an `allOf` that is refused, if any is. */
  readonly agent: Agent | undefined;
  /** The line that refuses the purpose, or null. */
  readonly preferenceLine: number | null;
}

// The keys of the cache's methods that are not public. They are in the global registry because a
// cache may come from the copy of this file that the other module format has.
export const TERMS: unique symbol = Symbol.for("robotstxt-wasm.terms");
export const EVIDENCE: unique symbol = Symbol.for("robotstxt-wasm.evidence");

/**
 * Judges a parsed URL. Some runtimes request `/a^b` as `/a%5Eb`, so it is also refused where a
 * Disallow, or a refusal of the cache's purpose, names that spelling.
 */
export function judge(entry: Entry, { target, escapedTargets }: Location): Ruling {
  const ruling = entry.judge(target);
  if (escapedTargets.length === 0 || !(ruling.allowed || ruling.isVetoed)) return ruling;
  const closed = escapedTargets
    .map((escaped) => entry.judge(escaped))
    .find(({ rule }) => rule?.action === "disallow" && DISPUTED_ESCAPE.test(rule.pattern));
  if (closed !== undefined || ruling.isVetoed) return closed ?? ruling;
  const veto = escapedTargets.map((url) => entry.judgeByVetoes(url)).find((one) => one?.isVetoed);
  return veto === undefined ? ruling : { ...veto, rule: ruling.rule };
}

export function decisionOf(
  { entry, allowed, isVetoed, rule }: Ruling,
  purpose?: Purpose,
): Decision {
  const { basis, notices, status, failure = null, fetchedAt, expiresAt } = entry.standing;
  const reasonByRules = basis !== "file" ? basis : rule === null ? "no-rule" : "rule";
  return {
    allowed,
    reason: isVetoed ? (purpose as Purpose) : reasonByRules,
    rule: isVetoed ? null : rule,
    crawlDelay: entry.crawlDelay,
    notices,
    status,
    failure,
    fetchedAt,
    expiresAt,
  };
}
