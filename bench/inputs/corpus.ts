import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "../../bindings/reference/index.js";
import { Random } from "./random.js";

export const AGENT = "ExampleBot";
export const SECOND_AGENT = "Googlebot";
export const ORIGIN = "https://example.com";

export interface Site {
  readonly body: Buffer;
  /** The non-empty patterns that bind AGENT. */
  readonly patterns: readonly string[];
}

const DATA_FOLDER = process.env.ROBOTS_TEST_DATA;
const GENERATED_FILES = 2000;

/** The share of real files with no more than so many rules. */
const RULE_COUNT_QUANTILES: readonly (readonly [number, number])[] = [
  [0, 1],
  [0.5, 6],
  [0.9, 68],
  [0.99, 565],
  [1, 4000],
];
const WILDCARD_SHARE = 0.27;

export const CORPUS_NAME: string = DATA_FOLDER ? "real files" : "generated files";

export function loadSites(): Site[] {
  const bodies = DATA_FOLDER ? realBodies(DATA_FOLDER) : generatedBodies();
  return bodies.map((body) => ({ body, patterns: patternsOf(body) }));
}

/** A file that no other origin has, with the same rules for every URL that is asked. */
export function distinctBody({ body }: Site, number: number): Buffer {
  return Buffer.concat([
    body,
    Buffer.from(`\nUser-agent: *\nDisallow: /only-at-site-${number}/\n`),
  ]);
}

function realBodies(folder: string): Buffer[] {
  const lines = gunzipSync(readFileSync(join(folder, "real-files.jsonl.gz")))
    .toString()
    .trim();
  return lines.split("\n").map((line) => Buffer.from(JSON.parse(line).bodyBase64, "base64"));
}

// The benchmark's own copy of the reference does this, which leaves the measured code cold.
function patternsOf(body: Buffer): string[] {
  return parse(body)
    .groups.filter((group) => group.userAgents.includes("*"))
    .flatMap((group) => group.rules.map((rule) => rule.pattern))
    .filter((pattern) => pattern !== "");
}

function generatedBodies(): Buffer[] {
  const random = new Random(1);
  return Array.from({ length: GENERATED_FILES }, () => {
    const lines = ["# Rules for crawlers", "User-agent: *"];
    for (let count = ruleCount(random.fraction()); count > 0; count--) {
      lines.push(`${random.chance(0.1) ? "Allow" : "Disallow"}: ${generatedPattern(random)}`);
    }
    if (random.chance(0.3))
      lines.push("", `User-agent: ${SECOND_AGENT}`, `Disallow: /${random.word()}`);
    if (random.chance(0.6)) lines.push("", `Sitemap: ${ORIGIN}/sitemap-${random.word()}.xml`);
    return Buffer.from(`${lines.join("\n")}\n`);
  });
}

function ruleCount(quantile: number): number {
  const upper = RULE_COUNT_QUANTILES.findIndex(([share]) => share > quantile);
  const [fromShare, from] = RULE_COUNT_QUANTILES[upper - 1] as [number, number];
  const [toShare, to] = RULE_COUNT_QUANTILES[upper] as [number, number];
  return Math.round(from * (to / from) ** ((quantile - fromShare) / (toShare - fromShare)));
}

function generatedPattern(random: Random): string {
  const folders = Array.from({ length: 1 + random.below(3) }, () => `/${random.word()}`).join("");
  if (!random.chance(WILDCARD_SHARE)) return folders + random.pick(["", "/", ".php"]);
  const word = random.word();
  return random.pick([
    `/*?${word}=`,
    `/*/${word}/`,
    `${folders}/*`,
    `${folders}/*/${word}`,
    `/*${word}.pdf$`,
  ]);
}
