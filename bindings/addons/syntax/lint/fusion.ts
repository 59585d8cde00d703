// Groups that their author wrote apart and that crawlers read as one.

import { STAR } from "../../directives/common.js";
import { type Fault, fault, quote } from "./findings.js";
import {
  type AgentLine,
  GAP,
  type Group,
  namesEveryone,
  PACE_KEYS,
  type PaceKey,
  type Run,
} from "./groups.js";

const ADVICE = 'An Allow or Disallow line does, even an empty "Disallow:".';

/** At most one finding for a group. Rules that bind too many agents matter more than a shared delay. */
export function lintFusion({ runs, rules }: Group): Fault | undefined {
  if (runs.length < 2) return undefined;
  let found = rules.length > 0 ? lintSharedRules(runs) : undefined;
  for (const key of PACE_KEYS) found ??= lintSharedPace(runs, key) ?? lintInheritedPace(runs, key);
  return found;
}

function lintSharedRules(runs: readonly Run[]): Fault | undefined {
  const owners = runs.at(-1) as Run;
  const others = describeOthers(runs.slice(0, -1), owners);
  if (others === undefined) return undefined;
  // Someone who names one crawler before the star group often wants the common rules for it too.
  const mayBeMeant =
    namesEveryone(owners) || runs.slice(0, -1).every(({ endedBy }) => endedBy === GAP);
  const owner = owners.agents[0] as AgentLine;
  const message = `The rules below also bind ${others} ${ADVICE}`;
  return fault(mayBeMeant ? "warning" : "error", "fused-groups", owner, owner.content, message);
}

function lintSharedPace(runs: readonly Run[], key: PaceKey): Fault | undefined {
  const index = runs.findLastIndex(({ pace }) => pace?.[key] !== undefined);
  const owners = runs[index];
  if (owners === undefined) return undefined;
  const differing = runs.slice(0, index).filter(({ pace }) => pace?.[key] !== owners.pace?.[key]);
  const others = describeOthers(differing, owners);
  if (others === undefined) return undefined;
  const owner = owners.agents[0] as AgentLine;
  const message = `Crawlers may swap or share the ${key} below with ${others} ${ADVICE}`;
  return fault("warning", "fused-groups", owner, owner.content, message);
}

/** A run with no value of its own takes an earlier run's. Right below that run, this may be meant. */
function lintInheritedPace(runs: readonly Run[], key: PaceKey): Fault | undefined {
  const index = runs.findIndex(({ pace }) => pace?.[key] !== undefined);
  if (index < 0) return undefined;
  const heirs = runs
    .slice(index + 1)
    .find((run) => run.pace?.[key] === undefined && (run.isSetApart || namesEveryone(run)));
  const others = heirs && describeOthers(runs.slice(index, index + 1), heirs);
  if (heirs === undefined || others === undefined) return undefined;
  const heir = heirs.agents[0] as AgentLine;
  const message = `${quote(heir.value)} also gets the ${key} of ${others} ${ADVICE}`;
  return fault("warning", "fused-groups", heir, heir.content, message);
}

/** Names the agents of earlier runs that are not among the owners, and says why they are bound. */
function describeOthers(earlier: readonly Run[], owners: Run): string | undefined {
  const ownerNames = new Set(owners.agents.map(({ name }) => name));
  const others = earlier.flatMap((run) => run.agents).filter(({ name }) => !ownerNames.has(name));
  const agent = others.find(({ name }) => name === STAR) ?? others[0];
  if (agent === undefined) return undefined;
  const { endedBy } = earlier.find(({ agents }) => agents.includes(agent)) as Run;
  const more = others.length > 1 ? ` and ${others.length - 1} more` : "";
  return `${quote(agent.value)} on line ${agent.number}${more}, because ${endedBy} does not end a group.`;
}
