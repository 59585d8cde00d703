import { agentsOf } from "../../core/agents.js";
import { requireTarget } from "../../core/arguments.js";
import type { Agent, AllOf, RobotsTxt, Target } from "../../core/types.js";
import type { Veto } from "../../engine/index.js";
import type { Purpose } from "../directives/notations.js";
import { explainPurpose } from "../directives/purposes.js";
import { refusalRules, wordingOf } from "../directives/refusal-rules.js";
import { escapedSpellings } from "./request-path.js";

/**
 * What a cache's `purpose` adds, for a file that you have parsed yourself: the first agent that may
 * not use the target so, or null. It says nothing about crawling: ask `allowed` first.
 * @example
 * const robots = parse("User-agent: CCBot\nContent-Signal: ai-train=no");
 * vetoedAgent(robots, allOf("GPTBot", "CCBot"), "/essay"); // "CCBot"
 */
export function vetoedAgent(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  target: Target,
  purpose: Purpose = "ai-training",
): Agent | null {
  const text = requireTarget(target, "target");
  const spellings = [text, ...escapedSpellings(text)];
  const isRefused = (member: Agent): boolean =>
    spellings.some((spelling) => explainPurpose(robots, member, purpose, spelling).answer === "no");
  return agentsOf(agent).find(isRefused) ?? null;
}

/** A file's refusals of a purpose, as rules for the origin table. Agents with the same ones share a veto. */
export function vetoesOf(robots: RobotsTxt, agent: Agent | AllOf, purpose: Purpose): Veto[] {
  const vetoes = new Map<string, Veto>();
  // Most files refuse nobody, which one question settles.
  if (refusalRules(robots, agent, purpose).length === 0) return [];
  agentsOf(agent).forEach((one, member) => {
    for (const rules of refusalRules(robots, one, purpose))
      if (!vetoes.has(wordingOf(rules))) vetoes.set(wordingOf(rules), { member, rules });
  });
  return [...vetoes.values()];
}
