// What a response's status and headers say, alike for the HTTP loader and for a saved crawl.

import { escapeTarget, isWebUrl, parseUrl } from "../../core/url.js";
import type { RobotsResponse } from "./response.js";
import { DEAD_END, isRedirect, isSuccess, StatusError } from "./status.js";
import { SECOND_MS } from "./time.js";

/**
 * The value of the header with a lower-case name, with one character for each byte, as `Headers.get`
 * gives it. A reader that can tell repeated headers apart gives a list.
 */
export type GetHeader = (name: string) => string | readonly string[] | null | undefined;

/** A response less its body. */
export interface Head extends Omit<RobotsResponse, "body" | "fetchedAt"> {
  /** Only for a redirect: the absolute URL to ask next, with no user info or fragment. */
  location?: string;
  /** Set when `location` may be several headers joined, so that to find no file there is a failure. */
  mayBeSeveral?: true;
}

/**
 * How many redirects are followed. One more means that there is no file, in doubt, as a 424 does.
 * @example
 * if (head.location !== undefined && redirects === MAX_REDIRECTS) return { status: 424 };
 */
export const MAX_REDIRECTS = 5;
export const DIFFERING_LOCATIONS = "a redirect has Location headers that differ";

/** `Headers` joins the values of a repeated header with this. */
const JOINER = ", ";
/** `a, b`, or `a,` when the last header was empty. A single URL can look the same. */
const MAY_BE_JOINED = /,(?: |$)/;
const SECOND_URL = /, (?:https?:|\.\.?)?\//i;
const MAX_AGE = /(?:^|,)\s*max-age\s*=\s*"?(\d+)"?\s*(?:[,;]|$)/i;
/** With a value, `no-cache` speaks only of the headers that it names. */
const NOT_TO_BE_KEPT = /(?:^|,)\s*no-(?:cache|store)\s*(?:[,;]|$)/i;
/** A comma, unless it is the one after a date's weekday. */
const BETWEEN_VALUES = /(?<!mon|tue|wed|thu|fri|sat|sun|day),/i;
const SECONDS = /^(?:\d+(?:\.\d*)?|\.\d+)$/;
const BYTE_RANGE = /^bytes[ =](\d+)-(\d+)\/(\d+|\*)$/i;

/**
 * Reads the status and headers of a response to `url`, as `httpLoader` does. A redirect gets its
 * `location`, and one that leads nowhere becomes a 424. Anything else gets its life and validators.
 * @param receivedAt Stands in for a missing Date header. The default is now.
 * @throws An error that names the cause when the headers make the response a failure: Location
 * headers that differ, or a Content-Range that is only a part of the file.
 * @example
 * const head = readHead(response.url, response.status, (name) => response.headers.get(name));
 * if (head.location === undefined) cache.set(url, { ...head, body: await response.arrayBuffer() });
 */
export function readHead(
  url: string,
  status: number,
  header: GetHeader,
  receivedAt: number = Date.now(),
): Head {
  if (isRedirect(status)) return readRedirect(url, status, header("location") ?? "");
  const text = (name: string): string => joined(header(name) ?? "");
  if (isSuccess(status) && isPartial(text("content-range")))
    throw new StatusError(status, "the Content-Range header gives only a part of the file");
  const maxAgeMs = maxAgeMsOf(text, receivedAt);
  const retryAfterMs = retryAfterMsOf(text, receivedAt);
  const [etag, lastModified] = [text("etag"), text("last-modified")];
  return {
    status,
    ...(maxAgeMs !== undefined && { maxAgeMs }),
    ...(retryAfterMs >= 0 && { retryAfterMs }),
    ...(etag !== "" && { etag }),
    ...(lastModified !== "" && { lastModified }),
  };
}

function joined(values: string | readonly string[]): string {
  return typeof values === "string" ? values : values.join(JOINER);
}

function readRedirect(url: string, status: number, values: string | readonly string[]): Head {
  const value = withoutRepeats(joined(values));
  // To request them as one URL would find no file there, and so allow everything.
  if (SECOND_URL.test(value) || (typeof values !== "string" && new Set(values).size > 1))
    throw new StatusError(status, DIFFERING_LOCATIONS);
  const mayBeSeveral = MAY_BE_JOINED.test(value);
  const target = value === "" ? undefined : parseUrl(escapeRawUtf8(value), url);
  if (target === undefined || !isWebUrl(target)) {
    if (mayBeSeveral) throw new StatusError(status, DIFFERING_LOCATIONS);
    return { status: DEAD_END };
  }
  return { status, location: toRequest(target), ...(mayBeSeveral && { mayBeSeveral }) };
}

/** `fetch` refuses a URL with user info, and prints it. Each setter parses the URL again, so few are called. */
export function toRequest(url: URL): string {
  if (/[@#]/.test(url.href)) Object.assign(url, { username: "", password: "", hash: "" });
  return url.href;
}

/** `a, a` gives `a`. Written twice over, a text is next found where its first repeat starts. */
function withoutRepeats(values: string): string {
  const closed = values + JOINER;
  const period = (closed + closed).indexOf(closed, 1);
  return closed.slice(0, period - JOINER.length);
}

/** A header has one character for each byte, which the URL parser would encode a second time. */
function escapeRawUtf8(header: string): string {
  return header.replace(/[\xc2-\xf4][\x80-\xbf]+/g, (bytes) =>
    escapeTarget(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))),
  );
}

/** Some servers send the whole file with a range that says so. */
function isPartial(contentRange: string): boolean {
  const [, first, last, size] = BYTE_RANGE.exec(contentRange)?.map(Number) ?? [];
  return first !== undefined && (first > 0 || (last as number) + 1 < (size as number));
}

type GetText = (name: string) => string;

/** What RFC 9111 leaves of a response's life, or undefined when the headers give it none. */
function maxAgeMsOf(text: GetText, receivedAt: number): number | undefined {
  const cacheControl = text("cache-control");
  if (NOT_TO_BE_KEPT.test(cacheControl)) return 0;
  const maxAge = MAX_AGE.exec(cacheControl)?.[1];
  if (maxAge === undefined && text("expires") === "") return undefined;
  // An Expires that is no date, such as "0", has passed.
  const lifeMs =
    maxAge === undefined
      ? msUntil(text("expires"), text, receivedAt) || 0
      : Number(maxAge) * SECOND_MS;
  const ageMs = Number(/^\d+/.exec(text("age"))?.[0] ?? 0) * SECOND_MS;
  return lifeMs > ageMs ? lifeMs - ageMs : 0;
}

/** Retry-After is seconds or a date. Of several the longest counts, and with none this is negative. */
function retryAfterMsOf(text: GetText, receivedAt: number): number {
  let longest = -1;
  for (const part of text("retry-after").split(BETWEEN_VALUES)) {
    const value = part.trim();
    const ms = SECONDS.test(value) ? Number(value) * SECOND_MS : msUntil(value, text, receivedAt);
    if (ms > longest) longest = Math.ceil(ms);
  }
  return longest;
}

/** A date is by the server's clock, which may be wrong, so it counts from the server's own Date. */
function msUntil(date: string, text: GetText, receivedAt: number): number {
  const time = parseHttpDate(date);
  return Number.isNaN(time) ? time : time - (parseHttpDate(text("date")) || receivedAt);
}

/** Each form of an HTTP date starts with a weekday, and is in GMT even if it does not say so. */
function parseHttpDate(text: string): number {
  return /^[a-z]{3}/i.test(text) ? Date.parse(text.replace(/(?: GMT)?$/, " GMT")) : Number.NaN;
}
