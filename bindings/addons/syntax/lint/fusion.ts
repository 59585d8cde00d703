// Groups that their author wrote apart and that crawlers read as one.

import { STAR } from "../../directives/common.js";
import { type Fault, fault, quote, type Severity } from "./findings.js";
import { type AgentLine, GAP, type Group, namesEveryone, PACE_KEYS, type Run } from "./groups.js";

const ADVICE = 'An Allow or Disallow line does, even an empty "Disallow:".';

/** At most one finding for a group. Rules that bind too many agents matter more than a shared delay. */
export function lintFusion({ runs, rules }: Group): Fault | undefined {
  if (runs.length < 2) return undefined;
  const [earlier, last] = [runs.slice(0, -1), runs.at(-1) as Run];
  // Someone who names one crawler before the star group often wants the common rules for it too.
  const mayBeMeant = namesEveryone(last) || earlier.every(({ endedBy }) => endedBy === GAP);
  const severity = mayBeMeant ? "warning" : "error";
  let found =
    rules.length > 0 ? lintBond(earlier, last, "The rules below also bind", severity) : undefined;
  for (const key of PACE_KEYS) {
    const paceOf = (run: Run) => run.pace?.[key];
    const setters = runs.filter((run) => paceOf(run) !== undefined);
    const [first, owners] = [setters[0], setters.at(-1)];
    if (first === undefined || owners === undefined) continue;
    const others = runs
      .slice(0, runs.indexOf(owners))
      .filter((run) => paceOf(run) !== paceOf(owners));
    found ??= lintBond(others, owners, `Crawlers may swap or share the ${key} below with`);
    // A run with no value of its own takes an earlier run's. Right below that run, this may be meant.
    const heirs = runs
      .slice(runs.indexOf(first))
      .find((run) => paceOf(run) === undefined && (run.isSetApart || namesEveryone(run)));
    const heir = heirs?.agents[0];
    if (heir) found ??= lintBond([first], heirs, `${quote(heir.value)} also gets the ${key} of`);
  }
  return found;
}

/** A fault on a run, if earlier runs of its group name other agents. They complete the `effect`. */
function lintBond(
  earlier: readonly Run[],
  { agents }: Run,
  effect: string,
  severity: Severity = "warning",
): Fault | undefined {
  const names = new Set(agents.map(({ name }) => name));
  const others = earlier.flatMap((run) => run.agents).filter(({ name }) => !names.has(name));
  const other = others.find(({ name }) => name === STAR) ?? others[0];
  if (other === undefined) return undefined;
  const { endedBy } = earlier.find((run) => run.agents.includes(other)) as Run;
  const more = others.length > 1 ? ` and ${others.length - 1} more` : "";
  const message = `${effect} ${quote(other.value)} on line ${other.number}${more}, because ${endedBy} does not end a group. ${ADVICE}`;
  const first = agents[0] as AgentLine;
  return fault(severity, "fused-groups", first, first.content, message);
}
