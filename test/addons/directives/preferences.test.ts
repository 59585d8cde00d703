import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { disallows, strongestSiteWide } from "../../../bindings/addons/directives/common.js";
import {
  aiTraining,
  contentSignal,
  contentUsage,
} from "../../../bindings/addons/directives/index.js";
import { refusalRules } from "../../../bindings/addons/directives/refusal-rules.js";
import { seeded } from "../../support/arbitraries.js";
import { AGENT, DIALECTS, engines, forAll, reference } from "../../support/engines.js";

const forTraining = (...lines) => ["User-agent: __usage_ai-training", ...lines].join("\n");

/** Whether the lists of rules refuse no path, every path by one rule, or some. */
function trainingScope(robots, agent) {
  const lists = refusalRules(robots, agent, "ai-training");
  if (lists.length === 0) return "none";
  return lists.some((rules) => rules.every(disallows) && strongestSiteWide(rules)) ? "all" : "some";
}

describe.each(engines)("$name", ({ parse, allOf, allowed }) => {
  test.each([
    ["on a later line", forAll("Content-Signal: ai-train=yes", "Content-Signal: ai-train=no")],
    ["on an earlier line", forAll("Content-Signal: ai-train=no", "Content-Signal: ai-train=yes")],
    ["on the same line", forAll("Content-Signal: ai-train=yes, ai-train=no")],
    ["after a semicolon", forAll("Content-Signal: search=yes; ai-train=no;")],
    ["on a global line", `Content-Signal: ai-train=no\n${forAll("Content-Signal: search=yes")}`],
    [
      "in a second group",
      `${forAll("Content-Signal: ai-train=yes", "Allow: /")}\n${forAll("Content-Signal: ai-train=no")}`,
    ],
    [
      "under another path of the same length",
      forAll("Content-Signal: /a/ ai-train=yes", "Content-Signal: /*b ai-train=no"),
    ],
  ])("a Content-Signal refusal %s is kept", (_, body) => {
    expect(contentSignal(parse(body), AGENT, "/a/b")["ai-train"]).toBe("no");
    expect(aiTraining(parse(body), AGENT, "/a/b")).toBe("no");
  });

  test("a group's signal beats a global one, even one with a longer path", () => {
    const robots = parse(
      `Content-Signal: /a ai-train=no, search=no\n${forAll("Content-Signal: ai-train=yes")}`,
    );
    expect(contentSignal(robots, AGENT, "/a")).toEqual({ "ai-train": "yes", search: "no" });
  });

  test.each([
    ["/", { "train-ai": "n", search: "y" }],
    ["/open/a", { "train-ai": "y" }],
    ["/find/a", { search: "n" }],
    ["/both/a", { "train-ai": "n", search: "y" }],
    ["/junk/a", {}],
  ])("Content-Usage for %s is that of the longest path alone", (target, usage) => {
    const robots = parse(
      forAll(
        "Content-Usage: train-ai=n, search=y",
        "Content-Usage: /open/\ttrain-ai=y",
        "Content-Usage: /find/ search=n",
        "Content-Usage: /both/ train-ai=y, search=y",
        "Content-Usage: /both/ train-ai=n",
        "Content-Usage: /junk/ train-ai=perhaps",
      ),
    );
    expect(contentUsage(robots, AGENT, target)).toEqual(usage);
  });

  test("Content-Usage keeps unknown names, and ignores parameters and other choices", () => {
    const robots = parse(forAll("Content-Usage: train-ai=n;allow=y;a, bots=y, search=yes, x=1, y"));
    expect(Object.entries(contentUsage(robots, AGENT))).toEqual([
      ["train-ai", "n"],
      ["bots", "y"],
    ]);
  });

  test("global Content-Usage lines count only when no line of the groups matches", () => {
    const robots = parse(`Content-Usage: train-ai=n\n${forAll("Content-Usage: /a search=y")}`);
    expect(["/a", "/b"].map((target) => contentUsage(robots, AGENT, target))).toEqual([
      { search: "y" },
      { "train-ai": "n" },
    ]);
  });

  test.each([
    ["", null],
    [forAll("Disallow: /"), null],
    [forAll("Content-Signal: search=no", "Content-Usage: search=n"), null],
    [forAll("Content-Signal: ai-train=yes"), "yes"],
    [forAll("Content-Usage: train-ai=y"), "yes"],
    [forAll("Content-Signal: ai-train=yes", "Content-Usage: train-ai=n"), "no"],
    [forAll("Content-Signal: ai-train=no", "Content-Usage: train-ai=y"), "no"],
    [forTraining("Disallow: /"), "no"],
    [forTraining("Disallow: /", "Allow: /a"), "yes"],
    [forTraining("Disallow: /b"), null],
    [forTraining("Disallow:"), null],
    [`Content-Usage: train-ai=n\n${forTraining("Allow: /")}`, "no"],
    [`Content-Usage: train-ai=y\n${forTraining("Disallow: /")}`, "no"],
    ["User-agent: other\nUser-agent: __USAGE_AI-Training\nDisallow: /", "no"],
    ["User-agent: usage_ai-training\nDisallow: /", null],
  ])("aiTraining on /a of %j is %j", (body, answer) => {
    for (const dialect of ["google", "rfc9309"] as const)
      expect(aiTraining(parse(body, { dialect }), AGENT, "https://a.example/a")).toBe(answer);
  });

  test("a refusal of training does not forbid crawling", () => {
    expect(allowed(parse(forTraining("Disallow: /")), AGENT, "/a")).toBe(true);
  });

  test.each([
    [forTraining("Disallow: /", "Allow: /$"), "no"],
    [forTraining("Disallow: /*", "Allow: /"), "no"],
    [forTraining("Disallow: /", "Allow: /"), "yes"],
    [forTraining("Disallow: /$"), null],
    [forAll("Content-Signal: / ai-train=no"), "no"],
    [forAll("Content-Usage: train-ai=n", "Content-Usage: /$ train-ai=y"), "no"],
    [forAll("Content-Usage: /news/ train-ai=n"), null],
  ])("with no target, only what %j says of the whole site counts", (body, answer) =>
    expect(aiTraining(parse(body), AGENT)).toBe(answer),
  );

  test("in an allOf any agent's refusal wins", () => {
    const robots = parse(
      forAll(
        "Content-Signal: ai-train=yes, search=yes",
        "Content-Usage: train-ai=y",
        "Allow: /",
        "User-agent: b",
        "Content-Signal: ai-train=no",
        "Content-Usage: train-ai=n, search=y",
      ),
    );
    for (const agent of [allOf("a", "b"), allOf(["c", "b"], "a")]) {
      expect(contentSignal(robots, agent)).toEqual({ "ai-train": "no", search: "yes" });
      expect(contentUsage(robots, agent)).toEqual({ "train-ai": "n", search: "y" });
      expect([aiTraining(robots, agent, "/"), trainingScope(robots, agent)]).toEqual(["no", "all"]);
    }
    expect(aiTraining(robots, allOf("a", "c"), "/")).toBe("yes");
  });

  test.each([contentSignal, contentUsage, aiTraining])("%o refuses bad arguments", (read) => {
    const robots = parse(forTraining("Disallow: /"));
    expect(() => read(robots, allOf("AI2Bot"), "/")).toThrow(/rfc9309/);
    expect(() => read(robots, 1 as never)).toThrow(/agent must be/);
    expect(() => read(robots, AGENT, 1 as never)).toThrow(/target must be/);
    expect(() => read(parse(""), AGENT, "/".repeat(70_000))).toThrow(RangeError);
  });

  test.each([
    [forAll("Disallow: /"), "none"],
    [forAll("Content-Signal: search=no, ai-train=yes", "Content-Signal: /a search=yes"), "none"],
    [forAll("Content-Signal: ai-train=no", "Content-Signal: /a search=yes"), "all"],
    [forAll("Content-Usage: train-ai=n", "Content-Usage: /a search=y"), "some"],
    [forAll("Content-Usage: / train-ai=n"), "all"],
    [forAll("Content-Signal: /a ai-train=no"), "some"],
    [forTraining("Disallow: /", "Disallow: /a"), "all"],
    [forTraining("Disallow: /", "Allow: /a"), "some"],
    [forTraining("Allow: /a"), "none"],
  ])("the training scope of %j is %s", (body, scope) =>
    expect(trainingScope(parse(body), AGENT)).toBe(scope),
  );

  test("a training scope of none or all holds for every target", () => {
    const PATHS = ["/", "/*", "*", "/$", "/*$", "*/", "/a", "/a/", "/*b", "/a$", "/index.html"];
    const TARGETS = ["/", "/a", "/a/", "/a/b", "/b", "/c", "/$", "/index.html", "/robots.txt", ""];
    const oneOf = fc.constantFrom;
    const words = (...parts) => fc.tuple(...parts).map((chosen) => chosen.join(" "));
    const path = oneOf("", "", "", "", ...PATHS);
    const line = fc.oneof(
      words(oneOf("User-agent:"), oneOf("*", "a", "b", "__usage_ai-training")),
      words(oneOf("Allow:", "Disallow:", "Disallow:"), oneOf("", ...PATHS)),
      words(oneOf("Content-Signal:"), path, oneOf("ai-train=no", "ai-train=yes", "search=no")),
      words(oneOf("Content-Usage:"), path, oneOf("train-ai=n", "train-ai=y", "search=n", "?")),
    );
    const seen = new Set();
    const property = fc.property(
      oneOf("", forAll(), forTraining()),
      fc.array(line, { maxLength: 6 }),
      oneOf(...DIALECTS),
      oneOf<unknown[]>("a", ["c", "b"], allOf("a", "b")),
      (first, lines, dialect, agent: never) => {
        const robots = parse([first, ...lines].join("\n"), { dialect });
        const scope = trainingScope(robots, agent);
        seen.add(scope);
        if (scope === "some") return;
        const exceptions = [undefined, ...TARGETS].filter(
          (target) => (aiTraining(robots, agent, target) === "no") !== (scope === "all"),
        );
        expect(exceptions).toEqual([]);
      },
    );
    fc.assert(property, seeded(1500));
    expect(seen.size).toBe(3);
  });
});

test.each([
  "Content-Signal: /x; ai-train=no",
  "Content-Signal: /x, ai-train=no",
  "Content-Usage: /x; train-ai=n",
  "Content-Usage: /x, train-ai=n",
])("a separator after the path does not lose the refusal in %s", (line) => {
  const robots = reference.parse(`User-agent: *\n${line}`);
  expect(["/x", "/y"].map((path) => aiTraining(robots, AGENT, path))).toEqual(["no", null]);
});
