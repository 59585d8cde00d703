import { rawBodies, resolveHost, watchForCutBody } from "#runtime";
import { requireOptionNames } from "../../core/arguments.js";
import { MAX_READ_BYTES } from "../../core/constants.js";
import { concatenate } from "../../core/text.js";
import { DIFFERING_LOCATIONS, MAX_REDIRECTS, readHead, toRequest } from "./headers.js";
import {
  type ClientOptions,
  discard,
  type Load,
  loaderFor,
  requireClient,
  WRONG_FETCH,
} from "./load.js";
import { isStillEncoded, meaningOf } from "./meaning.js";
import { redirectFault } from "./private-address.js";
import type { RobotsResponse, Validators } from "./response.js";
import {
  DEAD_END,
  isSuccess,
  NO_CONTENT,
  NOT_MODIFIED,
  PARTIAL_CONTENT,
  StatusError,
} from "./status.js";

export interface HttpLoaderOptions extends ClientOptions {
  /** For the redirects and the body together. @default 30000 */
  timeoutMs?: number | undefined;
}

/** `fetch` throws on any other value, and a record may come from anywhere. */
const HEADER_VALUE = /^[ -~\x80-\xff]+$/;
/** The formats of `DecompressionStream` that each Content-Encoding may stand for. */
const FORMATS = new Map([
  ["gzip", ["gzip"]],
  ["x-gzip", ["gzip"]],
  ["deflate", ["deflate", "deflate-raw"]],
  ["br", ["brotli"]],
]);

/**
 * A `load` for RobotsCache over the standard fetch. It rejects on a network failure, a timeout, a
 * part of a file, a body that ends early or was not decoded, a redirect to a private address, and a 304
 * to a request that named no copy.
 * @example
 * const load = httpLoader({ userAgent: "ExampleBot/1.0 (+https://example.com/bot)" });
 * const cache = new RobotsCache({ agent: "ExampleBot", load });
 */
export function httpLoader(options: HttpLoaderOptions): Load {
  requireOptionNames(options, ["userAgent", "fetch", "timeoutMs", "privateRedirects"]);
  const { userAgent, fetch, privateRedirects } = requireClient(options);

  async function follow(
    first: URL,
    signal: AbortSignal,
    copy: Validators,
  ): Promise<RobotsResponse> {
    const conditions = conditionsFor(copy);
    // Each runtime's `fetch` decodes in its own way, so it is best that there is nothing to decode.
    const headers = { "user-agent": userAgent, "accept-encoding": "identity", ...conditions };
    let url = toRequest(first);
    const wasCut = watchForCutBody?.(() => url, signal);
    /** The status of a redirect whose Location may be several joined. */
    let guessedAt: number | undefined;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const init = { headers: { ...headers }, signal, ...rawBodies?.init };
      const response = requireStandard(await fetch(url, { ...init, redirect: "manual" }));
      const { status } = response;
      // A program that calls the loader itself must not take these for the file.
      if (status === PARTIAL_CONTENT || (status === NOT_MODIFIED && conditions === undefined))
        throw new StatusError(status, meaningOf({ status }).fault as string);
      const head = readHead(url, status, (name) => response.headers.get(name));
      const body = isSuccess(status) ? await bodyOf(response) : void discard(response.body);
      if (body !== undefined && wasCut?.()) throw new Error("the body ended early");
      if (head.location === undefined) {
        const whole = { ...head, ...(body && { body }) };
        if (status === NOT_MODIFIED && redirects > 0 && namesAnotherCopy(head, copy))
          return follow(first, signal, {});
        if (guessedAt !== undefined && meaningOf(whole).outcome === "no-file") break;
        return whole;
      }
      const fault = !privateRedirects && (await redirectFault(url, head.location, resolveHost));
      if (fault) throw new StatusError(status, fault);
      if (head.mayBeSeveral) guessedAt = status;
      url = head.location;
    }
    // That no file is at a URL which the site may never have named says nothing of its rules.
    if (guessedAt !== undefined) throw new StatusError(guessedAt, DIFFERING_LOCATIONS);
    return { status: DEAD_END };
  }

  return loaderFor(["http", "https"], follow, options.timeoutMs);
}

function conditionsFor({ etag = "", lastModified = "" }: Validators): object | undefined {
  const conditions = {
    ...(HEADER_VALUE.test(etag) && { "if-none-match": etag }),
    ...(HEADER_VALUE.test(lastModified) && { "if-modified-since": lastModified }),
  };
  // Left alone, `fetch` adds "no-cache" to these, and servers such as Express then never say 304.
  const isConditional = Object.keys(conditions).length > 0;
  return isConditional ? { ...conditions, "cache-control": "max-age=0" } : undefined;
}

/** A redirect may have come to lead to another, older file, which If-Modified-Since finds unchanged. */
function namesAnotherCopy(head: Validators, copy: Validators): boolean {
  return (["etag", "lastModified"] as const).some(
    (name) => head[name] !== undefined && copy[name] !== undefined && head[name] !== copy[name],
  );
}

function requireStandard(response: Response): Response {
  const { status, headers, body }: Partial<Response> = response ?? {};
  // To take a missing body for an empty one would allow everything.
  const hasBody = body
    ? typeof body.getReader === "function"
    : body === null || !isSuccess(status ?? 0);
  if (typeof status === "number" && typeof headers?.get === "function" && hasBody) return response;
  const error = new TypeError(
    "fetch must give a standard Response, whose body is a web ReadableStream: pass the global fetch or undici's, and not node-fetch",
  );
  throw Object.assign(error, { code: WRONG_FETCH });
}

async function bodyOf({ status, headers, body }: Response): Promise<Uint8Array> {
  let bytes = await readUpToLimit(body);
  const codings = headers.get("content-encoding")?.toLowerCase() || "identity";
  // Not every fetch checks Content-Length. It counts a compressed body, and fetch gives the unpacked one.
  const isCounted = codings === "identity" && !headers.has("transfer-encoding");
  const promised = isCounted && status !== NO_CONTENT ? Number(headers.get("content-length")) : 0;
  if (bytes.length < Math.min(promised, MAX_READ_BYTES))
    throw new Error(`the body ended after ${bytes.length} of ${promised} bytes`);
  for (const coding of codings.split(/[\s,]+/).reverse()) bytes = await decoded(bytes, coding);
  if (codings === "identity" || !isStillEncoded(bytes)) return bytes;
  const cause = `the body is encoded as ${codings}, so its rules cannot be read`;
  throw new StatusError(status, cause, "unreadable");
}

/** The bytes stay as they are if `fetch` has decoded them, or if they cannot be decoded. */
async function decoded(bytes: Uint8Array, coding: string): Promise<Uint8Array> {
  if (rawBodies === undefined) return bytes;
  for (const format of FORMATS.get(coding) ?? []) {
    try {
      const decoder = rawBodies.decoder(format);
      return await readUpToLimit(new Blob([bytes as BlobPart]).stream().pipeThrough(decoder));
    } catch {}
  }
  return bytes;
}

async function readUpToLimit(body: ReadableStream<Uint8Array> | null): Promise<Uint8Array> {
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let length = 0; reader !== undefined && length < MAX_READ_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value.subarray(0, MAX_READ_BYTES - length));
    length += value.length;
  }
  discard(reader);
  return concatenate(chunks);
}
