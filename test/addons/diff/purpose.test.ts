import fc from "fast-check";
import { expect, test } from "vitest";
import { accessOf } from "../../../bindings/addons/diff/access.js";
import { diff, summarize } from "../../../bindings/addons/diff/index.js";
import { explainPurpose, PURPOSES } from "../../../bindings/addons/directives/index.js";
import { allOf, parse } from "../../../bindings/index.js";
import { seeded } from "../../support/arbitraries.js";
import { forAll, reference } from "../../support/engines.js";
import { firstLine, trainingLine, URLS } from "../directives/training-files.js";

const purpose = "ai-training";
const GROUP = "User-agent: __usage_ai-training";
const summaryOf = (before, after) => summarize(parse(before), parse(after));

test("a refusal that becomes a grant is a change of training, and of nothing else", () => {
  const [before, after] = ["no", "yes"].map((choice) =>
    parse(forAll(`Content-Signal: ai-train=${choice}`)),
  );
  expect(diff(before, after)).toEqual({ changes: [], complete: true });
  expect(diff(before, after, { purpose })).toEqual({
    changes: [
      {
        agent: "*",
        path: "/",
        before: { allowed: false, rule: null },
        after: { allowed: true, rule: null },
      },
    ],
    complete: true,
  });
});

test.each([
  ["Content-Signal: /a ai-input=no", "ai-input"],
  ["Content-Signal: /a search=no", "search"],
  ["Content-Usage: /a search=n", "search"],
  [`Allow: /\n${GROUP}\nDisallow: /a`, "ai-training"],
])("%j is a change, and closes a part of the site, for %s alone", (lines, refused) => {
  const after = parse(forAll(lines));
  for (const purpose of PURPOSES) {
    const paths = diff(parse(""), after, { purpose }).changes.map(({ path }) => path);
    expect([paths, accessOf(after, "a", { purpose })]).toEqual(
      purpose === refused ? [["/a"], "partly"] : [[], "open"],
    );
  }
});

test("a new training group closes no site", () => {
  const before = "User-agent: A\nDisallow: /a";
  expect(summaryOf(before, `${before}\n${GROUP}\nDisallow: /\nCrawl-delay: 1`)).toMatchObject({
    changes: [],
    byAgents: [],
    delays: [],
    training: [
      {
        agents: ["*", "A"],
        changes: [
          {
            effect: "training-refused",
            siteWide: true,
            path: "/",
            before: { allowed: true, line: null },
            after: { allowed: false, line: 4 },
          },
        ],
      },
    ],
  });
});

test("the same refusal in another notation is no change", () => {
  const { training, complete } = summaryOf(
    forAll("Content-Signal: /a ai-train=no", "Content-Signal: /b ai-train=no"),
    forAll("Content-Usage: /a train-ai=n", "Allow: /", GROUP, "Disallow: /b"),
  );
  expect([training, complete]).toEqual([[], true]);
});

test("each new exception is a change of its own, and not one of the whole site", () => {
  const before = forAll("Content-Signal: /z ai-train=no", "Content-Usage: train-ai=n");
  const after = `${before}\nContent-Usage: /a train-ai=y\nContent-Usage: /b search=y`;
  expect(summaryOf(before, after).training[0].changes).toMatchObject([
    { effect: "training-allowed", siteWide: false, path: "/a", after: { line: 4 } },
    { effect: "training-allowed", siteWide: false, path: "/b", after: { line: 5 } },
  ]);
});

test("an agent that gets a group of its own loses the star's refusal", () => {
  const before = forAll("Content-Signal: ai-train=no", "Allow: /");
  expect(summaryOf(before, `${before}\nUser-agent: GPTBot\nAllow: /`).training).toMatchObject([
    { agents: ["GPTBot"], changes: [{ effect: "training-allowed", siteWide: true }] },
  ]);
});

test("a signal in each of 1,000 groups is compared in full, and 100,000 paths reach the limit", () => {
  const lines = (length, line) => Array.from({ length }, (_, index) => line(index)).join("\n");
  const groups = (choice) =>
    parse(
      lines(1000, (n) => `User-agent: a${n}\nContent-Signal: ai-train=${choice}\nAllow: /`),
      { dialect: "rfc9309" },
    );
  const { changes, complete } = diff(groups("no"), groups("yes"), { purpose });
  expect([changes.length, complete]).toEqual([1000, true]);
  const paths = parse(forAll(lines(100_000, (n) => `Content-Usage: /${n} train-ai=n`)));
  expect(diff(parse(""), paths, { purpose }).complete).toBe(false);
});

test("a new training group is compared in full beside 3,000 unedited signals", () => {
  const signals = Array.from(
    { length: 3000 },
    (_, n) => `Content-Usage: /*${n}x train-ai=${"ny"[n % 2]}`,
  );
  const before = forAll(...signals, "Allow: /");
  const after = `${before}\n${GROUP}\nDisallow: /q`;
  expect(diff(parse(before), parse(after), { purpose })).toMatchObject({
    changes: [{ path: "/q" }],
    complete: true,
  });
});

test("another purpose is a TypeError", () => {
  expect(() => diff(parse(""), parse(""), { purpose: "ads" })).toThrow(
    /purpose must be "ai-training" or "ai-input" or "search"/,
  );
});

const editedFiles = fc
  .tuple(
    firstLine,
    fc.array(fc.tuple(trainingLine, fc.constantFrom("both", "both", "before", "after")), {
      maxLength: 12,
      size: "max",
    }),
  )
  .map(([first, lines]) =>
    ["after", "before"].map((absent) =>
      [first, ...lines.filter(([, where]) => where !== absent).map(([text]) => text)].join("\n"),
    ),
  );

/** The generated lines are mostly about training, so for another purpose the names change places. */
const aboutPurpose = (body, purpose) => {
  if (purpose === "ai-training") return body;
  return body.replace(/ai-train(?==)|train-ai|search/g, (name) =>
    name === "search" ? "ai-train" : purpose,
  );
};

test.each([
  ...PURPOSES.map((purpose) => ["google", purpose] as const),
  ["rfc9309", "ai-training"] as const,
])("in %s, for %s, it finds what trying every short path does", (dialect, purpose) => {
  const counts = { changed: 0, same: 0 };
  const agents = fc.constantFrom<unknown[]>(
    undefined,
    undefined,
    "a",
    ["c", "b"],
    allOf("a", "b", "c"),
  );
  const property = fc.property(
    editedFiles.map((pair) => pair.map((body) => aboutPurpose(body, purpose))),
    agents,
    (bodies, agent: never) => {
      const files = bodies.map((body) => parse(body, { dialect }));
      const result = diff(...files, { purpose, agent });
      expect(
        diff(...bodies.map((body) => reference.parse(body, { dialect })), { purpose, agent }),
      ).toEqual(result);
      expect(result.complete).toBe(true);
      counts[result.changes.length > 0 ? "changed" : "same"]++;

      const verdicts = (who, url) =>
        files.map((robots) => explainPurpose(robots, who, purpose, url).answer !== "no");
      for (const { agent: name, path, before, after } of result.changes) {
        expect(verdicts(agent ?? name, path)).toEqual([before.allowed, !before.allowed]);
        expect(after.allowed).toBe(!before.allowed);
        if (agent?.agents) expect(verdicts(name, path)).toEqual([before.allowed, after.allowed]);
      }
      for (const who of agent ? [agent] : ["*", "a", "b"]) {
        const isNamed = bodies.some((body) =>
          new RegExp(`agent: ${who === "*" ? "-" : who}`, "i").test(body),
        );
        const own = result.changes.filter(
          (change) => agent || change.agent.toLowerCase() === (isNamed ? who : "*"),
        );
        const directions = URLS.map((url) => verdicts(who, url)).flatMap(([was, is]) =>
          was === is ? [] : [is],
        );
        expect(new Set(own.map(({ after }) => after.allowed))).toEqual(
          new Set([...directions, ...own.map(({ after }) => after.allowed)]),
        );
      }
    },
  );
  fc.assert(property, seeded(400));
  expect(Math.min(counts.changed, counts.same)).toBeGreaterThan(20);
});
