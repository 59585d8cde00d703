import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROUNDS = 41;

const FIRST_ANSWER = `const robots = parse("User-agent: *\\nDisallow: /a");
if (allowed(robots, "ExampleBot", "https://example.com/a")) process.exit(1);`;

const PROGRAMS = {
  ESM: {
    extension: "mjs",
    text: `import { parse, allowed } from "robotstxt-wasm"; ${FIRST_ANSWER}`,
  },
  CommonJS: {
    extension: "cjs",
    text: `const { parse, allowed } = require("robotstxt-wasm"); ${FIRST_ANSWER}`,
  },
};

function saved(name: string, text: string): string {
  const path = fileURLToPath(new URL(name, import.meta.url));
  writeFileSync(path, text);
  return path;
}

function milliseconds(path: string): number {
  const start = performance.now();
  // With no environment, so that settings such as extra certificates add no noise to either side.
  execFileSync(process.execPath, [path], { env: {} });
  return performance.now() - start;
}

/** How much longer than an empty program one takes to a first answer: the median of paired runs. */
export function startUpMilliseconds(system: keyof typeof PROGRAMS): number {
  const { extension, text } = PROGRAMS[system];
  const [empty, program] = [
    saved(`empty.${extension}`, ""),
    saved(`first-answer.${extension}`, text),
  ];
  const extra = Array.from({ length: ROUNDS }, () => milliseconds(program) - milliseconds(empty));
  return extra.sort((a, b) => a - b)[ROUNDS >> 1] as number;
}
