import { parse } from "robotstxt-wasm";
import { summarize } from "robotstxt-wasm/diff";
import { readCrawler } from "./crawler.js";
import { describeSummary } from "./diff-text.js";
import { NotTextError, nameOf, readRobots, TOO_LARGE } from "./input.js";
import { EXIT_FOUND, EXIT_OK, EXIT_TROUBLE, type Options, UsageError } from "./options.js";
import { Output } from "./output.js";
import { toJson, warn } from "./terminal.js";

const NOT_TEXT =
  "is not UTF-8 text, so it was compared as a file with no rules. What it was meant to refuse may now be open.";
const OUT_OF_WORK =
  "the files are too large or intricate to compare within the limit of work, so paths that are not listed may differ too. Try one --agent at a time, or a smaller edit.";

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
