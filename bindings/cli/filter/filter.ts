// `filter` and `origins`, the subcommands that read a stream of URLs or rows.

import { robotsUrl } from "robotstxt-wasm/cache";
import { version } from "../../../package.json";
import { namesOf, readOneCrawler } from "../crawler.js";
import { requireOwnFile, STANDARD_INPUT } from "../input.js";
import { type Options, UsageError } from "../options.js";
import { Output } from "../output.js";
import { batchesOf, standardInput } from "../rows/read.js";
import { listSaved } from "../saved.js";
import { Tally } from "../tally.js";
import { countOf, print, printable, toJson, withProgress } from "../terminal.js";
import { rulesByFetching, rulesOfFile, rulesOfResponses } from "./rules.js";
import { listShards } from "./shards/folder.js";
import { ShardRun } from "./shards/run.js";
import { type Judge, noCounts, sift } from "./sieve.js";

export async function filter(options: Options, args: string[]): Promise<void> {
  const { responses = [], store = [], "agents-file": lists = [], "out-dir": folder } = options;
  const files = folder === undefined ? args : [];
  requireOneSourceOfRules(options, files);
  const ruleFiles = files.concat(listSaved(responses), store, lists);
  if (folder === undefined && ruleFiles.includes(STANDARD_INPUT))
    throw new UsageError(
      "filter reads its URLs from standard input, so the rules must come from a file",
    );
  const crawler = await readOneCrawler(options);
  const agent = namesOf(crawler);
  const shards = folder === undefined ? [] : listShards(args, folder);
  const used = ruleFiles.concat(shards.flatMap(({ input, output }) => [input, output]));
  requireOwnFile("--rejected", options.rejected, used);
  requireOwnFile("--summary", options.summary, used.concat(options.rejected ?? []));

  // Saved responses can take minutes to read, so the output folder is checked first.
  const tally = new Tally(options);
  const shardRun = folder === undefined ? undefined : new ShardRun(folder, shards, options, tally);
  await shardRun?.check(agent, ruleFiles);
  const [file] = files;
  const { judge, digest, close } =
    file === undefined
      ? await (options.fetch ? rulesByFetching : rulesOfResponses)(crawler, options, tally)
      : await rulesOfFile(crawler, options, tally, file);
  shardRun?.begin(digest);

  const [rejected, summary] = [options.rejected, options.summary].map((path) =>
    path === undefined ? undefined : Output.toFile(path),
  );
  const input = shardRun ?? standardInputRun(options, tally);
  let complete = false;
  try {
    await input
      .run(judge, rejected)
      .finally(() => rejected?.close())
      .finally(close)
      .finally(() => tally.report());
    tally.requireNoLoss();
    complete = true;
  } finally {
    // How many jobs there were has no bearing on the result, so the summary leaves it out.
    const given = { ...options.asTyped, jobs: undefined, agent, dialect: options.dialect, file };
    const { inputs, kept, keptUnjudged, ...leftOut } = input.counts;
    const losses = { damaged: tally.damaged, truncated: tally.truncated.size };
    const counts = { inputs, kept, keptUnjudged, ...losses, ...leftOut };
    // `toJson` hides the password of a FILE that is a URL.
    const safe = JSON.parse(toJson({ version, options: given, complete, ...counts }));
    await summary?.write(`${JSON.stringify(safe, null, 2)}\n`);
    await summary?.close();
  }
}

function requireOneSourceOfRules({ responses, fetch }: Options, files: readonly string[]): void {
  if (files.length + Number(responses !== undefined) + Number(fetch === true) === 1) return;
  const hint =
    responses && files.length > 0
      ? ". For several saved files, give --responses their folder, or repeat it. For files of rows, give --out-dir"
      : "";
  throw new UsageError(
    `filter needs exactly one of FILE, --responses and --fetch, and reads its URLs from standard input${hint}`,
  );
}

function standardInputRun(options: Options, tally: Tally): Pick<ShardRun, "run" | "counts"> {
  const counts = noCounts();
  const describe = (seconds: number): string =>
    `${countOf(counts.inputs, "line")} read, ${counts.kept.toLocaleString("en")} printed, ${Math.round(counts.inputs / seconds).toLocaleString("en")} a second`;
  // `--keep unknown-origin` is for sites that said nothing, and not for refusals that were lost.
  const keep = options.keep?.filter((kind) => kind !== "unknown-origin" || !tally.hasLostRules);
  const kept = process.stdout.isTTY ? { write: printForTerminal } : Output.standard();
  function run(judge: Judge, rejected: Output | undefined): Promise<void> {
    const outputs = { kept, rejected, counts };
    return withProgress(describe, sift(standardInput, judge, { ...options, keep }, outputs));
  }
  return { run, counts };
}

/** Line ends and the tabs of a table are the only controls that stay. */
function printForTerminal(output: Buffer): Promise<void> {
  const text = output.toString().replaceAll("\r\n", "\n");
  return print(text.replace(/[^\n\t]+/g, printable));
}

export async function origins(options: Options, args: string[]): Promise<void> {
  if (args.length > 0)
    throw new UsageError("origins takes no FILE: it reads its URLs from standard input");
  for await (const { ends, urls } of batchesOf(standardInput, options))
    await print(ends.map((_, index) => `${robotsUrlOrBlank(urls.textAt(index))}\n`).join(""));
}

function robotsUrlOrBlank(line: string): string {
  try {
    return printable(robotsUrl(line));
  } catch {
    return "";
  }
}
