#!/usr/bin/env node
import { check } from "./check.js";
import { filter } from "./filter.js";
import { HELP } from "./help.js";
import { lintFiles } from "./lint.js";
import { EXIT_OK, EXIT_TROUBLE, UsageError } from "./options.js";
import { warn } from "./terminal.js";
import { tree } from "./tree.js";

const COMMANDS = new Map<string, (args: string[]) => Promise<number>>([
  ["check", check],
  ["filter", filter],
  ["lint", lintFiles],
  ["tree", tree],
]);

async function run([name, ...args]: string[]): Promise<number> {
  if (name === "help" || [name, ...args].some((word) => word === "--help" || word === "-h")) {
    process.stdout.write(HELP);
    return EXIT_OK;
  }
  const command = COMMANDS.get(name ?? "");
  if (command !== undefined) return command(args);
  const expected = `expected one of ${[...COMMANDS.keys()].join(", ")}`;
  throw new UsageError(
    name === undefined ? `no command: ${expected}` : `unknown command "${name}": ${expected}`,
  );
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all it wants.
  if (error.code === "EPIPE") process.exit();
  warn(`cannot write the output: ${error.message}`);
  process.exit(EXIT_TROUBLE);
});
// With nowhere left to report to, a closed standard error must not stop the work.
process.stderr.on("error", () => {});

try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  warn((error as Error).message);
  if (error instanceof UsageError) process.stderr.write('Run "robotstxt --help" for usage.\n');
  process.exitCode = EXIT_TROUBLE;
}
