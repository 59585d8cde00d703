// Reads an input as batches. It is a list of URLs, unless the options say JSON rows or a table.

import { isUtf8 } from "node:buffer";
import { blocksOf, type Chunks, LF } from "../../addons/archive/bytes.js";
import { chunksOf, nameOf, STANDARD_INPUT } from "../input.js";
import type { Options } from "../options.js";
import { warn } from "../terminal.js";
import { type Batch, batchOf, MAX_CELL_BYTES } from "./batch.js";
import { jsonRows } from "./json.js";
import { requireText, type Shape, shapeOf, sniffed } from "./sniff.js";
import { tableRows } from "./table.js";
import { trimmed, UrlLines } from "./url-lines.js";

/** Standard input, or a shard. */
export interface Source {
  readonly name: string;
  chunks(): Chunks;
  /** Tells the user something about this input. */
  warn(message: string): void;
}

export const standardInput: Source = {
  name: nameOf(STANDARD_INPUT),
  chunks: () => chunksOf(STANDARD_INPUT),
  warn,
};

const ADVICE: Record<Shape, string> = {
  "JSON rows": "name the field that holds the URL with --url-field",
  "a JSON array": "put one object on each line, as jq -c '.[]' does, and give --url-field",
  "a multi-line JSON object": "put one object on each line, as jq -c . does, and give --url-field",
  "a table":
    'name the column that holds the URL with --url-column, and add a header or --no-header if it has none. If each line is one URL, put a line "url" above them and give --url-column url',
};

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** With no options, the subcommand reads only lists. */
export async function* batchesOf(source: Source, options?: Options): AsyncGenerator<Batch> {
  const { "url-field": field, "url-column": column, dialect } = options ?? {};
  const chunksHolding = (expected: Shape | "a list of URLs"): Chunks =>
    sniffed(source.chunks(), (start) => {
      requireText(start, source.name);
      const shape = shapeOf(start);
      if (shape === undefined || shape === expected) return;
      const advice = options ? ADVICE[shape] : "give one URL on each line";
      throw new Error(`${source.name} holds ${shape}, not ${expected}: ${advice}`);
    });
  if (field !== undefined) {
    for await (const rows of jsonRows(chunksHolding("JSON rows"), field))
      yield batchOf(rows, dialect);
  } else if (column !== undefined) {
    const [hasHeader, hasQuotes] = [!options?.["no-header"], !options?.["no-quotes"]];
    for await (const rows of tableRows(chunksHolding("a table"), { column, hasHeader, hasQuotes }))
      yield batchOf(rows, dialect);
  } else yield* listBatches(chunksHolding("a list of URLs"), source);
}

async function* listBatches(chunks: Chunks, source: Source): AsyncGenerator<Batch> {
  let linesRead = 0;
  let hasWarned = false;
  for await (const { bytes } of blocksOf(chunks, { maxBytes: MAX_CELL_BYTES })) {
    const urls = tidied(bytes);
    const { ends } = urls;
    const firstLine = linesRead + 1;
    if (!hasWarned && !urls.isClean && !isUtf8(urls.bytes)) {
      const index = urls.lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1")));
      source.warn(
        `line ${firstLine + index} is not UTF-8, so rules with the same letters miss it: save the list as UTF-8`,
      );
      hasWarned = true;
    }
    linesRead += ends.length;
    yield { bytes: urls.bytes, ends, urls, faults: [], lineNumberAt: (at) => firstLine + at };
  }
}

/** The lines lose their byte order marks and surrounding blanks, and each ends with LF. */
function tidied(bytes: Buffer): UrlLines {
  const asGiven = new UrlLines(bytes);
  if (bytes.at(-1) === LF && asGiven.isClean) return asGiven;
  const raw = bytes.toString("latin1").split(/\r\n?|\n/);
  if (raw.at(-1) === "") raw.pop();
  return UrlLines.of(raw.map((line) => trimmed(line.replace(BYTE_ORDER_MARK, ""))));
}
