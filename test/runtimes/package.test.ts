import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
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

test("`require` lists the same names as `import`, each as a plain value", async () => {
  const program = `
    const required = Object.entries(Object.getOwnPropertyDescriptors(require("robotstxt-wasm")));
    const listed = required.filter(([, { enumerable }]) => enumerable);
    import("robotstxt-wasm").then((imported) =>
      console.log(JSON.stringify([listed.map(([name, { get }]) => (get ? "getter" : name)), Object.keys(imported)])));`;
  const [required, imported] = JSON.parse(await run(process.execPath, ["--eval", program]));
  expect(required.sort()).toEqual(imported);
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
  ["browser", [], 40_000],
  ["workerd", WORKERD, 23_000],
  ["edge-light", EDGE_LIGHT, 23_000],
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
      /content-signal|x-robots-tag|WARC|fused-groups|relative\.invalid|0robots\.txt|fetch\(|node:/,
    );
  },
);

test("the page subpath needs no wasm", async () => {
  const { code, wasmFiles } = await bundle("robotstxt-wasm/page", WORKERD, { minify: true });
  console.log(`page: ${gzipSync(code).length} bytes`);
  expect(wasmFiles).toEqual([]);
  expect(code).toContain("x-robots-tag");
  expect(code).not.toContain("WebAssembly");
});

test("only page, syntax and the command hold other libraries, and each has its licence beside it", () => {
  const dist = join(project, "node_modules/robotstxt-wasm/dist");
  const read = (name) => readFileSync(join(dist, name), "utf8");
  // The bundler puts each module's path in a comment. The loader is the engine's.
  const librariesIn = (name) => [
    ...new Set(read(name).match(/(?<=^\/\/ .*node_modules\/)(?!@assemblyscript)[^/]+/gm)),
  ];
  const bundles = readdirSync(dist).filter((name) => /\.c?js$/.test(name));
  const holders = bundles.filter((name) => librariesIn(name).length > 0);
  expect(holders).toEqual(["cli.js", "page.cjs", "page.js", "syntax.cjs", "syntax.js"]);
  expect(librariesIn("page.js").sort()).toEqual(["entities", "htmlparser2", "structured-headers"]);
  expect(librariesIn("syntax.js")).toEqual(["fastest-levenshtein"]);
  for (const name of holders.flatMap(librariesIn))
    expect(read(`LICENSE.${name}`)).toContain("Copyright");
});

test.each([
  ["module", 'import { savedAnswers } from "robotstxt-wasm/archive";'],
  ["commonjs", 'const { savedAnswers } = require("robotstxt-wasm/archive");'],
])("the archive subpath reads saved responses from %s", async (type, header) => {
  writeFileSync(
    join(project, "saved.jsonl"),
    '{"url":"https://h.example/robots.txt","status":404}\n',
  );
  const program = `${header}
    (async () => {
      for await (const { url, status } of savedAnswers(["saved.jsonl"])) console.log(url, status);
    })();`;
  expect(await run(process.execPath, [`--input-type=${type}`, "--eval", program])).toBe(
    "https://h.example/robots.txt 404\n",
  );
});
