import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { ON_A_TERMINAL, robotstxt, tempFile } from "../support/command.js";
import { bytes, forAll } from "../support/engines.js";

test("lint prints the place and a code frame, and exits with 1 for an error", async () => {
  expect(await robotstxt(["lint", "-"], forAll("\tDisallow: admin # é"))).toEqual({
    status: 1,
    stderr: "",
    stdout: expect.stringMatching(
      /^standard input:2:12: error pattern-never-matches: .*\n {2}2 \| {2}Disallow: admin # é\n {4}\| {12}\^{5}\n\n1 error, 0 warnings, 0 info\n$/,
    ),
  });
});

test("warnings alone exit with 0, and an unreadable file does not stop the others", async () => {
  const file = tempFile(forAll("Crawl-delay: soon"));
  expect((await robotstxt(["lint", file, tempFile(forAll())])).status).toBe(0);
  const { status, stdout } = await robotstxt(["lint", "--json", "missing.txt", file]);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    2,
    [{ file, code: "bad-crawl-delay", line: 2, column: 14 }],
  ]);
});

test("colour is for terminals that do not set NO_COLOR", async () => {
  const isColoured = async (flags, NO_COLOR) =>
    (await robotstxt(["lint", "-"], "oops", flags, { NO_COLOR, TERM: "xterm" })).stdout.includes(
      "\x1b[",
    );
  expect([
    await isColoured(ON_A_TERMINAL, ""),
    await isColoured(ON_A_TERMINAL, "1"),
    await isColoured([], ""),
  ]).toEqual([true, false, false]);
});

test("--fix changes only what is certain, replaces the file whole, and then has nothing to do", async () => {
  const file = tempFile(
    bytes(
      "\xef\xbb\xbf# caf\xe9\r\nUser-agnet:  * \rDissallow /\xe9 # x\nAllow:\xc2\xa0/b\r\nDisallow: admin\nSallow: /c",
    ),
  );
  chmodSync(file, 0o640);
  symlinkSync(file, `${file}.link`);
  const before = statSync(file).ino;
  expect(await robotstxt(["lint", "--fix", `${file}.link`])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("4 findings fixed"),
  });
  expect(readFileSync(file, "latin1")).toBe(
    "\xef\xbb\xbf# caf\xe9\r\nUser-agent:  * \rDisallow: /\xe9 # x\nAllow:/b\r\nDisallow: admin\nSallow: /c",
  );
  const after = statSync(file);
  expect([
    after.ino === before,
    after.mode & 0o777,
    lstatSync(`${file}.link`).isSymbolicLink(),
    readdirSync(dirname(file)).length,
  ]).toEqual([false, 0o640, true, 2]);
  expect((await robotstxt(["lint", "--fix", file])).stderr).toBe("");
  expect(statSync(file)).toMatchObject({ ino: after.ino, mtimeMs: after.mtimeMs });
});

test("tree prints the S-expression, or JSON", async () => {
  expect((await robotstxt(["tree", "-"], "Allow: /")).stdout).toBe(
    "(source_file (rule (directive (allow)) (value)))\n",
  );
  expect(JSON.parse((await robotstxt(["tree", "--json", "-"], "#é")).stdout).children).toEqual([
    { type: "comment", start: 0, end: 3, line: 1, column: 1, text: "#é", children: [] },
  ]);
});
