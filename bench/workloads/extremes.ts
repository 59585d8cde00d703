import { AGENT, ORIGIN } from "../inputs/corpus.js";
import { Random } from "../inputs/random.js";
import { type Section, verdictsOf, type Workload } from "../workload.js";
import { SHAPES } from "./scaling.js";

const KIB = 1024;
const SIZES_IN_KIB = [256, 1024, 4096];
const HOSTILE_FILE_BYTES = 500 * KIB;
const HOSTILE_PATH_BYTES = 8 * KIB;

type MakeLine = (random: Random, filled: number) => string;

function fill(bytes: number, makeLine: MakeLine): Buffer {
  const random = new Random(6);
  let text = "User-agent: *\n";
  for (
    let line = "";
    text.length + line.length <= bytes;
    line = `${makeLine(random, text.length / bytes)}\n`
  ) {
    text += line;
  }
  return Buffer.from(text, "latin1");
}

const repeated = (piece: string): string => "".padEnd(HOSTILE_PATH_BYTES, piece);

const UTF8_E_ACUTE = "\xc3\xa9";
const ESCAPED_E_ACUTE = "%C3%A9";
const NOT_A = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)).filter(
  (character) => !"a#".includes(character),
);

/** A way to make a rule, and a path that nearly matches all such rules. */
type Hostile = readonly [(random: Random) => string, string];

function runsAtBothEnds(shortest: number): Hostile {
  const longest = ESCAPED_E_ACUTE.repeat(shortest + 8);
  const tooShort = repeated(`b${ESCAPED_E_ACUTE.repeat(shortest - 1)}`);
  return [
    (random) => `*b*${UTF8_E_ACUTE.repeat(shortest + random.below(8))}*c`,
    longest + tooShort.slice(0, -2 * longest.length) + longest,
  ];
}

const HOSTILE: Record<string, Hostile> = {
  "One-letter segments": [(random) => `${"*a".repeat(1 + random.below(60))}*b`, repeated("a")],
  "Far-apart segments": [
    (random) => `${"*b".repeat(1 + random.below(7))}*c`,
    repeated(`${"a".repeat(1000)}b`),
  ],
  "Shared substrings": [
    (random) => `*${"a".repeat(4 + random.below(20))}b${"a".repeat(4 + random.below(20))}`,
    repeated("a"),
  ],
  "Two-letter noise": [
    (random) => `*${random.letters(24, "ab")}`,
    new Random(7).letters(HOSTILE_PATH_BYTES, "ab"),
  ],
  "Runs one byte short": [
    (random) => `*${"a".repeat(200 + random.below(8))}`,
    repeated(`${"a".repeat(199)}b`),
  ],
  "Escaped runs one character short": [
    (random) => `*${UTF8_E_ACUTE.repeat(100 + random.below(8))}`,
    repeated(`${ESCAPED_E_ACUTE.repeat(99)}b`),
  ],
  "Runs that the target has too early": [
    (random) => `*b*${"a".repeat(200 + random.below(8))}`,
    ("a".repeat(208) + repeated(`b${"a".repeat(199)}`)).slice(0, HOSTILE_PATH_BYTES),
  ],
  "The same, escaped": [
    (random) => `*b*${UTF8_E_ACUTE.repeat(100 + random.below(8))}`,
    (ESCAPED_E_ACUTE.repeat(108) + repeated(`b${ESCAPED_E_ACUTE.repeat(99)}`)).slice(
      0,
      HOSTILE_PATH_BYTES,
    ),
  ],
  "Short escaped runs at both ends of the target": runsAtBothEnds(3),
  "Long escaped runs at both ends of the target": runsAtBothEnds(40),
  "Runs that end in every character": [
    (random) => `*${"a".repeat(86 + random.below(8))}`,
    repeated(NOT_A.map((last) => "a".repeat(85) + last).join("")),
  ],
  "The same, escaped at every length": [
    (random) => `*${UTF8_E_ACUTE.repeat(51 + random.below(8))}`,
    repeated(
      [..."!ADEIQaceiq"]
        .flatMap((last) =>
          [0, 3].map((cut) => ESCAPED_E_ACUTE.repeat(50).slice(0, 300 - cut) + last),
        )
        .join(""),
    ),
  ],
  "Shortest rules": [(random) => `*a${random.letters(1, "bcd")}a`, repeated("a")],
};

function hostile(title: string, [makePattern, path]: Hostile, number: number): Workload {
  return {
    id: `hostile-${number}`,
    title,
    unit: "check",
    contenders: ["simd", "plain"],
    prepare(contender) {
      const file = contender.parse(
        fill(HOSTILE_FILE_BYTES, (random) => `Disallow:${makePattern(random)}`),
      );
      // A batch makes the engine build its index.
      contender.allowedMany(file, AGENT, [ORIGIN]);
      return {
        run: () => verdictsOf([`${ORIGIN}/${path}`], (url) => contender.allowed(file, AGENT, url)),
      };
    },
  };
}

export const worstCases: Section = {
  title: "500 KiB of hostile rules against an 8 KiB target",
  workloads: Object.entries(HOSTILE).map(([title, input], number) => hostile(title, input, number)),
};

const BULK: Record<string, MakeLine> = {
  "Prefix rules": (random) => `Disallow: ${SHAPES.prefix(random)}`,
  "`/*word` rules": (random) => `Disallow: ${SHAPES["/*word"](random)}`,
  "User-agent lines": (random) => `User-agent: ${random.letters(8)}`,
  "Blank lines": () => "",
  Stars: () => `Disallow: ${"*".repeat(1000)}x`,
  "High bytes": (random) => `Disallow: /${random.letters(100, "\x80\xc3\xe9\xff")}`,
  "Many agents over many rules": (random, filled) =>
    filled < 0.5 ? `User-agent: ${random.letters(8)}` : `Disallow: ${SHAPES.prefix(random)}`,
};

function bulk(
  title: string,
  makeLine: MakeLine,
  kibibytes: number,
  measure: "time" | "memory",
): Workload {
  return {
    id: `bulk-${measure}-${Object.keys(BULK).indexOf(title)}-${kibibytes}`,
    title: `${title}, ${kibibytes.toLocaleString("en")} KiB`,
    unit: "file",
    measures: measure,
    contenders: ["simd"],
    prepare(contender) {
      const body = fill(kibibytes * KIB, makeLine);
      const urls = [`${ORIGIN}/about/index.html`];
      const kept: unknown[] = [];
      const run = (): Uint8Array => {
        kept[0] = contender.parse(body);
        return contender.allowedMany(kept[0], AGENT, urls);
      };
      return { run, units: 1 };
    },
  };
}

function bulkSection(title: string, measure: "time" | "memory"): Section {
  return {
    title,
    workloads: Object.entries(BULK).flatMap(([name, makeLine]) =>
      SIZES_IN_KIB.map((size) => bulk(name, makeLine, size, measure)),
    ),
  };
}

const LINTED: Record<string, MakeLine> = {
  "Sound rules": (random) => `Disallow: /${random.letters(16)}`,
  "A finding on every line": (random) =>
    `${random.pick(["Disalow", "User-agnet", "Allow"])}: ${random.word()}`,
};

function linting(title: string, makeLine: MakeLine, kibibytes: number): Workload {
  return {
    id: `lint-${Object.keys(LINTED).indexOf(title)}-${kibibytes}`,
    title: `${title}, ${kibibytes.toLocaleString("en")} KiB`,
    unit: "file",
    contenders: ["simd"],
    async prepare({ name }) {
      const body = fill(kibibytes * KIB, makeLine);
      // The answer is whether there is a finding for each rule line, or none at all.
      const expected = title === "Sound rules" ? 0 : body.toString().split("\n").length - 2;
      if (name === "reference") return { run: () => Uint8Array.of(1) };
      const { lint } = await import("robotstxt-wasm/syntax");
      const countLines = (): number =>
        new Set(
          lint(body)
            .filter(({ code }) => code !== "file-too-large")
            .map(({ line }) => line),
        ).size;
      return { run: () => Uint8Array.of(Number(countLines() === expected)) };
    },
  };
}

export const lintTime: Section = {
  title: "Linting as the file grows",
  workloads: Object.entries(LINTED).flatMap(([title, makeLine]) =>
    SIZES_IN_KIB.map((size) => linting(title, makeLine, size)),
  ),
};

export const bulkTime: Section = bulkSection("Parsing and indexing as the file grows", "time");
export const bulkMemory: Section = bulkSection("Memory as the file grows", "memory");
