// Slips in how an AI preference is written. Crawlers ignore such a line, and so miss the refusal.

import { remembered } from "../../directives/common.js";
import {
  CONTENT_SIGNAL,
  CONTENT_USAGE,
  NOTATIONS,
  type Notation,
  type Statement,
  TRAINING_TOKEN,
} from "../../directives/notations.js";
import { agentNameOf, type Line } from "../line.js";
import { type Fault, fault, quote } from "./findings.js";
import { audienceOf, type Group, type Signal } from "./groups.js";
import { editsBetween, MAX_EDITS } from "./spelling.js";

/** What people write for either notation's name for training. */
const MEANT_AS_TRAINING = /^(?:ai[-_]?)?train(?:ing)?(?:[-_]?ai)?$/;
/** Names from other versions of the drafts. */
const OTHER_NAMES_IN_USE: Readonly<Record<string, readonly string[]>> = {
  [CONTENT_SIGNAL.key]: ["use"],
  [CONTENT_USAGE.key]: [...CONTENT_USAGE.formerTrainingNames, "ai-output"],
};
const MEANT_AS_TOKEN = /^_*usage[-_ :]*(?:ai|train)|^[-_]*ai[-_]?train(?:ing)?$/i;

function isNearTrainingToken(text: string): boolean {
  return MEANT_AS_TOKEN.test(text) || editsBetween(text.toLowerCase(), TRAINING_TOKEN) <= MAX_EDITS;
}

function isMeantAsTraining(name: string): boolean {
  return (
    MEANT_AS_TRAINING.test(name) ||
    NOTATIONS.some(({ nameFor }) => editsBetween(name, nameFor["ai-training"] as string) <= 1)
  );
}

/** Finds a User-agent value that is nearly the training token. */
export function lintTrainingToken(line: Line): Fault | undefined {
  const { text } = line.value;
  if (!isNearTrainingToken(text) || agentNameOf(text) === TRAINING_TOKEN) return undefined;
  const message = `Crawlers take ${quote(text)} for the name of some other crawler. A preference about AI training needs exactly "${TRAINING_TOKEN}".`;
  return fault("warning", "bad-signal", line, line.value, message);
}

/** Finds an unknown key that was meant as one of the notations. */
export function lintSignalKey(line: Line): Fault | undefined {
  const written = line.key.text.toLowerCase();
  const meant = NOTATIONS.find(({ key }) => editsBetween(written, key) <= MAX_EDITS);
  if (meant === undefined && !isNearTrainingToken(written)) return undefined;
  const advice = meant
    ? `The key is "${meant.key}"`
    : `Write "User-agent: ${TRAINING_TOKEN}", with rules below it`;
  const message = `Crawlers ignore ${quote(line.key.text)}. ${advice}.`;
  return fault("warning", "bad-signal", line, line.key, message);
}

/** Lints the values of signals, alone and against each other. */
export function* lintSignals(groups: readonly Group[]): Generator<Fault> {
  const audiences = new Map<string, Map<string, Choices>>();
  for (const group of groups.filter(({ signals }) => signals.length > 0)) {
    const choicesByPath = remembered(audiences, audienceOf(group), () => new Map());
    for (const signal of group.signals) {
      const { mention, notation, statement } = signal;
      const earlier = remembered(choicesByPath, statement.path, () => new Map());
      const conflict = conflictOf(signal, earlier);
      const message = faultOf(mention.value, statement, notation) ?? conflict;
      if (message) yield fault("warning", "bad-signal", mention, mention.content, message);
    }
  }
}

/** The first choice that was made for each name, for the same agents and path. */
type Choices = Map<string, { number: number; refuses: boolean }>;

/** Adds the signal's choices to the earlier ones, and describes the first that contradicts one. */
function conflictOf(
  { mention, notation, statement }: Signal,
  earlier: Choices,
): string | undefined {
  let message: string | undefined;
  // Unknown names mean nothing to crawlers, so they cannot be contradicted.
  for (const [name, choice] of statement.pairs.filter(([name]) => notation.names.includes(name))) {
    // Both notations speak of training, so there they can contradict each other.
    const key = name === notation.nameFor["ai-training"] ? "training" : `${notation.key} ${name}`;
    const refuses = choice === notation.refusal;
    const first = remembered(earlier, key, () => ({ number: mention.number, refuses }));
    if (first.refuses === refuses) continue;
    const where = first.number === mention.number ? "the same line" : `line ${first.number}`;
    message ??= `"${name}=${choice}" contradicts ${where}. Careful crawlers follow the refusal, and others may not.`;
  }
  return message;
}

function faultOf(
  value: string,
  { pairs, skipped, parameters }: Statement,
  notation: Notation,
): string | undefined {
  const { grant, refusal } = notation;
  const trainingName = notation.nameFor["ai-training"];
  if (skipped.length > 0 || pairs.length === 0) {
    return `Crawlers skip ${quote(skipped[0] ?? value)}. Write pairs such as "${trainingName}=${refusal}" or "search=${grant}", with commas between them.`;
  }
  const misnamed = pairs.find(([name]) => name !== trainingName && isMeantAsTraining(name));
  if (misnamed !== undefined)
    return `Crawlers do not know ${quote(misnamed[0])} here. This directive calls it "${trainingName}".`;
  const swallowed = parameters.find((name) => notation.names.includes(name));
  if (swallowed !== undefined)
    return `Crawlers ignore "${swallowed}" here, because in this directive ";" does not part pairs. Use a comma.`;
  const others = OTHER_NAMES_IN_USE[notation.key] ?? [];
  const unknown = pairs.find(([name]) => !notation.names.includes(name) && !others.includes(name));
  return (
    unknown &&
    `Crawlers ignore ${quote(unknown[0])}, which no draft defines. The names here are ${notation.names.map(quote).join(", ")}.`
  );
}
