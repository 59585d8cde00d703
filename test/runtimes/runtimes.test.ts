import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { EdgeVM } from "@edge-runtime/vm";
import { expect, onTestFinished, test } from "vitest";
import { httpSite } from "../support/servers.js";
import { ANSWERS } from "./answers.js";
import { bundle, EDGE_LIGHT, launchChromium, project, run, tool } from "./tools.js";

const CURRENT_NODE = process.env.CURRENT_NODE ?? resolve("build/tools/node/bin/node");
const namesTheReference = (reason) => ({
  verdict: false,
  error: expect.stringMatching(new RegExp(`${reason}.*robotstxt-wasm/reference`, "s")),
});

test.each([
  ["this Node, ESM", process.execPath, ["print.js"]],
  ["this Node, CommonJS", process.execPath, ["print.cjs"]],
  ["current Node, ESM", CURRENT_NODE, ["print.js"]],
  ["current Node, CommonJS", CURRENT_NODE, ["print.cjs"]],
  ["Deno", tool("deno"), ["run", "--allow-read=.", "print.js"]],
  ["Bun, ESM", tool("bun"), ["print.js"]],
  ["Bun, CommonJS", tool("bun"), ["print.cjs"]],
])("%s", async (_, runtime, args) => expect(JSON.parse(await run(runtime, args))).toEqual(ANSWERS));

test("the tests that need zstd pass on the current Node", async () => {
  const files = ["test/cli/shards.test.ts", "test/addons/cache/http-loader.test.ts"];
  const options = [
    "--project",
    "simd",
    "--reporter",
    "json",
    "-t",
    "a zstd (body is the|shard is read)",
  ];
  const report = await run(
    CURRENT_NODE,
    ["node_modules/vitest/vitest.mjs", "run", ...options, ...files],
    resolve(),
  );
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 2, numFailedTests: 0 });
});

// V8 has no SIMD on x64 without SSE 4.1, and no switch for that elsewhere.
const WITHOUT_SIMD =
  process.arch === "x64" ? ["--no-enable-sse4-1"] : ["--require", "./refuse-simd.cjs"];

test.each([
  ["print.js", ["core", "simd"], []],
  ["print.cjs", ["core", "simd"], []],
  ["print.js", ["plain", "plain"], WITHOUT_SIMD],
  ["print.cjs", ["plain", "plain"], WITHOUT_SIMD],
])(
  "all subpaths in %s share one compile, and the cache adds one: %j",
  async (file, builds, flags) => {
    const lines = (
      await run(process.execPath, [...flags, "--require", "./count-compiles.cjs", file])
    )
      .trim()
      .split("\n");
    expect(JSON.parse(lines.pop())).toEqual(ANSWERS);
    expect(lines).toEqual(
      builds.map((build) => `compiled ${statSync(`build/${build}.wasm`).size}`),
    );
  },
);

test("a browser bundle falls back to its plain build where SIMD is missing", async () => {
  const { code } = await bundle("print.js");
  writeFileSync(join(project, "print.bundle.mjs"), code);
  const output = await run(process.execPath, [
    ...WITHOUT_SIMD,
    "--require",
    "./count-compiles.cjs",
    "print.bundle.mjs",
  ]);
  const lines = output.trim().split("\n");
  expect(JSON.parse(lines.pop())).toEqual(ANSWERS);
  expect(lines).toEqual(
    ["plain", "plain"].map((build) => `compiled ${statSync(`build/${build}.wasm`).size}`),
  );
});

test("under node --jitless the error says why, and the reference works", async () => {
  const output = await run(process.execPath, [
    "--jitless",
    "--eval",
    'import("./without-wasm.js").then(({ ask }) => console.log(JSON.stringify(ask())))',
  ]);
  expect(JSON.parse(output)).toEqual(namesTheReference("no WebAssembly"));
});

test.each([
  ["script-src 'self' 'wasm-unsafe-eval'", "ask.js", ANSWERS],
  ["script-src 'self'", "without-wasm.js", namesTheReference("Content Security")],
])("Chromium under the policy %s", async (policy, entry, expected) => {
  const { code } = await bundle(entry, [], { format: "iife", globalName: "fixture" });
  const script = `${code}; Promise.resolve(fixture.ask()).then((answers) => { document.body.textContent = JSON.stringify(answers); });`;
  const { origin } = await httpSite(({ url }, response) => {
    const headers = {
      "content-security-policy": policy,
      "content-type": `text/${url === "/" ? "html" : "javascript"}; charset=utf-8`,
    };
    response
      .writeHead(200, headers)
      .end(url === "/" ? '<body><script src="/main.js"></script>' : script);
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin);
  expect(JSON.parse(await page.locator("body", { hasText: "{" }).textContent())).toEqual(expected);
});

test("Vercel's edge runtime, which may not compile from bytes", async () => {
  const { code, wasmFiles } = await bundle("ask.js", EDGE_LIGHT, {
    format: "iife",
    globalName: "fixture",
  });
  const modules = new Map(
    wasmFiles.map((file) => [
      `./${basename(file)}?module`,
      new WebAssembly.Module(readFileSync(file)),
    ]),
  );
  const require = (name) => modules.get(name);
  const vm = new EdgeVM({
    codeGeneration: { strings: false, wasm: false },
    extend: (context) => Object.assign(context, { require }),
  });
  expect(() =>
    vm.evaluate("new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))"),
  ).toThrow(/disallowed/);
  expect(JSON.parse(await vm.evaluate(`${code}; fixture.ask().then(JSON.stringify)`))).toEqual(
    ANSWERS,
  );
});
