/** Something in a file that could not be read. */
export interface Problem {
  /** The file's name, as it was given. */
  readonly file: string;
  /** A whole sentence, with the file, the place in it and the cause. */
  readonly message: string;
  /**
   * What is lost: one `"record"`, a `"stretch"` that may hold more, or the file's `"end"`. With
   * `"fetch"` the file is sound, but the crawler saved a body that cannot be read.
   */
  readonly kind: "record" | "stretch" | "end" | "fetch";
  /** Whether `kind` is `"stretch"`. */
  readonly isStretch: boolean;
}

export type Loss = Problem["kind"];
export type OnProblem = (problem: Problem) => void;

/** Where a record is: on a line of JSON, or at an offset in a WARC file once that is unzipped. */
export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
  readonly offset?: number | undefined;
}

/** What is wrong with a part of a file, and how much that costs. */
export interface Fault {
  readonly cause: string;
  readonly kind: Loss;
}

export const CUT_OFF: Fault = { cause: "the file is cut off", kind: "end" };
/** What a record takes beyond its stated length: line ends, or gzip's header and trailer. */
export const OVERHEAD_BYTES = 48;
/** No text or compressed data has such a run, but a lost part of a disk reads so. */
export const ZEROS: Buffer = Buffer.alloc(OVERHEAD_BYTES);
/** A URL that does not parse may hold a password anywhere, and the place is enough to find it. */
const QUOTED_URL = /(?<=^url .*), not ".*/s;
/** Between the length of one usual record and that of two. */
const MAX_NEIGHBOUR_RATIO = 1.5;

export function problemIn(file: string, what: string, kind: Loss): Problem {
  const isStretch = kind === "stretch";
  const message = `${file}${what}${isStretch ? ". More than one record may be lost" : ""}`;
  return { file, message, kind, isStretch };
}

export function skipped(place: Place, cause: string, kind: Loss = "record"): Problem {
  const { file, line, offset } = place;
  const where = line === undefined ? `, the record at byte ${offset},` : ` line ${line}`;
  return problemIn(file, `${where} was skipped: ${cause.replace(QUOTED_URL, "")}`, kind);
}

/** Lost bytes were one record if they fit the length that they state, or that of a record beside them. */
export function lossOf(lostBytes: number, statedBytes: number, neighbourBytes: number[]): Loss {
  const most = Math.max(
    statedBytes + OVERHEAD_BYTES,
    MAX_NEIGHBOUR_RATIO * Math.max(...neighbourBytes),
  );
  return lostBytes <= most ? "record" : "stretch";
}

/** The default for `onProblem`. A failed fetch is not thrown, since its origin's answer shows it. */
export function throwDamage({ message, kind }: Problem): void {
  if (kind !== "fetch") throw new Error(`${message}. To go on after damage, give onProblem`);
}
