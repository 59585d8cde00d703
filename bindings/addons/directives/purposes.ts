import { fileOf } from "../../core/robots-txt.js";
import type { Agent, AllOf, RobotsTxt, Rule, Target } from "../../core/types.js";
import { requireMembers, strongestSiteWide } from "./common.js";
import { type Answer, PURPOSES, type Purpose, TRAINING_TOKEN } from "./notations.js";
import { covers, linesFor, requireOptionalTarget } from "./preference-lines.js";
import { hasTrainingGroup, type Ranking, rankingsOf, rulesOfTrainingGroup } from "./rankings.js";

export interface PurposeExplanation {
  readonly answer: Answer;
  /** The number of a line that gives the answer, from 1. It is null when the answer is. */
  readonly line: number | null;
}

/**
 * What a file says about one use of a target, and on which line: `"no"` if any notation refuses it,
 * else `"yes"` if any grants it, else null. With no target, only what is said of the whole site
 * counts. It says nothing about crawling: ask `allowed` for that.
 * @example
 * const robots = parse("User-agent: *\nContent-Signal: search=yes, ai-input=no");
 * explainPurpose(robots, "ExampleBot", "ai-input", "/news"); // { answer: "no", line: 2 }
 */
export function explainPurpose(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  purpose: Purpose,
  target?: Target,
): PurposeExplanation {
  const members = requireMembers(robots, agent);
  if (!PURPOSES.includes(purpose))
    throw new TypeError(`purpose must be one of ${PURPOSES.join(", ")}, not ${String(purpose)}`);
  const text = requireOptionalTarget(target);
  const rule = purpose === "ai-training" ? decidingTrainingRule(robots, text) : null;
  if (rule?.action === "disallow") return { answer: "no", line: rule.line };
  let grantingLine = rule?.line ?? null;
  for (const sections of new Set(members.map((member) => linesFor(robots, member)))) {
    for (const ranking of rankingsOf(sections, purpose)) {
      const decision = decide(ranking, text);
      if (decision?.answer === "no") return decision;
      if (decision?.answer === "yes") grantingLine ??= decision.line;
    }
  }
  return { answer: grantingLine === null ? null : "yes", line: grantingLine };
}

/**
 * What a file says about training AI on a target, as `explainPurpose` does. The notations are
 * Content-Signal's `ai-train`, Content-Usage's `train-ai`, a group for `__usage_ai-training`, and in
 * `rfc9309` DisallowAITraining and AllowAITraining.
 * @example
 * const robots = parse("User-agent: __usage_ai-training\nDisallow: /\nAllow: /press/");
 * aiTraining(robots, "ExampleBot", "/news"); // "no"
 */
export function aiTraining(robots: RobotsTxt, agent: Agent | AllOf, target?: Target): Answer {
  return explainTraining(robots, agent, target).answer;
}

/**
 * The answer of `aiTraining`, and the line that gives it.
 * @example
 * const robots = parse("User-agent: *\nContent-Signal: ai-train=no");
 * explainTraining(robots, "ExampleBot", "/news"); // { answer: "no", line: 2 }
 */
export function explainTraining(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  target?: Target,
): PurposeExplanation {
  return explainPurpose(robots, agent, "ai-training", target);
}

/** With no target, it is the rule that wins where only patterns such as `/` and `/*` match. */
function decidingTrainingRule(robots: RobotsTxt, target: string | undefined): Rule | null {
  if (target === undefined) return strongestSiteWide(rulesOfTrainingGroup(robots))?.rule ?? null;
  return hasTrainingGroup(robots) ? fileOf(robots).matchedRule(TRAINING_TOKEN, target) : null;
}

function decide(ranking: Ranking, target: string | undefined): PurposeExplanation | undefined {
  for (const { answer, lines } of ranking) {
    const decider = lines.find((line) => covers(line, target));
    if (decider !== undefined) return { answer, line: decider.source.line };
  }
  return undefined;
}
