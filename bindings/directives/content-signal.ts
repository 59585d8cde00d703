import { MAX_TARGET_BYTES } from "../../assembly/layout/memory.js";
import { checkTarget, targetTooLong } from "../api/arguments.js";
import { GLOBAL } from "../api/constants.js";
import { extensions } from "../api/functions.js";
import { fileOf } from "../api/robots-txt.js";
import type { Agent, Extensions, RobotsTxt, Target } from "../api/types.js";
import { DIALECT_RULES } from "../reference/dialects.js";
import { formMatches } from "../reference/matcher.js";
import { octetsOfText } from "../reference/octets.js";

/** Signal names and their values, in lower case. It has no prototype. */
export type ContentSignals = Record<string, string>;

/** The priority of a pattern that matches the target, or else undefined. */
type PriorityOf = (pattern: string) => number | undefined;

const LEADING_PATH = /^[/*]\S*/;
const SIGNAL = /^([\w-]+)\s*=\s*([\w-]+)$/;
const YES_OR_NO_SIGNALS = ["search", "ai-input", "ai-train"];

/**
 * The Content-Signal preferences for an agent, or the global ones when its groups give none.
 * Lines that start with a path count only when it matches `target`, and the longest wins each key.
 */
export function contentSignal(robots: RobotsTxt, agent: Agent, target?: Target): ContentSignals {
  // A signal's path is a prefix, which a pattern of "Robots: 2" is not.
  const name = fileOf(robots).dialect;
  const dialect = DIALECT_RULES[name === "robots2" ? "google" : name];
  const octets = target === undefined ? undefined : octetsOfText(checkTarget(target));
  if (octets !== undefined && octets.length > MAX_TARGET_BYTES) throw targetTooLong();
  const path = octets === undefined ? undefined : dialect.pathOf(octets);
  const priorityOf: PriorityOf = (pattern) => {
    if (path === undefined) return undefined;
    return dialect
      .formsOf(octetsOfText(pattern), "disallow")
      .find((form) => formMatches(form, path))?.priority;
  };
  const own = readSignals(extensions(robots, agent), priorityOf);
  return Object.keys(own).length > 0 ? own : readSignals(extensions(robots, GLOBAL), priorityOf);
}

function readSignals(directives: Extensions, priorityOf: PriorityOf): ContentSignals {
  const lines = (directives["content-signal"] ?? [])
    .flatMap((value) => {
      const path = LEADING_PATH.exec(value)?.[0];
      const priority = path === undefined ? 0 : priorityOf(path);
      return priority === undefined ? [] : [{ list: value.slice(path?.length), priority }];
    })
    .sort((a, b) => b.priority - a.priority);
  const signals: ContentSignals = Object.create(null);
  for (const { list } of lines) {
    for (const item of list.toLowerCase().split(",")) {
      const [, name, choice] = SIGNAL.exec(item.trim()) ?? [];
      if (name === undefined || choice === undefined) continue;
      if (YES_OR_NO_SIGNALS.includes(name) && choice !== "yes" && choice !== "no") continue;
      signals[name] ??= choice;
    }
  }
  return signals;
}
