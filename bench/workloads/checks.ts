import type { Contender, ContenderName } from "../contenders.js";
import {
  AGENT,
  distinctBody,
  loadSites,
  ORIGIN,
  SECOND_AGENT,
  type Site,
} from "../inputs/corpus.js";
import { Random } from "../inputs/random.js";
import { makeUrl, makeUrls } from "../inputs/urls.js";
import { type Job, type Section, verdictsOf, type Workload } from "../workload.js";

const URLS_PER_FILE = 200;
const MOST_ORDINARY_RULES = 100;
const FEWEST_LARGE_RULES = 1000;
const SCATTERED_FILES = 100_000;
/** After this many, each file keeps a copy of its compiled rules, and the cost stops changing. */
const SETTLING_PASSES = 6;

const EVERYONE: readonly ContenderName[] = [
  "simd",
  "plain",
  "rfc9309",
  "reference",
  "robots-parser",
  "floor",
];
const RIVALS: readonly ContenderName[] = ["simd", "plain", "robots-parser"];

interface Visit {
  readonly file: unknown;
  readonly urls: readonly string[];
  readonly lines: Buffer;
}

/** Writes one file's verdicts from `offset` on. */
type Ask = (contender: Contender, visit: Visit, verdicts: Uint8Array, offset: number) => void;

const SIZES = {
  ordinary: (site: Site): boolean => site.patterns.length <= MOST_ORDINARY_RULES,
  large: (site: Site): boolean => site.patterns.length >= FEWEST_LARGE_RULES,
};

const singly: Ask = (contender, { file, urls }, verdicts, offset) => {
  for (let index = 0; index < urls.length; index++) {
    verdicts[offset + index] = contender.allowed(file, AGENT, urls[index] as string) ? 1 : 0;
  }
};

const inTurn: Ask = (contender, { file, urls }, verdicts, offset) => {
  for (let index = 0; index < urls.length; index++) {
    const agent = index % 2 === 0 ? AGENT : SECOND_AGENT;
    verdicts[offset + index] = contender.allowed(file, agent, urls[index] as string) ? 1 : 0;
  }
};

const asArray: Ask = (contender, { file, urls }, verdicts, offset) =>
  verdicts.set(contender.allowedMany(file, AGENT, urls), offset);

const asLines: Ask = (contender, { file, lines }, verdicts, offset) =>
  verdicts.set(contender.allowedLines(file, AGENT, lines), offset);

function sweep(
  id: string,
  title: string,
  size: keyof typeof SIZES,
  ask: Ask,
  contenders: readonly ContenderName[],
): Workload {
  const prepare = (contender: Contender): Job => {
    const random = new Random(2);
    const visits = loadSites()
      .filter(SIZES[size])
      .map(({ body, patterns }): Visit => {
        const urls = makeUrls(random, ORIGIN, patterns, URLS_PER_FILE);
        return { file: contender.parse(body), urls, lines: Buffer.from(urls.join("\n")) };
      });
    const verdicts = new Uint8Array(visits.length * URLS_PER_FILE);
    return {
      run() {
        for (const [index, visit] of visits.entries())
          ask(contender, visit, verdicts, index * URLS_PER_FILE);
        return verdicts;
      },
    };
  };
  return {
    id: `${id}-${size}`,
    title: `${title}, ${size} files`,
    unit: "URL",
    contenders,
    prepare,
  };
}

const firstAnswer: Workload = {
  id: "first-answer",
  title: "Bytes to a first answer, all files",
  unit: "file",
  contenders: EVERYONE,
  prepare(contender) {
    const random = new Random(3);
    const sites = loadSites().map(({ body, patterns }) => ({
      body,
      url: makeUrl(random, ORIGIN, patterns),
    }));
    return {
      run: () =>
        verdictsOf(sites, ({ body, url }) => contender.allowed(contender.parse(body), AGENT, url)),
    };
  },
};

function scattered(when: "first" | "again"): Workload {
  return {
    id: `scattered-${when}`,
    title: `100,000 files in random order, one URL each, ${when === "first" ? "never asked before" : "asked often before"}`,
    unit: "URL",
    contenders: RIVALS,
    prepare(contender) {
      const random = new Random(4);
      const sites = loadSites();
      const siteOf = (number: number): Site => sites[number % sites.length] as Site;
      const numbers = Array.from({ length: SCATTERED_FILES }, (_, number) => number);
      const order = random.shuffle([...numbers]);
      const urls = order.map((number) => makeUrl(random, ORIGIN, siteOf(number).patterns));
      let files: unknown[] = [];
      const parseAll = (): void => {
        // The verdicts to expect need one parse for each real file, since no URL meets the added rule.
        const parsed = contender.name === "reference" ? numbers.slice(0, sites.length) : numbers;
        files = parsed.map((number) => contender.parse(distinctBody(siteOf(number), number)));
        globalThis.gc?.();
      };
      parseAll();
      const judge = (url: string, index: number): boolean =>
        contender.allowed(files[(order[index] as number) % files.length], AGENT, url);
      const run = (): Uint8Array => verdictsOf(urls, judge);
      if (when === "again" && ["simd", "plain"].includes(contender.name))
        for (let pass = 0; pass < SETTLING_PASSES; pass++) run();
      // robots-parser does nothing special when first asked, so its files need not be made again.
      return when === "first" && contender.name !== "robots-parser"
        ? { run, reset: parseAll }
        : { run };
    },
  };
}

export const checks: Section = {
  title: "Checks",
  workloads: [
    sweep("allowed", "`allowed`", "ordinary", singly, [...EVERYONE, "drop-in"]),
    sweep("many", "`allowedMany`", "ordinary", asArray, EVERYONE),
    sweep("lines", "`allowedLines`", "ordinary", asLines, EVERYONE),
    sweep("allowed", "`allowed`", "large", singly, [...EVERYONE, "drop-in"]),
    sweep("many", "`allowedMany`", "large", asArray, EVERYONE),
    sweep("lines", "`allowedLines`", "large", asLines, EVERYONE),
    firstAnswer,
    sweep("two-agents", "Two agents in turn", "ordinary", inTurn, RIVALS),
    scattered("first"),
    scattered("again"),
  ],
};
