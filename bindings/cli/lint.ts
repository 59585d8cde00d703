import { type Finding, lint } from "../syntax/index.js";
import { codeFrame } from "./code-frame.js";
import { fixFile } from "./fix.js";
import { nameOf, readBody, STANDARD_INPUT } from "./input.js";
import { EXIT_FOUND, EXIT_OK, EXIT_TROUBLE, readArguments, UsageError } from "./options.js";
import { countOf, print, toJsonLine, warn } from "./terminal.js";

export async function lintFiles(args: string[]): Promise<number> {
  const { values, positionals: files } = readArguments(args, {
    json: { type: "boolean" },
    fix: { type: "boolean" },
  });
  if (files.length === 0) throw new UsageError("lint needs at least one FILE");
  if (values.fix && files.includes(STANDARD_INPUT))
    throw new UsageError("--fix cannot rewrite standard input");

  let status = EXIT_OK;
  const all: (Finding & { file: string })[] = [];
  for (const file of files) {
    try {
      let body = await readBody(file);
      if (values.fix) body = await fixFile(file, body);
      const findings = lint(body);
      if (findings.some(({ severity }) => severity === "error"))
        status = Math.max(status, EXIT_FOUND);
      // Set before printing, because a closed pipe ends the process.
      process.exitCode = status;
      for (const finding of findings) {
        all.push({ file, ...finding });
        if (!values.json) await print(codeFrame(nameOf(file), body, finding));
      }
    } catch (error) {
      warn((error as Error).message);
      status = EXIT_TROUBLE;
    }
  }
  if (values.json) await print(toJsonLine(all));
  else if (all.length > 0) await print(summaryOf(all));
  return status;
}

function summaryOf(findings: readonly Finding[]): string {
  const count = (severity: Finding["severity"]): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const fixable = findings.filter(({ fix }) => fix !== undefined).length;
  const hint = fixable > 0 ? `; --fix mends ${fixable}` : "";
  return `${countOf(count("error"), "error")}, ${countOf(count("warning"), "warning")}, ${count("info")} info${hint}\n`;
}
