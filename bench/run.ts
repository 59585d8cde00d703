// npm run bench [-- --only REGEX] [-- --write]
// Prints Markdown tables. --write also puts them, and the chart, in docs/.

import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chart } from "./chart.js";
import { compare } from "./compare.js";
import type { ContenderName } from "./contenders.js";
import { CORPUS_NAME } from "./inputs/corpus.js";
import { markdownTable, type Row, table, threeDigits } from "./report.js";
import { startUpMilliseconds } from "./start-up.js";
import type { Workload } from "./workload.js";
import { SECTIONS } from "./workloads/index.js";

const CHARTED = ["allowed-ordinary", "lines-ordinary", "allowed-large", "first-answer"];

const { values: options } = parseArgs({
  options: { only: { type: "string", default: "" }, write: { type: "boolean" } },
});
if (options.write && options.only)
  throw new Error("--write needs a whole run, so leave out --only");
const wanted = new RegExp(options.only);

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
const wantedOf = ({ id, contenders }: Workload): ContenderName[] =>
  contenders.filter((name) => wanted.test(`${id}:${name}`));
for (const section of SECTIONS) {
  const rows: Row[] = [];
  for (const workload of section.workloads.filter((candidate) => wantedOf(candidate).length > 0)) {
    if (process.stderr.isTTY) process.stderr.write(`\x1b[K${workload.id}\r`);
    rows.push(await compare(workload, wantedOf(workload)));
  }
  if (rows.length > 0) say(`## ${section.title}`, table(rows));
  everyRow.push(...rows);
}

if (wanted.test("start-up")) {
  const rows = (["ESM", "CommonJS"] as const).map((type) => [
    type,
    `${threeDigits(startUpMilliseconds(type))} ms`,
  ]);
  say(
    "## Start-up",
    markdownTable(["Module system", "Import to first answer, over an empty process"], rows),
  );
}

const agreements = everyRow.flatMap(({ results }) => results["robots-parser"]?.agreement ?? []);
if (agreements.length > 0) {
  const least = threeDigits(100 * Math.min(...agreements));
  say(
    "## Answers",
    `Every verdict of the wasm builds equalled the reference's. robots-parser agreed on at least ${least}% of each workload.`,
  );
}

if (options.write) {
  writeFileSync("docs/benchmark-results.md", `${paragraphs.join("\n\n")}\n`);
  writeFileSync(
    "docs/benchmark.svg",
    chart(everyRow.filter(({ workload }) => CHARTED.includes(workload.id))),
  );
}
