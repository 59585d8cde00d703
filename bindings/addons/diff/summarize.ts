import { requireOptionNames } from "../../core/arguments.js";
import { longestDelay } from "../../core/delay.js";
import { fileOf } from "../../core/robots-txt.js";
import type { RobotsTxt } from "../../core/types.js";
import { remembered } from "../directives/common.js";
import { type Audience, both, type Cohort, compare } from "./diff.js";
import type { Difference } from "./search.js";
import { EVERY_PATH } from "./templates.js";
import type {
  ChangeWithEffect,
  DelayChange,
  Effect,
  SharedChanges,
  Summary,
  SummaryOptions,
  TrainingChange,
} from "./types.js";
import { Work } from "./work.js";

/** A closed site drops out of search, and a path that opens may expose something. */
const BY_IMPORTANCE: readonly Effect[] = ["site-closes", "site-opens", "opens", "closes"];

/**
 * A `diff` for people to read. It adds the changes grouped by the agents that share them, with what
 * matters most first, and the changes to AI training, delays and sitemaps.
 * @example
 * const before = parse("User-agent: *\nAllow: /");
 * const after = parse("User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /");
 * const [{ agents, changes }] = summarize(before, after).byAgents;
 * [agents, changes[0].effect]; // [["GPTBot", "CCBot"], "site-closes"]
 */
export function summarize(
  before: RobotsTxt,
  after: RobotsTxt,
  options: SummaryOptions = {},
): Summary {
  requireOptionNames(options, ["agent"]);
  const work = new Work();
  const crawling = compare([before, after], options, work);
  const { changes, rosters, audiences } = crawling;
  const delays = new Map<string, DelayChange>();
  const hasEveryDelay = work.attempt(() => {
    const files = rosters ?? ([fileOf(before), fileOf(after)] as const);
    for (const audience of audiences ?? []) {
      const [was, is] = both((side) =>
        longestDelay(audience.map(({ selected }) => files[side].crawlDelay(selected[side]))),
      );
      const newChange = (): DelayChange => ({ agents: [], before: was, after: is });
      if (was !== is)
        remembered(delays, `${was} ${is}`, newChange).agents.push(...namesOf(audience));
    }
    return true;
  });
  // It has work of its own, so that an intricate edit of the rules cannot hide a change of training.
  const training = compare([before, after], { ...options, purpose: "ai-training" }, new Work());
  return {
    changes,
    complete: crawling.complete && training.complete && hasEveryDelay === true,
    byAgents: groupAlike(crawling.changed, withEffect),
    training: groupAlike(training.changed, asTrainingChange),
    delays: [...delays.values()],
    sitemaps: audiences ? compareSitemaps(before, after) : { added: [], removed: [] },
  };
}

function namesOf(audience: Audience): string[] {
  return audience.map(({ name }) => name);
}

function groupAlike<Item>(
  cohorts: readonly Cohort[],
  describe: (difference: Difference) => Item,
): SharedChanges<Item>[] {
  const groups = new Map<string, SharedChanges<Difference>>();
  for (const { audiences, differences } of cohorts) {
    const changes = [...differences].sort(byImportance);
    const key = changes
      .map(({ path, before, after }) =>
        [path, after.allowed, before.rule?.pattern, after.rule?.pattern].join("\n"),
      )
      .join("\n");
    const { agents } = remembered(groups, key, () => ({ agents: [], changes }));
    for (const audience of audiences) agents.push(...namesOf(audience));
  }
  // The sort is stable, which keeps the star first among equals.
  return [...groups.values()]
    .sort((a, b) => rankOf(a.changes[0] as Difference) - rankOf(b.changes[0] as Difference))
    .map(({ agents, changes }) => ({ agents, changes: changes.map(describe) }));
}

function isSiteWide({ before, after }: Difference): boolean {
  return before.template === EVERY_PATH && after.template === EVERY_PATH;
}

function effectOf(difference: Difference): Effect {
  const effect = difference.after.allowed ? "opens" : "closes";
  return isSiteWide(difference) ? `site-${effect}` : effect;
}

function rankOf(difference: Difference): number {
  return BY_IMPORTANCE.indexOf(effectOf(difference));
}

function byImportance(a: Difference, b: Difference): number {
  return rankOf(a) - rankOf(b) || Number(a.path > b.path) - Number(a.path < b.path);
}

function withEffect(difference: Difference): ChangeWithEffect {
  const { path, before, after } = difference;
  return {
    effect: effectOf(difference),
    path,
    before: { allowed: before.allowed, rule: before.rule },
    after: { allowed: after.allowed, rule: after.rule },
  };
}

function asTrainingChange(difference: Difference): TrainingChange {
  const { path, before, after } = difference;
  return {
    effect: after.allowed ? "training-allowed" : "training-refused",
    siteWide: isSiteWide(difference),
    path,
    // The rule that spares `/robots.txt` has line 0.
    before: { allowed: before.allowed, line: before.rule?.line || null },
    after: { allowed: after.allowed, line: after.rule?.line || null },
  };
}

function compareSitemaps(before: RobotsTxt, after: RobotsTxt): Summary["sitemaps"] {
  const removed = new Set(before.sitemaps);
  const added = [...new Set(after.sitemaps)].filter((url) => !removed.delete(url));
  return { added, removed: [...removed] };
}
