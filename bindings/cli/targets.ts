// Judges targets by one file. The library judges a target as it is given, but a request for `/a/../b`
// asks for `/b`. So here a target is allowed only if it is allowed both as written and as requested.

import type { Agent, Dialect, Explanation, RobotsTxt } from "robotstxt-wasm";
import { allowed, escapeTarget, explain, LIMITS } from "robotstxt-wasm";
import { explainPurpose, type Purpose } from "robotstxt-wasm/directives";
import { DISPUTED_ESCAPE, escapedSpellings, requestPath } from "../addons/cache/request-path.js";
import { agentsOf } from "../core/agents.js";
import { COLON, SLASH } from "../core/text.js";
import type { Crawler } from "./crawler.js";
import type { RobotsFile } from "./input.js";
import { textOfLine, type UrlLines } from "./rows/url-lines.js";
import { warn } from "./terminal.js";

/** Such as `admin/users`, whose `admin` is read as a host though it has no dot or port. */
const RELATIVE_PATH = /^(?:\.{1,2}|[^/.:?#]+)(?:[/?]|$)/;
const NEEDS_ESCAPING = /[ \x80-\xff]/;
const DOT_SEGMENT_START = "/.";
/** What may start a dot segment, and the characters that a request may escape or change. */
const RESPELT = [DOT_SEGMENT_START, "%2e", "%2E", ...Buffer.from("\\\"'<>`{}^|")];
/** After anything else, as in `/.well-known`, the dot starts a name. */
const AFTER_A_DOT = Buffer.from("./?#\n");
const CONTROL = /[^ -~\x80-\xff]/;

export interface FileVerdict extends Explanation {
  readonly reason: "rule" | "no-rule" | "forbidden" | Purpose;
  /** The first of the crawler's agents that may not have the target. */
  readonly refused: Agent | undefined;
  /** The line that refuses the purpose, when that is the reason. */
  readonly preferenceLine?: number | undefined;
}

/**
 * A target as written, and then any other ways in which it may be requested: by the URL standard, and
 * by the runtimes that also escape `^` or `|`.
 */
export function spellingsOf(written: string, robots: RobotsTxt): [string, ...string[]] {
  const { path } = explain(robots, "*", written);
  const requested = requestPath(written) ?? (requestPath(`http://host${path}`) as string);
  const disputed = escapedSpellings(requested);
  if (requested === path && disputed.length === 0) return [written];
  // The empty host keeps `//a/b` from being read as host `a`. Escapes may take a path past the limit.
  const asTarget = (spelling: string): string => `//${spelling}`.slice(0, LIMITS.targetBytes);
  return [written, ...[requested, ...disputed].map(asTarget)];
}

/** The first refusal among a target's spellings, or else the verdict as it is written. */
export function strictest<Result extends Pick<Explanation, "allowed" | "rule">>(
  spellings: readonly string[],
  judge: (spelling: string) => Result,
): Result {
  const results = spellings.map(judge);
  // As in the cache, an escaped `^` or `|` counts only under a rule that spells it so.
  const counts = ({ rule }: Result, index: number): boolean =>
    index <= 1 || DISPUTED_ESCAPE.test(rule?.pattern ?? "");
  return results.find((one, index) => !one.allowed && counts(one, index)) ?? (results[0] as Result);
}

/** Judges one target, given one character for each byte. */
export function judgeTarget(
  { robots, isForbidden }: RobotsFile,
  { agent, dialect, purpose }: Crawler,
  bytes: string,
  obeysStar = true,
): FileVerdict {
  // A gopher selector is sent as it is.
  const isWeb = dialect !== "gopher";
  const isRaw = isWeb && NEEDS_ESCAPING.test(bytes);
  const written = isRaw ? escapeTarget(Buffer.from(bytes, "latin1")) : textOfLine(bytes);
  const spellings = isWeb ? spellingsOf(written, robots) : [written];
  const byRules = strictest(spellings, (target): FileVerdict => {
    let explanation = explain(robots, agent, target);
    if (explanation.agent === "*" && !obeysStar)
      explanation = { ...explanation, allowed: true, rule: null, agent: null };
    const isRefused = (one: Agent): boolean =>
      !explanation.allowed && !allowed(robots, one, target);
    const reason = explanation.rule === null ? "no-rule" : "rule";
    return { ...explanation, reason, refused: agentsOf(agent).find(isRefused) };
  });
  if (isForbidden) return { ...byRules, allowed: false, reason: "forbidden" };
  if (purpose === undefined || !byRules.allowed) return byRules;
  for (const refused of agentsOf(agent))
    for (const target of spellings) {
      const { answer, line } = explainPurpose(robots, refused, purpose, target);
      if (answer !== "no") continue;
      const refusal = { allowed: false, rule: null, reason: purpose, refused };
      return { ...explain(robots, refused, target), ...refusal, preferenceLine: line ?? undefined };
    }
  return byRules;
}

/** The lines that a request may spell in another way. Few are, so this is made to pass the rest quickly. */
export function linesToRespell(urls: UrlLines): Set<number> {
  const { bytes, ends, isClean } = urls;
  const found = new Set<number>();
  for (const mark of RESPELT) {
    let index = 0;
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
      while ((ends[index] as number) <= at) index++;
      if (mark !== DOT_SEGMENT_START || AFTER_A_DOT.includes(bytes[at + 2] as number))
        found.add(index);
    }
  }
  for (let index = 0, start = 0; index < ends.length; start = ends[index++] as number)
    if (hasOddSlashes(bytes, start) || (!isClean && CONTROL.test(urls.lines[index] as string)))
      found.add(index);
  return found;
}

/** As in `https:/host/a`, where the library would take the host for part of the path. */
function hasOddSlashes(bytes: Buffer, start: number): boolean {
  const colon = start + (bytes[start + "http".length] === COLON ? "http" : "https").length;
  if (bytes[colon] !== COLON) return false;
  return bytes[colon + 1] !== SLASH || bytes[colon + 2] !== SLASH || bytes[colon + 3] === SLASH;
}

export function warnIfRelative(target: string, path: string, dialect: Dialect): void {
  if (dialect !== "gopher" && RELATIVE_PATH.test(target))
    warn(`"${target}" was tested as ${path}: start a path with "/"`);
}
