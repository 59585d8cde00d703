// Compares two files: for whom, on which rules, and how often. The search itself is in search.ts.

import { agentsOf, requireAgentOrAllOf } from "../../core/agents.js";
import { requireOptionNames } from "../../core/arguments.js";
import { fileOf, type ParsedFile } from "../../core/robots-txt.js";
import type { Agent, Dialect, RobotsTxt } from "../../core/types.js";
import { remembered, STAR } from "../directives/common.js";
import { TRAINING_TOKEN } from "../directives/notations.js";
import { allLines } from "../directives/preference-lines.js";
import { hasTrainingGroup } from "../directives/rankings.js";
import { requirePurpose } from "../options.js";
import { numbering, type Policy, policyOf } from "./policy.js";
import { Roster } from "./roster.js";
import { type Claim, RuleSet } from "./rule-set.js";
import { type Difference, type Edit, Search } from "./search.js";
import type { Change, Diff, DiffOptions } from "./types.js";
import { STEPS, stepsToRead, Work } from "./work.js";

type Pair<Item> = readonly [before: Item, after: Item];

/** An agent: the name that its changes carry, and the name that selects its groups in each file. */
export interface Member {
  readonly name: string;
  readonly selected: Pair<string>;
}

/** Whom one verdict is for: a single agent, or all those of an `allOf`. */
export type Audience = readonly Member[];

/** Audiences that have the same rules as each other in both files, so that one search serves all. */
export interface Cohort {
  readonly audiences: Audience[];
  readonly differences: Difference[];
}

export interface Comparison extends Diff {
  /** The cohorts that have differences. */
  readonly changed: Cohort[];
  /** Undefined when the files were too large to read. */
  readonly audiences?: Audience[];
  /** When it compares for every agent. */
  readonly rosters?: Pair<Roster> | undefined;
}

/**
 * What an edit does to verdicts, over every path that a crawler can request. It gives one example
 * path for each agent and each pair of rules that decide differently. `complete` is false when a
 * file was truncated, or when it stopped at its limit of work with the changes found so far.
 * @throws TypeError unless both files have the same dialect, `google` or `rfc9309`.
 * @example
 * const before = parse("User-agent: *\nDisallow: /admin");
 * const after = parse("User-agent: *\nDisallow: /admin/");
 * diff(before, after).changes.map(({ path }) => path); // ["/admin"]
 */
export function diff(before: RobotsTxt, after: RobotsTxt, options: DiffOptions = {}): Diff {
  requireOptionNames(options, ["agent", "purpose"]);
  const { changes, complete } = compare([before, after], options, new Work());
  return { changes, complete };
}

export function compare(versions: Pair<RobotsTxt>, options: DiffOptions, work: Work): Comparison {
  const files = both((side) => fileOf(versions[side]));
  const dialect = requireComparable(files[0].dialect, files[1].dialect);
  const purpose = requirePurpose(options.purpose);
  const agent =
    options.agent === undefined ? undefined : requireAgentOrAllOf(options.agent, dialect);
  // The rules that were cut off may differ in any way.
  const isWhole = versions.every(({ notices }) => !notices.includes("truncated"));

  const comparison = work.attempt((): Comparison => {
    work.spend(stepsToRead(files[0]) + stepsToRead(files[1]));
    if (purpose !== undefined && !versions.some(statesPreferences))
      return { changes: [], changed: [], audiences: [], complete: isWhole };
    const numberOf = numbering();
    const rosters =
      agent === undefined ? both((side) => new Roster(files[side], work, numberOf)) : undefined;
    const audiences = rosters
      ? everyAgentIn(rosters)
      : [agentsOf(agent as Agent).map((member) => memberOf(member, files))];
    const policies = both(
      (side): Policy =>
        rosters && purpose === undefined
          ? rosters[side]
          : policyOf(versions[side], purpose, work, numberOf),
    );
    const cohorts = cohortsOf(audiences, policies);
    const search = (cohort: Cohort): boolean => {
      const edits = editsFor(cohort.audiences[0] as Audience, policies, dialect, work);
      return new Search(edits, dialect, work, (found) => addDifference(cohort, found, work)).run();
    };
    // If the work runs out here, the differences found so far are kept.
    const settled = work.attempt(() => cohorts.map(search));
    const changed = cohorts.filter(({ differences }) => differences.length > 0);
    const changes = changed.flatMap((cohort) => changesOf(cohort, policies));
    const complete = isWhole && settled?.every(Boolean) === true;
    return { changes, complete, changed, rosters, audiences };
  });
  return comparison ?? { changes: [], changed: [], complete: false };
}

export function both<Item>(make: (side: 0 | 1) => Item): Pair<Item> {
  return [make(0), make(1)];
}

function requireComparable(before: Dialect, after: Dialect): Dialect {
  if (before !== after)
    throw new TypeError(`both files must have the same dialect, not "${before}" and "${after}"`);
  if (after !== "google" && after !== "rfc9309")
    throw new TypeError(`dialect must be "google" or "rfc9309" for a diff, not "${after}"`);
  return after;
}

function statesPreferences(robots: RobotsTxt): boolean {
  return allLines(robots).length > 0 || hasTrainingGroup(robots);
}

/** The star and each agent that either file names. The training token's group binds no crawler. */
function everyAgentIn(rosters: Pair<Roster>): Audience[] {
  const [before, after] = rosters;
  return [...after.names, ...before.names.filter((name) => !after.has(name))]
    .filter((name) => name.toLowerCase() !== TRAINING_TOKEN)
    .map((name) => [{ name, selected: both((side) => (rosters[side].has(name) ? name : STAR)) }]);
}

/** A list of fallbacks goes by the name whose group applies, in the later file if one does there. */
function memberOf(agent: Agent, files: Pair<ParsedFile>): Member {
  const selected = both((side) => files[side].selectedName(agent) ?? STAR);
  if (typeof agent === "string") return { name: agent, selected };
  return { name: selected.findLast((name) => name !== STAR) ?? agent[0] ?? STAR, selected };
}

/** An audience whose rules read the same in both files needs no search, and is in no cohort. */
function cohortsOf(audiences: readonly Audience[], policies: Pair<Policy>): Cohort[] {
  const cohorts = new Map<string, Cohort>();
  const newCohort = (): Cohort => ({ audiences: [], differences: [] });
  for (const audience of audiences) {
    const [was, is] = both((side) =>
      audience.map(({ selected }) => policies[side].wordingsOf(selected[side])).join(";"),
    );
    if (was !== is) remembered(cohorts, `${was} ${is}`, newCohort).audiences.push(audience);
  }
  return [...cohorts.values()];
}

/** Pairs each old set of rules with a new one. Any pairing is right, but equal sets need no search. */
function editsFor(
  audience: Audience,
  policies: Pair<Policy>,
  dialect: Dialect,
  work: Work,
): Edit[] {
  return audience.flatMap(({ selected }, member) => {
    const wordings = both((side) => policies[side].wordingsOf(selected[side]));
    const unedited = wordings[0].filter((wording) => wordings[1].includes(wording));
    const [was, is] = both((side) =>
      Array.from(new Set([...unedited, ...wordings[side]]), (wording) =>
        policies[side].ruleSetOf(selected[side], wordings[side].indexOf(wording)),
      ),
    );
    return Array.from({ length: Math.max(was.length, is.length) }, (_, index) => ({
      member,
      before: was[index] ?? new RuleSet([], "preference", dialect, work),
      after: is[index] ?? new RuleSet([], "preference", dialect, work),
    }));
  });
}

/** The caller will print the difference once for each audience, so that counts as work. */
function addDifference({ audiences, differences }: Cohort, found: Difference, work: Work): void {
  const { path, before, after, member } = found;
  const text = path.length + (before.rule?.pattern.length ?? 0) + (after.rule?.pattern.length ?? 0);
  for (const audience of audiences)
    work.spend(STEPS.report + text + (audience[member] as Member).name.length);
  differences.push(found);
}

function changesOf({ audiences, differences }: Cohort, policies: Pair<Policy>): Change[] {
  return audiences.flatMap((audience) =>
    differences.map(({ path, before, after, member }) => {
      const refused = audience[member] as Member;
      // Where all of an `allOf` are allowed, the rule is the first agent's, as in `explain`.
      const decisionOf = ({ allowed, rule }: Claim, side: 0 | 1) => {
        const { selected } = allowed ? (audience[0] as Member) : refused;
        return { allowed, rule: rule && policies[side].shownRule(selected[side], rule) };
      };
      return {
        agent: refused.name,
        path,
        before: decisionOf(before, 0),
        after: decisionOf(after, 1),
      };
    }),
  );
}
