// A fix that is right for its word can be wrong for the file: under `User-agent: *`, mending
// `Disllow: /` closes the whole site. So each fix gets a trial: it is made on a copy, and the copy
// is compared with the file. It passes if it spoils no group, and if the site closes or opens only
// to crawlers whose own lines say so.

import { fileOf } from "../../../core/robots-txt.js";
import type { Dialect } from "../../../core/types.js";
import { allowed, parse } from "../../../engine/index.js";
import { Roster } from "../../diff/roster.js";
import { EVERY_PATH } from "../../diff/templates.js";
import { MAX_STEPS, STEPS, Work } from "../../diff/work.js";
import { remembered, STAR } from "../../directives/common.js";
import { agentNameOf } from "../line.js";
import type { Proposal } from "../lint/findings.js";
import { lintFusion } from "../lint/fusion.js";
import { GroupReader } from "../lint/groups.js";
import { Source } from "../source.js";
import { type Entry, excerptsOf, isAgent, outlineOf, SWITCHED_OFF, textOf } from "./outline.js";

// The reasons for withholding a fix, worded to follow "because".
const CLOSES = "it could close the whole site to crawlers";
const OPENS = "it could open the whole site to crawlers that are meant to stay out";
const FUSES = 'it could run groups together: end each group with a rule, even an empty "Disallow:"';
const TOO_MANY = "it depends on too many fixes above it: make those first, or fix all at once";
const mendFirst = ({ number }: Entry): string =>
  `a crawler would be left a group with no working Disallow: mend line ${number} first`;

/** A user may take any choice of the fixes offered, and six that affect each other make 64 to try. */
const MAX_OFFERED_TOGETHER = 6;
/** The steps of work that trying one line takes, and how often each may be tried in a large file. */
const STEPS_TO_TRY_LINE = 600;
const TRIES_PER_LINE = 40;

const refuses = ({ fixed }: Entry): boolean => fixed.text.startsWith("Disallow") && !!fixed.value;

/**
 * The proposals that must not be applied, each with the reason.
 * @param brokenLines the numbers of the lines that have an error of their own
 * @param applied whether "any" choice of the rest must be safe, or only "all" of them at once
 */
export function findUnsafeFixes(
  source: Source,
  proposals: readonly Proposal[],
  brokenLines: ReadonlySet<number>,
  applied: "any" | "all",
): Map<Proposal, string> {
  const withheld = new Map<Proposal, string>();
  if (proposals.length === 0) return withheld;
  const entries = outlineOf(source, proposals, brokenLines, withheld);
  const fixes = entries.filter((entry) => entry.proposals.length > 0);
  // A fix stays in this map until a trial shows it to be safe.
  const reasons = new Map(fixes.map((fix) => [fix, dangerWithoutTrial(fix) ?? TOO_MANY]));
  const doubtful = entries.find(hintsAtLostRefusal);
  // Until it is fixed, some crawlers miss such a line or take it for another name.
  const unreadAgents = fixes.filter(isAgent);
  const excerptFor = excerptsOf(entries);
  // `lint` may run at every keystroke, so only `applyFixes` gets more work for a larger file.
  const extraTries = applied === "all" ? entries.length * TRIES_PER_LINE : 0;
  const work = new Work(MAX_STEPS + extraTries * STEPS_TO_TRY_LINE);

  /** Accepts the batch if it is safe on top of the fixes so far, and else tries its halves. */
  function tryBatch(batch: Entry[]): void {
    const excerpt = excerptFor(batch);
    const earlier = excerpt.filter((entry) => entry.proposals.length > 0 && !reasons.has(entry));
    work.spend(STEPS.readLine * excerpt.length);
    if (applied === "any" && earlier.length >= MAX_OFFERED_TOGETHER) return;
    let danger: string | undefined;
    for (const made of applied === "any" ? subsetsOf(earlier) : [earlier]) {
      work.spend(STEPS_TO_TRY_LINE * excerpt.length);
      const [before, after] = [new Set(made), new Set([...made, ...batch])];
      const unclear = doubtful ?? unreadAgents.find((fix) => !after.has(fix));
      const texts = [textOf(excerpt, before), textOf(excerpt, after)] as const;
      const trial = { batch, excerpt, texts, made: after, unclear, work };
      danger =
        dangerToGroups(trial) ??
        dangerToVerdicts(trial, "google") ??
        dangerToVerdicts(trial, "rfc9309");
      if (danger !== undefined) break;
    }
    if (danger === undefined) for (const fix of batch) reasons.delete(fix);
    else if (batch.length === 1) reasons.set(batch[0] as Entry, danger);
    else [batch.slice(0, batch.length / 2), batch.slice(batch.length / 2)].forEach(tryBatch);
  }
  const untried = fixes.filter((fix) => reasons.get(fix) === TOO_MANY);
  // Guesses are tried apart, because they must pass a stricter test than sure fixes.
  const batches =
    applied === "any"
      ? untried.map((fix) => [fix])
      : [untried.filter((fix) => !fix.isGuess), untried.filter((fix) => fix.isGuess)];
  work.attempt(() => batches.filter((batch) => batch.length > 0).forEach(tryBatch));
  for (const [fix, reason] of reasons)
    for (const proposal of fix.proposals) withheld.set(proposal, reason);
  return withheld;
}

function subsetsOf(fixes: Entry[]): Entry[][] {
  const subsets: Entry[][] = [[]];
  for (const fix of fixes) subsets.push(...subsets.map((subset) => [...subset, fix]));
  return subsets;
}

/**
 * Whether the line may be what is left of a group that was meant to keep a crawler out: it is broken,
 * or commented out, or a rule for "/" with no name above it. Opening the site would let that one in.
 */
function hintsAtLostRefusal({ isBroken, isOwn, fixed }: Entry): boolean {
  return isBroken || fixed.text === SWITCHED_OFF || (fixed.matchesRoot && !isOwn);
}

/** The dangers that a fix's own group shows, whatever the rest of the file says. */
function dangerWithoutTrial(fix: Entry): string | undefined {
  if (refuses(fix) && fix.fixed.matchesRoot && (fix.isGuess || !fix.isOwn)) return CLOSES;
  if (!isAgent(fix) || fix.fixed.value === STAR) return undefined;
  // A crawler that gets a group of its own stops following the star group, so it needs sound rules.
  const broken = fix.body.find((line) => line.isBroken);
  const hasSoundRefusal = broken && fix.body.some((line) => !line.isBroken && refuses(line));
  return broken && !hasSoundRefusal ? mendFirst(broken) : undefined;
}

interface Trial {
  /** The fixes on trial, and the lines that they can affect. */
  readonly batch: Entry[];
  readonly excerpt: Entry[];
  /** The excerpt without the batch and with it, and all the fixes that the second one has. */
  readonly texts: readonly [before: string, after: string];
  readonly made: Set<Entry>;
  /** A line anywhere in the file that may be meant to keep some crawler out, and does not. */
  readonly unclear: Entry | undefined;
  readonly work: Work;
}

/** Finds a rule that the batch leaves outside any group, or groups that it runs together. */
function dangerToGroups({ batch, excerpt, texts, made }: Trial): string | undefined {
  const faults = [...groupFaultsOf(texts[1])];
  const known = faults.length > 0 ? groupFaultsOf(texts[0]) : undefined;
  for (const [place, danger] of faults) if (!known?.has(place)) return danger;
  // Only a rule ends a group, so an agent whose rules are all still faulty would join the next one.
  for (const { body } of batch.filter(isAgent)) {
    const broken = body.find(({ now }) => now.hasError);
    const hasRule = body.some((line) => (made.has(line) ? line.fixed : line.now).role === "rule");
    if (broken && !hasRule && body !== excerpt.at(-1)?.body) return mendFirst(broken);
  }
  return undefined;
}

/** The linter's findings about groups, by their place, each as a reason to withhold a fix. */
function groupFaultsOf(text: string): Map<string, string> {
  const faults = new Map<string, string>();
  const reader = new GroupReader();
  for (const line of new Source(text, Infinity).lines())
    if (reader.read(line)?.severity === "error")
      faults.set(`${line.number}`, "the rule would stand in no group");
  for (const fused of reader.groups.map(lintFusion))
    if (fused) faults.set(`${fused.severity} ${fused.line.number}`, FUSES);
  return faults;
}

/** Finds a crawler to which the batch closes or opens the site, though its own lines do not say so. */
function dangerToVerdicts(trial: Trial, dialect: Dialect): string | undefined {
  const { batch, excerpt, texts, made, unclear, work } = trial;
  const before = new Roster(fileOf(parse(texts[0], { dialect })), work);
  const after = new Roster(fileOf(parse(texts[1], { dialect })), work);
  const restsOnGuess = batch.some(({ isGuess }) => isGuess);
  // Each name in either version, with the User-agent lines that have it once they are fixed.
  const linesOf = new Map<string, Entry[]>(before.names.map((name) => [name, []]));
  for (const line of excerpt.filter(isAgent))
    remembered(linesOf, agentNameOf(line.fixed.value, dialect), () => []).push(line);
  linesOf.delete("");
  for (const [name, lines] of linesOf) {
    // The home page, and then any page that no rule names.
    for (const path of ["/", EVERY_PATH]) {
      const isOpen = after.ruleSetOf(name).winner(path).allowed;
      if (isOpen === before.ruleSetOf(name).winner(path).allowed) continue;
      if (restsOnGuess) return isOpen ? OPENS : CLOSES;
      const body = lines.flatMap((line) => line.body);
      work.spend(STEPS_TO_TRY_LINE * body.length);
      const closesItself = (line: Entry): boolean =>
        !allowed(parse(textOf([line, ...ownRulesOf(line)], made), { dialect }), name, path);
      if (!isOpen && (name === STAR || !lines.some(closesItself))) return CLOSES;
      if (!isOpen) continue;
      if (unclear?.now.hasError) return `${OPENS}: mend line ${unclear.number} first`;
      if (unclear) return `${OPENS}: it is unclear whom line ${unclear.number} is for`;
      // Mending the false hyphen in "Google-Extended" leaves no line for "Google", which was never meant.
      if (lines.length > 0 && !isMeantToCrawl(name, body, path)) return OPENS;
    }
  }
  return undefined;
}

/** The sound rules right below a User-agent line. */
function ownRulesOf({ number, body }: Entry): Entry[] {
  return body[0]?.number === number + 1 ? body.filter(({ isOwn }) => isOwn) : [];
}

/** Whether the lines below an agent's name, once they are all fixed, let it fetch the path. */
function isMeantToCrawl(name: string, body: Entry[], path: string): boolean {
  // A crawler that has only "Disallow:", or only Allows of single pages, may have lost a "Disallow: /".
  const isStated = body.some((line) =>
    name === STAR ? line.fixed.role === "rule" : refuses(line) || line.fixed.matchesRoot,
  );
  return isStated && allowed(parse(`User-agent: *\n${textOf(body, new Set(body))}`), name, path);
}
