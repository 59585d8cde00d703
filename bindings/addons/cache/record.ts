// Record format 1: one response as one line of JSON. docs/cache.md describes it. Records outlive
// releases, so whatever this once read it must always read.

import { requireTarget, wrongType } from "../../core/arguments.js";
import { decode } from "../../core/text.js";
import type { Target } from "../../core/types.js";
import { originOf } from "./location.js";
import { type RobotsResponse, requireResponse, validatorIn } from "./response.js";
import { isOdd, isRedirect, isSuccess, NO_CONTENT } from "./status.js";
import { parseIsoTime } from "./time.js";

/** A saved response. Unless it is a redirect, it can be given to `cache.set` as it is. */
export interface RobotsRecord extends RobotsResponse {
  /** As the record spells it. */
  url: string;
  /** Text from "body" or bytes from "bodyBase64". It is empty when the record has neither. */
  body: string | Uint8Array;
  /** Where a redirect points, perhaps relative to `url`. No other status has one. */
  location?: string;
}

const FORMAT = 1;
/** JSON leaves these raw, but terminals obey some of them and line readers split at others. */
const UNSAFE_IN_A_LINE = /[\x7f-\x9f\u2028\u2029]/g;
/** Few enough to pass as the arguments of one call. */
const BYTES_AT_ONCE = 8192;

/**
 * A response as a record: one line of JSON, with no line end. Bytes that are not UTF-8 go in base64.
 * @throws TypeError or RangeError for a response that `readRecord` could not give back.
 * @example
 * writeRecord("https://a.example/robots.txt", { status: 404, fetchedAt: 0 });
 * // '{"url":"https://a.example/robots.txt","status":404,"body":"","fetchedAt":"1970-01-01T00:00:00.000Z"}'
 */
export function writeRecord(
  url: Target,
  response: RobotsResponse & { location?: string | undefined },
): string {
  const { status, body, fetchedAt, maxAgeMs, etag, lastModified } = requireResponse(response);
  return JSON.stringify({
    url: requireUrl(requireTarget(url, "url")),
    status: requireStatus(status),
    location: isRedirect(status) ? requireLocation(status, response.location) : undefined,
    ...bodyField(body),
    fetchedAt: fetchedAt === undefined ? undefined : new Date(fetchedAt).toISOString(),
    maxAgeMs: Number.isFinite(maxAgeMs) ? maxAgeMs : undefined,
    etag,
    lastModified,
  }).replace(UNSAFE_IN_A_LINE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * The response that a record holds. An optional field that cannot be read is left out.
 * @throws An error that names the cause, when the record is damaged or has a later format.
 * @example
 * const record = readRecord('{"url":"https://a.example/robots.txt","status":200,"body":""}');
 * cache.set(record.url, record);
 */
export function readRecord(text: string): RobotsRecord {
  if (typeof text !== "string") throw wrongType("a record", "a string", text);
  if (!text.trimStart().startsWith("{"))
    throw new TypeError("a record must be one whole {url, status, body} object");
  const fields: Record<string, unknown> = JSON.parse(text.trim());
  const { format, url, maxAgeMs } = fields;
  if (typeof format === "number" && format !== FORMAT) {
    throw new RangeError(
      `record format ${format} is not known: this release reads format ${FORMAT}, so upgrade robotstxt-wasm`,
    );
  }
  const status = requireStatus(fields.status);
  const record: RobotsRecord = { url: requireUrl(url), status, body: readBody(status, fields) };
  if (isRedirect(status)) record.location = requireLocation(status, fields.location);
  const fetchedAt = parseIsoTime(fields.fetchedAt);
  if (fetchedAt !== undefined) record.fetchedAt = fetchedAt;
  if (typeof maxAgeMs === "number") record.maxAgeMs = maxAgeMs;
  for (const name of ["etag", "lastModified"] as const) {
    const validator = validatorIn(fields[name]);
    if (validator !== undefined) record[name] = validator;
  }
  return record;
}

function requireUrl(url: unknown): string {
  if (typeof url !== "string") throw wrongType("url", "a string", url);
  originOf(url);
  return url;
}

function requireStatus(status: unknown): number {
  if (typeof status !== "number") throw wrongType("status", "a number", status);
  if (!isOdd(status)) return status;
  throw new RangeError(`status must be 2xx, 3xx, 4xx or 5xx, not ${status}`);
}

function requireLocation(status: number, location: unknown): string {
  if (typeof location === "string") return location;
  throw new TypeError(`the record has status ${status} but no "location"`);
}

function bodyField(body: string | Uint8Array): { body: string } | { bodyBase64: string } {
  if (typeof body === "string") return { body };
  const text = decode(body);
  // The decoder puts U+FFFD in place of every byte that it cannot keep.
  if (!text.includes("\ufffd")) return { body: text };
  let binary = "";
  for (let start = 0; start < body.length; start += BYTES_AT_ONCE)
    binary += String.fromCharCode(...body.subarray(start, start + BYTES_AT_ONCE));
  return { bodyBase64: btoa(binary) };
}

function readBody(
  status: number,
  { body, bodyBase64 }: Record<string, unknown>,
): string | Uint8Array {
  if (typeof body === "string") return body;
  const bytes = typeof bodyBase64 === "string" ? decodeBase64(bodyBase64) : undefined;
  if (bytes !== undefined) return bytes;
  if (!isSuccess(status) || status === NO_CONTENT) return "";
  // To take a misnamed or null body for an empty one would allow everything.
  throw new TypeError(
    typeof bodyBase64 === "string"
      ? `the record's "bodyBase64" is not base64`
      : `the record has status ${status} but no body: it needs "body" or "bodyBase64"`,
  );
}

function decodeBase64(base64: string): Uint8Array | undefined {
  try {
    const binary = atob(base64);
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  } catch {
    return undefined;
  }
}
