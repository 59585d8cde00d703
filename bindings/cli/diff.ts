import { parse } from "robotstxt-wasm";
import type { ChangeWithEffect, DelayChange, TrainingChange } from "robotstxt-wasm/diff";
import { type SharedChanges, type Summary, summarize } from "robotstxt-wasm/diff";
import { readCrawler } from "./crawler.js";
import { NotTextError, nameOf, readRobots, TOO_LARGE } from "./input.js";
import { EXIT_FOUND, EXIT_OK, EXIT_TROUBLE, type Options, UsageError } from "./options.js";
import { Output } from "./output.js";
import { countOf, describeRule, paint, printable, toJson, warn } from "./terminal.js";

const NOT_TEXT =
  "is not UTF-8 text, so it was compared as a file with no rules. What it was meant to refuse may now be open.";
const OUT_OF_WORK =
  "the files are too large or intricate to compare within the limit of work, so paths that are not listed may differ too. Try one --agent at a time, or a smaller edit.";
/** The rest are counted. `--json` has them all. */
const MAX_LISTED = 100;
const LABEL_WIDTH = "site closes".length;

export async function diffFiles(options: Options, files: string[]): Promise<number> {
  if (files.length !== 2) throw new UsageError("diff needs two files: BEFORE and AFTER");
  const [beforeFile, afterFile] = files as [string, string];
  const isForOneCrawler = options.agent ?? options["all-agents"] ?? options.fallbacks;
  const agent = isForOneCrawler ? (await readCrawler(options)).agent : undefined;

  const gaps: string[] = [];
  // Whoever mends a file that is not text still wants to see what the new one refuses.
  const { robots: before } = await readRobots(beforeFile, options).catch((error) => {
    if (!(error instanceof NotTextError)) throw error;
    gaps.push(`Incomplete: ${nameOf(beforeFile)} ${NOT_TEXT}`);
    return { robots: parse("", { dialect: options.dialect }) };
  });
  const { robots: after } = await readRobots(afterFile, options);
  const summary = summarize(before, after, { agent });
  if (!summary.complete) {
    const cut = files[[before, after].findIndex(({ notices }) => notices.includes("truncated"))];
    const cause = cut && `${nameOf(cut)} ${TOO_LARGE}, and the rest of it was not compared.`;
    gaps.push(`Incomplete: ${cause ?? OUT_OF_WORK}`);
  }

  if (options.json) gaps.forEach(warn);
  const text = options.json
    ? `${toJson({ ...summary, complete: gaps.length === 0 })}\n`
    : describeSummary(summary, gaps);
  await Output.standard({ outlivesReader: true }).write(text);
  if (gaps.length > 0) return EXIT_TROUBLE;
  const { changes, training, delays, sitemaps } = summary;
  const found = [changes, training, delays, sitemaps.added, sitemaps.removed];
  return found.some(({ length }) => length > 0) ? EXIT_FOUND : EXIT_OK;
}

/** `gaps` say why the comparison is incomplete, if it is. */
function describeSummary(
  { changes, byAgents, training, delays, sitemaps }: Summary,
  gaps: readonly string[],
): string {
  const paragraphs = [
    ...byAgents.map((shared) => describeShared("For", shared, describeChange)),
    ...training.map((shared) => describeShared("AI training, for", shared, describeTraining)),
    listed(delays, describeDelay),
    listed(sitemaps.removed, (url) => `Sitemap removed: ${printable(url)}`),
    listed(sitemaps.added, (url) => `Sitemap added: ${printable(url)}`),
  ].filter((lines) => lines.length > 0);
  if (gaps.length > 0) paragraphs.push(gaps.map((gap) => paint("bold", printable(gap))));
  else if (paragraphs.length === 0) return "No change: every path has the same verdict.\n";
  else if (changes.length === 0)
    paragraphs.push([
      training.length > 0 ? "What may be crawled is the same." : "Every path has the same verdict.",
    ]);
  return `${paragraphs.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function listed<Item>(items: readonly Item[], describe: (item: Item) => string): string[] {
  const lines = items.slice(0, MAX_LISTED).map(describe);
  const left = items.length - lines.length;
  if (left > 0) lines.push(`… and ${left.toLocaleString("en")} more, which --json lists`);
  return lines;
}

function describeAgents(agents: readonly string[]): string {
  return listed(agents, (agent) =>
    agent === "*" ? "* (any crawler with no group of its own)" : printable(agent),
  ).join(", ");
}

function describeShared<Item>(
  heading: string,
  { agents, changes }: SharedChanges<Item>,
  describe: (change: Item) => string,
): string[] {
  return [paint("bold", `${heading} ${describeAgents(agents)}:`), ...listed(changes, describe)];
}

function describeChange({ effect, path, before, after }: ChangeWithEffect): string {
  const extent = effect.startsWith("site") ? " and every path that no other rule covers" : "";
  const reasons = [before, after].map(({ rule }) => (rule ? describeRule(rule) : "no rule"));
  return row(after.allowed, effect.replace("-", " "), path + extent, reasons);
}

function describeTraining({ siteWide, path, before, after }: TrainingChange): string {
  const extent = siteWide ? " and every path that no other line covers" : "";
  const reasons = [before, after].map(({ allowed, line }) => {
    if (line === null) return "not refused";
    return `${allowed ? "let through" : "refused"} by line ${line}`;
  });
  return row(after.allowed, after.allowed ? "not refused" : "refused", path + extent, reasons);
}

function row(opens: boolean, label: string, paths: string, [was, now]: string[]): string {
  const reason = paint("dim", printable(`(was ${was}; now ${now})`));
  return `  ${paint(opens ? "yellow" : "red", label.padEnd(LABEL_WIDTH))}  ${printable(paths)}  ${reason}`;
}

function describeDelay({ agents, before, after }: DelayChange): string {
  const [was, now] = [before, after].map((seconds) =>
    seconds === null ? "none" : countOf(seconds, "second"),
  );
  return `Crawl-delay for ${describeAgents(agents)}: was ${was}, now ${now}`;
}
