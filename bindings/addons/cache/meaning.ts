// The policy table: what a response to a request for robots.txt means. Its rule is that a site opens
// only on evidence, so it lists what counts as a file or as no file, and all else is doubt or failure.
// The cache, the archive and the command all ask here. Only the status and the body count, so a
// response keeps its meaning wherever it is saved.

import { DEFAULT_MAX_BYTES, MAX_BYTES_PER_UNIT } from "../../core/constants.js";
import { encodingNotice } from "../../core/notices.js";
import { fileOf } from "../../core/robots-txt.js";
import { decode } from "../../core/text.js";
import type { Dialect, Notice, RobotsTxt } from "../../core/types.js";
import { parse, skim } from "../../engine/index.js";
import { hasPreferences } from "../directives/preference-lines.js";
import { type RobotsResponse, requireResponse, type ValidResponse } from "./response.js";
import {
  ACCEPTED,
  FORBIDDEN,
  GONE,
  isClientError,
  isOdd,
  isRedirect,
  isSuccess,
  NOT_FOUND,
  NOT_MODIFIED,
  PARTIAL_CONTENT,
  TRY_AGAIN,
  UNAUTHORIZED,
} from "./status.js";
import { DAY_MS } from "./time.js";

/** A "failure" tells nothing of the site's rules. "unchanged" confirms the copy in use. */
export type Outcome = "file" | "no-file" | "unchanged" | "failure";

/** What a response means to a crawler. */
export interface Meaning {
  readonly outcome: Outcome;
  /** Those of the body, which is read only for a 2xx. */
  readonly notices: readonly Notice[];
  /** Whether there is no file because the site will not show it: a 401 or 403. */
  readonly isForbidden: boolean;
  /** Set for a "no-file" that a bot challenge or a passing error could also have caused. */
  readonly isInDoubt?: true;
  /** Set for a "failure" whose body may hold rules. It also ends an earlier "no-file". */
  readonly isUnreadable?: true;
  /** Why it is a failure, in words. A status that says to try again, such as 429 or 503, needs none. */
  readonly fault?: string;
}

/** What, besides the response itself, bears on its meaning. */
export interface Circumstances {
  /** @default "google" */
  readonly dialect?: Dialect | undefined;
  /** How old the file is that is held for the origin: 0 if it has no date, and undefined if none is held. */
  readonly fileAgeMs?: number | undefined;
  /** Whether the request named a copy, by If-None-Match or If-Modified-Since. */
  readonly wasConditional?: boolean | undefined;
  /** With "disallow", a 401 or 403 refuses everything, and so is not in doubt. @default "allow" */
  readonly forbidden?: "allow" | "disallow" | undefined;
}

/** Stands in for a 2xx's body that is damaged or could not be decoded. It is not text, so it is unreadable. */
export const UNREADABLE_BODY = "\0";

/** For so long after a file was fetched, doubt does not replace it. */
const RECENT_FILE_MS = 30 * DAY_MS;
/** Every compressed format shows within so many bytes. */
const SIGNATURE_BYTES = 16;
/** An ASCII control character that is not a blank. */
const CONTROL_BYTE = /(?![\s\x80-\x9f])\p{Cc}/u;
const SPACE = 0x20;
const LOWER_CASE_BIT = 0x20;
const AGENT_KEY = "user-agent:";

const NO_NOTICES: readonly Notice[] = Object.freeze([]);
const PAGE_NOTICES: readonly Notice[] = Object.freeze(["html"]);
const FILE = plainly("file");
const NO_FILE = plainly("no-file");
const DOUBT = inDoubt();
const HIDDEN_FILE = inDoubt(NO_NOTICES, true);
const REFUSAL = plainly("no-file", NO_NOTICES, true);
const UNCHANGED = plainly("unchanged");
const OUTAGE = plainly("failure");

/**
 * What a response means, once its redirects have been followed. It does no I/O and reads no clock.
 * @throws TypeError when the response has the wrong shape, as `cache.set` does.
 * @example
 * const page = { status: 200, body: "<html>Are you a robot?</html>" };
 * meaningOf(page).outcome; // "no-file"
 * meaningOf(page, { fileAgeMs: 0 }).outcome; // "failure"
 */
export function meaningOf(response: RobotsResponse, circumstances: Circumstances = {}): Meaning {
  const alone = meaningAlone(requireResponse(response), circumstances);
  return besideFile(alone, circumstances.fileAgeMs);
}

/** The first half of `meaningOf`. It is apart so that a held file is looked for only in case of doubt. */
export function meaningAlone(response: ValidResponse, circumstances: Circumstances): Meaning {
  const { status } = response;
  if (isOdd(status)) return failure(`a status must be 2xx, 4xx or 5xx, not ${status}`);
  if (status === PARTIAL_CONTENT) return failure("status 206 gives only a part of the file");
  if (isSuccess(status)) return meaningOfBody(response, circumstances.dialect);
  if (status === NOT_FOUND || status === GONE) return NO_FILE;
  if (status === UNAUTHORIZED || status === FORBIDDEN)
    return circumstances.forbidden === "disallow" ? REFUSAL : HIDDEN_FILE;
  if (status === NOT_MODIFIED) {
    if (circumstances.wasConditional) return UNCHANGED;
    return failure("status 304 says that the file is unchanged, though no copy was named");
  }
  if (isRedirect(status)) return failure(`status ${status} is a redirect that was not followed`);
  return isClientError(status) && !TRY_AGAIN.includes(status) ? DOUBT : OUTAGE;
}

/** Doubt never replaces a recent file. Give an age of 0 for a file that holds whatever its age. */
export function besideFile(meaning: Meaning, fileAgeMs: number | undefined): Meaning {
  if (!meaning.isInDoubt || fileAgeMs === undefined || fileAgeMs >= RECENT_FILE_MS) return meaning;
  const what = meaning.notices.includes("html") ? "an HTML page" : "a refusal or an error";
  return failure(`${what}, perhaps a bot challenge, came in place of the file`, meaning.notices);
}

/**
 * For a response that names a Content-Encoding: whether its body is still in it. The header cannot
 * say, since clients decode a body and leave the header, and some servers put a charset there.
 */
export function isStillEncoded(body: Uint8Array): boolean {
  const start = decode(body.subarray(0, SIGNATURE_BYTES));
  // U+FFFD stands for a byte that is not UTF-8, which a comment or a page may well hold.
  return CONTROL_BYTE.test(start) || /^[^#<]*\ufffd./s.test(start);
}

function meaningOfBody({ status, body }: ValidResponse, dialect: Dialect | undefined): Meaning {
  if (opensWithGroup(body)) return FILE;
  // A skim settles nearly every body, so that only those who want a file's rules parse it.
  const { isTruncated, hasGroup, mayHaveKey, hasContent, isMarkup, isText } = skim(body);
  const isPlain = !isTruncated && encodingNotice(body) === undefined;
  if (isPlain && hasGroup) return FILE;
  const robots = isPlain && !mayHaveKey ? undefined : parse(body, { dialect });
  const notices = robots?.notices ?? (isMarkup ? PAGE_NOTICES : NO_NOTICES);
  if (notices.includes("compressed")) return unreadable("the body is still compressed", notices);
  if (notices.includes("utf-16")) return unreadable("the body is UTF-16 and not UTF-8", notices);
  if (robots !== undefined && speaksToCrawlers(robots)) return plainly("file", notices);
  if (status === ACCEPTED) return unreadable("status 202 came, as with a bot challenge", notices);
  if (!isText) return unreadable("the body is not text: it may be compressed", notices);
  return hasContent || isTruncated ? inDoubt(notices) : plainly("file", notices);
}

/** Whether it is surely read whole, and its first line is a User-agent line. Most files show no more. */
function opensWithGroup(body: string | Uint8Array): boolean {
  if (body.length < AGENT_KEY.length || body.length * MAX_BYTES_PER_UNIT > DEFAULT_MAX_BYTES)
    return false;
  for (let at = 0; at < AGENT_KEY.length; at++) {
    const code = typeof body === "string" ? body.charCodeAt(at) : (body[at] as number);
    if (code <= SPACE || (code | LOWER_CASE_BIT) !== AGENT_KEY.charCodeAt(at)) return false;
  }
  return true;
}

/** Whether it has a group, a sitemap or an AI preference. Some sites wrap theirs in a page. */
function speaksToCrawlers(robots: RobotsTxt): boolean {
  const file = fileOf(robots);
  if (file.measure().directives === 0) return false;
  return (
    file.readUserAgents().length > 0 || file.readSitemaps().length > 0 || hasPreferences(robots)
  );
}

// Every meaning comes from one of these four literals. Objects of more shapes than four, as spreads make,
// would slow each read of one.

function plainly(outcome: Outcome, notices = NO_NOTICES, isForbidden = false): Meaning {
  return Object.freeze({ outcome, notices, isForbidden });
}

function inDoubt(notices = NO_NOTICES, isForbidden = false): Meaning {
  return Object.freeze({ outcome: "no-file", notices, isForbidden, isInDoubt: true });
}

function failure(fault: string, notices = NO_NOTICES): Meaning {
  return { outcome: "failure", notices, isForbidden: false, fault };
}

function unreadable(cause: string, notices: readonly Notice[]): Meaning {
  const fault = `${cause}, so its rules cannot be read`;
  return { outcome: "failure", notices, isForbidden: false, fault, isUnreadable: true };
}
