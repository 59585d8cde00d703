import type { ContenderName } from "./contenders.js";
import type { Measurement, Workload } from "./workload.js";

export interface Row {
  readonly workload: Workload;
  readonly results: Partial<Record<ContenderName, Measurement>>;
}

const COLUMNS: Record<ContenderName, string> = {
  simd: "SIMD",
  plain: "Plain",
  rfc9309: "SIMD, `rfc9309`",
  "drop-in": "Drop-in",
  reference: "Reference",
  "robots-parser": "robots-parser",
  floor: "Floor",
};

const TIME_UNITS = { step: 1000, names: ["ns", "µs", "ms", "s"] };
const MEMORY_UNITS = { step: 1024, names: ["B", "KiB", "MiB", "GiB"] };

export function threeDigits(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function formatValue(value: number, { measures = "time" }: Workload): string {
  const { step, names } = measures === "time" ? TIME_UNITS : MEMORY_UNITS;
  const power = Math.max(
    0,
    Math.min(Math.floor(Math.log(value) / Math.log(step)), names.length - 1),
  );
  return `${threeDigits(value / step ** power)} ${names[power]}`;
}

export function markdownTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const rule = header.map((_, column) => (column === 0 ? "---" : "--:"));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Every other contender's figure is followed by its ratio to the SIMD build's. */
export function table(rows: readonly Row[]): string {
  const names = (Object.keys(COLUMNS) as ContenderName[]).filter((name) =>
    rows.some((row) => row.results[name]),
  );
  const cell = ({ workload, results }: Row, name: ContenderName): string => {
    const value = results[name]?.value;
    if (value === undefined) return "";
    const ratio =
      name !== "simd" && results.simd ? ` (${threeDigits(value / results.simd.value)}×)` : "";
    return formatValue(value, workload) + ratio;
  };
  return markdownTable(
    ["Workload", "For each", ...names.map((name) => COLUMNS[name])],
    rows.map((row) => [
      row.workload.title,
      row.workload.unit,
      ...names.map((name) => cell(row, name)),
    ]),
  );
}
