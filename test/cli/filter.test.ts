import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { endsOfCleanLines } from "../../bindings/cli/rows/url-lines.js";
import { seeded } from "../support/arbitraries.js";
import { finish, ON_A_TERMINAL, robotstxt, start, tempFile } from "../support/command.js";
import { forAll } from "../support/engines.js";
import { httpSite, writeForever } from "../support/servers.js";
import { jsonLines } from "./warc-files.js";

const BODY = forAll("Disallow: /a$", "Disallow: /à");
const FILTER = ["filter", "--agent", "ExampleBot"];

test.each([
  ["clean", "/b\n/a\n/%C3%A0\n/c\n"],
  ["CRLF and a byte order mark", "\ufeff/a\r\n/b\r\n/à\r\n/c"],
  ["CR alone", "/b\r/a\r/à\r/c\r"],
  ["blanks", "\n  /b\t\n \n /a \n\n/à \n/c\n\n"],
])("a list that is %s gives the same lines", async (_, list) => {
  expect(await robotstxt([...FILTER, tempFile(BODY)], list)).toEqual({
    status: 0,
    stdout: "/b\n/c\n",
    stderr: "",
  });
});

test("--invert prints the disallowed lines as they were written", async () => {
  expect((await robotstxt([...FILTER, "--invert", tempFile(BODY)], "/b\n/à\n/a\n")).stdout).toBe(
    "/à\n/a\n",
  );
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${BODY}`, "utf16le")],
  ["compressed", gzipSync(BODY)],
])("a FILE that is %s lets nothing pass", async (cause, body) => {
  expect(await robotstxt([...FILTER, tempFile(body)], "/a\n")).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test("a UTF-16 list is refused by name", async () => {
  expect(
    await robotstxt([...FILTER, tempFile(BODY)], Buffer.from("\ufeff/a\n", "utf16le")),
  ).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("UTF-16") });
});

test("a long list keeps its order in a small heap, and an overlong line is reported by number", async () => {
  const lines = Array.from({ length: 1_000_000 }, (_, index) => `https://example.com/${index}`);
  const input = `${lines.join("\r\n")}\r\n/${"x".repeat(60_000_000)}\r\n/last`;
  const { stdout, stderr } = await robotstxt([...FILTER, tempFile(BODY)], input, [
    "--max-old-space-size=32",
  ]);
  expect(stdout === `${lines.join("\n")}\n/last\n`).toBe(true);
  expect(stderr).toBe(
    "robotstxt: line 1000001 is longer than 64 KiB\nrobotstxt: 1 invalid line left out\n",
  );
});

test("it stops reading while its reader is behind, and ends quietly when the reader goes", async () => {
  const child = start([...FILTER, tempFile(BODY)]);
  writeForever(child.stdin, "https://example.com/b\n");
  await once(child.stdout, "readable");
  await sleep(1000);
  expect(child.stdin.bytesWritten).toBeLessThan(8 * 2 ** 20);
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  child.stdout.destroy();
  expect([await once(child, "close"), stderr]).toEqual([[0, null], ""]);
});

test("it answers as lines arrive, and shows progress on a terminal", async () => {
  const child = start([...FILTER, tempFile(BODY)], ON_A_TERMINAL);
  child.stdin.write("/a\n/b\n");
  expect(String(await once(child.stdout, "data"))).toBe("/b\n");
  await expect
    .poll(() => String(child.stderr.read()), { timeout: 20_000 })
    .toMatch(/2 lines read, 1 printed/);
});

test("--responses judges many origins, reports bad lines by number, and never prints an unknown origin", async () => {
  const records = [
    { url: "https://a.example/robots.txt", status: 200, body: BODY },
    { url: "https://gone.example", status: 404 },
    { url: "https://down.example", status: 503, body: "" },
    { url: "https://moved.example", status: 301, body: "" },
    { url: "https://bodyless.example", status: 200, body: null, text: BODY },
    null,
  ];
  const file = tempFile(
    `\ufeff${records.map((record) => JSON.stringify(record)).join("\r\n")}\r\n\r\n{}`,
    "responses.jsonl",
  );
  const urls = [
    "https://gone.example/a",
    "https://A.example/à",
    "no url",
    "https://a.example/b",
    "https://down.example/",
    "https://bodyless.example/",
    "https://new.example/",
  ].join("\n");
  const { status, stdout, stderr } = await robotstxt([...FILTER, "--responses", file], urls);
  expect([status, stdout]).toEqual([0, "https://gone.example/a\nhttps://a.example/b\n"]);
  expect(stderr.match(/(?<=jsonl line )\d+/g)).toEqual(["4", "5", "6", "8"]);
  expect(stderr).toMatch(/line 3 is not an absolute URL.*1 line of unknown origin/s);
  expect((await robotstxt([...FILTER, "--responses", file, "--invert"], urls)).stdout).toBe(
    "https://A.example/à\nhttps://down.example/\nhttps://bodyless.example/\n",
  );
});

test.each([[[]], [["--keep", "unknown-origin"]]])(
  "--responses says when its budget is too small, and passes no origin that it dropped: %j",
  async (keep) => {
    const bodyOf = (site) =>
      forAll(...Array.from({ length: 200 }, (_, rule) => `Disallow: /padding/${site}/${rule}`));
    const records = Array.from({ length: 400 }, (_, site) =>
      JSON.stringify({ url: `https://${site}.example`, status: 200, body: bodyOf(site) }),
    );
    const result = await robotstxt(
      [...FILTER, "--responses", tempFile(records.join("\n")), "--cache-mib", "1", ...keep],
      "https://0.example/\nhttps://399.example/",
    );
    expect(result).toMatchObject({
      status: 2,
      stdout: "https://399.example/\n",
      stderr: expect.stringContaining("raise --cache-mib"),
    });
  },
);

test("--fetch keeps input order, asks each origin once, and bounds its requests", async () => {
  let [running, most] = [0, 0];
  const sites = await Promise.all(
    Array.from({ length: 12 }, (_, number) =>
      httpSite(async (_request, response) => {
        most = Math.max(most, ++running);
        await sleep(number === 0 ? 500 : 60);
        running--;
        response.writeHead(number === 11 ? 503 : 200).end(BODY);
      }),
    ),
  );
  const urls = Array.from(
    { length: 12_000 },
    (_, index) => `${sites[index % 12].origin}/${index % 5 === 0 ? "a" : index}`,
  );
  const child = start([...FILTER, "--fetch", "--concurrency", "3", "--user-agent", "ExampleBot/2"]);
  child.stdin.end(["/relative", ...urls].join("\n"));
  const { status, stdout, stderr } = await finish(child);
  expect([status, most]).toEqual([0, 3]);
  expect(stdout.trim().split("\n")).toEqual(
    urls.filter((_, index) => index % 5 !== 0 && index % 12 !== 11),
  );
  expect(
    sites.flatMap(({ requests }) => requests.map(({ headers }) => headers["user-agent"])),
  ).toEqual(new Array(12).fill("ExampleBot/2"));
  expect(stderr).toContain(`cannot load ${sites[11].origin}/robots.txt: status 503`);
  expect(stderr).toContain("line 1 is not an absolute URL");
});

test("a raw space is judged as it would be requested, and a stray NUL stops nothing", async () => {
  const { stdout } = await robotstxt(
    [...FILTER, tempFile(forAll("Disallow: /a%20b"))],
    "/c\0d\n/a b\n/ok\n",
  );
  expect(stdout).toBe("/c\0d\n/ok\n");
});

test.each([
  ["/b", "https://h/a/../b"],
  ["/b", "/./b"],
  ["/b", "h.example/a/%2E%2e/b"],
  ["/b/$", "https://h/b/c/.."],
  ["/b", "https://h\\b"],
  ["/b", "https:/h/b"],
  ["/ab", "https://h/a\tb"],
  ["/%7Bb", "/{b"],
  ["/%7Cb", "/|b"],
  ["/b", `/a/../b${"{".repeat(30_000)}`],
  // What is refused as written stays refused.
  ["/b", "/b/../a"],
  ["/{b", "/{b"],
])(
  "under Disallow: %s, filter, check and audit refuse a URL that is requested so: %#",
  async (pattern, url) => {
    const file = tempFile(forAll(`Disallow: ${pattern}`));
    const others = "/.well-known/b\n/a/../a\n";
    expect((await robotstxt([...FILTER, file], `${others}${url}\n`)).stdout).toBe(others);
    expect((await robotstxt(["check", "-a", "a", file, url])).status).toBe(1);
    expect((await robotstxt(["audit", file, url])).stdout).toMatch(/GPTBot +OpenAI +disallowed/);
  },
);

test("a FILE lets no URL pass that the same file refuses as a saved response", async () => {
  const piece = fc.constantFrom(..."ab//..?#\\\t\x01 {'^|é", "/../", "%2e", "%7B", "%5E", "%27");
  const path = fc.array(piece, { maxLength: 5 }).map((pieces) => `/${pieces.join("")}`);
  const rule = fc.tuple(
    fc.constantFrom("Disallow: ", "Disallow: ", "Allow: ", "Content-Usage: "),
    fc.constantFrom("/", "/a", "/b", "/$", "/a/$", "/*%7B", "/*%5E", "/*^", "/*%27", "/*%01"),
  );
  const url = fc.tuple(fc.constantFrom("https://h", "https://h", "https:/h", "HTTPS:///h"), path);
  const purpose = fc.constantFrom([], ["--purpose", "ai-training"]);
  const urls = fc.array(url, { minLength: 1, maxLength: 30, size: "max" });
  const property = fc.asyncProperty(fc.array(rule), urls, purpose, async (rules, parts, more) => {
    const lines = rules.map(([key, at]) => key + at + (key[0] === "C" ? " train-ai=n" : ""));
    const body = forAll(...lines);
    const input = parts.map((part) => part.join("")).join("\n");
    const keptBy = async (...source) =>
      (await robotstxt([...FILTER, ...more, ...source], input)).stdout.split("\n");
    const saved = tempFile(jsonLines({ url: "https://h", status: 200, body }));
    const byFile = await keptBy(tempFile(body));
    expect(await keptBy("--responses", saved)).toEqual(expect.arrayContaining(byFile));
    const checked = await robotstxt(
      ["check", "-a", "a", "--json", ...more, tempFile(body), "-"],
      input,
    );
    const allowed = JSON.parse(checked.stdout).filter((one) => one.allowed);
    expect(byFile).toEqual([...allowed.map(({ target }) => target), ""]);
  });
  await fc.assert(property, seeded(300));
});

test("a byte that needs tidying is seen at every place in a word", () => {
  for (let byte = 0; byte < 256; byte++) {
    for (let at = 0; at < 11; at++) {
      const line = Buffer.from("~!~!!~~!~!~\n").fill(byte, at, at + 1);
      const ends = byte === 10 ? [at + 1, 12] : byte > 32 && byte < 127 ? [12] : undefined;
      expect(endsOfCleanLines(line)).toEqual(ends);
    }
  }
});
