// Finds a table's delimiter and its column of URLs, from its first rows.

import { isUrlOrPath } from "./batch.js";
import { fieldAt, hasTextFrom, NO_DELIMITER, readLine, readRow } from "./fields.js";
import { textOfLine, trimmed } from "./url-lines.js";

/** Those that text is least likely to hold come first, and win a tie. */
const DELIMITERS = [...Buffer.from("\t;,")];
/** A title, notes or Excel's `sep=;` may stand above the header. */
const MAX_ROWS_ABOVE = 20;
const SHOWN_NAMES_LENGTH = 300;

export interface TableOptions {
  /** A name in the header, or with no header a number from 1. */
  readonly column: string;
  readonly hasHeader: boolean;
  readonly hasQuotes: boolean;
}

export interface Layout {
  readonly delimiter: number;
  /** That of the URLs, from 0. */
  readonly column: number;
  /** How many fields a whole row has. */
  readonly width: number;
  /** The length of the header, with whatever stands above it. */
  readonly headerBytes: number;
}

/** A row near the top of the input, read with one of the delimiters. */
interface Candidate {
  readonly delimiter: number;
  readonly texts: string[];
  readonly end: number;
}

/**
 * `start` is whole lines. The result is undefined while more of them may help.
 * @throws when the table has no such column.
 */
export function findLayout(start: Buffer, isAll: boolean, table: TableOptions): Layout | undefined {
  const readings = DELIMITERS.map((delimiter) => firstRows(start, delimiter, table));
  // In file order, and for each row the reading with the most fields first.
  const rows = readings.flat().sort((a, b) => a.end - b.end || b.texts.length - a.texts.length);
  const layout = table.hasHeader
    ? layoutByHeader(rows, table.column)
    : layoutByUrls([firstRows(start, NO_DELIMITER, table), ...readings], Number(table.column) - 1);
  if (layout !== undefined) return layout;
  if (!isAll && readings.some(({ length }) => length <= MAX_ROWS_ABOVE)) return undefined;

  const { texts = [] } = rows.find(({ texts }) => texts.length > 1) ?? rows[0] ?? {};
  const shown = texts.join(", ").slice(0, SHOWN_NAMES_LENGTH);
  const hint = texts.some(isUrlOrPath) ? ". With no header, give --no-header and its number" : "";
  throw new Error(
    table.hasHeader
      ? `the table's header has no column "${table.column}": it has ${shown}${hint}`
      : `the table's first rows have no URL in column ${table.column}: it starts with ${shown}`,
  );
}

function firstRows(bytes: Buffer, delimiter: number, { hasQuotes }: TableOptions): Candidate[] {
  const rows: Candidate[] = [];
  for (let end = 0; rows.length <= MAX_ROWS_ABOVE && end < bytes.length; ) {
    const asTold = readRow(bytes, end, delimiter, hasQuotes);
    // A title may hold a stray quote.
    const row = typeof asTold === "string" ? readLine(bytes, end, delimiter) : asTold;
    const texts = row.bounds.slice(1).map((_, column) => textOfLine(trimmed(fieldAt(row, column))));
    end = row.end;
    if (hasTextFrom(row, 0)) rows.push({ delimiter, texts, end });
  }
  return rows;
}

function layoutByHeader(rows: readonly Candidate[], name: string): Layout | undefined {
  for (const { delimiter, texts, end } of rows) {
    const [column, ...others] = columnsNamed(texts, name);
    if (column === undefined) continue;
    if (others.length > 0)
      throw new Error(`the table has more than one column "${name}": rename all but one`);
    const width = texts.length;
    // With one column, a comma in a URL needs no quotes.
    return { delimiter: width > 1 ? delimiter : NO_DELIMITER, column, width, headerBytes: end };
  }
  return undefined;
}

/** Case counts only when it tells two columns apart. */
function columnsNamed(names: string[], name: string): number[] {
  const fold = names.includes(name) ? String : (text: string) => text.trim().toLowerCase();
  return names.flatMap((candidate, column) => (fold(candidate) === fold(name) ? [column] : []));
}

/**
 * With no header, each delimiter gets a vote for each row that it parts into the same number of fields,
 * with a URL in the column. "No delimiter" gets half votes: it fits any row that starts with a URL, so
 * it should win only where the delimiters fit under half of the rows.
 */
function layoutByUrls(readings: readonly Candidate[][], column: number): Layout | undefined {
  let best: Layout | undefined;
  let bestVotes = 0;
  for (const rows of readings) {
    const fitting = rows.filter(({ texts }) => isUrlOrPath(texts[column] ?? ""));
    for (const { delimiter, texts } of fitting) {
      const width = texts.length;
      if (width === 1 && delimiter !== NO_DELIMITER) continue;
      const alike = fitting.filter((row) => row.texts.length === width).length;
      const votes = delimiter === NO_DELIMITER ? alike / 2 : alike;
      if (votes > bestVotes)
        [best, bestVotes] = [{ delimiter, column, width, headerBytes: 0 }, votes];
    }
  }
  return best;
}
