// A job is a process that unzips, reads and zips one shard at a time. It sends only the URLs to the
// command, which holds the one copy of the rules. Worker threads would not do: they share one pool of
// four threads for zlib, which is most of the work.

import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bin, name } from "../../../../package.json";
import type { Options } from "../../options.js";
import { Output } from "../../output.js";
import type { Source } from "../../rows/read.js";
import { UrlLines } from "../../rows/url-lines.js";
import { warn } from "../../terminal.js";
import { type Judge, type Judgement, noCounts, sift } from "../sieve.js";
import type { Shard } from "./folder.js";
import { type Filtered, fingerprintOf, stampOf } from "./manifest.js";
import { chunksOfShard } from "./unpack.js";

/** The argument that makes the command's program a job. */
export const JOB_ARGUMENT = "--shard-job";

interface Task {
  readonly shard: Shard;
  readonly options: Options;
  /** Where to write. The command moves these files into place once they are whole. */
  readonly keptPath: string;
  readonly rejectedPath: string | undefined;
}

/** Judgements come in the order in which they were asked for. */
type ToJob = { task: Task } | { judgement: Judgement };
type FromJob = { urls: Buffer } | { warning: string } | { failure: string } | { done: Filtered };

export function startJob(): ChildProcess {
  const home = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  return fork(join(home, bin.robotstxt), [JOB_ARGUMENT], {
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
}

/** The command's end: hands a job its task, and judges its URLs until it is done. */
export function filterBy(job: ChildProcess, task: Task, judge: Judge): Promise<Filtered> {
  return new Promise((resolve, reject) => {
    const send = (message: ToJob): void =>
      void job.send(message, (error) => error && reject(error));
    let answered = Promise.resolve();
    for (const event of ["error", "exit", "message"]) job.removeAllListeners(event);
    job.on("error", reject);
    job.on("exit", (status, signal) =>
      reject(new Error(`its process ended: ${signal ?? `status ${status}`}`)),
    );
    job.on("message", (message: FromJob) => {
      if ("warning" in message) return warn(`${task.shard.input}: ${message.warning}`);
      if ("failure" in message) return reject(new Error(message.failure));
      if ("done" in message) return resolve(message.done);
      const judging = async () => judge(new UrlLines(message.urls));
      answered = Promise.all([judging(), answered]).then(
        ([judgement]) => send({ judgement }),
        reject,
      );
    });
    send({ task });
  });
}

/** Once it has ended, it writes to no file. */
export async function endJob(job: ChildProcess | undefined): Promise<void> {
  if (job === undefined || (job.exitCode ?? job.signalCode) !== null) return;
  if (job.connected) job.disconnect();
  await new Promise((resolve) => job.on("exit", resolve).on("error", resolve));
}

/** The job's end. */
export function workOnShards(): void {
  const send = (message: FromJob): void => void process.send?.(message, undefined, {}, () => {});
  const waiting: ((judgement: Judgement) => void)[] = [];
  const judge: Judge = ({ bytes }) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      send({ urls: bytes });
    });
  process.on("message", (message: ToJob) => {
    if ("judgement" in message) return waiting.shift()?.(message.judgement);
    filterShard(message.task, judge, (warning) => send({ warning })).then(
      (done) => send({ done }),
      (error: Error) => send({ failure: error.message }),
    );
  });
  // The command has ended or was killed.
  process.on("disconnect", () => process.exit());
}

/** After a failure the command ends this process, which closes the files. */
async function filterShard(
  { shard, options, keptPath, rejectedPath }: Task,
  judge: Judge,
  warn: Source["warn"],
): Promise<Filtered> {
  const input = await fingerprintOf(shard.input);
  const source: Source = { name: "it", chunks: () => chunksOfShard(shard.input), warn };
  const kept = Output.toFile(keptPath, shard.output);
  const rejected = rejectedPath === undefined ? undefined : Output.toFile(rejectedPath);
  const counts = noCounts();
  await sift(source, judge, options, { kept, rejected, counts });
  await Promise.all([kept.close(), rejected?.close()]);
  if (stampOf(shard.input) !== input.stamp) throw new Error("it changed while it was read");
  return {
    input,
    output: await fingerprintOf(keptPath),
    rejected: rejectedPath === undefined ? undefined : await fingerprintOf(rejectedPath),
    counts,
  };
}
