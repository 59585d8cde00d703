// AI preferences that are well written, but miss crawlers that they were meant for.

import { isSiteWide } from "../../directives/common.js";
import { type Answer, answerOf, TRAINING_TOKEN } from "../../directives/notations.js";
import { hasTrainingGroup } from "../../directives/rankings.js";
import { type Fault, fault, quote } from "./findings.js";
import {
  type AgentLine,
  crawlerOutside,
  type Group,
  namesEveryone,
  type Signal,
} from "./groups.js";
import type { Verdicts } from "./verdicts.js";

/** The star group is for all crawlers, and so are the lines before any group. */
const isForAll = (group: Group): boolean => group.agents.length === 0 || namesEveryone(group);

function signalsSetApart({ signals, setApartFrom }: Group): Signal[] {
  return signals.filter(({ mention }) => mention.number >= setApartFrom);
}

export function* lintSignalsSetApart(groups: readonly Group[]): Generator<Fault> {
  const forAll = groups.filter(isForAll);
  // If the star group's own preference has a gap above it too, gaps are only this author's style.
  if (forAll.some((group) => signalsSetApart(group).length > 0)) return;
  const saidToAll = new Set(
    forAll.flatMap(({ signals }) => signals.map(({ mention }) => mention.value)),
  );
  for (const group of groups) {
    const agent = group.agents[0] as AgentLine;
    for (const { mention } of signalsSetApart(group)) {
      if (saidToAll.has(mention.value)) continue;
      const message = (): string =>
        `This preference binds only the group of ${quote(agent.value)} on line ${agent.number}, because a blank line does not end a group. For other crawlers, put it below "User-agent: *".`;
      yield fault("warning", "signal-wrong-group", mention, mention.content, message);
    }
  }
}

export function* lintDroppedRefusal(
  groups: readonly Group[],
  verdicts: Verdicts,
): Generator<Fault> {
  // A refusal before any group binds the named crawlers too.
  const refusedToAll = new Set(groups[0]?.signals.filter(refuses).map(pathOf));
  const refusal = groups
    .flatMap((group) => (isForAll(group) ? group.signals : []))
    .find((signal) => refuses(signal) && !refusedToAll.has(pathOf(signal)));
  if (refusal === undefined || refusedToAll.has("/")) return;
  if (hasTrainingGroup(verdicts.robots) && verdicts.isClosed(TRAINING_TOKEN)) return;
  const isUntold = crawlerOutside(groups.filter(speaksOfTraining));
  for (const { agents } of groups.filter((group) => !isForAll(group))) {
    const agent = agents.find((each) => isUntold(each) && verdicts.isClosed(each.name) === false);
    if (agent === undefined) continue;
    const message = (): string =>
      `${quote(agent.value)} may crawl and follows only its own group, so it is not told of the refusal of AI training on line ${refusal.mention.number}. Repeat that line here.`;
    yield fault("warning", "star-signal-dropped", agent, agent.content, message);
  }
}

function speaksOfTraining({ hasTrainingRule, signals }: Group): boolean {
  return hasTrainingRule || signals.some((signal) => trainingAnswerOf(signal) !== null);
}

function trainingAnswerOf({ statement, notation }: Signal): Answer {
  return answerOf(statement.pairs, notation, "ai-training");
}

function refuses(signal: Signal): boolean {
  return trainingAnswerOf(signal) === "no";
}

function pathOf({ statement: { path } }: Signal): string {
  return path === "" || isSiteWide(path) ? "/" : path;
}
