import {
  allowed,
  type Dialect,
  matchedRule,
  type Notice,
  parse,
  type RobotsTxt,
  type Rule,
  validUserAgent,
} from "robotstxt-wasm";
import { type Finding, lint } from "robotstxt-wasm/syntax";

export interface Question {
  readonly text: string;
  /** The opened file, until it is edited. Its text may hide what is wrong with its bytes. */
  readonly bytes: Uint8Array | undefined;
  readonly agent: string;
  readonly dialect: Dialect;
  readonly urls: string;
}

export interface Judged {
  readonly url: string;
  readonly verdict: "allowed" | "disallowed" | "invalid";
  readonly rule: Rule | null;
}

export interface Analysis {
  readonly findings: Finding[];
  readonly verdicts: Judged[];
  readonly notes: string[];
}

const NOTICES: Record<Notice, string> = {
  truncated: "Only the first 4 MiB of the file is read.",
  "utf-16": "The file is UTF-16, in which crawlers find no rules.",
  html: "The file is a web page, so it has no rules.",
};

export function analyse({ text, bytes, agent, dialect, urls }: Question): Analysis {
  const robots = parse(bytes ?? text, { dialect });
  const notes = robots.notices.map((notice) => NOTICES[notice]);
  if (agent !== "*" && !validUserAgent(agent, dialect))
    notes.push("No group can name this agent in this dialect, so the * groups apply.");
  if (dialect !== "google")
    notes.push(
      "Colours and findings show Google's reading. The verdicts follow the chosen dialect.",
    );

  // Offsets into bytes do not fit the text, so these findings keep only their line.
  const ofBytes = lint(bytes ?? "")
    .filter(({ code }) => code === "not-utf8")
    .map((finding) => ({ ...finding, start: 0, end: 0, column: 1 }));
  const ofText = robots.notices.includes("utf-16") ? [] : lint(text);
  const targets = urls
    .split("\n")
    .map((url) => url.trim())
    .filter((url) => url !== "");
  return {
    notes,
    findings: [...ofBytes, ...ofText],
    verdicts: targets.map((url) => judge(robots, agent, dialect, url)),
  };
}

function judge(robots: RobotsTxt, agent: string, dialect: Dialect, url: string): Judged {
  try {
    // People paste URLs as the address bar shows them, but crawlers request them escaped.
    const target = dialect === "gopher" ? url : url.replace(/[^!-~]+/g, encodeURIComponent);
    return {
      url,
      verdict: allowed(robots, agent, target) ? "allowed" : "disallowed",
      rule: matchedRule(robots, agent, target),
    };
  } catch {
    return { url, verdict: "invalid", rule: null };
  }
}
