import type { Contender, ContenderName } from "./contenders.js";

export interface Job {
  /** Gives a verdict for each operation. */
  run(): Uint8Array;
  /** Called before each timed run, and not timed itself. */
  reset?(): void;
  /** How many units one run covers, when that is not the number of verdicts. */
  readonly units?: number;
}

export interface Workload {
  readonly id: string;
  readonly title: string;
  /** What the figure is for each of, such as a URL or a file. */
  readonly unit: string;
  /** Memory is what one run leaves held. @default "time" */
  readonly measures?: "time" | "memory" | "wasm memory";
  readonly contenders: readonly ContenderName[];
  /** Whether `Unknown` is a right answer too, as it is for an evicted origin. */
  readonly mayAnswerUnknown?: boolean;
  /** Builds the inputs and whatever is not to be timed. The same seed gives every process the same. */
  prepare(contender: Contender): Job | Promise<Job>;
}

export interface Section {
  readonly title: string;
  readonly workloads: readonly Workload[];
}

export interface Measurement {
  /** Nanoseconds or bytes, for each unit. */
  readonly value: number;
  /** The share of verdicts that equal the reference's. */
  readonly agreement: number;
}

/** Fills a verdict for each item. */
export function verdictsOf<Item>(
  items: readonly Item[],
  judge: (item: Item, index: number) => boolean,
): Uint8Array {
  const verdicts = new Uint8Array(items.length);
  for (let index = 0; index < items.length; index++)
    verdicts[index] = judge(items[index] as Item, index) ? 1 : 0;
  return verdicts;
}
