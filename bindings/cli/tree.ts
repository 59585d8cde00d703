import { DEFAULT_MAX_BYTES } from "../api/constants.js";
import { syntaxTree, toSExpression } from "../syntax/index.js";
import { readBody, warnOf } from "./input.js";
import { EXIT_OK, readArguments, UsageError } from "./options.js";
import { print, toJsonLine } from "./terminal.js";

export async function tree(args: string[]): Promise<number> {
  const { values, positionals } = readArguments(args, { json: { type: "boolean" } });
  const [file] = positionals;
  if (file === undefined || positionals.length > 1)
    throw new UsageError("tree needs exactly one FILE");
  const body = await readBody(file);
  if (body.length > DEFAULT_MAX_BYTES) warnOf(file, "truncated");
  const root = syntaxTree(body);
  await print(values.json ? toJsonLine(root) : `${toSExpression(root)}\n`);
  return EXIT_OK;
}
