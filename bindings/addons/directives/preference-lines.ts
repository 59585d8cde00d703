// A file's lines of preferences, read once: the paths that each is about, and the agents that it addresses.

import { requireTarget, targetTooLong } from "../../core/arguments.js";
import { MAX_BYTES_PER_UNIT, MAX_TARGET_BYTES } from "../../core/constants.js";
import {
  type ExtensionLine,
  fileOf,
  type ParsedFile,
  type PathPattern,
} from "../../core/robots-txt.js";
import { encoder } from "../../core/text.js";
import type { Agent, RobotsTxt, Target } from "../../core/types.js";
import { matchesEveryPath, nameReader, remembered, STAR } from "./common.js";
import { NOTATIONS, type Notation, type Pair, readStatement, TRAINING_KEYS } from "./notations.js";

export interface PreferenceLine {
  readonly source: ExtensionLine;
  /** Undefined for DisallowAITraining and AllowAITraining, which have a path and no pairs. */
  readonly notation: Notation | undefined;
  readonly pairs: readonly Pair[];
  /** Found on first use, since compiling a path costs far more than the rest of the line. */
  scope(): Scope;
}

/** The paths that a line is about. */
interface Scope {
  readonly forms: ReturnType<PathPattern["forms"]>;
  /** The length of the line's path, counted as a rule's is. It is 0 when the line gives none. */
  readonly length: number;
  readonly isSiteWide: boolean;
  readonly matches: PathPattern["matches"];
}

/** The lines that address one agent. Agents with the same lines share the object. */
export interface Sections {
  /** Those below a run of User-agent lines that names it. */
  readonly own: readonly PreferenceLine[];
  /**
   * Those below other names in its groups, which run together when no rule stands between them.
   * They were meant for someone else, so only their refusals count.
   */
  readonly fused: readonly PreferenceLine[];
  /** Those above the first User-agent line. */
  readonly global: readonly PreferenceLine[];
}

const WHOLE_SITE: Scope = {
  forms: [{ pattern: "/", anchored: false, priority: 0 }],
  length: 0,
  isSiteWide: true,
  matches: () => true,
};

const NO_SECTIONS: Sections = { own: [], fused: [], global: [] };

/** A file can name very many agents, so past this many entries its sections are forgotten. */
const MAX_REMEMBERED = 512;

interface FileLines {
  readonly lines: readonly PreferenceLine[];
  readonly namesIn: ReturnType<typeof nameReader>;
  /** By an agent's name, and also by the numbers of their lines, which is how agents come to share them. */
  readonly sections: Map<string, Sections>;
}

/** A crawler asks about many URLs of one file, and should not pay to read its lines each time. */
const linesByFile = /* @__PURE__ */ new WeakMap<RobotsTxt, FileLines>();

function fileLinesOf(robots: RobotsTxt): FileLines {
  return remembered(linesByFile, robots, () => {
    const file = fileOf(robots);
    const keys = [...NOTATIONS.map(({ key }) => key), ...TRAINING_KEYS.keys()];
    const lines = file.readExtensionLines(keys).map((source) => readLine(source, file));
    return { lines, namesIn: nameReader(file.dialect), sections: new Map() };
  });
}

/** The lines for any agent, in file order. */
export function allLines(robots: RobotsTxt): readonly PreferenceLine[] {
  return fileLinesOf(robots).lines;
}

/** Whether any line of the file states an AI preference that can be read. */
export function hasPreferences(robots: RobotsTxt): boolean {
  return allLines(robots).some(({ pairs, notation }) => pairs.length > 0 || notation === undefined);
}

export function linesFor(robots: RobotsTxt, agent: Agent): Sections {
  if (allLines(robots).length === 0) return NO_SECTIONS;
  return linesForName(robots, fileOf(robots).selectedName(agent) ?? STAR);
}

/** For a caller that knows which name selects the groups: one that the file has, or else the star. */
export function linesForName(robots: RobotsTxt, selected: string): Sections {
  const name = selected.toLowerCase();
  const { lines, namesIn, sections } = fileLinesOf(robots);
  if (sections.size >= MAX_REMEMBERED) sections.clear();
  return remembered(sections, name, () => {
    const inGroups = lines.filter(({ source }) => namesIn(source.group).has(name));
    const own = inGroups.filter(({ source }) => namesIn(source.run).has(name));
    const fused = inGroups.filter(({ source }) => !namesIn(source.run).has(name));
    const global = lines.filter(({ source }) => source.group.length === 0);
    const numbers = [own, fused].map((some) => some.map(({ source }) => source.line)).join(" ");
    return remembered(sections, numbers, () => ({ own, fused, global }));
  });
}

/** The lines in tiers by the length of their path, the longest first. A tier is in file order. */
export function tiersOf(lines: readonly PreferenceLine[]): PreferenceLine[][] {
  const byLength = new Map<number, PreferenceLine[]>();
  for (const line of lines) remembered(byLength, line.scope().length, () => []).push(line);
  return [...byLength].sort(([a], [b]) => b - a).map(([, tier]) => tier);
}

/** Whether a line is about the target. With no target, only what is said of the whole site counts. */
export function covers(line: PreferenceLine, target: string | undefined): boolean {
  const { isSiteWide, matches } = line.scope();
  return isSiteWide || (target !== undefined && matches(target));
}

/** A target that is too long throws, whether or not the file has a path to compare it with. */
export function requireOptionalTarget(target: Target | undefined): string | undefined {
  if (target === undefined) return undefined;
  const text = requireTarget(target);
  const mayBeTooLong = text.length * MAX_BYTES_PER_UNIT > MAX_TARGET_BYTES;
  if (mayBeTooLong && encoder.encode(text).length > MAX_TARGET_BYTES) throw targetTooLong();
  return text;
}

/** A line whose value does not parse is kept, because in Content-Usage it hides shorter ones. */
function readLine(source: ExtensionLine, file: ParsedFile): PreferenceLine {
  const notation = NOTATIONS.find(({ key }) => key === source.key);
  const { path = source.value, pairs = [] } = notation ? readStatement(source.value, notation) : {};
  let scope = notation && path === "" ? WHOLE_SITE : undefined;
  return { source, notation, pairs, scope: () => (scope ??= scopeOf(path, file)) };
}

function scopeOf(path: string, file: ParsedFile): Scope {
  const pattern = file.pathPattern(path);
  const forms = pattern.forms();
  const isSiteWide = forms.some((form) => matchesEveryPath(form.pattern, form.anchored));
  return { forms, length: forms[0]?.priority ?? 0, isSiteWide, matches: pattern.matches };
}
