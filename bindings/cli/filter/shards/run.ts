// `filter --out-dir`: many files of rows, on every core. A run that is resumed gives what a fresh one would.

import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { version } from "../../../../package.json";
import { blocksOf } from "../../../addons/archive/bytes.js";
import { chunksOf } from "../../input.js";
import type { Options } from "../../options.js";
import type { Output } from "../../output.js";
import type { Tally } from "../../tally.js";
import { countOf, isoTime, toJson, warn, withProgress } from "../../terminal.js";
import { addCounts, type Counts, hasReport, type Judge, noCounts } from "../sieve.js";
import type { Shard } from "./folder.js";
import { finishedEntry, requireKnownFiles, requireRows, requireSameRecipe } from "./folder.js";
import { endJob, filterBy, startJob } from "./job.js";
import { type Entry, type Fingerprint, Manifest, type Recipe, stampOf } from "./manifest.js";

/** With those that `recipeOf` names, all the options that bear on what a shard's output holds. */
const DECIDING_OPTIONS = [
  ...(["all-agents", "dialect", "purpose", "fetch", "user-agent", "invert", "annotate"] as const),
  ...(["url-field", "url-column", "no-header", "no-quotes"] as const),
];

/** Two spellings of one choice, such as a default and its name, give the same recipe. */
function recipeOf(options: Options, agent: string[]): Recipe {
  return {
    agent,
    ...Object.fromEntries(DECIDING_OPTIONS.map((name) => [name, options[name]])),
    forbidden: options.forbidden ?? "allow",
    keep: options.keep && [...new Set(options.keep)].sort(),
    "as-of": isoTime(options["as-of"]) ?? undefined,
  };
}

/** Call `check`, `begin` and `run`, in that order. */
export class ShardRun {
  /** The shards that need no more work, by name. */
  readonly #finished = new Map<string, Entry>();
  readonly #manifest: Manifest;
  #recipe: Recipe = {};
  #recipeId = "";

  constructor(
    folder: string,
    private readonly shards: Shard[],
    private readonly options: Options,
    private readonly tally: Tally,
  ) {
    this.#manifest = new Manifest(folder);
  }

  /** @throws when the folder holds what this run would not have made. It writes nothing. */
  async check(agents: string[], ruleFiles: string[]): Promise<void> {
    const { rejected = [], summary = [] } = this.options;
    this.#recipe = recipeOf(this.options, agents);
    requireKnownFiles(this.#manifest, this.shards, ruleFiles.concat(rejected, summary));
    requireSameRecipe(this.#manifest, this.#recipe);
    for (const shard of this.shards) {
      const entry = await finishedEntry(this.#manifest, shard);
      if (entry !== undefined && this.#isEnough(entry)) this.#finished.set(shard.name, entry);
      else await requireRows(shard);
    }
  }

  /** Makes the checks that need the saved responses, given their digest, and then the first writes. */
  begin(digest: string | undefined): void {
    // A stream can print what is left and end with status 2, but a file would look finished.
    this.tally.requireNoLoss();
    const recipe = { ...this.#recipe, responses: digest };
    requireSameRecipe(this.#manifest, recipe);
    this.#recipeId = this.#manifest.addRecipe(recipe);
    for (const entry of this.#finished.values()) {
      for (const url of entry.truncated) this.tally.truncated.add(url);
      // With its new stamps, a file that was copied need not be read the next time.
      if (entry !== this.#manifest.entries.get(entry.name)) this.#manifest.add(entry);
    }
  }

  /** Of the finished shards, in the order of the arguments. */
  get counts(): Counts & { byShard?: Record<string, Counts> } {
    const byShard = this.shards.flatMap(({ name }) => {
      const entry = this.#finished.get(name);
      return entry === undefined ? [] : [[name, entry.counts] as const];
    });
    const total = byShard.map(([, counts]) => counts).reduce(addCounts, noCounts());
    return { ...total, byShard: Object.fromEntries(byShard) };
  }

  /** A shard that fails gives no file, and costs no other. */
  async run(judge: Judge, rejected: Output | undefined): Promise<void> {
    const { jobs = availableParallelism(), "out-dir": folder } = this.options;
    const skipped = this.#finished.size;
    const todo = this.shards.filter(({ name }) => !this.#finished.has(name));
    let judged = 0;
    const judgeAndCount: Judge = async (urls) => {
      const judgement = await judge(urls);
      judged += judgement.verdicts.length;
      return judgement;
    };
    const queue = todo.values();
    const keepOneJobBusy = async (): Promise<void> => {
      let job: ChildProcess | undefined;
      for (const shard of queue) {
        job ??= startJob();
        try {
          await this.#filter(shard, job, judgeAndCount);
        } catch (error) {
          warn(`${shard.input} was not filtered: ${(error as Error).message}`);
          await endJob(job);
          job = undefined;
          this.#removeUnfinished(shard);
        }
      }
      await endJob(job);
    };
    const written = (): number => this.#finished.size - skipped;
    await withProgress(
      (seconds) =>
        `${written().toLocaleString("en")} of ${countOf(todo.length, "shard")} written, ${countOf(judged, "line")} read, ${Math.round(judged / seconds).toLocaleString("en")} a second`,
      Promise.all(Array.from({ length: jobs }, keepOneJobBusy)),
    );

    const { inputs, kept } = this.counts;
    warn(
      `${countOf(written(), "shard")} written${skipped > 0 ? ` and ${skipped.toLocaleString("en")} skipped, as already in ${folder}` : ""}: ${kept.toLocaleString("en")} of ${countOf(inputs, "row")} kept`,
    );
    if (rejected !== undefined) await this.#joinRejected(rejected);
    if (written() < todo.length)
      throw new Error(
        `${countOf(todo.length - written(), "shard")} gave no file: mend the cause, and run this again`,
      );
  }

  /** If not, the shard is filtered again: for the reports, or for --strict to find its invalid rows. */
  #isEnough(entry: Entry): boolean {
    const { options } = this;
    return (
      entry.version === version &&
      (entry.hasReasons || !hasReport(options)) &&
      (entry.rejected !== undefined || options.rejected === undefined) &&
      !(options.strict && entry.counts.byReason.invalid)
    );
  }

  async #filter(shard: Shard, job: ChildProcess, judge: Judge): Promise<void> {
    const [manifest, options] = [this.#manifest, this.options];
    const { name, output } = shard;
    this.#removeUnfinished(shard);
    const workFolder = manifest.pathFor(name, "unfinished");
    mkdirSync(workFolder);
    // With a name of its own, it cannot be taken for the file of another run on the same shard.
    const keptPath = join(workFolder, randomUUID());
    const rejectedPath = options.rejected === undefined ? undefined : `${keptPath}.rejected`;
    const filtered = await filterBy(job, { shard, options, keptPath, rejectedPath }, judge);

    // In this order, a kill at any point leaves either no output or one that the manifest describes.
    rmSync(output, { force: true });
    const entry: Entry = {
      name,
      recipeId: this.#recipeId,
      version,
      hasReasons: hasReport(options),
      truncated: options.fetch ? [...this.tally.truncated] : [],
      ...filtered,
      rejected:
        filtered.rejected &&
        moved(filtered.rejected, rejectedPath as string, manifest.pathFor(name, "rejected")),
    };
    manifest.add(entry);
    manifest.add({ ...entry, output: moved(entry.output, keptPath, output) });
    this.#removeUnfinished(shard);
    this.#finished.set(name, entry);
  }

  #removeUnfinished({ name }: Shard): void {
    rmSync(this.#manifest.pathFor(name, "unfinished"), { recursive: true, force: true });
  }

  /** The lines get their `file` only now, since an earlier run may have spelt the path another way. */
  async #joinRejected(rejected: Output): Promise<void> {
    for (const { name, input } of this.shards) {
      if (!this.#finished.has(name)) continue;
      const start = `{"file":${toJson(input)},`;
      for await (const { bytes } of blocksOf(chunksOf(this.#manifest.pathFor(name, "rejected"))))
        await rejected.write(bytes.toString().replace(/^\{/gm, () => start));
    }
  }
}

/** Renames a file, which changes its stamp. */
function moved({ sha256 }: Fingerprint, from: string, to: string): Fingerprint {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  return { sha256, stamp: stampOf(to) };
}
