// npm run bench [-- --only REGEX] [-- --write]
// Prints Markdown tables. --write also puts them, and the chart, in docs/.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as reference from "robotstxt-wasm/reference";
import { chart } from "./chart.js";
import { type ContenderName, library } from "./contenders.js";
import { CORPUS_NAME } from "./inputs/corpus.js";
import { markdownTable, type Row, table, threeDigits } from "./report.js";
import { startUpMilliseconds } from "./start-up.js";
import type { Workload } from "./workload.js";
import { SECTIONS } from "./workloads/index.js";

const MEASURE = fileURLToPath(new URL("measure.js", import.meta.url));
const NODE_FLAGS = ["--expose-gc", "--max-old-space-size=8192"];
const CHARTED = ["allowed-ordinary", "lines-ordinary", "allowed-large", "first-answer"];

const { values: options } = parseArgs({ options: { only: { type: "string", default: "" }, write: { type: "boolean" } } });
if (options.write && options.only) throw new Error("--write needs a whole run, so leave out --only");
const wanted = new RegExp(options.only);

async function rightVerdicts(workload: Workload, dialect?: "rfc9309"): Promise<Uint8Array> {
  return (await workload.prepare(library("reference", reference, dialect))).run();
}

async function measureAll(workload: Workload): Promise<Row> {
  const names = workload.contenders.filter((name) => wanted.test(`${workload.id}:${name}`));
  const googleVerdicts = await rightVerdicts(workload);
  const results: Row["results"] = {};
  for (const name of names) {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${workload.id}: ${name}\r`);
    const input = name === "rfc9309" ? await rightVerdicts(workload, name) : googleVerdicts;
    const output = execFileSync(process.execPath, [...NODE_FLAGS, MEASURE, workload.id, name], { input });
    results[name] = JSON.parse(output.toString());
  }
  return { workload, results };
}

const paragraphs: string[] = [];
function say(...texts: string[]): void {
  if (process.stderr.isTTY) process.stderr.write("\x1b[K");
  paragraphs.push(...texts);
  console.log(`${texts.join("\n\n")}\n`);
}

const hardware = `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
say(
  "# Benchmark results",
  `\`npm run bench\` on the ${CORPUS_NAME}. Hardware: ${hardware}. A ratio in brackets is to the SIMD build. [Benchmarks](benchmarks.md) gives the method.`,
);

const everyRow: Row[] = [];
const isWanted = ({ id, contenders }: Workload): boolean => contenders.some((name: ContenderName) => wanted.test(`${id}:${name}`));
for (const section of SECTIONS) {
  const rows: Row[] = [];
  for (const workload of section.workloads.filter(isWanted)) rows.push(await measureAll(workload));
  if (rows.length > 0) say(`## ${section.title}`, table(rows));
  everyRow.push(...rows);
}

if (wanted.test("start-up")) {
  const rows = (["module", "commonjs"] as const).map((type) => [type, `${threeDigits(startUpMilliseconds(type))} ms`]);
  say("## Start-up", markdownTable(["Module system", "Import to first answer, over an empty process"], rows));
}

const agreements = everyRow.flatMap(({ results }) => results["robots-parser"]?.agreement ?? []);
if (agreements.length > 0) {
  const least = threeDigits(100 * Math.min(...agreements));
  say("## Answers", `Every verdict of the wasm builds equalled the reference's. robots-parser agreed on at least ${least}% of each workload.`);
}

if (options.write) {
  writeFileSync("docs/benchmark-results.md", `${paragraphs.join("\n\n")}\n`);
  writeFileSync("docs/benchmark.svg", chart(everyRow.filter(({ workload }) => CHARTED.includes(workload.id))));
}
