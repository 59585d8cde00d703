// The three sources of verdicts: one file, saved responses, and each site's own answer.

import { createHash } from "node:crypto";
import { type Agent, allowedLines, escapeTarget, Verdict } from "robotstxt-wasm";
import { fileStore } from "robotstxt-wasm/archive";
import { RobotsCache, type RobotsCacheOptions, robotsUrl, type Store } from "robotstxt-wasm/cache";
import { EVIDENCE } from "../../addons/cache/judge.js";
import { MEBIBYTE } from "../../core/constants.js";
import { type Crawler, namesOf } from "../crawler.js";
import { loaderFor, REPORTING } from "../download.js";
import { readRobots } from "../input.js";
import { asUsage, type Options } from "../options.js";
import type { UrlLines } from "../rows/url-lines.js";
import { answersIn, listSaved } from "../saved.js";
import type { Tally } from "../tally.js";
import { judgeTarget, linesToRespell } from "../targets.js";
import { warn } from "../terminal.js";
import { type Grounds, type Judge, type Judgement, verdictsToExplain } from "./sieve.js";

export interface Rules {
  readonly judge: Judge;
  /** Of the saved responses, for a folder of shards to tell them from others. */
  readonly digest?: string | undefined;
  close?(): Promise<void>;
}

/** Saved responses cannot be loaded again, so they get room for millions of origins. */
const RESPONSES_BUDGET_MIB = 2048;
const FETCH_BUDGET_MIB = 256;
const DEFAULT_CONCURRENCY = 16;
/** The cache dates an undated response by its clock, so that is set to a time which no capture has. */
const NO_DATE = -1;
const SCHEME_AND_HOST = /^[^/]*\/*[^/?#]*/;

export async function rulesOfFile(
  crawler: Crawler,
  options: Options,
  tally: Tally,
  path: string,
): Promise<Rules> {
  const { agent, dialect, purpose } = crawler;
  const file = await readRobots(path, options);
  if (file.robots.notices.includes("truncated")) tally.truncated.add(path);
  function judge(urls: UrlLines): Judgement {
    const isRaw = !urls.isClean && dialect !== "gopher";
    const escaped = isRaw ? Buffer.from(escapeTarget(urls.bytes)) : urls.bytes;
    const verdicts = allowedLines(file.robots, agent, escaped);
    // That has judged only by the rules, and only as written. What it allows may need a closer look.
    const { bytes, ends } = urls;
    for (const index of purpose || file.isForbidden ? verdicts.keys() : linesToRespell(urls)) {
      if (verdicts[index] !== Verdict.Allowed) continue;
      const line = bytes.toString("latin1", ends[index - 1] ?? 0, (ends[index] as number) - 1);
      if (!judgeTarget(file, crawler, line).allowed) verdicts[index] = Verdict.Disallowed;
    }
    return judgementOf(verdicts, options, (index) => {
      const line = urls.lines[index] as string;
      const { reason, rule, refused, preferenceLine } = judgeTarget(file, crawler, line);
      return { reason, rule, agent: nameOfAgent(refused), preferenceLine };
    });
  }
  return { judge };
}

export async function rulesOfResponses(
  crawler: Crawler,
  options: Options,
  tally: Tally,
): Promise<Rules> {
  const { responses = [], "cache-mib": mebibytes = RESPONSES_BUDGET_MIB } = options;
  // Saved responses are a snapshot, so the clock stands still.
  const cache = openCache({ ...crawler, maxBytes: mebibytes * MEBIBYTE, now: () => NO_DATE });
  // It is of the answers and not of the files, so those may be moved, zipped or piped.
  const hash = "out-dir" in options ? createHash("sha256") : undefined;
  /** The cache keeps the dates of answers only. */
  const datesOfFailures = new Map<string, number>();
  for await (const answer of answersIn(listSaved(responses), options, tally)) {
    const { url, status, body, outcome, fetchedAt: date } = answer;
    // Some tools write the year 1 for "no date", and so old a response would count as expired.
    const fetchedAt = date !== undefined && date > NO_DATE ? date : undefined;
    cache.set(url, { status, body, fetchedAt });
    if (fetchedAt !== undefined && outcome === "failure") datesOfFailures.set(url, fetchedAt);
    hash?.update(`${url} ${status} ${fetchedAt} ${body.length} `).update(body);
  }
  tally.dropped = tally.answered - cache.size;
  function judge(urls: UrlLines): Judgement {
    return judgementOf(cache.peekLines(urls.bytes), options, (index, verdict) => {
      const url = urls.textAt(index);
      const grounds = groundsOf(cache, url, verdict);
      if (verdict !== Verdict.Deferred) return grounds;
      return { ...grounds, fetchedAt: datesOfFailures.get(robotsUrl(url)) ?? null };
    });
  }
  return { judge, digest: hash?.digest("hex") };
}

export async function rulesByFetching(
  crawler: Crawler,
  options: Options,
  tally: Tally,
): Promise<Rules> {
  const { dialect, forbidden, concurrency = DEFAULT_CONCURRENCY, store: path } = options;
  const load = loaderFor(options, namesOf(crawler));
  // What a store has lost is only asked for again, so it does not go into the tally.
  const onProblem = ({ message }: { message: string }): void => warn(message);
  const file = path === undefined ? path : await fileStore(path, { dialect, forbidden, onProblem });
  let storeFailure: Error | undefined;
  // The verdicts do not need the store, so a full disk fails the run only at its end.
  const store: Store | undefined = file && {
    get: (key) => file.get(key),
    async set(key, record) {
      try {
        await file.set(key, record);
      } catch (error) {
        storeFailure ??= error as Error;
      }
    },
  };
  /** These are tried again as the run goes on, but count once. */
  const failed = new Set<string>();
  const cache = openCache({
    ...crawler,
    maxBytes: (options["cache-mib"] ?? FETCH_BUDGET_MIB) * MEBIBYTE,
    concurrency,
    load,
    store,
    onError: REPORTING.onError,
    onLoad(event) {
      REPORTING.onLoad(event);
      if (event.outcome === "failure") failed.add(event.url);
    },
  });
  const loading = new Map<string, Promise<void>>();

  async function loadAndCount(robots: string): Promise<void> {
    const isCounted = failed.has(robots);
    const decision = await cache.check(robots);
    loading.delete(robots);
    if (!isCounted) tally.addDecision(robots, decision, failed.has(robots));
  }

  async function judge(urls: UrlLines): Promise<Judgement> {
    const judgement = judgementOf(cache.peekLines(urls.bytes), options, (index, verdict) =>
      groundsOf(cache, urls.textAt(index), verdict),
    );
    // Each origin is judged as soon as it answers: by the time that the slowest has, it may have expired.
    const judgeOrigin = async (indexes: number[]): Promise<void> => {
      const texts = indexes.map((index) => urls.textAt(index));
      const robots = robotsUrl(texts[0] as string);
      if (!loading.has(robots)) loading.set(robots, loadAndCount(robots));
      await loading.get(robots);
      const own = judgementOf(await cache.allowedMany(texts), options, (at, verdict) =>
        groundsOf(cache, texts[at] as string, verdict),
      );
      indexes.forEach((index, at) => {
        judgement.verdicts[index] = own.verdicts[at] as number;
        if (own.grounds[at]) judgement.grounds[index] = own.grounds[at];
      });
    };
    await Promise.all(unknownByOrigin(urls, judgement.verdicts).map(judgeOrigin));
    return judgement;
  }

  async function close(): Promise<void> {
    await cache.close();
    if (storeFailure !== undefined) throw storeFailure;
  }
  return { judge, close };
}

function judgementOf(
  verdicts: Uint8Array,
  options: Options,
  groundsAt: (index: number, verdict: number) => Grounds,
): Judgement {
  const toExplain = verdictsToExplain(options);
  if (toExplain.length === 0) return { verdicts, grounds: [] };
  const grounds = Array.from(verdicts, (verdict, index) =>
    toExplain.includes(verdict) ? groundsAt(index, verdict) : undefined,
  );
  return { verdicts, grounds };
}

/** A list of fallbacks is one crawler, which goes by its first name. */
function nameOfAgent(agent: Agent | undefined): string | null {
  return (typeof agent === "string" ? agent : agent?.[0]) ?? null;
}

/** An unreachable origin gets a verdict of its own, for `--keep`. */
function openCache(options: RobotsCacheOptions): RobotsCache {
  return asUsage(() => new RobotsCache({ ...options, unreachable: "defer" }));
}

function groundsOf(cache: RobotsCache, url: string, verdict: number): Grounds {
  const evidence = cache[EVIDENCE](url);
  // A file that is too large to stay in the cache gets its verdicts, but cannot be asked why.
  if (evidence === undefined)
    return { reason: verdict === Verdict.Allowed ? "no-rule" : "rule", rule: null, agent: null };
  const { reason, rule, status, fetchedAt } = evidence.decision;
  const isRefusedByFile = verdict === Verdict.Disallowed && reason !== "forbidden";
  return {
    reason,
    rule,
    agent: isRefusedByFile ? nameOfAgent(evidence.agent) : null,
    status,
    fetchedAt: fetchedAt === NO_DATE ? null : fetchedAt,
    preferenceLine: evidence.preferenceLine ?? undefined,
  };
}

/** Goes by spelling, which is quick. Two spellings of an origin make two groups, but one load. */
function unknownByOrigin(urls: UrlLines, verdicts: Uint8Array): number[][] {
  const groups = new Map<string | undefined, number[]>();
  verdicts.forEach((verdict, index) => {
    if (verdict !== Verdict.Unknown) return;
    const key = SCHEME_AND_HOST.exec(urls.lines[index] as string)?.[0];
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [index]);
    else group.push(index);
  });
  return [...groups.values()];
}
