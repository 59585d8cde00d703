import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { httpSite } from "../support/servers.js";
import { bundle, EDGE_LIGHT, folder, project, run, tarball, tool, WORKERD } from "./tools.js";

async function expectLibraryAndCommand(cwd) {
  const verdict = await run(
    process.execPath,
    [
      "--print",
      'const { parse, allowed } = require("robotstxt-wasm"); allowed(parse("User-agent: *\\nDisallow: /"), "a", "/")',
    ],
    cwd,
  );
  expect(verdict).toBe("false\n");
  const output = await run(
    join(cwd, "node_modules/.bin/robotstxt"),
    ["check", "--agent", "a", resolve("examples/robots.txt"), "/account/sign-in"],
    cwd,
  );
  expect(output).toContain("line 6: Allow: /account/sign-in");
}

test("installed from the tarball, the library and the command work", () =>
  expectLibraryAndCommand(project));

test("installed from a git URL, the library and the command work", async () => {
  const cwd = join(folder, "from-git");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  await run("npm", ["install", `git+file://${process.cwd()}`], cwd);
  await expectLibraryAndCommand(cwd);
});

test("publint passes", async () =>
  expect(await run(tool("publint"), ["run", "--strict", tarball])).not.toMatch(/Errors|Warnings/));

test("@arethetypeswrong/cli passes", async () =>
  expect(await run(tool("attw"), [tarball])).toContain("No problems found"));

test("the types work under nodenext from both module systems", async () => {
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(
    await run(resolve("node_modules/.bin/tsc"), [
      ...options,
      "types/esm.mts",
      "types/commonjs.cts",
    ]),
  ).toBe("");
});

test.each([
  ["browser", [], 32_000],
  ["workerd", WORKERD, 20_000],
  ["edge-light", EDGE_LIGHT, 20_000],
])(
  "a minified %s bundle of parse and allowed, wasm included, is within its gzip budget",
  async (name, conditions, budget) => {
    const { code, wasmFiles } = await bundle("smallest.js", conditions, { minify: true });
    const size = [code, ...wasmFiles.map((file) => readFileSync(file))].reduce(
      (sum, part) => sum + gzipSync(part).length,
      0,
    );
    console.log(`${name}: ${size} bytes`);
    expect(size).toBeLessThan(budget);
    // One phrase from each other subpath, none of which the core may pull in.
    expect(code).not.toMatch(
      /content-signal|fused-groups|relative\.invalid|0robots\.txt|fetch\(|node:/,
    );
  },
);

test("a Crawlee crawl with the drop-in for robots-parser skips the disallowed pages", async () => {
  const cwd = join(folder, "crawl");
  cpSync("test/runtimes/fixtures/crawl", cwd, { recursive: true });
  await run("npm", ["install", tarball], cwd);
  // Only the drop-in reads the misspelt rule, which shows that it is the one in use.
  const robots = "User-agent: *\nDisallow: /private\nAllow: /private/open\nDissallow: /misspelt";
  const links = ["/public", "/private/a", "/private/open", "/misspelt"]
    .map((path) => `<a href="${path}">page</a>`)
    .join("");
  const site = await httpSite(({ url }, response) =>
    url === "/robots.txt"
      ? response.end(robots)
      : response.writeHead(200, { "content-type": "text/html" }).end(links),
  );
  await run(process.execPath, ["crawl.mjs", `${site.origin}/`], cwd);
  expect([...new Set(site.requests.map(({ url }) => url))].sort()).toEqual([
    "/",
    "/private/open",
    "/public",
    "/robots.txt",
  ]);
});
