// A response, as a caller gives it to `set` or returns it from `load`. It is checked, because a body
// that was misnamed must never pass for an empty file, which would allow everything.

import { isBytes, requireBody, wrongType } from "../../core/arguments.js";
import type { Body } from "../../core/types.js";
import { isSuccess, NO_CONTENT } from "./status.js";
import { parseIsoTime } from "./time.js";

/** What names one version of a file, so that a request can ask whether it has changed. */
export interface Validators {
  /** The `ETag` header, as it came. */
  etag?: string | undefined;
  /** The `Last-Modified` header, as it came. */
  lastModified?: string | undefined;
}

/** What a server said when it was asked for its robots.txt. */
export interface RobotsResponse extends Validators {
  /** An HTTP status, after redirects. */
  status: number;
  body?: Body | null | undefined;
  /** When the response came, in milliseconds since 1970. @default now */
  fetchedAt?: number | undefined;
  /** How long the headers let it be kept. It shortens `ttlMs`, to no less than an hour. */
  maxAgeMs?: number | undefined;
  /** From `Retry-After`. It lengthens the wait after a failure, to no more than `ttlMs`. */
  retryAfterMs?: number | undefined;
}

/** A response whose fields all have the right types. Its status may still be any number. */
export interface ValidResponse extends RobotsResponse {
  /** Empty when there is none. */
  readonly body: string | Uint8Array;
}

/** The furthest from 1970 that a Date can be. */
const MAX_TIME_MS = 8.64e15;

export function requireResponse(response: RobotsResponse): ValidResponse {
  if (typeof response !== "object" || response === null)
    throw wrongType("response", "an object like { status, body }", response);
  const { status, body, fetchedAt, maxAgeMs, retryAfterMs, etag, lastModified } = response;
  if (typeof status !== "number")
    throw wrongType("status", "a number, as in { status: 200, body }", status);
  const isBody = typeof body === "string" || isBytes(body);
  const valid = {
    status,
    body: isBody ? body : "",
    fetchedAt: requireTime(fetchedAt),
    maxAgeMs: optionalDuration("maxAgeMs", maxAgeMs),
    retryAfterMs: optionalDuration("retryAfterMs", retryAfterMs),
    etag: validatorIn(etag),
    lastModified: validatorIn(lastModified),
  };
  if (isBody) return valid;
  if (typeof (response as Partial<Response>).arrayBuffer === "function") {
    throw new TypeError(
      "a fetch Response must be read first: give { status: response.status, body: await response.arrayBuffer() }, or use httpLoader",
    );
  }
  if (!isSuccess(status)) return valid;
  if (body !== undefined && body !== null) return { ...valid, body: requireBody(body) };
  const unknownKey = fieldsOf(response).find((key) => !Object.hasOwn(valid, key));
  if (unknownKey === undefined || status === NO_CONTENT) return valid;
  throw new TypeError(
    `a response with status ${status} has ${JSON.stringify(unknownKey)} but no body: give { status, body }, with the file as a string or bytes`,
  );
}

/** An HTTP client's own class may offer the text through a getter. */
function fieldsOf(response: object): string[] {
  const inherited = Object.entries(
    Object.getOwnPropertyDescriptors(Object.getPrototypeOf(response) ?? {}),
  );
  const getters = inherited.flatMap(([name, { get }]) =>
    get && name !== "__proto__" ? [name] : [],
  );
  return [...Object.keys(response), ...getters];
}

/** A Date or ISO 8601 text will do too, since a saved response often holds one. */
function requireTime(value: unknown): number | undefined {
  if (value === undefined || value === null) return undefined;
  const time = value instanceof Date ? value.getTime() : (parseIsoTime(value) ?? value);
  if (typeof time !== "number") throw wrongType("fetchedAt", "a number of milliseconds", value);
  if (Math.abs(time) <= MAX_TIME_MS) return time;
  throw new RangeError(`fetchedAt must be a time in milliseconds since 1970, not ${time}`);
}

/** Anything but a header's text counts as none, which costs only a whole response next time. */
export function validatorIn(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** NaN is what a caller's arithmetic makes of a missing or odd header, so it counts as none. */
function optionalDuration(name: string, value: unknown): number | undefined {
  if (value === undefined || value === null || Number.isNaN(value)) return undefined;
  if (typeof value !== "number") throw wrongType(name, "a number of milliseconds", value);
  return value;
}
