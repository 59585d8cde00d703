// The table does not parse a body again that it has lately seen twice. That must never show.

import { expect, test } from "vitest";
import { RobotsCache } from "../../../bindings/addons/cache/index.js";
import { AGENT, forAll } from "../../support/engines.js";

const newCache = (options = {}) => new RobotsCache({ agent: AGENT, ...options });

test("bodies that differ in any one byte keep their own rules", () => {
  const cache = newCache();
  const paths = Array.from(
    { length: 200 },
    (_, at) => `/${"a".repeat(at)}b${"a".repeat(200 - at)}`,
  );
  for (const round of [0, 1, 2]) {
    for (const [at, path] of paths.entries())
      cache.set(`https://${round}-${at}.example`, {
        status: 200,
        body: forAll(`Disallow: ${path}`),
      });
  }
  for (const [at, path] of paths.entries()) {
    const urls = [path, paths.at(at - 1)].map((asked) => `https://2-${at}.example${asked}`);
    expect([...cache.peekMany(urls)]).toEqual([0, 1]);
  }
});

test.each([[["a", "a", "b"]], [["b", "c", "a", "d"]]])(
  "a repeated body gives each of %j the same sitemaps and delay, whichever it names",
  async (hosts) => {
    const cache = newCache();
    const body = forAll("Crawl-delay: 3", "Sitemap: https://a.example/map.xml");
    for (const host of hosts) cache.set(`https://${host}.example`, { status: 200, body });
    for (const host of hosts) {
      expect(await cache.sitemaps(`https://${host}.example`)).toEqual([
        "https://a.example/map.xml",
      ]);
      expect(await cache.crawlDelay(`https://${host}.example`)).toBe(3);
    }
  },
);

test("bodies stay right while many others push them out, as text and as bytes", () => {
  const cache = newCache();
  const bodyOf = (number) =>
    forAll(`# ${"padding ".repeat(number % 900)}`, `Disallow: /${number}$`);
  for (let site = 0; site < 6000; site++) {
    const number = site % 3 === 0 ? site % 7 : site >> 2;
    const body = site % 2 === 0 ? bodyOf(number) : Buffer.from(bodyOf(number));
    cache.set(`https://s${site}.example`, { status: 200, body });
    const urls = [number, number + 1].map((path) => `https://s${site}.example/${path}`);
    expect([...cache.peekMany(urls)]).toEqual([0, 1]);
  }
});

test("two caches give one body each its own agent's rules", () => {
  const body = "User-agent: a\nDisallow: /a\nUser-agent: b\nDisallow: /b";
  const verdicts = ["a", "b"].map((agent) => {
    const cache = newCache({ agent });
    for (const host of ["w", "x", "y"]) cache.set(`https://${host}.example`, { status: 200, body });
    return cache.peek("https://y.example/a");
  });
  expect(verdicts).toEqual([false, true]);
});
