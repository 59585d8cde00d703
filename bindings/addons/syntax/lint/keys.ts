import { LineKind } from "../../../engine/index.js";
import { type Line, startsAsPath } from "../line.js";
import { type Fault, fault, quote } from "./findings.js";
import { lintSignalKey } from "./signals.js";
import {
  asRead,
  asSeen,
  describeDisguise,
  isKnownExtension,
  KEY_OF_KIND,
  nearestKey,
  standardKey,
} from "./spelling.js";

/** Values that show two words to be a directive, and not a remark such as "Allow everything". */
const VALUE_OF_KIND: Readonly<Record<number, RegExp>> = {
  [LineKind.UserAgent]: /./,
  [LineKind.Allow]: /^[/*]/,
  [LineKind.Disallow]: /^[/*]/,
  [LineKind.CrawlDelay]: /^[\d.]+$/,
};

const TYPED_FOR_COLON = /[;=：]$/;

/** A word, and then the start of a path or a URL. */
const KEY_BEFORE_VALUE = /^[a-z-]+(?=[ \t]*[/*]\S*$|[ \t]+https?$)/i;

/** How a line starts when it was meant as a directive, or as the value of one. */
const MEANT_SERIOUSLY = /^(?:\/(?![/*])|https?:|user.?agent|dis+al+ow|allow\b|site.?map)/i;

/** A rule's key and then a word of its own, as in "Allow-ai-training" but not "Allowed". */
const RULE_KEY_AND_WORD = /^(?:allow|d[a-z]+?l[oa]w)(?!w*(?:ed|ing)?$).*[a-z]{2}/i;

/** What is wrong with how a line is split and named. */
export function lintKey(line: Line): (Fault | undefined)[] {
  const readAs = KEY_OF_KIND[line.kind];
  const isStandard =
    readAs !== undefined && (line.key.text === readAs || standardKey(line.key.text) !== undefined);
  if (line.hasColon && isStandard) return [];
  const unreadable = lintDisguisedKey(line) ?? lintLostColon(line) ?? lintMalformed(line);
  if (unreadable) return [unreadable];
  if (readAs === undefined) return [lintMissingColon(line), lintExtensionKey(line)];
  return [lintMissingColon(line), isStandard ? undefined : lintToleratedKey(line, readAs)];
}

function lintMissingColon(line: Line): Fault | undefined {
  const { kind, key, hasColon } = line;
  if (hasColon) return undefined;
  const effect =
    kind === LineKind.Extension || kind === LineKind.CrawlDelay
      ? "Crawlers may skip the line for that alone."
      : "Google reads the line anyway, but other crawlers skip it.";
  const message = `${quote(key.text)} has no colon. ${effect}`;
  const isDirective = VALUE_OF_KIND[kind]?.test(line.value.text);
  const fix = isDirective ? `${key.text.replace(TYPED_FOR_COLON, "")}:` : undefined;
  return fault("warning", "missing-colon", line, key, message, fix);
}

/** For a key that is not standard, and that Google reads as one that is. */
function lintToleratedKey(line: Line, readAs: string): Fault {
  const key = line.key.text;
  if (RULE_KEY_AND_WORD.test(key)) {
    const matchesPaths = startsAsPath(line.value.text);
    const effect = matchesPaths
      ? `${line.kind === LineKind.Allow ? "opens" : "closes"} these paths to crawling`
      : "ends the group's list of agents";
    const message = `Google reads ${quote(key)} as a plain ${readAs} rule, which ${effect}. Other crawlers skip the line.`;
    return fault(matchesPaths ? "error" : "warning", "key-read-as-rule", line, line.key, message);
  }
  const nearest = nearestKey(key);
  // With no colon the line may be prose, so it gets its colon first and its spelling later.
  const fix = line.hasColon && nearest?.isClear && nearest.key === readAs ? readAs : undefined;
  const message = `Google reads ${quote(key)} as ${readAs}, but other crawlers skip the line.`;
  return fault("warning", "misspelt-key", line, line.key, message, fix, nearest?.isDistant);
}

function lintMalformed(line: Line): Fault | undefined {
  if (line.kind === LineKind.Extension ? hasKey(line) : line.kind !== LineKind.Malformed)
    return undefined;
  const opening = line.hasColon ? `${line.key.text}:` : line.key.text;
  const severity = MEANT_SERIOUSLY.test(asSeen(opening)) ? "error" : "warning";
  const message =
    'Crawlers skip this line, which is not of the form "Key: value". A comment starts with "#".';
  return fault(severity, "malformed-line", line, line.content, message);
}

/** Whether a line that no crawler knows is a directive all the same, and not prose or a bare URL. */
function hasKey({ key: { text }, hasColon }: Line): boolean {
  if (hasColon && /^[\w-]+$/.test(text) && !/^https?$/i.test(text)) return true;
  return isKnownExtension(text) || nearestKey(text) !== null;
}

/** A key that looks right, or like a blank, and holds an invisible character or a false hyphen. */
function lintDisguisedKey(line: Line): Fault | undefined {
  const key = line.key.text;
  const meant = asRead(key);
  if (meant === key) return undefined;
  if (meant !== "" && standardKey(meant) === undefined && !isKnownExtension(meant))
    return undefined;
  const isSkipped = KEY_OF_KIND[line.kind] === undefined;
  const message = (): string =>
    `${isSkipped ? "Crawlers" : "Some crawlers"} skip this ${meant ? `${meant} line` : "line"}, because of ${describeDisguise(key)}.`;
  const severity = meant === "" ? "info" : isSkipped ? "error" : "warning";
  const fix = meant !== "" || line.content.end === line.key.end ? meant : undefined;
  return fault(severity, "invisible-character", line, line.key, message, fix);
}

/** In `Sitemap https://…`, the URL's own colon is taken for the separator. */
function lintLostColon(line: Line): Fault | undefined {
  if (!line.hasColon) return undefined;
  const word = KEY_BEFORE_VALUE.exec(line.key.text)?.[0];
  if (word === undefined || standardKey(word) === undefined) return undefined;
  const message = `${quote(word)} has no colon, so crawlers split the line at a later one and read the value as ${quote(line.value.text)}.`;
  const span = { start: line.key.start, end: line.key.start + word.length };
  return fault("error", "missing-colon", line, span, message, `${word}:`);
}

function lintExtensionKey(line: Line): Fault | undefined {
  const key = line.key.text;
  if (/^no-?(?:index|follow)$/i.test(key)) {
    const message = `Search engines ignore ${key} in robots.txt. Use a robots meta tag or an X-Robots-Tag header.`;
    return fault("info", "unsupported-directive", line, line.key, message);
  }
  if (isKnownExtension(key)) return undefined;
  const nearest = nearestKey(key);
  if (nearest !== null) {
    const message = `Crawlers skip this line, because ${quote(key)} is not ${nearest.key}.`;
    const fix = line.hasColon && nearest.isClear ? nearest.key : undefined;
    return fault("error", "misspelt-key", line, line.key, message, fix, nearest.isDistant);
  }
  const message = (): string => `Crawlers ignore ${quote(key)}, which is not a known key.`;
  return lintSignalKey(line) ?? fault("info", "unknown-key", line, line.key, message);
}
