// What is wrong with one line, whatever the lines around it say.

import { delaySeconds } from "../../../core/delay.js";
import { LineKind } from "../../../engine/index.js";
import { isEmpty, isRule, type Line, spanOfValue } from "../line.js";
import type { Source } from "../source.js";
import { lintAddress } from "./addresses.js";
import { lintAgent, lintBreakInName } from "./agents.js";
import { type Fault, fault, quote } from "./findings.js";
import { lintEscapedLineEnds, lintGluedComment, lintGluedValue, lintMarkup } from "./garbled.js";
import { lintKey } from "./keys.js";
import { lintCutPattern, lintPattern } from "./patterns.js";
import { asSeen, describeDisguise, NOT_PLAIN } from "./spelling.js";

/** Most lines are rules with such a path, in which none of the checks can find a fault. */
const PLAIN_PATH = /^\/[\w/*.?=%~+-]*\$?$/;

export function lintLine(source: Source, line: Line): Fault[] {
  const isPlainKey = line.hasColon && (line.key.text === "Disallow" || line.key.text === "Allow");
  if (isPlainKey && isEmpty(line.rest) && PLAIN_PATH.test(line.value.text)) return [];
  // Typed-out line ends and markup garble the rest of the line, so one finding says enough.
  const garbled = lintEscapedLineEnds(line);
  const faults = garbled ? [garbled] : lintDirective(source, line);
  if (!isEmpty(line.rest))
    faults.unshift(lintNul(line), garbled ? undefined : lintGluedComment(line));
  return faults.filter((found) => found !== undefined);
}

function lintNul(line: Line): Fault | undefined {
  if (!line.rest.text.startsWith("\0")) return undefined;
  const message = "Crawlers ignore all of a line after a NUL byte.";
  return fault("warning", "invisible-character", line, line.rest, message);
}

function lintDirective(source: Source, line: Line): (Fault | undefined)[] {
  if (line.kind === LineKind.Empty) return [];
  const markup = lintMarkup(source, line);
  // A name that breaks off is an error, which a lesser fault later in the value must not hide.
  const broken = line.kind === LineKind.UserAgent ? lintBreakInName(line) : undefined;
  if (markup) return [broken, markup];
  const faults = lintKey(line);
  const glued = lintGluedValue(line);
  if (glued) return [...faults, glued];
  if (line.kind === LineKind.Extension) faults.push(line.hasColon ? lintAddress(line) : undefined);
  else if (faults.every(isForgiven)) faults.push(...(broken ? [broken] : lintValue(line)));
  if (isRule(line)) faults.push(lintCutPattern(line));
  return faults;
}

/** Google reads past a missing colon or a misspelling, so after those the value still matters. */
function isForgiven(found: Fault | undefined): boolean {
  if (found === undefined) return true;
  return found.severity === "warning" && ["missing-colon", "misspelt-key"].includes(found.code);
}

function lintValue(line: Line): (Fault | undefined)[] {
  const invisible = lintInvisibleEnds(line);
  if (invisible) return [invisible];
  if (isRule(line)) return [lintInsideOfPattern(line), lintPattern(line)];
  if (line.kind === LineKind.UserAgent) return [lintAgent(line)];
  return [line.kind === LineKind.CrawlDelay ? lintDelay(line) : lintAddress(line)];
}

function lintInvisibleEnds(line: Line): Fault | undefined {
  const { text } = line.value;
  const ends = text.slice(0, 1) + text.slice(-1);
  if (asSeen(ends) === ends) return undefined;
  const seen = asSeen(text);
  const isHarmless = line.kind === LineKind.UserAgent && /^[\w-]/.test(text);
  const severity = isHarmless ? "info" : "error";
  const message = (): string => `Crawlers take ${describeDisguise(ends)} as part of this value.`;
  const fix = text.includes(seen) ? seen : undefined;
  return fault(severity, "invisible-character", line, line.value, message, fix, true);
}

/** Among other letters an invisible character may be meant: Persian spelling needs U+200C. */
function lintInsideOfPattern(line: Line): Fault | undefined {
  const { text } = line.value;
  const seen = asSeen(text);
  if (seen === text || NOT_PLAIN.test(seen)) return undefined;
  const message = (): string => `This rule matches only URLs that hold ${describeDisguise(text)}.`;
  return fault("warning", "invisible-character", line, line.value, message);
}

function lintDelay(line: Line): Fault | undefined {
  if (delaySeconds(line.value.text) !== null) return undefined;
  const message = `Crawlers ignore this delay, because ${quote(line.value.text)} is not a plain number of seconds such as 10 or 0.5.`;
  return fault("warning", "bad-crawl-delay", line, spanOfValue(line), message);
}
