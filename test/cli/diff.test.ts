import { execSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { robotstxt, tempFile } from "../support/command.js";
import { forAll } from "../support/engines.js";

const compare = (before, after, ...options) =>
  robotstxt(["diff", ...options, tempFile(before), "-"], after);

const manyRules = (lineOf) => Array.from({ length: 1000 }, (_, index) => lineOf(index));
const INTRICATE = forAll(...manyRules((index) => `Disallow: /*a${index}*b`));
const TOO_INTRICATE = [INTRICATE, ...manyRules((index) => `Allow: /*cc${index}*dd`)].join("\n");

const inUtf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test("diff groups agents, leads with a closed site, and ends with delays and sitemaps", async () => {
  const before = forAll("Disallow: /z", "Sitemap: https://a.example/old.xml");
  const after = forAll(
    "Disallow: /a",
    "Crawl-delay: 1",
    "User-agent: A",
    "Disallow: /",
    "User-agent: B",
    "Disallow: /",
  );
  expect(await compare(before, after)).toEqual({
    status: 1,
    stderr: "",
    stdout: `For A, B:
  site closes  / and every path that no other rule covers  (was no rule; now line 5: Disallow: /)

For * (any crawler with no group of its own):
  opens        /z  (was line 2: Disallow: /z; now no rule)
  closes       /a  (was no rule; now line 2: Disallow: /a)

Crawl-delay for * (any crawler with no group of its own): was none, now 1 second

Sitemap removed: https://a.example/old.xml
`,
  });
});

test("files that mean the same exit with 0, and a delay or a sitemap alone with 1", async () => {
  const before = forAll("Disallow: /a");
  expect(await compare(before, forAll("Disallow: /a/b # old", "Disallow: /a*"))).toEqual({
    status: 0,
    stderr: "",
    stdout: "No change: every path has the same verdict.\n",
  });
  for (const line of ["Crawl-delay: 5", "Sitemap: https://a.example/map.xml"])
    expect((await compare(before, `${before}\n${line}`)).status).toBe(1);
});

test("changes of training are reported as such, and never as a site that closes", async () => {
  const before = forAll("Content-Signal: /a ai-train=no", "Allow: /");
  const after = forAll("Allow: /", "User-agent: __usage_ai-training", "Disallow: /", "Allow: /a");
  expect(await compare(before, after)).toEqual({
    status: 1,
    stderr: "",
    stdout: `AI training, for * (any crawler with no group of its own):
  refused      / and every path that no other line covers  (was not refused; now refused by line 4)
  not refused  /a  (was refused by line 2; now let through by line 5)

What may be crawled is the same.
`,
  });
  const { stdout } = await compare(before, after, "--json");
  expect(JSON.parse(stdout)).toMatchObject({ changes: [], training: [{ agents: ["*"] }] });
  expect(stdout).not.toContain("closes");
});

test("a file of records is not taken for a robots.txt", async () => {
  const records = '{"url":"https://a.example/robots.txt","status":200,"body":""}\n';
  for (const files of [
    [records, ""],
    ["", records],
  ]) {
    const { status, stdout, stderr } = await compare(...files);
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("--responses")]);
  }
});

test("--json gives the changes of the library, for the --agent and --dialect given", async () => {
  const after = "User-agent: MJ12bot\nDisallow: /a\nUser-agent: Other\nDisallow: /";
  const { status, stdout } = await compare(
    "",
    after,
    "--json",
    "-a",
    "MJ12bot",
    "--dialect",
    "rfc9309",
  );
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      complete: true,
      changes: [{ agent: "MJ12bot", path: "/a", after: { allowed: false } }],
      delays: [],
    },
  ]);
});

test("repeated agents are fallbacks, unless --all-agents is given", async () => {
  const edit = ["User-agent: A\nDisallow:", "User-agent: A\nDisallow:\nUser-agent: B\nDisallow: /"];
  expect((await compare(...edit, "-a", "A", "-a", "B")).status).toBe(0);
  expect((await compare(...edit, "-a", "A", "-a", "B", "--all-agents")).status).toBe(1);
});

test("an incomplete answer is never called no change", async () => {
  const huge = forAll("Allow: /a\n".repeat(400_000));
  const { status, stdout } = await compare(huge, huge);
  expect([status, stdout]).toEqual([2, expect.stringMatching(/^Incomplete: .*\n$/)]);
  const json = await compare(huge, huge, "--json");
  expect([json.status, JSON.parse(json.stdout).complete]).toEqual([2, false]);
  expect(json.stderr).toContain("Incomplete");
});

test("a comparison that reaches its limit of work prints what it found, with status 2", async () => {
  const { status, stdout } = await compare(INTRICATE, TOO_INTRICATE);
  expect([status, stdout]).toEqual([2, expect.stringMatching(/opens.*Incomplete: .*limit/s)]);
});

test("a long list is cut and counted, and control characters are escaped", async () => {
  const rules = Array.from({ length: 150 }, (_, index) => `Disallow: /\u009b2J${index}/`);
  const { stdout } = await compare("", forAll(...rules, "Sitemap: \x1b[2J"));
  expect(stdout).toContain("and 50 more, which --json lists");
  expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
});

test.each([
  [["a.txt"], "two files"],
  [["-", "-"], "cannot both"],
  [["--dialect", "gopher", "a.txt", "b.txt"], "google or rfc9309"],
  [["--all-agents", "a.txt", "b.txt"], "--agent"],
  [["missing.txt", "-"], "cannot read missing.txt"],
])("diff %j is refused with the cause", async (args, cause) => {
  const { status, stdout, stderr } = await robotstxt(["diff", ...args]);
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(cause)]);
});

test("the example workflow passes a tidy-up, and fails a change until it is approved", () => {
  const script = /run: \|\n(.*)/s.exec(readFileSync("examples/pull-request.yml", "utf8"))[1];
  const command = `"${process.execPath}" "${resolve("dist/cli.js")}"`;
  function check(after, isApproved, before: string | Buffer = forAll("Disallow: /a")) {
    const file = tempFile(before);
    const folder = dirname(file);
    const commit =
      "git add robots.txt; git -c user.name=a -c user.email=a@a.example commit -qm edit";
    execSync(`git init -q; ${commit}`, { cwd: folder });
    writeFileSync(file, after);
    execSync(commit, { cwd: folder });
    const summary = join(folder, "summary.md");
    const variables = { FILE: "robots.txt", RUNNER_TEMP: folder, GITHUB_STEP_SUMMARY: summary };
    const { status } = spawnSync(
      "bash",
      ["-ec", script.replace("npx --no -- robotstxt", command)],
      {
        cwd: folder,
        env: { ...process.env, ...variables, APPROVED: String(isApproved) },
      },
    );
    return [status, readFileSync(summary, "utf8")];
  }
  expect(check(forAll("Disallow: /a # tidied"), false)).toEqual([
    0,
    expect.stringContaining("No change"),
  ]);
  expect(check(forAll("Disallow: /"), false)).toEqual([1, expect.stringContaining("site closes")]);
  expect(check(forAll("Disallow: /"), true)).toEqual([0, expect.stringContaining("site closes")]);
  const mended = forAll("Disallow: /a");
  expect(check(mended, true, inUtf16(mended))).toEqual([0, expect.stringContaining("not UTF-8")]);
  expect(check(mended, false, inUtf16(mended))[0]).toBe(2);
  expect(check(inUtf16(mended), true)[0]).toBe(2);
  expect(check(TOO_INTRICATE, false, INTRICATE)).toEqual([
    2,
    expect.stringContaining("Incomplete"),
  ]);
  expect(check(TOO_INTRICATE, true, INTRICATE)[0]).toBe(0);
});

test.each(["Disallow: /a", "Disallow:"])(
  "a BEFORE that is not text gives what AFTER refuses, marked incomplete, and status 2: %s",
  async (rule) => {
    const mended = forAll(rule);
    const { status, stdout } = await compare(inUtf16(mended), mended);
    expect([status, stdout]).toEqual([2, expect.stringMatching(/Incomplete: .* not UTF-8 text/)]);
    expect(stdout).not.toContain("No change");
    expect(stdout.includes("closes")).toBe(rule === "Disallow: /a");
    const json = await compare(inUtf16(mended), mended, "--json");
    expect([json.status, JSON.parse(json.stdout).complete]).toEqual([2, false]);
    expect((await compare(mended, inUtf16(mended))).status).toBe(2);
  },
);

test.each(["", "Disallow: /early\n"])("rules past 4 MiB give status 2, after %j", async (early) => {
  const padding = `# ${"x".repeat(1000)}\n`.repeat(4200);
  const { status, stdout } = await compare(forAll(""), forAll(`${early}${padding}Disallow: /`));
  expect([status, stdout]).toEqual([2, expect.stringContaining("standard input is over 4 MiB")]);
  expect(stdout.includes("/early")).toBe(early !== "");
  expect(stdout).not.toContain("No change");
});
