import { LineKind } from "../../../engine/index.js";
import { isSiteWide } from "../../directives/common.js";
import { isEmpty, type Line, startsAsPath } from "../line.js";
import { type Fault, fault, quote } from "./findings.js";

/** A `$` just before the last character, or after a file extension. */
const DOLLAR_MEANT_AS_END = /\$[*$/]$|\.\w{1,8}\$./;
/** A separator, and then the start of another path: `/a,/b`, `/*.gif,*.png` or `/a/,*.pdf`. */
const NEXT_PATH = /[,;|，][ \t]*\/\*?(?:[\w.?~%-]|[^ -~])|(?:\.\w{1,8}\$?|\w\/)[,;|][ \t]*\*\.\w/;
/** A scheme and a host, or a host alone: `s.example/p` and `shop.com`, but not `index.php/p` or `a.pdf`. */
const ORIGIN =
  /^(?:[a-z]+:\/\/|www\.)[^/?]*|^[\w-][\w.-]*\.(?:(?!(?:php|[sx]?html?|as[hmp]x?|jsp|cgi|cfm|do|js)\b)[a-z]{2,}(?::\d+)?(?=\/)|(?:com|org|net)$)/i;
/** A file type or a query, which is meant wherever it stands in a URL. */
const END_OF_URL = /^(?:[?&]|\.\w{2,4}\$?$)/;
/** A `#` and then one word, or what starts a route. A remark has a blank before or among its words. */
const FRAGMENT = /^#(?:[!/*?]|[^\s#]*(?:$|\s+#))/;

export function lintPattern(line: Line): Fault | undefined {
  const { value } = line;
  if (isEmpty(value)) return undefined;
  if (startsAsPath(value.text) && NEXT_PATH.test(value.text)) {
    const message =
      "Crawlers read this as one long pattern, which misses each of the paths in it. Give each path its own line.";
    return fault("error", "several-paths", line, value, message);
  }
  if (!startsAsPath(value.text) || /[ \t]/.test(value.text)) {
    return fault("error", "pattern-never-matches", line, value, () => explainMiss(value.text));
  }
  if (DOLLAR_MEANT_AS_END.test(value.text)) {
    const message = 'Only a final "$" ends the path. This one matches a dollar sign in the URL.';
    return fault("warning", "dollar-inside", line, value, message);
  }
  const message = 'This "$" is not final, so it matches a dollar sign in the URL.';
  return /\$./.test(value.text) ? fault("info", "dollar-inside", line, value, message) : undefined;
}

/** It suggests a pattern but offers no fix, because a working rule would start to block pages. */
function explainMiss(pattern: string): string {
  const reason = startsAsPath(pattern)
    ? "URLs have no raw blanks"
    : ORIGIN.test(pattern)
      ? "patterns are compared with the path, not with the whole URL"
      : 'every path starts with "/" and this starts with neither "/" nor "*"';
  const path = pattern
    .replace(/^["'“‘]|["'”’]$/g, "")
    .replace(ORIGIN, "")
    .replace(/^\.{0,2}[/\\]/, "/");
  const start = startsAsPath(path) ? "" : END_OF_URL.test(path) ? "/*" : "/";
  const meant = start + path.replace(/[ \t]/g, "%20");
  const advice = /\s[/*]/.test(pattern)
    ? "Give each path its own line"
    : `You may mean ${quote(meant)}${meant === "/" ? ", which is the whole site" : ""}`;
  return `This rule matches no URL, because ${reason}. ${advice}.`;
}

/** For a rule. A comment that touches its pattern may be meant as part of it. */
export function lintCutPattern(line: Line): Fault | undefined {
  const { kind, value, rest } = line;
  if (rest.start !== value.end || !startsAsPath(value.text) || !FRAGMENT.test(rest.text))
    return undefined;
  const closesSite = kind === LineKind.Disallow && isSiteWide(value.text);
  const effect = closesSite
    ? "closes the whole site"
    : `${kind === LineKind.Allow ? "opens" : "closes"} every URL that matches that`;
  const message = `"#" starts a comment, so crawlers read this pattern as ${quote(value.text)}, and it ${effect}. No rule can match a URL's "#" or what follows it.`;
  const span = { start: value.start, end: rest.end };
  return fault(closesSite ? "error" : "warning", "comment-cuts-pattern", line, span, message);
}
