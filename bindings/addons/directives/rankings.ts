// Which of a file's preferences decides a target. Each notation ranks its lines in its own way, so
// they are sorted here into rankings, in which the first line that covers the target decides. A use
// is refused when any ranking refuses it.

import { fileOf, type LoweredRule } from "../../core/robots-txt.js";
import type { RobotsTxt } from "../../core/types.js";
import { remembered } from "./common.js";
import {
  type Answer,
  answerOf,
  NOTATIONS,
  type Notation,
  type Purpose,
  TRAINING_KEYS,
  TRAINING_TOKEN,
} from "./notations.js";
import { type PreferenceLine, type Sections, tiersOf } from "./preference-lines.js";

/** Tiers of lines that rank alike and give the same answer, the strongest first. */
export type Ranking = readonly { answer: Answer; lines: readonly PreferenceLine[] }[];

const rankingsBySections = /* @__PURE__ */ new WeakMap<Sections, Map<Purpose, Ranking[]>>();

export function rankingsOf(sections: Sections, purpose: Purpose): readonly Ranking[] {
  const byPurpose = remembered(rankingsBySections, sections, () => new Map());
  return remembered(byPurpose, purpose, () =>
    [...NOTATIONS, undefined].flatMap((notation) => rankNotation(sections, notation, purpose)),
  );
}

function rankNotation(
  { own, fused, global }: Sections,
  notation: Notation | undefined,
  purpose: Purpose,
): Ranking[] {
  // Most files use one notation at most.
  if (![own, fused, global].some((lines) => lines.some((line) => line.notation === notation)))
    return [];
  const answerIn = ({ pairs, source }: PreferenceLine): Answer => {
    if (notation) return answerOf(pairs, notation, purpose);
    return (purpose === "ai-training" && TRAINING_KEYS.get(source.key)) || null;
  };
  // At equal length a pair that refuses wins, but AllowAITraining wins as Allow would.
  const strongestFirst: Answer[] = notation ? ["no", "yes"] : ["yes", "no"];
  // In Content-Usage a longer path inherits nothing, so a silent line still hides the shorter ones.
  if (notation?.inherits === false && purpose in notation.nameFor) strongestFirst.push(null);

  /** Ranks the lines that give one of these answers. */
  const rank = (section: readonly PreferenceLine[], answers: Answer[]): Ranking =>
    tiersOf(
      section.filter((line) => line.notation === notation && answers.includes(answerIn(line))),
    )
      .flatMap((tier) =>
        answers.map((answer) => ({
          answer,
          lines: tier.filter((line) => answerIn(line) === answer),
        })),
      )
      .filter(({ lines }) => lines.length > 0);
  const ofAgent = [...rank(own, strongestFirst), ...rank(global, strongestFirst)];
  // A refusal that was meant for another name in the group binds too, but yields to the agent's own grant.
  const refusals = rank(fused, ["no"]);
  const ofOthers = refusals.length > 0 ? [...rank(own, ["yes"]), ...refusals] : [];
  return [ofAgent, ofOthers].filter((ranking) => ranking.length > 0);
}

/**
 * Whether the file has a group for `__usage_ai-training`, which speaks to every agent. Asking the
 * matcher alone would give the star group in its place, and that speaks only of crawling.
 */
export function hasTrainingGroup(robots: RobotsTxt): boolean {
  return fileOf(robots).selectedName(TRAINING_TOKEN) === TRAINING_TOKEN;
}

export function rulesOfTrainingGroup(robots: RobotsTxt): LoweredRule[] {
  return hasTrainingGroup(robots) ? fileOf(robots).loweredRules(TRAINING_TOKEN) : [];
}
