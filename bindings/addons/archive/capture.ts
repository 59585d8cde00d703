import { type GetHeader, type Head, readHead } from "../cache/headers.js";
import { robotsUrl } from "../cache/location.js";
import { UNREADABLE_BODY } from "../cache/meaning.js";
import { isOdd } from "../cache/status.js";
import type { Chunks } from "./bytes.js";
import type { OnProblem, Place } from "./problems.js";

/** The status of a failure that has none of its own which a record could hold. */
export const BAD_GATEWAY = 502;
/** The body of a capture that is damaged. The site may have rules, so it must not stay open. */
export const UNREADABLE: Buffer = Buffer.from(UNREADABLE_BODY);

/** One saved response to one request, from a WARC file or from a line of JSON. Its body is kept apart. */
export interface Capture extends Place, Pick<Head, "maxAgeMs" | "etag" | "lastModified"> {
  /** This and a redirect's `location` are as `plainUrl` spells them. */
  readonly url: string;
  readonly status: number;
  readonly location?: string | undefined;
  readonly fetchedAt?: number | undefined;
  /** What was applied to the body, in order, such as gzip and then chunked. */
  readonly encodings?: readonly string[] | undefined;
  /** Set when only the start of the body was saved. */
  readonly isCut?: boolean | undefined;
  readonly links: Links;
}

/** How a capture bears on others. Records store this object, so the names must stay. */
export interface Links {
  /** The robots.txt URL of the origin for which it may speak. Without it, only a redirect can lead here. */
  speaksFor?: string | undefined;
  /** Set when a redirect's location may be several headers joined. */
  mayBeSeveral?: boolean | undefined;
  /** WARC-Record-ID and WARC-Payload-Digest, by which a revisit may name it. */
  id?: string | undefined;
  digest?: string | undefined;
  /** A revisit has no body, and stands for an earlier capture: its original. */
  isRevisit?: boolean | undefined;
  /** Set for a revisit that has no status of its own. */
  borrowsStatus?: boolean | undefined;
  /** A revisit's WARC-Refers-To fields. */
  refersToId?: string | undefined;
  refersToUrl?: string | undefined;
  refersToDate?: number | undefined;
}

export type TakeCapture = (capture: Capture, body: Buffer) => void;

/**
 * A file, in the parts between those that cannot be unzipped. Each is read by itself, so that no
 * record runs on into a later one. `remains` is the start of what was lost before it.
 */
export type Parts = AsyncIterable<{ remains: Buffer; chunks: Chunks }>;

/** The reading of one file: who hears of what it holds, and how many records of any type were sound. */
export interface Reading {
  readonly file: string;
  readonly take: TakeCapture;
  readonly onProblem: OnProblem;
  soundRecords: number;
}

/**
 * A URL without user info or fragment, spelt as the URL standard has it, so that equal URLs are equal strings.
 * @throws TypeError when the URL does not parse or has no host.
 */
export function plainUrl(text: string): string {
  const robots = robotsUrl(text);
  // Most captures are of a robots.txt, spelt as it should be, and need no URL parser.
  if (robots === text) return text;
  const { pathname, search } = new URL(text);
  return robots.slice(0, robots.lastIndexOf("/")) + pathname + search;
}

/** The same for the URL of a damaged record, which may be missing or garbled. */
export function plainUrlIfAny(text: string | undefined): string | undefined {
  try {
    return text === undefined ? undefined : plainUrl(text);
  } catch {
    return undefined;
  }
}

/** What the HTTP loader would make of a status and headers. */
export function factsOf(url: string, status: number, header: GetHeader, receivedAt?: number): Head {
  if (isOdd(status)) return { status: BAD_GATEWAY };
  try {
    const head = readHead(url, status, header, receivedAt);
    if (head.location !== undefined) head.location = plainUrl(head.location);
    return head;
  } catch {
    return { status: BAD_GATEWAY };
  }
}
