// Lines that were garbled by whatever made the file: a web page, a word processor, a program's string,
// or a program that appended to a file which lacked its last line end.

import { LineKind } from "../../../engine/index.js";
import { hasComment, isRule, type Line, wholeOf } from "../line.js";
import type { Source } from "../source.js";
import { type Fault, fault, quote } from "./findings.js";
import { isKnownExtension, standardKey } from "./spelling.js";

const KEY_AFTER_TYPED_LINE_END =
  /\\[rn][ \t]*(?:user-agent|(?:dis)?allow|sitemap|crawl-delay|host|content-\w+)[ \t]*:/i;
const TYPED_LINE_END_AT_END = /\\n:?$/;
/** A `\n` inside quotes in a comment is part of an example, and hides no real rule. */
const QUOTED = /^[^\\]*["'`]/;

/** Common tags. Another bare word, as in `/user/<id>`, is a placeholder. */
const TAGS =
  "[abipu]|[bht]r|[ou]l|t[dh]|h[1-6]|li|em|div|span|pre|code|font|strong|center|table|img|iframe|(?:no)?script|style|title|html|head|body|meta|link";
const HTML = [
  `<(?:${TAGS})(?:[\\s/][^<>]*)?>`,
  "</[a-z][a-z\\d:]*>",
  // Any tag that has an attribute.
  "<[a-z][a-z\\d]* [a-z-]+=",
  `&lt;/?(?:${TAGS}) ?/?&gt;`,
  "<!--|-->|<!doctype|<\\?php|\\?>$|]]>",
  // Inside a pattern, an entity may be there to match a site's own broken links.
  "^&nbsp;?|&nbsp;?$",
].join("|");
/** Rich Text Format ends a line with `\par` or a backslash. In `/*\` the backslash is on purpose. */
const RICH_TEXT = "\\\\par\\b|(?<!\\*.?)\\\\$";
const MARKUP = new RegExp(`${HTML}|${RICH_TEXT}|\`\`\``, "i");
/** All markup has one of these, and this test is much the quicker. */
const MARKUP_CHARACTER = /[<>&\\`]/;
/** Tags, and Markdown's bold type and bullets, and then a key. A tag's `style` may hold a colon. */
const KEY_IN_MARKUP = /^((?:(?:<[^<>]*>|&nbsp;|\*\*|- )\s*)+)([a-z-]+)(?:<[^<>]*>|\*\*)*\s*:/i;
const MARKUP_STARTS = "<&*-";

export function lintEscapedLineEnds(line: Line): Fault | undefined {
  const { key, value, rest } = line;
  const isTyped =
    hasTypedLineEnd(value.text) || hasTypedLineEnd(key.text, ":") || hidesDirectives(rest.text);
  if (!isTyped) return undefined;
  const message =
    'This line has "\\n" typed out where a line should end. Crawlers read it all as one line, and miss its rules. Save the file with real line ends.';
  return fault("error", "escaped-line-ends", line, wholeOf(line), message);
}

function hasTypedLineEnd(text: string, separator = ""): boolean {
  return (
    text.includes("\\") &&
    [KEY_AFTER_TYPED_LINE_END, TYPED_LINE_END_AT_END].some((form) => form.test(text + separator))
  );
}

function hidesDirectives(comment: string): boolean {
  return KEY_AFTER_TYPED_LINE_END.test(comment) && !QUOTED.test(comment);
}

export function lintMarkup(source: Source, line: Line): Fault | undefined {
  if (line.kind === LineKind.Malformed) return undefined;
  return line.kind === LineKind.Extension ? lintMarkupInKey(source, line) : lintMarkupInValue(line);
}

function lintMarkupInKey(source: Source, line: Line): Fault | undefined {
  if (!MARKUP_STARTS.includes(line.key.text.charAt(0))) return undefined;
  const [, markup = "", key = ""] = KEY_IN_MARKUP.exec(source.slice(line.content)) ?? [];
  if (standardKey(key) === undefined) return undefined;
  const message = `Crawlers skip this line, because they take ${quote(markup)} as part of its key.`;
  return fault("error", "markup-in-line", line, line.key, message);
}

function lintMarkupInValue(line: Line): Fault | undefined {
  const { kind, value } = line;
  const markup = MARKUP_CHARACTER.test(value.text) ? MARKUP.exec(value.text)?.[0] : undefined;
  if (markup === undefined) return undefined;
  // Google cuts a name at the first character that no name has, so it still finds the group.
  const losesRule =
    kind === LineKind.UserAgent ? !/^(?:[A-Za-z_-]|\*\s)/.test(value.text) : isRule(line);
  const message = `Crawlers take the markup ${quote(markup)} as part of this value, so the line ${losesRule ? "misses" : "may miss"} what it was meant for.`;
  return fault(losesRule ? "error" : "warning", "markup-in-line", line, value, message);
}

/** A key and the start of a value that fits it. A path such as `/wiki/Sitemap:Help` is none. */
const AGENT_OR_RULE = /user-agent\s*:|(?:dis|(?<!di[sa]{1,3}))allow\s*:\s*(?:[/*]|$)/;
const OTHER_DIRECTIVE =
  /(?:crawl-delay|clean-param|content-signal|content-usage)\s*:|(?:sitemap|host|license)\s*:\s*http/;
const DIRECTIVE = `(${AGENT_OR_RULE.source})|${OTHER_DIRECTIVE.source}`;
const IN_VALUE = new RegExp(`${DIRECTIVE}|(?<!local)host: +[\\w-]+\\.`, "i");
/** A comment may mention a directive. It is glued only if it touches a word, or a row of `-` or `=`. */
const GLUE = /(?<=\w[/.*$)!]{0,3}|[-=]{5})(?<!\\[rn])/;
const IN_PROSE = new RegExp(`${GLUE.source}(?:${DIRECTIVE})`, "i");
const ADVICE = "Each directive needs a line of its own.";

export function lintGluedValue(line: Line): Fault | undefined {
  const { kind, key, value } = line;
  if (!value.text.includes(":")) return undefined;
  const isProse =
    kind === LineKind.Extension && (!isKnownExtension(key.text) || /^comment$/i.test(key.text));
  const found = (isProse ? IN_PROSE : IN_VALUE).exec(value.text);
  if (found === null) return undefined;
  const effect = isRule(line) ? "pattern before it, which then matches no URL" : "value before it";
  const message = `Crawlers miss ${quote(value.text.slice(found.index))}, and take it as part of the ${effect}. ${ADVICE}`;
  return fault(isRule(line) || found[1] ? "error" : "warning", "glued-lines", line, value, message);
}

export function lintGluedComment(line: Line): Fault | undefined {
  const comment = line.rest.text;
  const found = hasComment(line) && comment.includes(":") ? IN_PROSE.exec(comment) : null;
  if (found === null) return undefined;
  const message = `Crawlers miss ${quote(comment.slice(found.index))}, and take it as part of the comment before it. ${ADVICE}`;
  return fault(found[1] ? "error" : "warning", "glued-lines", line, line.rest, message);
}
