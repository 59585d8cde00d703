import { remembered } from "../../directives/common.js";
import { hidePasswords } from "../../passwords.js";
import type { Line, LineStart, Span } from "../line.js";
import type { LintCode } from "./codes.js";

export type Severity = "error" | "warning" | "info";

export type SeverityCounts = Readonly<Record<Severity, number>>;

export interface Finding {
  readonly code: LintCode;
  /** An error loses or misdirects a rule, a warning may, and info is harmless. */
  readonly severity: Severity;
  /** What a crawler will really do. It may quote the file, so escape it for where it is shown. */
  readonly message: string;
  readonly line: number;
  readonly column: number;
  readonly start: number;
  readonly end: number;
  /** Text to put in place of the span. It is given only where that is safe. */
  readonly fix?: string;
  /** On the last listed finding of a code that has over 1,000: how many more there are. */
  readonly omitted?: SeverityCounts;
}

/** A function is called only if the finding is listed, which saves time when a file has a million. */
type Message = string | (() => string);

/** What a check finds. It becomes a finding if it is among the first of its code. */
export interface Fault {
  readonly severity: Severity;
  readonly code: LintCode;
  readonly line: LineStart;
  readonly span: Span;
  readonly message: Message;
  readonly fix: string | undefined;
  /** The text may be meant as it is: a distant spelling, or an invisible character in a value. */
  readonly isGuess: boolean;
}

export function fault(
  severity: Severity,
  code: LintCode,
  line: LineStart,
  span: Span,
  message: Message,
  fix?: string,
  isGuess = false,
): Fault {
  return { severity, code, line, span, message, fix, isGuess };
}

/** A fault whose fix looks right on its own, and has yet to be tried against the rest of the file. */
export type Proposal = Fault & { readonly line: Line; readonly fix: string };

export const isProposal = (found: Fault): found is Proposal => found.fix !== undefined;
export const isError = ({ severity }: Fault): boolean => severity === "error";

interface Tally {
  /** In file order. */
  readonly listed: Fault[];
  readonly omitted: Record<Severity, number>;
}

/** Nobody reads more than these, and a hostile file could give two million. */
const MAX_PER_CODE = 1000;

/** Keeps the first faults of each code, and counts the rest. */
export class Findings {
  private readonly tallies = new Map<LintCode, Tally>();

  add(found: Fault | undefined): void {
    if (found === undefined) return;
    const { listed, omitted } = remembered(this.tallies, found.code, newTally);
    // Faults of groups are found after those of lines, so one may belong before some others.
    const index = listed.findLastIndex(({ span }) => span.start <= found.span.start) + 1;
    if (index < MAX_PER_CODE) listed.splice(index, 0, found);
    else omitted[found.severity]++;
    if (listed.length > MAX_PER_CODE) omitted[(listed.pop() as Fault).severity]++;
  }

  has(code: LintCode): boolean {
    return this.tallies.has(code);
  }

  proposals(): Proposal[] {
    return [...this.tallies.values()]
      .flatMap(({ listed }) => listed.filter(isProposal))
      .sort((a, b) => a.span.start - b.span.start);
  }

  /** In file order. `withheld` has the fixes that are not safe, each with the reason. */
  list(withheld: ReadonlyMap<Fault, string>): Finding[] {
    const findings = [...this.tallies.values()].flatMap(({ listed, omitted }) =>
      listed.map((found, index) => {
        const finding = findingOf(found, withheld.get(found));
        return index === MAX_PER_CODE - 1 ? withOmitted(finding, omitted) : finding;
      }),
    );
    return findings.sort((a, b) => a.start - b.start);
  }
}

function findingOf(found: Fault, danger: string | undefined): Finding {
  const { code, severity, line, fix } = found;
  const { start, end } = found.span;
  const message = typeof found.message === "string" ? found.message : found.message();
  const column = start - line.start + 1;
  const finding = { code, severity, message, line: line.number, column, start, end };
  if (fix === undefined) return finding;
  if (danger === undefined) return { ...finding, fix };
  const edit = fix === "" ? "remove it" : `write "${fix}"`;
  const advice = `No fix is offered, because ${danger}. If you are sure, ${edit}.`;
  return { ...finding, message: `${message} ${advice}` };
}

function newTally(): Tally {
  return { listed: [], omitted: { error: 0, warning: 0, info: 0 } };
}

function withOmitted(finding: Finding, omitted: SeverityCounts): Finding {
  const count = omitted.error + omitted.warning + omitted.info;
  const message = `${finding.message} Later findings of this code are not listed: ${count} more.`;
  return count > 0 ? { ...finding, message, omitted } : finding;
}

const MAX_QUOTE_LENGTH = 60;
const HALF_A_CHARACTER = /[\ud800-\udbff]$/;

export function quote(written: string): string {
  // Once the cut has taken the "@" off a URL, its password can no longer be recognised.
  const text = hidePasswords(written);
  const shown =
    text.length > MAX_QUOTE_LENGTH
      ? `${text.slice(0, MAX_QUOTE_LENGTH).replace(HALF_A_CHARACTER, "")}…`
      : text;
  return `"${shown}"`;
}
