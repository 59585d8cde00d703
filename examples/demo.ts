// npm start

import { readFileSync } from "node:fs";
import { allowed, allowedLines, matchedRule, parse, Verdict } from "robotstxt-wasm";

const SITE = "https://books.example";
const AGENT = "ExampleBot";
const URL_COUNT = 1_000_000;

const robots = parse(readFileSync("examples/robots.txt"));

console.log("examples/robots.txt says:\n");
for (const [agent, path] of [
  [AGENT, "/books/moby-dick"],
  [AGENT, "/account/orders"],
  [AGENT, "/account/sign-in"],
  [AGENT, "/books?sort=price"],
  [AGENT, "/catalogues/winter.pdf"],
  ["GreedyBot", "/books/moby-dick"],
] as const) {
  const verdict = allowed(robots, agent, SITE + path) ? "may fetch    " : "may not fetch";
  const rule = matchedRule(robots, agent, SITE + path);
  const reason = rule ? `line ${rule.line}: ${rule.action} ${rule.pattern}` : "no rule matches";
  console.log(`  ${agent.padEnd(10)} ${verdict} ${path.padEnd(23)} ${reason}`);
}

const shapes = [
  "/books/#",
  "/authors/#?sort=year",
  "/account/orders/#",
  "/extracts/#.pdf",
  "/reviews/#",
];
const urls = Array.from(
  { length: URL_COUNT },
  (_, number) => SITE + shapes[number % shapes.length]?.replace("#", `${number}`),
);
const lines = Buffer.from(urls.join("\n"));

const start = performance.now();
const verdicts = allowedLines(robots, AGENT, lines);
const milliseconds = performance.now() - start;

const count = (value: number): string => Math.round(value).toLocaleString("en");
const allowedCount = verdicts.filter((verdict) => verdict === Verdict.Allowed).length;
console.log(
  `\n${count(URL_COUNT)} URLs in ${count(milliseconds)} ms, ${count(allowedCount)} of them allowed.`,
);
console.log(`That is ${count((URL_COUNT / milliseconds) * 1000)} URLs a second.`);
