// Turns the response, revisit and resource records of a WARC file into captures.

import { escapeTarget } from "../../core/url.js";
import { robotsUrl } from "../cache/location.js";
import { isSuccess, NOT_MODIFIED, OK } from "../cache/status.js";
import { NO_BYTES } from "./bytes.js";
import {
  factsOf,
  type Links,
  type Parts,
  plainUrl,
  plainUrlIfAny,
  type Reading,
  UNREADABLE,
} from "./capture.js";
import { fieldOf, type Header, valuesOf } from "./header.js";
import { httpHeaderOf, type Payload, payloadOf } from "./http.js";
import { type Fault, type Place, skipped } from "./problems.js";
import { GetFilter, type Message } from "./requests.js";
import { readOwnHeader, WarcFraming, type WarcRecord } from "./warc-framing.js";
import { Window } from "./window.js";

/** GNU wget follows the grammar of WARC 1.0, which puts a URL in angle brackets. */
const WEB_TARGET = /^<?https?:/i;
const PARTIAL = /\nWARC-(?:Truncated|Segment-Number):/i;
const METHOD = /^[A-Z]+(?= )/;
const MAX_METHOD_BYTES = 24;
const TYPES_WITH_A_CAPTURE = ["response", "revisit", "resource"];
const OTHER_TYPES = ["request", "metadata", "warcinfo", "conversion", "continuation"];

/** Yields whenever it is about to read more. */
export async function* readWarc(parts: Parts, reading: Reading): AsyncGenerator<void> {
  const { file, take, onProblem } = reading;
  const filter = new GetFilter(take);
  function onRecord(record: WarcRecord, offset: number): void {
    let message: Message | undefined;
    try {
      message = messageIn(record, { file, offset });
      reading.soundRecords++;
    } catch (error) {
      onDamage(record.header, offset, { cause: (error as Error).message, kind: "record" });
    }
    filter.add(message);
  }
  function onDamage(header: Header, offset: number, { cause, kind }: Fault): void {
    onProblem(skipped({ file, offset }, cause, kind));
    filter.add(damagedResponseIn(header, { file, offset }));
  }

  let offset = 0;
  for await (const { remains, chunks } of parts) {
    filter.add(damagedResponseIn(readOwnHeader(remains, 0), { file, offset }));
    const window = new Window(chunks, offset);
    try {
      yield* new WarcFraming(window, onRecord, onDamage).read();
    } finally {
      window.close();
    }
    offset = window.offset;
  }
  filter.passOn();
}

/** If the header of a damaged record shows its URL, it counts as an unreadable response. */
function damagedResponseIn(header: Header, place: Place): Message | undefined {
  const uri = webUrlIn(fieldOf(header, "WARC-Target-URI"));
  const url = plainUrlIfAny(uri);
  if (!uri || !url || OTHER_TYPES.includes(typeIn(header) ?? "")) return undefined;
  const fetchedAt = timeIn(fieldOf(header, "WARC-Date"));
  const capture = { url, status: OK, fetchedAt, links: { speaksFor: speaksFor(url) }, ...place };
  return { uri, header, capture, body: UNREADABLE };
}

function messageIn(record: WarcRecord, place: Place): Message | undefined {
  const { header, block } = record;
  const type = typeIn(header);
  if (type === undefined) throw new Error("it has no WARC-Type");
  if (type !== "request" && !TYPES_WITH_A_CAPTURE.includes(type)) return undefined;
  const target = fieldOf(header, "WARC-Target-URI");
  if (target === undefined) throw new Error("it has no WARC-Target-URI");
  // Crawlers also save their DNS look-ups and their logs.
  const uri = webUrlIn(target);
  if (uri === undefined) return undefined;
  if (type !== "request") return responseIn(record, type, uri, place);
  const method = METHOD.exec(block.toString("latin1", 0, MAX_METHOD_BYTES))?.[0] ?? "GET";
  return { uri, header, method };
}

function responseIn(record: WarcRecord, type: string, uri: string, place: Place): Message {
  const { header, block } = record;
  const http = type === "resource" ? undefined : httpHeaderOf(block);
  if (http === undefined && type === "response") throw new Error("it holds no HTTP response");
  const url = plainUrl(uri);
  const fetchedAt = timeIn(fieldOf(header, "WARC-Date"));
  const profile = type === "revisit" ? fieldOf(header, "WARC-Profile") : undefined;
  const status = profile?.includes("server-not-modified") ? NOT_MODIFIED : (http?.status ?? OK);
  // A revisit whose own status is a redirect or an error needs no original.
  const isRevisit = type === "revisit" && (isSuccess(status) || status === NOT_MODIFIED);
  // The block of a resource is the file itself.
  const payload: Payload = http ? payloadOf(block, http, status) : { body: block };
  const isCut = payload.isCut || record.isCut || PARTIAL.test(header.text) || undefined;
  const facts = factsOf(url, status, (name) => http && valuesOf(http, name), fetchedAt);
  const links: Links = {
    speaksFor: speaksFor(url),
    mayBeSeveral: facts.mayBeSeveral,
    id: fieldOf(header, "WARC-Record-ID"),
    // The digest of a 304 is often that of its own empty payload.
    digest:
      status === NOT_MODIFIED ? undefined : fieldOf(header, "WARC-Payload-Digest")?.toLowerCase(),
  };
  const capture = Object.assign(facts, place, { url, fetchedAt, links });
  if (isRevisit) Object.assign(links, linksOfRevisit(header, url, http === undefined));
  else Object.assign(capture, { encodings: payload.encodings, isCut });
  return { uri, header, capture, body: isRevisit ? NO_BYTES : payload.body };
}

/** In a WARC file, only the response for /robots.txt speaks for its origin. */
function speaksFor(url: string): string | undefined {
  return url === robotsUrl(url) ? url : undefined;
}

function typeIn(header: Header): string | undefined {
  return fieldOf(header, "WARC-Type")?.toLowerCase();
}

function linksOfRevisit(header: Header, ownUrl: string, borrowsStatus: boolean): Links {
  const uri = webUrlIn(fieldOf(header, "WARC-Refers-To-Target-URI"));
  const refersToDate = timeIn(fieldOf(header, "WARC-Refers-To-Date"));
  const refersToUrl = uri === undefined ? ownUrl : plainUrl(uri);
  return {
    isRevisit: true,
    borrowsStatus: borrowsStatus || undefined,
    refersToId: fieldOf(header, "WARC-Refers-To"),
    refersToUrl: refersToDate === undefined && refersToUrl === ownUrl ? undefined : refersToUrl,
    refersToDate,
  };
}

/** A header has one character for each byte, which the URL parser would encode a second time. */
function webUrlIn(value = ""): string | undefined {
  if (!WEB_TARGET.test(value)) return undefined;
  const url = value.slice(value.startsWith("<") ? 1 : 0, value.endsWith(">") ? -1 : undefined);
  return /[\x80-\xff]/.test(url) ? escapeTarget(Buffer.from(url, "latin1")) : url;
}

/** WARC dates are in UTC, even if a writer does not say so. */
function timeIn(value = ""): number | undefined {
  const time = Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
  return Number.isNaN(time) ? undefined : time;
}
