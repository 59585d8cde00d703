// The table takes shortcuts from a body to its rules, which a parsed file does not. None may show.

import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RobotsCache } from "../../../bindings/addons/cache/index.js";
import { piecesOf, seeded } from "../../support/arbitraries.js";
import { AGENT, forAll, reference } from "../../support/engines.js";

const SITE = "https://a.example";

async function expectAsReference(body, paths, dialect = "google") {
  const cache = new RobotsCache({ agent: AGENT, dialect });
  cache.set(SITE, { status: 200, body });
  const robots = reference.parse(body, { dialect });
  const rules = paths.map((path) => reference.matchedRule(robots, AGENT, path));
  expect(paths.map((path) => cache.explain(SITE + path).rule)).toEqual(rules);
  expect(paths.map((path) => cache.peek(SITE + path))).toEqual(
    paths.map((path) => reference.allowed(robots, AGENT, path)),
  );
  expect(await cache.sitemaps(SITE)).toEqual(robots.sitemaps);
  return rules;
}

test.each(["google", "rfc9309", "robots2", "gopher"])(
  "in %s, the directives in a web page are found, with their lines",
  async (dialect) => {
    const page = piecesOf(
      [
        ...["\n", "\n", "\r\n", "\r", " ", "\t", "\v", "\0", "#", "é", " ".repeat(37)],
        ...["<p>", "x".repeat(70), "user", "site", " some size: 1", "Host: h", "Crawl-delay: 1"],
        ...["User-agent: *", "USERAGENT *", "user agent:*", "Agent: *", "Disallow: /a"],
        ...["Sitemap: s", "site-map: t"],
      ],
      30,
    );
    const property = fc.asyncProperty(page, async (text) => {
      await expectAsReference(`<html>${text}\nDisallow: /b`, ["/a", "/b"], dialect);
    });
    await fc.assert(property, seeded(500));
  },
);

test.each(["\n", "\r\n", "\r"])(
  "a group is found at any offset after lines that end in %j",
  async (end) => {
    for (let length = 0; length < 140; length++) {
      for (const filler of ["x", " ", end]) {
        const body = `<p>${end}${filler.repeat(length)}${end} User-agent: *${end}Disallow: /a`;
        const [rule] = await expectAsReference(body, ["/a"]);
        expect(rule.line).toBe(filler === end ? length + 4 : 4);
      }
    }
  },
);

test.each([0, 300])("rules of every length share their heads, beside %i others", async (count) => {
  const others = Array.from({ length: count }, (_, number) => `Disallow: /other/${number}`);
  for (let length = 0; length < 280; length++) {
    const stem = `/${"s".repeat(length)}`;
    const endings = ["a", "b$", "c*d", "%7e", "é", "e&f", "g", "gh"];
    const rules = endings.map(
      (ending, at) => `${at === 6 ? "Allow" : "Disallow"}: ${stem}${ending}`,
    );
    const paths = ["a", "b", "bb", "cxd", "%7E", "%C3%A9", "e&f", "g", "gh", "z"];
    const found = await expectAsReference(
      forAll(...rules, ...others),
      paths.map((path) => stem + path),
    );
    expect(found.map((rule) => rule?.line ?? 0)).toEqual([2, 3, 0, 4, 5, 6, 7, 8, 9, 0]);
  }
});

test.each([100, 200_000])("a body of %i bytes that is still compressed has no rules", (length) => {
  const text = `\n${forAll("Disallow: /")}\n`.padEnd(length, "#");
  const cache = new RobotsCache({ agent: AGENT });
  cache.set(SITE, { status: 200, body: gzipSync(text, { level: 0 }) });
  expect(cache.explain(SITE)).toMatchObject({ allowed: true, reason: "no-rule" });
});
