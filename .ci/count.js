// Adds up vitest's JSON reports. Everything is installed in CI, so a skipped test is a fault too.

import { readFileSync } from "node:fs";

const reports = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
const total = (name) => reports.reduce((sum, report) => sum + report[name], 0);
const skipped = total("numPendingTests");

console.log(
  `${total("numPassedTests")} passed, ${total("numFailedTests")} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`,
);
process.exitCode = skipped === 0 && reports.every((report) => report.success) ? 0 : 1;
