import { type ChildProcess, fork } from "node:child_process";
import * as reference from "robotstxt-wasm/reference";
import { type ContenderName, library } from "./contenders.js";
import type { Row } from "./report.js";
import type { Measurement, Workload } from "./workload.js";

const MEASURE = new URL("measure.js", import.meta.url);
const NODE_FLAGS = ["--expose-gc", "--max-old-space-size=8192"];
const ROUNDS = 5;

/** The child's next message, which may be its answer to `question`. */
function hear<Answer>(child: ChildProcess, question?: Uint8Array | "sample"): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(`${child.spawnargs.slice(-2).join(": ")} failed`));
    child.once("exit", fail).once("message", (answer) => {
      child.off("exit", fail);
      resolve(answer as Answer);
    });
    if (question !== undefined) child.send(question);
  });
}

async function rightVerdicts(workload: Workload, dialect?: "rfc9309"): Promise<Uint8Array> {
  return (await workload.prepare(library("reference", reference, dialect))).run();
}

/**
 * Measures each contender in its own process. They take turns, one at a time, so that a slow spell
 * of the machine falls on all alike, and each gets the median of its samples.
 */
export async function compare(workload: Workload, names: readonly ContenderName[]): Promise<Row> {
  const googleVerdicts = await rightVerdicts(workload);
  const runners: { name: ContenderName; child: ChildProcess; samples: Measurement[] }[] = [];
  try {
    for (const name of names) {
      const verdicts = name === "rfc9309" ? await rightVerdicts(workload, name) : googleVerdicts;
      const child = fork(MEASURE, [workload.id, name], {
        execArgv: NODE_FLAGS,
        serialization: "advanced",
      });
      runners.push({ name, child, samples: [] });
      await hear(child);
      await hear(child, verdicts);
    }
    const rounds = (workload.measures ?? "time") === "time" ? ROUNDS : 1;
    for (let round = 0; round < rounds; round++) {
      for (const { child, samples } of runners) samples.push(await hear(child, "sample"));
    }
  } finally {
    for (const { child } of runners) child.kill();
  }
  const medians = runners.map(({ name, samples }) => [
    name,
    samples.sort((a, b) => a.value - b.value)[samples.length >> 1],
  ]);
  return { workload, results: Object.fromEntries(medians) };
}
