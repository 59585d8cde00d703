// A list of rules, as an X-Robots-Tag header or a meta tag's content writes it.

import { parseIsoTime } from "../cache/time.js";
import type { Rules } from "./types.js";

/** The rules that refuse training on the page. `noimageai` does so only for an image. */
export const TRAINING_REFUSALS = ["noai", "noml", "disallowaitraining"];
/** The rules that a crawler must not miss, whatever stands around them. */
const REFUSALS = ["noindex", "none", "noimageai", ...TRAINING_REFUSALS];

/** A comma, or a word and any colon after it. Sites also part rules with blanks and semicolons. */
const WORD = /,|([^\s,;:]+)\s*(:\s*)?/g;
const EQUALS_FOR_COLON = /(max-[a-z-]{1,20})\s*=/g;
/** Where a value was left out, the next word may be a rule that restricts. `none` can be a value. */
const PLAIN_VALUE = /(?!no(?!ne\b)[a-z]|disallow|max-)[^\s,;]*/y;
/**
 * A date has blanks, and may have a comma before the day of the month or a fraction. It stops short of
 * a rule that restricts, though only a blank parts the two. No date has 100 characters.
 */
const DATE_VALUE = /(?:(?!\b(?:no(?!v)|disallow|max-))[^,;]|,(?=\s*\d+z?\b)){0,100}/y;
/** `revisit-after: 7 days` is no crawler's name. To take it for one would hide the rules after it. */
const NUMBER_AHEAD = /-?\d/y;

/** RFC 822 and RFC 850, which differ in what parts the day, month and year. */
const DAY_FIRST =
  /^(?:[a-z]+,? *)?(\d\d?)[ -]+([a-z]{3})[a-z]*[ -]+(\d{4}|\d\d)\b(?: +(\d\d?:\d\d(?::\d\d)?))? *(?:gmt|utc?)?([+-]\d\d:?\d\d|[ecmp][sd]t)?/;

/** Longer words are no rules. V8 hashes very long keys by their length alone, so they would collide. */
const MAX_RULE_LENGTH = 256;
const NO_LIMIT = -1;
const IMAGE_PREVIEWS = ["none", "standard", "large"];

/** A rule that takes a value. */
interface Setting {
  readonly extent: RegExp;
  /** Undefined for a value that is not valid. */
  read(text: string): number | string | undefined;
  /** Of two values, the one for which this is less wins. */
  leeway(value: number | string): number;
}

const LIMIT: Setting = {
  extent: PLAIN_VALUE,
  read: (text) => (/^(?:-1|\d+)$/.test(text) ? Number(text) : undefined),
  leeway: (value) => (value === NO_LIMIT ? Number.POSITIVE_INFINITY : Number(value)),
};

const SETTINGS = new Map<string, Setting>([
  ["max-snippet", LIMIT],
  ["max-video-preview", LIMIT],
  [
    "max-image-preview",
    {
      extent: PLAIN_VALUE,
      read: (text) => (IMAGE_PREVIEWS.includes(text) ? text : undefined),
      leeway: (value) => IMAGE_PREVIEWS.indexOf(String(value)),
    },
  ],
  ["unavailable_after", { extent: DATE_VALUE, read: parseDate, leeway: Number }],
]);

/** In a header, `name:` says whom the rules after it are for. */
interface Header {
  isAddressed(name: string): boolean;
  /** `fetch` joins repeated headers with commas, so any comma may be where a line for everyone began. */
  readonly mayBeJoined: boolean;
}

/** Adds the rules of one list to `rules`. */
export function addRules(rules: Rules, list: string, header?: Header): void {
  const text = list.toLowerCase().replace(EQUALS_FOR_COLON, "$1:");
  let applies = true;
  let mayBeNewLine = false;
  for (let word = WORD.exec(text); word !== null; word = WORD.exec(text)) {
    const [, name, sign] = word;
    if (name === undefined) {
      mayBeNewLine = header?.mayBeJoined === true;
    } else if (REFUSALS.includes(name)) {
      if (applies || mayBeNewLine) addFlag(rules, name);
    } else if (
      takesValue(name) ||
      (sign && (!header || textAt(NUMBER_AHEAD, text, WORD.lastIndex)))
    ) {
      const setting = SETTINGS.get(name);
      const value = textAt(setting?.extent ?? PLAIN_VALUE, text, WORD.lastIndex);
      WORD.lastIndex += value.length;
      if (!applies || value.length > MAX_RULE_LENGTH) continue;
      if (setting) addSetting(rules, name, setting, value.trimEnd());
      else addFlag(rules, value === "" ? name : `${name}:${value}`);
    } else if (sign && header) {
      applies = header.isAddressed(name);
      mayBeNewLine = false;
    } else if (applies) addFlag(rules, name);
  }
}

/** The word after such a name is its value, even where the site left out the colon. */
function takesValue(name: string): boolean {
  return SETTINGS.has(name) || name.startsWith("max-");
}

function textAt(sticky: RegExp, text: string, start: number): string {
  sticky.lastIndex = start;
  return sticky.test(text) ? text.slice(start, sticky.lastIndex) : "";
}

function addFlag(rules: Rules, name: string): void {
  if (name === "none") {
    rules.noindex = true;
    rules.nofollow = true;
  } else if (name.length <= MAX_RULE_LENGTH) {
    rules[name] = true;
  }
}

function addSetting(rules: Rules, name: string, { read, leeway }: Setting, text: string): void {
  const value = read(text);
  const held = rules[name] as number | string | undefined;
  if (value !== undefined && (held === undefined || leeway(value) < leeway(held)))
    rules[name] = value;
}

/**
 * The milliseconds of an RFC 822, RFC 850 or ISO 8601 date in lower case, or undefined. One with no
 * zone, or a zone that RFC 822 lacks, is in UTC. `Date.parse` alone would take it for local time.
 */
function parseDate(text: string): number | undefined {
  const parts = DAY_FIRST.exec(text);
  if (parts === null) return parseIsoTime(inExtendedForm(text));
  const [, day, month, year, clock = "00:00", zone = "gmt"] = parts;
  const time = Date.parse(`${day} ${month} ${year} ${clock} ${zone.replace(":", "")}`);
  return Number.isNaN(time) ? undefined : time;
}

/** ISO 8601 also has `20200921T150000`, and a comma before a fraction. */
function inExtendedForm(text: string): string {
  return text
    .replace(/^(\d{4})(\d\d)(\d\d)/, "$1-$2-$3")
    .replace(/t(\d\d)(\d\d)(\d\d)/, "t$1:$2:$3")
    .replace(",", ".")
    .replace(/ (?:gmt|utc)$/, "");
}
