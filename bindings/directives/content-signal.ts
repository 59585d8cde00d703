import { checkTarget } from "../api/arguments.js";
import { GLOBAL } from "../api/constants.js";
import { extensions } from "../api/functions.js";
import { fileOf } from "../api/robots-txt.js";
import type { Agent, RobotsTxt, Target } from "../api/types.js";
import { DIALECT_RULES } from "../reference/dialects.js";
import { Matcher } from "../reference/matcher.js";
import { octetsOfText } from "../reference/octets.js";

/** Signal names and their values, in lower case. It has no prototype. */
export type ContentSignals = Record<string, string>;

const LEADING_PATH = /^[/*]\S*/;
const SIGNAL = /^([\w-]+)\s*=\s*([\w-]+)$/;
const YES_OR_NO_SIGNALS = ["search", "ai-input", "ai-train"];

/**
 * The Content-Signal preferences for an agent, or the global ones when its groups give none.
 * Lines that start with a path count only when it matches `target`, and the longest wins each key.
 */
export function contentSignal(robots: RobotsTxt, agent: Agent, target?: Target): ContentSignals {
  const dialect = DIALECT_RULES[fileOf(robots).dialect === "rfc9309" ? "rfc9309" : "google"];
  const octets = target === undefined ? undefined : octetsOfText(checkTarget(target));
  const covers = (path: string): boolean => {
    const rule = { action: "disallow", pattern: octetsOfText(path), line: 0 } as const;
    return octets !== undefined && new Matcher([rule], dialect).winner(octets) !== null;
  };
  const own = readSignals(extensions(robots, agent)["content-signal"], covers);
  return Object.keys(own).length > 0
    ? own
    : readSignals(extensions(robots, GLOBAL)["content-signal"], covers);
}

function readSignals(
  values: readonly string[] | undefined,
  covers: (path: string) => boolean,
): ContentSignals {
  const lines = (values ?? [])
    .map((value) => ({ value, path: LEADING_PATH.exec(value)?.[0] ?? "" }))
    .filter(({ path }) => path === "" || covers(path))
    .sort((a, b) => b.path.length - a.path.length);
  const signals: ContentSignals = Object.create(null);
  for (const { value, path } of lines) {
    for (const item of value.slice(path.length).toLowerCase().split(",")) {
      const [, name, choice] = SIGNAL.exec(item.trim()) ?? [];
      if (name === undefined || choice === undefined) continue;
      if (YES_OR_NO_SIGNALS.includes(name) && choice !== "yes" && choice !== "no") continue;
      signals[name] ??= choice;
    }
  }
  return signals;
}
