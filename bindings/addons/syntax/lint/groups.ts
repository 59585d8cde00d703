// Reads a file into groups as crawlers do, and keeps what the checks that compare lines need. A group
// is User-agent lines and then rules. A run is User-agent lines that stand together, and one group
// can hold several, as only a rule ends it.

import { delaySeconds } from "../../../core/delay.js";
import { LineKind } from "../../../engine/index.js";
import { STAR } from "../../directives/common.js";
import {
  NOTATIONS,
  type Notation,
  readStatement,
  type Statement,
  TRAINING_KEYS,
  TRAINING_TOKEN,
} from "../../directives/notations.js";
import { agentNameOf, isEmpty, isRule, type Line, type LineStart, type Span } from "../line.js";
import { type Fault, fault } from "./findings.js";
import { asRead, isKnownExtension, nearestKey } from "./spelling.js";

/** The little that is kept of a line until the file has been read. */
export interface Mention extends LineStart, Pick<Line, "kind" | "content"> {
  readonly value: string;
}

export interface AgentLine extends Mention {
  /** As Google reads it, in lower case. */
  readonly name: string;
  readonly valueSpan: Span;
}

/** The directives that slow a crawler down. */
export const PACE_KEYS = ["Crawl-delay", "Request-rate", "Visit-time"] as const;

/** User-agent lines that stand together, and what follows them before the next such line. */
export interface Run {
  readonly agents: AgentLine[];
  /** A blank line or a comment stands between it and the run before. */
  readonly isSetApart: boolean;
  /** The key of the line that seems to end the run, or `GAP`. */
  endedBy?: string;
  /** The first value of each pace directive. */
  pace?: Partial<Record<(typeof PACE_KEYS)[number], string | number>>;
}

export const GAP = "a blank line or a comment";

/** A Content-Signal or Content-Usage line. */
export interface Signal {
  readonly mention: Mention;
  readonly notation: Notation;
  readonly statement: Statement;
}

/** The lines before the first User-agent line count as a group that has no agents. */
export class Group {
  readonly agents: AgentLine[] = [];
  readonly runs: Run[] = [];
  /** The rules that have a pattern. */
  readonly rules: Mention[] = [];
  readonly signals: Signal[] = [];
  /** Any rule, even an empty one, ends the list of agents. */
  hasRule = false;
  /** It has a line such as DisallowAITraining. */
  hasTrainingRule = false;
  /** The first line below its last rule that has an unusual gap above it, and so looks like no part of it. */
  setApartFrom = Infinity;
}

export function namesEveryone({ agents }: Group | Run): boolean {
  return agents.some(({ name }) => name === STAR);
}

/** Crawlers merge the groups that name the same agents, and such groups have the same audience. */
export function audienceOf({ agents }: Group): string {
  const values = agents.map(({ value }) => `${value.toLowerCase()}\n`);
  return values.length > 1 ? [...new Set(values)].sort().join("") : (values[0] ?? "");
}

/** Gives a test of whether a line names a crawler that none of these groups names. */
export function crawlerOutside(groups: readonly Group[]): (agent: AgentLine) => boolean {
  const names = new Set(["", TRAINING_TOKEN]);
  for (const { agents } of groups) for (const { name } of agents) names.add(name);
  return ({ name }) => !names.has(name);
}

/** Whether an author would think that the line ends a run: a delay, a sitemap or a known extension. */
export function endsRun({ kind, key }: Line): boolean {
  if (kind !== LineKind.Extension) return kind === LineKind.CrawlDelay || kind === LineKind.Sitemap;
  const seen = asRead(key.text);
  if (isKnownExtension(seen)) return true;
  const meant = nearestKey(seen)?.key;
  return meant === "Crawl-delay" || meant === "Sitemap";
}

export class GroupReader {
  private group = new Group();
  readonly groups = [this.group];
  /** The numbers of the last line that was not blank, and of the last that had a key. */
  private lastLine = 0;
  private lastDirective = 0;
  /** The blank lines between a group's agents and its first directive: some files space every line. */
  private usualGap: number | undefined = Infinity;

  /** Gives a fault if the line needs a group and stands in none. */
  read(line: Line): Fault | undefined {
    const { kind, number } = line;
    if (kind === LineKind.UserAgent) this.readAgent(line);
    this.readSpacing(line);
    if (kind === LineKind.Empty || kind === LineKind.Malformed) return undefined;
    this.lastDirective = number;
    const { group } = this;
    if (kind === LineKind.Extension) noteSignal(group, line);
    const run = group.runs.at(-1);
    if (run === undefined) return lintOutsideGroups(line);
    if (isRule(line)) noteRule(group, line);
    else if (kind !== LineKind.UserAgent) notePace(run, line);
    if (!group.hasRule && run.endedBy === undefined && endsRun(line)) run.endedBy = line.key.text;
    return undefined;
  }

  private readAgent(line: Line): void {
    if (this.group.hasRule || this.group.agents.length === 0) {
      this.group = new Group();
      this.groups.push(this.group);
    }
    const { agents, runs } = this.group;
    const { kind, number, start, content, value } = line;
    const name = agentNameOf(value.text);
    const agent = { kind, number, start, content, value: value.text, name, valueSpan: value };
    agents.push(agent);
    const isSetApart = number > this.lastDirective + 1;
    const run = runs.at(-1);
    // Authors space out a list of names, so a gap seldom ends a run. It does below a lone star, which
    // needs no other name beside it: there the rules were most likely removed or commented out.
    if (isSetApart && run?.agents.length === 1 && namesEveryone(run)) run.endedBy ??= GAP;
    if (run && run.endedBy === undefined) run.agents.push(agent);
    else runs.push({ agents: [agent], isSetApart });
  }

  /** Blank lines end a group to a reader's eye, but not to a crawler. */
  private readSpacing(line: Line): void {
    const { group } = this;
    const gap = line.number - this.lastLine - 1;
    this.lastLine = line.number;
    if (line.kind === LineKind.UserAgent) this.usualGap = undefined;
    else if (line.kind !== LineKind.Empty) this.usualGap ??= gap;
    if (line.kind === LineKind.UserAgent || isRule(line)) group.setApartFrom = Infinity;
    else if (gap > (this.usualGap ?? Infinity))
      group.setApartFrom = Math.min(group.setApartFrom, line.number);
  }
}

function mentionOf({ kind, number, start, content, value }: Line): Mention {
  return { kind, number, start, content, value: value.text };
}

function noteRule(group: Group, line: Line): void {
  group.hasRule = true;
  if (isEmpty(line.value)) return;
  group.rules.push(mentionOf(line));
  group.hasTrainingRule ||= TRAINING_KEYS.has(line.key.text.toLowerCase());
}

function notePace(run: Run, { kind, key, value }: Line): void {
  const name = PACE_KEYS.find((candidate) => candidate.toLowerCase() === key.text.toLowerCase());
  if (name === undefined) return;
  const pace = kind === LineKind.CrawlDelay ? delaySeconds(value.text) : value.text;
  if (pace === null) return;
  run.pace ??= {};
  run.pace[name] ??= pace;
}

function noteSignal({ signals }: Group, line: Line): void {
  const notation = NOTATIONS.find(({ key }) => key === line.key.text.toLowerCase());
  if (notation === undefined) return;
  const statement = readStatement(line.value.text, notation);
  signals.push({ mention: mentionOf(line), notation, statement });
}

function lintOutsideGroups(line: Line): Fault | undefined {
  if (!isRule(line) && line.kind !== LineKind.CrawlDelay) return undefined;
  const severity = isRule(line) && !isEmpty(line.value) ? "error" : "warning";
  const message = "No User-agent line comes before this one, so it binds no crawler.";
  return fault(severity, "rule-outside-group", line, line.content, message);
}
