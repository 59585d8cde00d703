// `lint` and `tree`, the subcommands that show how a file is written.

import { parse } from "robotstxt-wasm";
import {
  type Finding,
  lint,
  type Severity,
  syntaxTree,
  toSExpression,
} from "robotstxt-wasm/syntax";
import { hidePasswords } from "../addons/passwords.js";
import { isWebUrl } from "./download.js";
import { fixFile } from "./fix.js";
import { readBody, STANDARD_INPUT, warnOf } from "./input.js";
import { LINT_FORMATS, type LintFormat, type Totals } from "./lint-formats.js";
import { EXIT_FOUND, EXIT_OK, EXIT_TROUBLE, type Options, UsageError } from "./options.js";
import { Output } from "./output.js";
import { countOf, print, toJson, warn } from "./terminal.js";

export async function lintFiles(options: Options, paths: string[]): Promise<number> {
  const { fix, json, format: name = json ? "json" : "text" } = options;
  const { "max-warnings": maxWarnings = Infinity } = options;
  if (paths.length === 0) throw new UsageError("lint needs at least one FILE");
  if (fix && paths.includes(STANDARD_INPUT))
    throw new UsageError("--fix cannot rewrite standard input");
  const url = paths.find(isWebUrl);
  if (fix && url)
    throw new UsageError(`--fix cannot rewrite the URL ${url}: run it on the site's own file`);
  if (json && name !== "json") throw new UsageError(`give --json or --format ${name}, not both`);
  const format: LintFormat = LINT_FORMATS[name];

  const output = Output.standard({ outlivesReader: true });
  await output.add(format.opening?.() ?? "");
  let separator = "";
  const totals: Totals = { error: 0, warning: 0, info: 0, fixable: 0, omitted: 0 };
  let hadTrouble = false;
  for (const path of paths) {
    let body: Buffer;
    try {
      body = await readBody(path);
      if (fix) body = await fixFile(path, body);
    } catch (error) {
      warn((error as Error).message);
      hadTrouble = true;
      continue;
    }
    for (const finding of lint(body)) {
      count(finding, totals);
      await output.add(separator + (await format.finding({ path, body }, toPrint(finding))));
      separator = format.separator ?? "";
    }
    await output.flush();
  }
  await output.write(format.closing(totals));
  if (totals.warning > maxWarnings)
    warn(`found ${countOf(totals.warning, "warning")}, and --max-warnings allows ${maxWarnings}`);
  if (hadTrouble) return EXIT_TROUBLE;
  return totals.error > 0 || totals.warning > maxWarnings ? EXIT_FOUND : EXIT_OK;
}

/** A printed fix would have `***` for a URL's password, and a tool might write that into the file. */
function toPrint(finding: Finding): Finding {
  const { fix, ...rest } = finding;
  return fix === undefined || hidePasswords(fix) === fix ? finding : rest;
}

/** Counts the findings that are not listed too, since one of them may be the only error. */
function count({ severity, fix, omitted }: Finding, totals: Totals): void {
  totals[severity]++;
  if (fix !== undefined) totals.fixable++;
  for (const [level, more] of Object.entries(omitted ?? {})) {
    totals[level as Severity] += more;
    totals.omitted += more;
  }
}

export async function tree({ json }: Options, [file, ...more]: string[]): Promise<void> {
  if (file === undefined || more.length > 0) throw new UsageError("tree needs exactly one FILE");
  const body = await readBody(file);
  for (const notice of parse(body).notices) warnOf(file, notice);
  const root = syntaxTree(body);
  if (!json) return print(`${toSExpression(root)}\n`);
  // The whole tree can be longer than a string may be, so the root is left open for its children.
  const { children, ...fields } = root;
  const output = Output.standard();
  await output.add(`${toJson(fields).slice(0, -1)},"children":[`);
  for (const [index, child] of children.entries())
    await output.add((index > 0 ? "," : "") + toJson(child));
  await output.write("]}\n");
}
