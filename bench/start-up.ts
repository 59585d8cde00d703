import { execFileSync } from "node:child_process";

const ROUNDS = 41;

const FIRST_ANSWER = `const robots = parse("User-agent: *\\nDisallow: /a");
if (allowed(robots, "ExampleBot", "https://example.com/a")) process.exit(1);`;

const PROGRAMS = {
  module: `import { parse, allowed } from "robotstxt-wasm"; ${FIRST_ANSWER}`,
  commonjs: `const { parse, allowed } = require("robotstxt-wasm"); ${FIRST_ANSWER}`,
};

function milliseconds(inputType: string, program: string): number {
  const start = performance.now();
  execFileSync(process.execPath, [`--input-type=${inputType}`, "--eval", program]);
  return performance.now() - start;
}

/** How much longer than an empty process one takes to a first answer: the median of paired runs. */
export function startUpMilliseconds(inputType: keyof typeof PROGRAMS): number {
  const extra = Array.from(
    { length: ROUNDS },
    () => milliseconds(inputType, PROGRAMS[inputType]) - milliseconds(inputType, "0"),
  );
  return extra.sort((a, b) => a - b)[ROUNDS >> 1] as number;
}
