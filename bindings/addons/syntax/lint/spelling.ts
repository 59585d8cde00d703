// What a word was meant to be: how it looks on a screen, and which key it is a slip for.

import { distance } from "fastest-levenshtein";
import { LineKind } from "../../../engine/index.js";
import { remembered } from "../../directives/common.js";

/** Characters with no width, controls other than blanks, and blanks that are not ASCII. */
const INVISIBLE = /[\p{Cf}\p{Cc}\p{Z}](?<![\t-\r ])/gu;
/** What word processors and web pages put in place of "-". */
export const FALSE_HYPHEN = /[\u02d7\u2010-\u2015\u2043\u2212\ufe58\ufe63\uff0d]/gu;
/** Nearly all text is printable ASCII, and that is much quicker to test than a Unicode class. */
export const NOT_PLAIN = /[^ -~]/;

/** The text as it looks on a screen. */
export function asSeen(text: string): string {
  if (!NOT_PLAIN.test(text) || text.search(INVISIBLE) < 0) return text;
  return text
    .replace(/\p{Zs}/gu, " ")
    .replace(INVISIBLE, "")
    .trim();
}

/** A key or a name as a reader takes it. In a path, a dash may be meant. */
export function asRead(word: string): string {
  return NOT_PLAIN.test(word) ? asSeen(word).replace(FALSE_HYPHEN, "-") : word;
}

/** Names the first character that deceives a reader, as in "the invisible character U+200B". */
export function describeDisguise(text: string): string {
  const invisible = text.match(INVISIBLE)?.[0];
  const code = (invisible ?? text.match(FALSE_HYPHEN)?.[0])?.codePointAt(0) ?? 0;
  const kind = invisible ? "invisible character" : "look-alike hyphen";
  return `the ${kind} U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
}

export const KEY_OF_KIND: Readonly<Record<number, string>> = {
  [LineKind.UserAgent]: "User-agent",
  [LineKind.Allow]: "Allow",
  [LineKind.Disallow]: "Disallow",
  [LineKind.Sitemap]: "Sitemap",
  [LineKind.CrawlDelay]: "Crawl-delay",
};

const KEYS = Object.values(KEY_OF_KIND);
const LOWER_CASE_KEYS = KEYS.map((key) => key.toLowerCase());

/** Extensions that some crawler documents. */
const KNOWN_EXTENSION =
  /^(?:host|clean-param|request-rate|visit-time|content-signal|content-usage|license|noindex|nofollow|noarchive|nosnippet|robot-version|comment|schemamap|acap-[\w-]+)$/i;

/** The keys of agents and rules, with the slips so common that Google's parser lists them. */
const LISTED_SPELLING = /^(?:user[- ]?agent|allow|diss?all?ow|diasllow|disallaw)$/i;

/** About as long as a key, and with no punctuation: "//Disallow" is switched off on purpose. */
const PLAIN_WORD = /^[a-z][\w -]{3,12}$/i;

/** Short words have many innocent neighbours, so they may differ by one edit, and others by two. */
const LONG_KEY_LENGTH = 8;
export const MAX_EDITS = 2;

export function isKnownExtension(key: string): boolean {
  return KNOWN_EXTENSION.test(key);
}

export function standardKey(key: string): string | undefined {
  return KEYS[LOWER_CASE_KEYS.indexOf(key.toLowerCase())];
}

/** Google reads "Disallowed" as Disallow, since it looks only at how a key starts. Others skip it. */
export function isGoogleOnlyKey(key: string): boolean {
  return !LISTED_SPELLING.test(key);
}

export interface NearestKey {
  readonly key: string;
  /** False when another key is nearly as close, as Allow and Disallow are to "sallow". */
  readonly isClear: boolean;
  /** True when it may as well be another word, as "Disavow" is. */
  readonly isDistant: boolean;
}

/** Several checks ask about each line, and a file tends to repeat its slips. */
const nearestByWritten = new Map<string, NearestKey | null>();
const MAX_REMEMBERED = 100;

/** The standard key that a slip of the fingers would explain. */
export function nearestKey(written: string): NearestKey | null {
  if (!PLAIN_WORD.test(written)) return null;
  if (nearestByWritten.size > MAX_REMEMBERED) nearestByWritten.clear();
  return remembered(nearestByWritten, written, () => findNearestKey(written));
}

function findNearestKey(written: string): NearestKey | null {
  const lowerCase = written.toLowerCase();
  const edits = LOWER_CASE_KEYS.map((key) => editsBetween(lowerCase, key));
  const fewest = Math.min(...edits);
  const key = KEYS[edits.indexOf(fewest)] as string;
  if (fewest > (key.length < LONG_KEY_LENGTH ? 1 : MAX_EDITS)) return null;
  const hasRival = edits.filter((count) => count <= fewest + 1).length > 1;
  // Without its capital, as in "sllow" or "alow", Allow may as well be the end of Disallow.
  const isDistant =
    key === "Allow" ? written[0] !== "A" : fewest > 1 && !LISTED_SPELLING.test(written);
  return { key, isClear: !hasRival && !addsMeaning(lowerCase, key.toLowerCase()), isDistant };
}

/**
 * How many letters must be added, dropped or changed to turn the text into the word, or Infinity if
 * their lengths are far apart. Swapping two neighbours, as in "agnet", is one slip and counts once.
 */
export function editsBetween(text: string, word: string): number {
  if (Math.abs(text.length - word.length) > MAX_EDITS + 1) return Infinity;
  const edits = distance(text, word);
  if (edits < 2 || edits > MAX_EDITS + 2) return edits;
  for (let at = 1; at < word.length; at++) {
    const swapped = `${word[at]}${word[at - 1]}`;
    if (!text.includes(swapped)) continue;
    if (distance(text, word.slice(0, at - 1) + swapped + word.slice(at + 1)) === edits - 2)
      return edits - 1;
  }
  return edits;
}

/** Whether the whole key is there with a prefix or a label, as in "Undisallow" and "Disallow 2". */
function addsMeaning(written: string, key: string): boolean {
  const at = written.indexOf(key);
  return at > 0 || (at === 0 && /[^a-z]/.test(written.slice(key.length)));
}
