// The names in User-agent lines.

import { crawlersMeantBy } from "../../crawlers/find.js";
import { agentNameOf, type Line } from "../line.js";
import { type Fault, fault, quote } from "./findings.js";
import type { Group } from "./groups.js";
import { lintTrainingToken } from "./signals.js";
import { describeDisguise, FALSE_HYPHEN } from "./spelling.js";

const VERSION_OR_STAR = /^(?:\*|\/[\dv*][\w.*]*|\/| v?\d+\.[\d.]+)$/i;
/** An invisible character or a false hyphen with more of the name after it. */
const BREAK_IN_NAME = new RegExp(`^[\\w-]+(\\p{Cf}|${FALSE_HYPHEN.source})+\\w`, "u");

export function lintAgent(line: Line): Fault | undefined {
  const { text } = line.value;
  if (text === "") {
    const message = 'This line names no crawler. For all crawlers, write "*".';
    return fault("error", "empty-agent", line, line.content, message);
  }
  return lintTrainingToken(line) ?? lintCutName(line);
}

function lintCutName(line: Line): Fault | undefined {
  const { text } = line.value;
  const name = text.slice(0, agentNameOf(text).length);
  const dropped = text.slice(name.length);
  // A version or a closing star is dropped too, but the name that is left is the one meant.
  if (dropped === "" || (name !== "" && VERSION_OR_STAR.test(dropped))) return undefined;
  if (name === "") {
    const message = `Google reads no name in ${quote(text)}, since a name has only letters, "-" and "_".`;
    return fault("warning", "agent-cut-short", line, line.value, message);
  }
  const isList = /^\s*,/.test(dropped) || name === "*";
  const message = `Google reads this name as ${quote(name)} and ignores the rest. Other crawlers may compare all of it.`;
  return fault(isList ? "warning" : "info", "agent-cut-short", line, line.value, message);
}

export function lintBreakInName(line: Line): Fault | undefined {
  const { text } = line.value;
  const character = BREAK_IN_NAME.exec(text)?.[1];
  if (character === undefined) return undefined;
  // An invisible one gets no fix, because it may stand for a hyphen or for nothing.
  const fix = character.match(FALSE_HYPHEN) ? text.replace(FALSE_HYPHEN, "-") : undefined;
  const message = `Crawlers end this name at ${describeDisguise(character)}, so the group misses its crawler.`;
  return fault("error", "invisible-character", line, line.value, message, fix);
}

/** Finds names such as ChatGPT, which no crawler answers to, in a file that lacks the real ones. */
export function* lintUnknownCrawlers(groups: readonly Group[]): Generator<Fault> {
  const agents = groups.flatMap((group) => group.agents);
  const tokens = new Set(agents.map(({ name }) => name));
  for (const agent of agents) {
    const meant = crawlersMeantBy(agent.value.replace(/[/*].*/s, ""));
    // Crawlers cut "Yandex Bot" to Yandex, whose group YandexBot takes.
    const isFoundAnyway = meant.some(
      ({ name, fallbacks }) =>
        tokens.has(agentNameOf(name)) ||
        fallbacks.some((each) => each.toLowerCase() === agent.name),
    );
    if (meant.length === 0 || isFoundAnyway) continue;
    const advice =
      meant.length > 1 ? "Give each that you mean a User-agent line:" : "The name to use is";
    const message = (): string =>
      `No crawler answers to ${quote(agent.value)}, so this group misses it. ${advice} ${meant.map(({ name }) => name).join(", ")}.`;
    yield fault("warning", "unknown-crawler", agent, agent.valueSpan, message);
  }
}
