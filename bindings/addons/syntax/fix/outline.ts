// Trying fixes means reading a file many times over, so they are tried on a short outline of it.
// The outline is a robots.txt too, with just what decides whether the site is open: the agents, and
// the rules that match "/". Of a group's other lines it keeps one of each kind, so "Disallow: /page"
// stands for all its rules about single pages, and "Crawl-delay" for any line that seems to end it.

import { MAX_LINE_BYTES } from "../../../core/constants.js";
import { delaySeconds } from "../../../core/delay.js";
import { LineKind } from "../../../engine/index.js";
import { isSiteWide, remembered, STAR } from "../../directives/common.js";
import { agentNameOf, isEmpty, isRule, type Line } from "../line.js";
import { isError, type Proposal } from "../lint/findings.js";
import { endsRun } from "../lint/groups.js";
import { lintLine } from "../lint/single-line.js";
import { asRead, isGoogleOnlyKey, KEY_OF_KIND, nearestKey } from "../lint/spelling.js";
import { Source } from "../source.js";

const SOME_PAGE = "/page";
const IGNORED = "Ignored:";
/** Stands for a User-agent line or a `Disallow: /` that is commented out. */
export const SWITCHED_OFF = "#";
/** A comment of one word and a value. More words are prose, unless a colon or its like comes first. */
const COMMENTED_DIRECTIVE = /^#+\s*([\w-]+|user agent)(?:\s*[:;=：]\s*|\s+(?=\S+$))([^\s<#]*)/i;

/** What the outline keeps of a line. */
export interface Reading {
  readonly role: "agent" | "rule" | "other";
  readonly text: string;
  readonly value: string;
  readonly matchesRoot: boolean;
  readonly hasError: boolean;
}

/** A line of the outline. It has proposals when they would change how crawlers read it. */
export interface Entry {
  readonly number: number;
  /** The line as it is, and as its fix would leave it. */
  readonly now: Reading;
  readonly fixed: Reading;
  readonly proposals: Proposal[];
  /** Its fix is a guess, so the line may be meant as it is now. */
  readonly isGuess: boolean;
  /** It has an error that no sure fix mends. */
  readonly isBroken: boolean;
  /** A blank line, a comment or an unknown key stands right above it. */
  readonly isSetApart: boolean;
  /** For a rule: only sound rules stand between it and a User-agent line, so it is clear whose it is. */
  readonly isOwn: boolean;
  /** The lines below the nearest User-agent lines, up to the next one: its group as a reader sees it. */
  readonly body: Entry[];
}

export const isAgent = ({ fixed }: Entry): boolean => fixed.role === "agent";

/** The outline's lines. A fix that is wrong even for its own line goes to `withheld`, with the reason. */
export function outlineOf(
  source: Source,
  proposals: readonly Proposal[],
  brokenLines: ReadonlySet<number>,
  withheld: Map<Proposal, string>,
): Entry[] {
  const fixesByLine = tryOnOwnLines(source, proposals, withheld);
  const entries: Entry[] = [];
  const kindsInGroup = new Map<string, Entry>();
  let last: Entry | undefined;
  for (const line of source.lines()) {
    const now = readingOf(line, brokenLines.has(line.number));
    const fixes = fixesByLine.get(line.number) ?? [];
    // Of two fixes on a line the value's is taken, or mending the key would put a wrong value in force.
    const [change, second] = fixes.filter(([, { text }]) => text !== now.text).reverse();
    if (second) withheld.set(second[0], "the other fix on this line must be made first");
    const [proposal, fixed = now] = change ?? fixes[0] ?? [];
    const isGuess = proposal?.isGuess === true;
    const isBroken = (isGuess ? now : fixed).hasError;
    if (now.text === IGNORED && !change && !isBroken) continue;

    const above = last?.number === line.number - 1 ? last : undefined;
    const isBelowAgent = above !== undefined && isAgent(above);
    const isOwn = fixed.role === "rule" && !isBroken && (isBelowAgent || above?.isOwn === true);
    const body = last === undefined || (fixed.role === "agent" && !isBelowAgent) ? [] : last.body;
    const { number } = line;
    const isSetApart = above === undefined;
    last = { number, now, fixed, proposals: [], isGuess, isBroken, isSetApart, isOwn, body };
    // Lines of one group that read alike share an entry, and so are fixed or withheld together.
    const entry = isAgent(last) ? last : firstOfKind(last, kindsInGroup);
    if (entry === last) entries.push(entry);
    if (isAgent(entry) && kindsInGroup.size > 0) kindsInGroup.clear();
    if (change) entry.proposals.push(change[0]);
  }
  return entries;
}

function firstOfKind(entry: Entry, kinds: Map<string, Entry>): Entry {
  const { now, fixed, isGuess, isBroken, isOwn, body } = entry;
  return remembered(kinds, `${now.text}\n${fixed.text}\n${isGuess} ${isBroken} ${isOwn}`, () => {
    body.push(entry);
    return entry;
  });
}

/** The lines as a file, with the fixes of some of them made. */
export function textOf(entries: readonly Entry[], fixed: ReadonlySet<Entry>): string {
  let text = "";
  for (const entry of entries)
    text += `${entry.isSetApart ? "\n" : ""}${(fixed.has(entry) ? entry.fixed : entry.now).text}\n`;
  return text;
}

/**
 * Gives a function from some fixes to the lines that they can affect, so that a trial need not read
 * the whole outline. That falls into parts wherever a sound User-agent line follows a sound rule, as
 * no fix can join those groups. A fix affects its own part, and those that share a name or have the star.
 */
export function excerptsOf(entries: readonly Entry[]): (fixes: readonly Entry[]) => Entry[] {
  const partOf = new Map<Entry, Entry[]>();
  const partsByName = new Map<string, Set<Entry[]>>();
  const namesIn = ({ now, fixed }: Entry): string[] =>
    fixed.role === "agent" ? [agentNameOf(now.value), agentNameOf(fixed.value)] : [];
  let part: Entry[] = [];
  let isAfterRule = false;
  for (const entry of entries) {
    const isReadByAll = /^(?:User-agent|Allow|Disallow):/.test(entry.now.text);
    if (isReadByAll && isAfterRule && entry.now.role === "agent") part = [];
    if (isReadByAll || entry.fixed.role === "agent") isAfterRule = entry.fixed.role === "rule";
    part.push(entry);
    partOf.set(entry, part);
    for (const name of namesIn(entry))
      if (name) remembered(partsByName, name, () => new Set()).add(part);
  }
  return (fixes) => {
    const parts = new Set(fixes.map((fix) => partOf.get(fix) as Entry[]));
    for (const name of new Set([STAR, ...[...parts].flat().flatMap(namesIn)]))
      for (const other of partsByName.get(name) ?? []) parts.add(other);
    return [...parts].flat().sort((a, b) => a.number - b.number);
  };
}

function readingOf(line: Line, hasError: boolean): Reading {
  const { kind, key, value: written, rest } = line;
  if (kind !== LineKind.UserAgent && !isRule(line)) {
    const ignored = isSwitchedOff(rest.text) ? SWITCHED_OFF : IGNORED;
    const text = endsRun(line) ? `Crawl-delay: ${delaySeconds(written.text)}` : ignored;
    return { role: "other", text, value: "", matchesRoot: false, hasError };
  }
  const matchesRoot = isRule(line) && isAboutRoot(line);
  const pattern = isEmpty(written) || matchesRoot ? written.text : SOME_PAGE;
  const value = isRule(line) ? pattern : agentNameOf(written.text, "rfc9309");
  // Google reads "Disallows" and other crawlers skip it, so that spelling stands for all such keys.
  const text = `${KEY_OF_KIND[kind]}${isGoogleOnlyKey(key.text) ? "s" : ""}: ${value}`;
  return { role: isRule(line) ? "rule" : "agent", text, value, matchesRoot, hasError };
}

/** The comment is read as leniently as a line is, since it may hold the same slips. */
function isSwitchedOff(comment: string): boolean {
  const [, key = "", value = ""] = COMMENTED_DIRECTIVE.exec(asRead(comment)) ?? [];
  const meant = nearestKey(key)?.key;
  return meant === "User-agent" || (meant === "Disallow" && isSiteWide(value));
}

/** Whether a rule matches the path "/". Google lets `Allow: /index.html` do so too. */
function isAboutRoot({ kind, value: { text } }: Line): boolean {
  if (isSiteWide(text) || /^\**\/\$$/.test(text)) return true;
  return kind === LineKind.Allow && /^\**\/index\.htm[^/]*$/.test(text);
}

/** Each line's number, with its fixes and what each makes of it. */
function tryOnOwnLines(
  source: Source,
  proposals: readonly Proposal[],
  withheld: Map<Proposal, string>,
): Map<number, [Proposal, Reading][]> {
  // All the fixed lines are read as one file. The blank in front keeps a byte order mark from being
  // skipped, and the "#" behind keeps a line that its fix has emptied.
  const copies = proposals.map(({ line: { content, rest }, span, fix }) => {
    const copy =
      source.slice({ start: content.start, end: span.start }) +
      fix +
      source.slice({ start: span.end, end: rest.end });
    return ` ${copy} #`;
  });
  const copied = new Source(copies.join("\n"), Infinity);
  const fixesByLine = new Map<number, [Proposal, Reading][]>();
  for (const copy of copied.lines()) {
    const proposal = proposals[copy.number - 1] as Proposal;
    const { line } = proposal;
    const errors = lintLine(copied, copy).filter(isError);
    const known = errors.length > 0 ? lintLine(source, line).filter(isError) : [];
    const reading = readingOf(copy, errors.length > 0);
    const isWrong =
      errors.some(({ code }) => !known.some((error) => error.code === code)) ||
      (reading.role === "agent" && reading.value === "" && line.kind !== LineKind.UserAgent);
    const fault =
      faultOfBytes(source, proposal) ?? (isWrong ? "the line would still be wrong" : undefined);
    if (fault !== undefined) withheld.set(proposal, fault);
    else remembered(fixesByLine, line.number, () => []).push([proposal, reading]);
  }
  return fixesByLine;
}

/** A file's encoding is told by its first bytes, and NULs that move up into them look like UTF-16. */
const SNIFFED_BYTES = 4;

function faultOfBytes(
  { bytes }: Source,
  { line: { byteStart, byteEnd }, fix }: Proposal,
): string | undefined {
  if (byteEnd - byteStart + fix.length > MAX_LINE_BYTES)
    return "it would move the point at which crawlers cut this long line";
  if (fix.includes("\ufffd")) return "it would damage bytes that are not UTF-8";
  const movesNul =
    fix === "" &&
    byteStart < SNIFFED_BYTES &&
    bytes.subarray(0, byteEnd + SNIFFED_BYTES).includes(0);
  return movesNul ? "the file does not look like text" : undefined;
}
