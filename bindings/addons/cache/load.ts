// What a loader is to a cache, and what the loaders of this package share.

import { requireWholeNumber, wrongType } from "../../core/arguments.js";
import type { Failure } from "../../engine/index.js";
import { hidePasswords } from "../passwords.js";
import type { RobotsResponse, Validators } from "./response.js";
import { StatusError } from "./status.js";
import { MAX_TIMER_MS } from "./time.js";

/** What a cache tells its `load`. The validators are those of the store's record. */
export interface LoadOptions extends Validators {
  /** Aborted when the cache is closed. */
  signal?: AbortSignal | undefined;
}

/** Fetches the robots.txt at a URL. To reject is to say that the server could not be reached. */
export type Load = (
  robotsUrl: string,
  options?: LoadOptions,
) => RobotsResponse | Promise<RobotsResponse>;

/** Told of a failure that the cache has worked around. */
export type OnError = (error: unknown, robotsUrl: string) => void;

const DEFAULT_TIMEOUT_MS = 30_000;
/** The key of a loader's URL schemes. It is global since each subpath has its own copy of this file. */
const SCHEMES = Symbol.for("robotstxt-wasm.schemes");
/** The codes of what a loader throws for its caller's mistake, which is no outage. */
export const WRONG_SCHEME = "ERR_ROBOTS_URL_SCHEME";
export const WRONG_FETCH = "ERR_ROBOTS_FETCH";

/** How the runtimes name each kind of failure, in an error's code, name or first words. */
const FAILURE_SIGNS: readonly [Failure, RegExp][] = [
  ["dns", /^(?:ENOTFOUND|EAI_|DNS|dns error)/],
  [
    "tls",
    /^(?:EPROTO|UNABLE_TO_|INVALID_(?:CA|PURPOSE)|[A-Z_]*(?:CERT|SSL|TLS)|invalid peer cert)/,
  ],
  ["timeout", /^(?:ETIMEDOUT|TimeoutError|UND_ERR_\w+_TIMEOUT)/],
];
/** A chain of causes can be a loop. */
const MAX_CAUSES = 8;

/**
 * Makes a loader that refuses URLs of other schemes, in a way that a cache tells from an outage. The
 * signal that `work` gets aborts at the timeout, with the caller's signal, and at the end.
 */
export function loaderFor(
  schemes: readonly string[],
  work: (url: URL, signal: AbortSignal, copy: Validators) => Promise<RobotsResponse>,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Load {
  requireWholeNumber("timeoutMs", timeoutMs, 1, MAX_TIMER_MS);
  const load: Load = async (robotsUrl, { signal: callers, ...copy } = {}) => {
    const url = new URL(robotsUrl);
    requireLoadable(load, url.href);
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      const error = new Error(`no whole answer within ${timeoutMs} ms`);
      controller.abort(Object.assign(error, { code: "ETIMEDOUT" }));
    }, timeoutMs);
    try {
      callers?.throwIfAborted();
      return await unlessAborted(callers, unlessAborted(signal, work(url, signal, copy)));
    } finally {
      clearTimeout(timer);
      controller.abort(callers?.reason);
    }
  };
  return Object.assign(load, { [SCHEMES]: schemes });
}

function schemesOf(load: Load | undefined): readonly string[] | undefined {
  return (load as { [SCHEMES]?: readonly string[] } | undefined)?.[SCHEMES];
}

/** The URL's scheme must be in lower case. A caller's own `load` is taken to know every scheme. */
export function isLoadable(load: Load | undefined, url: string): boolean {
  return schemesOf(load)?.includes(url.slice(0, url.indexOf(":"))) ?? true;
}

export function requireLoadable(load: Load | undefined, url: string): void {
  if (isLoadable(load, url)) return;
  const error = new TypeError(
    `${hidePasswords(url)} is not a URL that this loader can fetch: it takes ${schemesOf(load)?.join(" and ")}`,
  );
  throw Object.assign(error, { code: WRONG_SCHEME });
}

/** What went wrong, by what `load` threw. `fetch` puts the real error in `cause`. */
export function failureOfError(error: unknown): { failure: Failure; status: number } {
  if (error instanceof StatusError) return error;
  const signs: unknown[] = [];
  for (let depth = 0, link = Object(error); depth < MAX_CAUSES; depth++, link = Object(link.cause))
    signs.push(link.code, link.name, link.message);
  const found = FAILURE_SIGNS.find(([, pattern]) =>
    signs.some((sign) => typeof sign === "string" && pattern.test(sign)),
  );
  return { failure: found?.[0] ?? "network", status: Number.NaN };
}

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** The options that `httpLoader` and `politeFetch` share. */
export interface ClientOptions {
  /** The whole User-Agent header. */
  userAgent: string;
  /** Called for each request, redirects included. @default globalThis.fetch */
  fetch?: Fetch | undefined;
  /** Whether a public site may redirect to a loopback, link-local or private address. @default false */
  privateRedirects?: boolean | undefined;
}

export function requireClient({
  userAgent,
  fetch = (url, init) => globalThis.fetch(url, init),
  privateRedirects = false,
}: ClientOptions): { userAgent: string; fetch: Fetch; privateRedirects: boolean } {
  if (typeof privateRedirects !== "boolean")
    throw wrongType("privateRedirects", "a boolean", privateRedirects);
  if (typeof userAgent !== "string") throw wrongType("userAgent", "a string", userAgent);
  if (typeof fetch !== "function") throw wrongType("fetch", "a function", fetch);
  if (!/^[ -~]+$/.test(userAgent))
    throw new TypeError("userAgent must be printable ASCII, and not empty");
  return { userAgent, fetch, privateRedirects };
}

/** Drops the rest of a body, and so frees its connection. */
export function discard(stream: { cancel(): Promise<void> } | null | undefined): void {
  stream?.cancel().catch(() => {});
}

/** The waits on each signal. They share one listener, since Node warns of a leak at the eleventh. */
const waitsOf = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/** Rejects as soon as the signal aborts, because a caller's own `fetch` or ledger may ignore it. */
export function unlessAborted<Result>(
  signal: AbortSignal | null | undefined,
  work: Promise<Result>,
): Promise<Result> {
  if (!signal) return work;
  const waits = waitsOf.get(signal) ?? new Set();
  waitsOf.set(signal, waits);
  if (waits.size === 0) signal.addEventListener("abort", rejectWaits);
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    waits.add(reject);
    work.then(resolve, reject).finally(() => {
      waits.delete(reject);
      if (waits.size === 0) signal.removeEventListener("abort", rejectWaits);
    });
  });
}

function rejectWaits({ target }: Event): void {
  const signal = target as AbortSignal;
  for (const reject of waitsOf.get(signal) ?? []) reject(signal.reason);
}
