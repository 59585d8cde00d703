import { escapeTarget, explain, type RobotsTxt } from "robotstxt-wasm";
import type { AuditRow, Crawler, CrawlerPurpose } from "robotstxt-wasm/crawlers";
import { agentOf, auditCrawler, crawlers } from "robotstxt-wasm/crawlers";
import { explainPurpose, type Purpose } from "robotstxt-wasm/directives";
import { readRobots } from "./input.js";
import { type Options, UsageError } from "./options.js";
import { spellingsOf, strictest, warnIfRelative } from "./targets.js";
import {
  columns,
  describeRule,
  describeVerdict,
  PURPOSE_NAMES,
  paint,
  print,
  printable,
  toJson,
} from "./terminal.js";

/** In the order in which they are printed. `use` is the preference that speaks to such crawlers. */
const SECTIONS: Record<CrawlerPurpose, { heading: string; use?: Purpose }> = {
  search: { heading: "Search engines", use: "search" },
  "ai-training": { heading: "AI training", use: "ai-training" },
  "ai-search": { heading: "AI search", use: "ai-input" },
  "user-fetch": { heading: "AI assistants, fetching for a user", use: "ai-input" },
  ads: { heading: "Advertising" },
  preview: { heading: "Link previews" },
  archive: { heading: "Archives" },
  seo: { heading: "SEO tools" },
  other: { heading: "Other" },
};

export async function auditFile(options: Options, args: string[]): Promise<void> {
  const [file, given = "/", ...more] = args;
  if (file === undefined || more.length > 0)
    throw new UsageError("audit needs a FILE, and takes at most one TARGET");
  const { robots } = await readRobots(file, options);
  const spellings = spellingsOf(escapeTarget(given.trim()), robots);
  const target = spellings[1] ?? spellings[0];
  const { path } = explain(robots, "*", target);
  warnIfRelative(given.trim(), path, options.dialect);
  const rows = crawlers.map((one) => strictest(spellings, (at) => auditCrawler(robots, one, at)));
  await print(options.json ? `${toJson(rows)}\n` : describeAudit(robots, rows, target, path));
}

/** How a crawler departs from the standard. Each follows the word "it". */
export function quirksOf({ fallbacks, obeysStar, obeysRules }: Crawler): string[] {
  return [
    ...fallbacks.map((name) => `takes the group for ${name} when it has none of its own`),
    ...(obeysStar ? [] : ["ignores the * group"]),
    ...(obeysRules ? [] : ["may fetch a page whatever robots.txt says"]),
  ];
}

function describeAudit(robots: RobotsTxt, rows: AuditRow[], target: string, path: string): string {
  // All sections share their columns, so the verdicts stand in one line down the page.
  const lines = columns(
    rows.map((row) => [
      row.crawler.name,
      row.crawler.operator,
      describeVerdict(row.allowed),
      detailsOf(robots, row, target),
    ]),
  );
  const sections = Object.entries(SECTIONS).map(([purpose, { heading }]) => {
    const own = rows.filter(({ crawler }) => crawler.purpose === purpose);
    const count = `${own.filter(({ allowed }) => allowed).length} of ${own.length} allowed`;
    return [
      paint("bold", `${heading}: ${count}`),
      ...own.map((row) => lines[rows.indexOf(row)]),
    ].join("\n");
  });
  return `Who may fetch ${printable(path)}\n\n${sections.join("\n\n")}\n`;
}

function detailsOf(
  robots: RobotsTxt,
  { crawler, allowed, rule, group }: AuditRow,
  target: string,
): string {
  const agent = agentOf(robots, crawler);
  const { use } = SECTIONS[crawler.purpose];
  const preference =
    use && allowed && agent ? explainPurpose(robots, agent, use, target) : undefined;
  const reasons = [
    group && (group === crawler.name ? "own group" : `as ${group}`),
    agent === null && "ignores *",
    rule !== null && printable(describeRule(rule)),
  ].filter(Boolean);
  const cautions = [
    use && preference?.answer === "no" && `line ${preference.line} refuses ${PURPOSE_NAMES[use]}`,
    !allowed && !crawler.obeysRules && "may not obey",
  ].filter(Boolean);
  return [paint("dim", reasons.join(", ")), paint("yellow", cautions.join(", "))]
    .filter(Boolean)
    .join("; ");
}
