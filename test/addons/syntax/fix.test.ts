import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { applyFixes, lint } from "../../../bindings/addons/syntax/index.js";
import { allowed, parse } from "../../../bindings/index.js";
import { arbitraryBytes, nearValidFile, seeded } from "../../support/arbitraries.js";
import { lacksData, realFiles } from "../../support/data.js";
import { bytes, forAll } from "../../support/engines.js";
import { damaged, fixedVersions, wronglyLetIn, wronglyShutOut } from "./damage.js";

// These tests never wait, so a time limit could stop none of them, only fail them on a busy machine.
vi.setConfig({ testTimeout: 0 });

test.each([
  ["User-agnet: *\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /", "run groups together"],
  ["User-agnet: *\n\nUser-agent: BadBot\nDisallow: /", "run groups together"],
  [forAll("Crawl-delay: 5", "User-agnet: BadBot", "Disallow: /"), "run groups together"],
  [forAll("Crawl-delay: 5", "User-agent: BadBot", "Disllow: /"), "run groups together"],
  [forAll("Disavow: /"), "close the whole site"],
  [forAll("Disavow: /*"), "close the whole site"],
  [forAll("Disallow: /*\u00ad"), "close the whole site"],
  [forAll("Disallow: \u200b/"), "close the whole site"],
  ...[
    "Usr-agnt: *\nDisallow: /",
    "User-agnet: *\nDisallow: /",
    "User-agnet: *\nUser-agent: a\nDisallow: /",
    "User-agnet: *\nDisallow: /admin\n\nUsr-agnt: BadBot\nDisallow: /",
    forAll("Disallow: /cart", "", "#User-agent: BadBot", "Disllow: /"),
    forAll("Disllow: /"),
    forAll("Disllow: /$"),
    forAll("\ufeffDisallow: /"),
    forAll("Disalloww: /"),
    forAll("Disallow: /", "User-agnet: b", "Allow: /"),
    forAll("Disallow: /", "User-agnet: b", "Allow: /index.html"),
    "User-agent: a\nDisallow: /a\n\nDisllow: /",
    "User-agent: a\nDisallow: /a\n#User-agent: b\nDisllow: /",
    "User-agent: a\nDisallow: /aUser-agent: b\nDisllow: /",
    "User-agent: a\nUser-agent: b\nDisllow: /",
    "User-agnet: a\nDisallowed: /\n#User-agent: b\nDisallow: /",
    forAll("Disallow: /", "User-agent: Googlebot\u2011Image", "Allow: /"),
    "User-agnet: a\nDisallow: /a\n#User-agent: b\nDisallow: /",
  ].map((body) => [body, "close the whole site"]),
  [forAll("Disallow: /", "User-agnet: b", "Disallow: /a", "", "Disllow: /"), "mend line 6 first"],
  [forAll("Allow: /a", "Robot: BadBot", "Disllow: /"), "close the whole site"],
  [forAll("Disallow: /", "Allow: /\u200b"), "open the whole site"],
  [forAll("Disallow: /", "Robot: GoodBot", "Alow: /"), "open the whole site"],
  [forAll("Disallow: /", "User-agnet: GoodBot", "Alow: /", "Disllow: a"), "open the whole site"],
  [forAll("Disallow: /", "User-agnet: BadBot", "Disavow: /"), "no working Disallow"],
  [forAll("Disallow: /a", "User-agnet: BadBot", "Disallow: a"), "no working Disallow: mend line 4"],
  ["User-agnet: *\nDisllow: /\nUser-agent: b\nDisallow: /a", "mend line 2 first"],
  ...[
    "User-agent: a\nDisallow:\n\nUser-agnet: b\nDisallow: /",
    "User-agent: a\nsllow: /\n\nUser-agent: b\nDisallow: /",
    "User-agent: a\nalow: /\n\nUser-agent: b\nDisallow: /",
    "User-agent: a\nAllow: /a\n\nUser-agnet: b\nDisallow: /",
    forAll("Disallow: /a", "", "User-agnet: b", "#Disallow: /", "", "Disallow: /"),
    forAll("Disallow: /a", "", "User-agnet: b", "Disallow: /", "", "#User-agent: c", "Disallow: /"),
    forAll("Disallow: /a", "\u00a0User-agent = c", "User-agnet: b", "Disallow: /"),
    forAll("Disallow: /a", "", "User\u2011agent: b\u2011c\u200b", "Disallow: /"),
    forAll("Disallow: /a", "", "User\u2011agent: b\u2011c<br>", "Disallow: /"),
  ].map((body) => [body, "open the whole site"]),
  ...[
    ...["#User-agent: b", "# user agent: b c", "#UerAgent: b", "#User-agent b", "#User-agent = b"],
    ...["#\u200bUser\u2011agent: b", "#Disallow: /", "## Disllow /*", "#Disallow: /<br>"],
  ].map((comment) => [
    forAll("Disallow: /a", comment, "", "User-agnet: c", "Disallow: /"),
    "unclear whom line 3 is for",
  ]),
  ["User-agent: a\nDisallow: /<br>\nUser-agnet: b\nDisallow: /", "mend line 2 first"],
  ["Disllow: /a", "stand in no group"],
  [forAll("Disllow: admin"), "still be wrong"],
  ["\x01\n\0a\0b", "does not look like text"],
  ["User-agent: \u200b", "still be wrong"],
  [forAll("Disallow: /a", "User\u2011agent =\u00a0b", "Disallow: /"), "still be wrong"],
  ["#User-agent: b\n\nUser-agent: b\u2013c\nDisallow: /", "unclear whom line 1 is for"],
])("%j gets no fix, and says why: %j", (body, reason) => {
  expect(lint(body).filter(({ fix }) => fix !== undefined)).toEqual([]);
  expect(lint(body).map(({ message }) => message)).toContainEqual(expect.stringContaining(reason));
  expect(applyFixes(body)).toEqual({ body, mends: [] });
});

test.each([
  ["User-agnet: *\nDisllow: /a", forAll("Disallow: /a")],
  ["User-agnet: *\nDisllow: /", forAll("Disllow: /")],
  ["User-agnet: *\nUser-agent: a\nDisallow: /a", forAll("User-agent: a", "Disallow: /a")],
  ["User-agent: a\nUser-agnet: b\nDisallow: /", "User-agent: a\nUser-agent: b\nDisallow: /"],
  [
    "User-agnet: *\nDisallow: /admin\n\nUser-agnet: BadBot\nDisallow: /",
    forAll("Disallow: /admin", "", "User-agent: BadBot", "Disallow: /"),
  ],
  ...["User-agent: b\nDisllow: /\n\n", "User-agnet: b\nDisallow: /\n\n"].map((group) => [
    group.repeat(12),
    "User-agent: b\nDisallow: /\n\n".repeat(12),
  ]),
  [
    forAll("Disallow: /", "User-agnet: b", "Alow: /", "Sitemap: /map.xml"),
    forAll("Disallow: /", "User-agent: b", "Allow: /", "Sitemap: /map.xml"),
  ],
  [
    forAll("Disallow: /a", "User-agnet: b", "Disllow: /"),
    forAll("Disallow: /a", "User-agent: b", "Disallow: /"),
  ],
  ...[
    ...["Disallow: /admin", "Disallow:", "Disallow: /a\n#Disallow: /b", "Allow: /a\n#Allow: /"],
    ...["Disallow: /a\n# Disallow these bots", "Disallow: /a\n# User-agents that misbehave"],
  ].map((rules) => [
    forAll(rules, "", "User-agnet: BadBot", "Disallow: /"),
    forAll(rules, "", "User-agent: BadBot", "Disallow: /"),
  ]),
  [forAll("Alow: /$", "Disallow: /"), forAll("Allow: /$", "Disallow: /")],
  [forAll("Dissalow: /"), forAll("Disallow: /")],
  ["User-agent: a\n\ufeffDisallow: /", "User-agent: a\nDisallow: /"],
  [forAll("Disavow: /a", "Disallow: /b\u00ad"), forAll("Disallow: /a", "Disallow: /b")],
  [
    forAll("Crawl delay: 5", "Disllow: /a", "", "User-agent: b", "Disallow: /"),
    forAll("Crawl-delay: 5", "Disallow: /a", "", "User-agent: b", "Disallow: /"),
  ],
])("%j is mended", (body, mended) => {
  expect(applyFixes(body).body).toBe(mended);
  expect(Buffer.from(applyFixes(Buffer.from(body)).body).toString()).toBe(mended);
});

test("a key that only Google reads counts as unread, so no fix beside it opens the site", () => {
  const body = forAll(
    "Disallow: /a",
    "User-agents: a\nDisallow: /",
    "User-agent: b\nDisallow: /",
    "User-agents: c\nDisallow: \u200b",
  );
  const { body: fixed } = applyFixes(body);
  for (const text of [body, fixed])
    expect(allowed(parse(text, { dialect: "rfc9309" }), "c", "/")).toBe(false);
});

test("a fix that is withheld is spelt out", () => {
  expect(lint(forAll("Disallow:\u00a0/*"))[0].message).toMatch(/If you are sure, write "\/\*"\.$/);
});

test("each change is reported by line, and bytes that are not UTF-8 stay", () => {
  const { body, mends } = applyFixes(bytes(forAll("Dissallow /\xe9", "Allow\xe9 /b", "Alow: /c")));
  expect(Buffer.from(body)).toEqual(bytes(forAll("Disallow: /\xe9", "Allow\xe9 /b", "Allow: /c")));
  expect(mends).toEqual([
    { code: "missing-colon", line: 2, before: "Dissallow", after: "Dissallow:" },
    { code: "misspelt-key", line: 2, before: "Dissallow", after: "Disallow" },
    { code: "misspelt-key", line: 4, before: "Alow", after: "Allow" },
  ]);
});

test("findings that lint only counts are mended too, even where fixes push them past 4 MiB", () => {
  const fileOf = (key) => forAll(`${key} /a #${"-".repeat(2032)}\n`.repeat(2049));
  expect(fileOf("Disalow").length).toBeLessThan(4 * 2 ** 20);
  expect(fileOf("Disallow:").length).toBeGreaterThan(4 * 2 ** 20);
  expect(applyFixes(fileOf("Disalow")).body === fileOf("Disallow:")).toBe(true);
});

test("in a file of 3,000 groups, each safe fix is made and each unsafe one is withheld", () => {
  const nameOf = (index) => `bot${String(index).replace(/\d/g, (digit) => "abcdefghij"[digit])}`;
  const fileOf = (key) =>
    Array.from({ length: 3000 }, (_, index) =>
      index % 2
        ? `User-agent: ${nameOf(index)}\nDisallow: /a\n${key}: /\n`
        : `User-agent: ${nameOf(index)}\nDisallow: /\nAllow: /\u200b\n`,
    ).join("\n");
  expect(applyFixes(fileOf("Disllow")).body === fileOf("Disallow")).toBe(true);
});

test("a slip in every User-agent line of a long list is mended at once, and offered six at a time", () => {
  const body = Array.from(
    "abcdefghijklmnopqrstuvwxyz",
    (name) => `User\u2011agent: ${name}\nDisallow: /\n`,
  ).join("\n");
  expect(lint(body).filter(({ fix }) => fix === "User-agent")).toHaveLength(6);
  expect(lint(body).at(-2).message).toContain("fix all at once");
  expect(applyFixes(body).body).toBe(body.replaceAll("\u2011", "-"));
});

const GUESSES = [
  ...["Usr-agnt: *", "Usr-agnt: a", "User-agent: *\u200b", "User-agent: \u200bb"],
  ...["Disavow: /", "Disavow: *", "Disavow: /a", "DisallowAI: /", "Disallowed: /"],
  ...["Disallow: /\u200b", "Disallow:\u00a0/*", "Disallow: /*\u00ad", "Disallow: \u200b"],
];
const SLIPS = [
  ...["User-agnet: *", "User-agnet: b", "\ufeffUser-agent: a", "User-agent b", "User-agnet:"],
  ...["Disllow: /", "Disllow: /a", "Disllow:", "Disllow: a", "Alow: /", "\u200bAllow: /a"],
  ...["Disallow /a:", "Disallow https://h/", "Dissallow /a\u200b", "Crawl delay: 1", "Sitmap: x"],
  ...["\u200bHost: h", "Crawl-delay /a:1", "\u200b", "Disllow: /a<br>", "Disllow: /a,/b"],
  ...["Disalloww: /", "User-agents: *", "Disllow: /$", "Alow: /index.html", "User-agent: a\u2011b"],
];
const SOUND = [
  ...["User-agent: *", "User-agent: a", "User-agent: b", "Disallow: /", "Disallow: /a"],
  ...["Disallow:", "Allow: /", "Crawl-delay: 1", "", "# c", "Colour: blue", "<p>"],
  ...["Allow: /$", "User-agent: a1", "#User-agent: b"],
];
const filesOf = (faults) =>
  fc
    .array(fc.oneof(fc.constantFrom(...faults), fc.constantFrom(...SOUND)), { maxLength: 9 })
    .map((lines) => lines.join("\n"));

test.each([
  ["slips", filesOf([...GUESSES, ...SLIPS]), 3000],
  ["near-valid files", nearValidFile, 300],
  ["arbitrary bytes", arbitraryBytes, 300],
])("on %s no fix raises a new error", (_, bodies: fc.Arbitrary<string | Uint8Array>, runs) => {
  const errorsOf = (body) =>
    lint(body)
      .filter(({ severity }) => severity === "error")
      .map(({ line, code }) => `${code} on line ${line}`);
  let tried = 0;
  const property = fc.property(bodies, (input) => {
    // Emptying a line between a CR and an LF would join them, and shift the line numbers.
    const body = bytes(Buffer.from(input).toString("latin1").replace(/\r\n?/g, "\n"));
    const known = errorsOf(body);
    for (const version of fixedVersions(body)) {
      tried++;
      expect(errorsOf(version).filter((error) => !known.includes(error))).toEqual([]);
    }
  });
  fc.assert(property, seeded(runs));
  expect(tried).toBeGreaterThan(runs / 2);
});

test("every choice of the offered fixes is safe, however far apart they stand", () => {
  const body = [
    ...["User-agents: e", "Disallow:", "Alow: /", "User-agnet: c", "Disllow:", "Disallow:"],
    ...["User-agnet: a", "Disllow:", "Crawl-delay: 1", "User-agents: b", "Disllow: /"],
  ].join("\n");
  const fixes = lint(body).filter(({ fix }) => fix !== undefined);
  expect(fixes.length).toBeGreaterThan(4);
  for (let choice = 0; choice < 2 ** fixes.length; choice++) {
    const fixed = fixes
      .filter((_, index) => choice & (1 << index))
      .reduceRight(
        (text, { start, end, fix }) => text.slice(0, start) + fix + text.slice(end),
        body,
      );
    expect(wronglyShutOut(body, fixed)).toEqual([]);
  }
});

test("no fix that rests on a guess closes the site to anyone", () => {
  const shutOut = (body) =>
    (["google", "rfc9309"] as const).flatMap((dialect) =>
      ["a", "b", "c"]
        .filter((agent) => !allowed(parse(body, { dialect }), agent, "/x"))
        .map((agent) => `${agent} in ${dialect}`),
    );
  let tried = 0;
  const property = fc.property(filesOf(GUESSES), (text) => {
    const before = shutOut(text);
    for (const version of fixedVersions(Buffer.from(text))) {
      tried++;
      expect(shutOut(version).filter((agent) => !before.includes(agent))).toEqual([]);
    }
  });
  fc.assert(property, seeded(3000));
  expect(tried).toBeGreaterThan(1000);
});

function expectNoClosure(texts, runs) {
  let tried = 0;
  const property = fc.property(texts, (text: string) => {
    const body = Buffer.from(text);
    for (const version of fixedVersions(body)) {
      tried++;
      expect(wronglyShutOut(body, version)).toEqual([]);
    }
  });
  fc.assert(property, seeded(runs));
  expect(tried).toBeGreaterThan(runs / 2);
}

const slipLists = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 4 });
const withSlips = (texts) =>
  fc.tuple(texts, slipLists).map(([text, slips]) => damaged(text, slips));

test("fixes close a generated file only to an agent whose own rules say so", () => {
  expectNoClosure(filesOf([...GUESSES, ...SLIPS]), 500);
  const group = fc
    .tuple(
      fc.constantFrom("*", "*", "a", "b", "a-b", "a\nUser-agent: b"),
      fc.subarray(["Allow: /$", "Disallow: /a", "Disallow: /", "Allow: /"], {
        minLength: 1,
        maxLength: 2,
      }),
    )
    .map(([agent, rules]) => [`User-agent: ${agent}`, ...rules].join("\n"));
  const soundFile = fc
    .array(group, { minLength: 1, maxLength: 3 })
    .map((groups) => groups.join("\n\n"));
  expectNoClosure(withSlips(soundFile), 500);
});

describe.skipIf(lacksData)("in a damaged real file", () => {
  const originals = () =>
    fc.constantFrom(
      ...realFiles()
        .map(({ body }) => body.toString())
        .filter((text) => text.length < 2000 && /^disallow: *\/\s*$/im.test(text)),
    );

  test("fixes close the site only to an agent whose own rules say so", () => {
    expectNoClosure(withSlips(originals()), 300);
  });

  test("fixes open the site to no agent that the sound file kept out", () => {
    let mended = 0;
    const property = fc.property(originals(), slipLists, (original, slips) => {
      const text = damaged(original, slips);
      const { body, mends } = applyFixes(text);
      mended += Number(mends.length > 0);
      expect(wronglyLetIn(original, text, body)).toEqual([]);
    });
    const runs = Number(process.env.FIX_RUNS ?? 2000);
    fc.assert(property, seeded(runs));
    expect(mended).toBeGreaterThan(runs / 3);
  });
});
