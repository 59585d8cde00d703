import { SURELY_READ_BYTES } from "../../../core/constants.js";
import type { Body } from "../../../core/types.js";
import { findUnsafeFixes } from "../fix/safety.js";
import type { Line } from "../line.js";
import { Source } from "../source.js";
import { lintUnknownCrawlers } from "./agents.js";
import { lintEncoding, lintFileKind, lintLongLine, lintPageStart, lintSize } from "./file.js";
import { type Finding, Findings, isError } from "./findings.js";
import { lintFusion } from "./fusion.js";
import { GroupReader } from "./groups.js";
import { lintDroppedStarRules, lintRepeats } from "./idle-rules.js";
import { lintDroppedRefusal, lintSignalsSetApart } from "./signal-reach.js";
import { lintSignals } from "./signals.js";
import { lintLine } from "./single-line.js";
import { lintVerdicts, Verdicts } from "./verdicts.js";

/**
 * What a crawler will make of a file that its author may not expect, in file order. Only the first
 * 1,000 findings of a code are listed, and the last of those counts the rest in `omitted`.
 * @example
 * lint("User-agnet: *")[0]; // { code: "misspelt-key", severity: "error", fix: "User-agent", … }
 */
export function lint(body: Body): Finding[] {
  const source = new Source(body);
  const findings = new Findings();
  const wrongKind = lintFileKind(source);
  const brokenLines = new Set<number>();
  const reader = new GroupReader();
  let firstPastSafeSize: Line | undefined;
  for (const line of wrongKind ? [] : source.lines()) {
    findings.add(lintLongLine(line));
    if (!findings.has("html-page")) findings.add(lintPageStart(line));
    for (const found of lintLine(source, line)) {
      findings.add(found);
      if (isError(found)) brokenLines.add(line.number);
    }
    findings.add(reader.read(line));
    if (line.byteEnd > SURELY_READ_BYTES) firstPastSafeSize ??= line;
  }
  const { groups } = reader;
  const verdicts = new Verdicts(source);
  for (const faults of [
    [wrongKind ?? lintEncoding(source), lintSize(source, firstPastSafeSize)],
    lintSignals(groups),
    groups.map(lintFusion),
    lintRepeats(groups),
    lintDroppedStarRules(groups),
    lintSignalsSetApart(groups),
    lintDroppedRefusal(groups, verdicts),
    lintUnknownCrawlers(groups),
    lintVerdicts(source, verdicts),
  ])
    for (const found of faults) findings.add(found);
  return findings.list(findUnsafeFixes(source, findings.proposals(), brokenLines, "any"));
}
