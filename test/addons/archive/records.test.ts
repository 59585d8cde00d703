import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { fileStore, savedAnswers, savedKind } from "../../../bindings/addons/archive/index.js";
import { readRecord } from "../../../bindings/addons/cache/index.js";
import { spawned, tempFile } from "../../support/command.js";
import { answersIn, at, BODY, http, inMemory, jsonLines, record, site } from "./support.js";

const file = (host, body, more = {}) => ({
  url: `https://${host}/robots.txt`,
  status: 200,
  body,
  ...more,
});
const saved = (...records) => tempFile(jsonLines(...records), "saved.jsonl");

test("a line may name any URL of its origin, but never replaces one that names /robots.txt", async () => {
  const page = (host, body) => ({ ...file(host, body), url: `https://${host}/page` });
  const { answers } = await answersIn(
    saved(
      page("a", "x"),
      file("a", "own"),
      page("a", "y"),
      page("b", "first"),
      page("B:443", "last"),
    ),
  );
  expect(answers).toEqual({ a: "own", b: "last" });
});

test("the latest good record counts, by its date and else by order, across files", async () => {
  const on = (year) => ({ fetchedAt: `${year}-01-01T00:00:00Z` });
  const { answers, unknown } = await answersIn(
    saved(file("a", "new", on(2024)), file("b", "first"), file("c", "good"), file("d", "was")),
    saved(
      file("a", "old", on(2023)),
      file("b", "second"),
      file("c", "", { status: 429 }),
      file("d", "", { status: 410 }),
      file("e", "", { status: 401 }),
      file("f", "", { status: 500 }),
      file("g", "", { status: 301, location: "//a/robots.txt" }),
      file("h", "", { status: 301, location: "/unsaved" }),
    ),
  );
  expect(answers).toEqual({ a: "new", b: "second", c: "good", d: 410, e: 401, f: 500, g: "new" });
  expect(unknown).toEqual(["h"]);
});

test("many origins that redirect to one much-captured page take no longer than their number", async () => {
  const records = Array.from({ length: 10_000 }, (_, n) => [
    file(`s${n}`, "", { status: 302, location: "https://parked/robots.txt" }),
    file("parked", `${n}`),
  ]).flat();
  const { answers } = await answersIn(saved(...records));
  expect(Object.values(answers)).toEqual(new Array(10_001).fill("9999"));
});

test.each([
  [JSON.stringify([file("a", "")], null, 2), /JSON array.*jq -c/],
  ["url,status,body\nhttps://a/robots.txt,200,\n", /is a table/],
  ["User-agent: *\nDisallow: /\n", /no usable record/],
  [jsonLines(file("a", "", { format: 2 })), /format 2/],
  [JSON.stringify(file("a", ""), null, 2), /multi-line.*jq -c/],
  ["filedesc://old.arc 0.0.0.0 20080430204825 text/plain 77\n", /ARC file/],
  [Buffer.from(jsonLines(file("a", "Disallow: /é")), "latin1"), /not UTF-8/],
  [Buffer.from(jsonLines(file("a", "")), "utf16le"), /UTF-16/],
  ["", /is empty/],
  [gzipSync(""), /is empty/],
])("a file of the wrong kind is an error, with the cause: %#", async (contents, cause) => {
  const files = [saved(file("b", "")), tempFile(contents)];
  const messages = [];
  const answers = savedAnswers(files, { onProblem: ({ message }) => messages.push(message) });
  const error = await answers[Symbol.asyncIterator]()
    .next()
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Error);
  expect([...messages, error.message].join()).toMatch(cause);
});

const line = (host) => JSON.stringify(file(host, "x"));

test.each([
  ["a record cut off before the next", `${line("b").slice(0, 30)}${line("c")}\n`, "acz", false],
  ["a stray line end", `${line("b").replace("status", "sta\ntus")}\n`, "az", false],
  ["records with no body", jsonLines(file("b"), file("c"), file("d")), "az", false],
  ["lines of junk", "j\nu\nn\nk\n", "az", true],
  ["zeros", `${"\0".repeat(500)}${line("c")}\n`, "acz", true],
])("after %s, the line is reported and reading goes on", async (_, damaged, kept, isLong) => {
  const { answers, messages, isStretch } = await answersIn(
    inMemory(`${line("a")}\n${damaged}${line("z")}`, "saved.jsonl"),
  );
  expect([Object.keys(answers).join(""), isStretch]).toEqual([kept, isLong]);
  expect(messages[0]).toContain("saved.jsonl line 2 was skipped");
});

test("records that end in CR are read, however long the first is", async () => {
  const long = "#".repeat(100_000);
  const text = jsonLines(file("a", long), file("b", "x")).replaceAll("\n", "\r");
  expect((await answersIn(inMemory(text, "saved", 4096))).answers).toEqual({ a: long, b: "x" });
});

test.each([
  [["a.warc"], { onProblems() {} }, /onProblems/],
  [["a.warc"], { onProblem: true }, /onProblem must be a function/],
  ["a.warc", {}, /files must be an array/],
  [[7], {}, /a file must be a path/],
])("a wrong argument is a TypeError that names it: %#", async (files, options, message) => {
  const first = savedAnswers(files, options)[Symbol.asyncIterator]().next();
  await expect(first).rejects.toThrow(TypeError);
  await expect(first).rejects.toThrow(message);
});

test("a file store gives back what it held and was given, validators too", async () => {
  const held = file("a", "old", { etag: '"1"' });
  const path = tempFile(jsonLines(held, file("down", "", { status: 503 })).trim(), "store.jsonl");
  const store = await fileStore(path);
  expect(readRecord(store.get(held.url))).toEqual(held);
  expect(store.get("https://down/robots.txt")).toBeUndefined();
  store.set(held.url, line("a"));
  expect(store.get(held.url)).toBe(line("a"));
  expect(readFileSync(path, "utf8").split("\n").slice(2)).toEqual([line("a"), ""]);
});

test.each([
  [site("a"), "WARC"],
  [gzipSync(site("a")), "WARC"],
  [`\ufeff${line("a")}`, "records"],
  ['{"url":"https://a/","text":"a row"}', undefined],
  [`User-agent: *\n${site("a")}`, undefined],
])("savedKind goes by how a file starts: %#", (start, kind) => {
  expect(savedKind(Buffer.from(start))).toBe(kind);
});

async function statusesIn(files, options) {
  const statuses = [];
  for await (const { status } of savedAnswers(files, options)) statuses.push(status);
  return statuses;
}
const dated = (status, year) =>
  file("a", "User-agent: *\nDisallow: /", { status, fetchedAt: `${year}-01-01T00:00:00Z` });

test("a 403 replaces a file only when it is to refuse everything", async () => {
  const files = [saved(dated(200, 2020), dated(403, 2024))];
  expect(await statusesIn(files)).toEqual([200]);
  expect(await statusesIn(files, { forbidden: "disallow" })).toEqual([403]);
});

test("asOf leaves out later captures, and keeps those with no date", async () => {
  const files = [saved(dated(410, 2020), dated(200, 2021), dated(404, 2022), file("b", ""))];
  expect(await statusesIn(files, { asOf: new Date("2021-01-01") })).toEqual([200, 200]);
  expect(await statusesIn(files, { asOf: Date.UTC(2021, 0) - 1 })).toEqual([410, 200]);
  await expect(statusesIn([saved(dated(200, 2021))], { asOf: 0 })).rejects.toThrow("up to 1970");
  for (const asOf of ["2021-01-01", new Date("never")])
    await expect(statusesIn(files, { asOf })).rejects.toThrow(/asOf must be/);
});

test.each([
  [{ status: 999 }, [502, 404, BODY]],
  [{ status: 302, location: null, crawl: 7 }, [424, 424, BODY]],
])("%j means in a record what it does in WARC", async (last, expected) => {
  const histories = [
    ["alone", last],
    ["gone", { status: 404 }],
    ["gone", last],
    ["held", { status: 200, body: BODY }],
    ["held", last],
  ];
  const asRecords = jsonLines(...histories.map(([host, one]) => ({ url: at(host), ...one })));
  const asWarc = histories.map(([host, one]) => record(at(host), http(one.status, one.body)));
  for (const contents of [asRecords, Buffer.concat(asWarc)]) {
    const { answers, messages } = await answersIn(inMemory(contents));
    expect([Object.values(answers), messages]).toEqual([expected, []]);
  }
});

test("a file store keeps the 403 that closed a site after its file", async () => {
  const path = saved(dated(200, 2020), dated(403, 2024));
  const statusIn = async (options) =>
    readRecord((await fileStore(path, options)).get(at("a"))).status;
  expect([await statusIn(), await statusIn({ forbidden: "disallow" })]).toEqual([200, 403]);
});

test("a line end in a field does not disturb the others", async () => {
  const { records } = await answersIn(saved(file("a", "#", { etag: "1\n2", maxAgeMs: 0 })));
  expect(records).toMatchObject([
    { status: 200, etag: "1\n2", maxAgeMs: 0, lastModified: undefined },
  ]);
});

test("a folder stands for the files below it, by name, less hidden ones and markers", async () => {
  const folder = dirname(tempFile("", "_SUCCESS"));
  await expect(answersIn(folder)).rejects.toThrow("holds no files");
  mkdirSync(join(folder, "b"));
  writeFileSync(join(folder, ".a.crc"), "junk");
  writeFileSync(join(folder, "b", "1.jsonl"), jsonLines(file("a", "#later")));
  writeFileSync(join(folder, "a.jsonl"), jsonLines(file("a", "#first"), file("b", "#only")));
  expect((await answersIn(folder)).answers).toEqual({ a: "#later", b: "#only" });
});

test("origins that lead to one large body share it", async () => {
  const moved = ["a", "b"].map((host) =>
    file(host, "", { status: 301, location: "//z/robots.txt" }),
  );
  const { records } = await answersIn(saved(...moved, file("z", "#".repeat(1e5))));
  expect(new Set(records.map(({ body }) => body)).size).toBe(1);
});

test("no message quotes a password", async () => {
  const url = "https://me:secret@a/robots.txt";
  const broken = [
    `{"url":"${url}" x}`,
    `{"url":"me:secret"x}`,
    `{"url":"${url}"}`,
    `{"url":"${url.replace("@a", "@ a")}","status":404}`,
  ];
  const { messages } = await answersIn(
    inMemory(broken.map((one) => `${one}\n${line("z")}\n`).join("")),
  );
  expect([messages.length, messages.join()]).toEqual([4, expect.not.stringContaining("secret")]);
});

test.each([
  ['{"url":"', 10],
  ["{},", 30],
])("a line of repeated %s, %d MB long, needs little memory", async (text, megabytes) => {
  const long = `{"a":[${text.repeat((megabytes * 1e6) / text.length)}{}]}`;
  const path = tempFile(`${line("a")}\n${long}\n${line("z")}\n`, "saved.jsonl");
  const { stdout, stderr } = await spawned(["responses", path], "", ["--max-old-space-size=128"]);
  expect([stdout, stderr]).toEqual([
    `${line("a")}\n${line("z")}\n`,
    expect.stringContaining("line 2 was skipped"),
  ]);
});

test("on a full disk a file store says how many records were not written", async () => {
  const path = tempFile("", "store.jsonl");
  const script = `
    const { fileStore } = require("robotstxt-wasm/archive");
    const { RobotsCache } = require("robotstxt-wasm/cache");
    fileStore(process.argv[1], { onProblem() {} }).then(async (store) => {
      const cache = new RobotsCache({ agent: "a", store, onError() {} });
      for (let n = 0; n < 1000; n++) cache.set("https://s" + n, { status: 404 });
      await cache.flush().catch((error) => console.log(error.message));
    });`;
  const args = ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, "-e", script, path];
  const message = execFileSync("sh", args, { encoding: "utf8" });
  const written = Object.keys((await answersIn(path)).answers).length;
  expect([written > 0, message]).toEqual([true, expect.stringContaining(`${1000 - written} `)]);
});

const rules = (text, year) => ({ ...dated(200, year), body: `User-agent: *\nDisallow: /${text}` });

test.each([
  ["a 404, then a file", [dated(404, 9000), rules("new", 2024)], "/new"],
  ["a file, then a 404", [rules("new", 2024), dated(404, 9000)], "/new"],
  ["two files", [rules("old", 9000), rules("new", 2024)], "/new"],
  ["a file after a 404", [dated(404, 2024), rules("new", 9000)], "/new"],
  ["a file before a 404", [rules("old", 9000), dated(404, 2024)], 404],
  ["a 404 beside an outage", [dated(404, 9000), dated(503, 2024)], 404],
  ["a crawl whose clock was wrong throughout", [dated(404, 9001), rules("old", 9000)], 404],
])("a date in the future outranks no real one: %s", async (_, records, expected) => {
  const shown = ({ status, body }) => (status === 200 ? `${body}`.split(" ").at(-1) : status);
  const store = await fileStore(saved());
  for (const one of records) store.set(one.url, JSON.stringify(one));
  const answers = (await answersIn(saved(...records))).records;
  expect([...answers, readRecord(store.get(at("a")))].map(shown)).toEqual([expected, expected]);
});

test("a 404 dated in the future does not open a site that is unreadable or forbidden", async () => {
  const unreadable = { ...dated(202, 2024), body: "Wait" };
  expect(await statusesIn([saved(unreadable, dated(404, 9000))])).toEqual([202]);
  const options = { forbidden: "disallow" };
  expect(await statusesIn([saved(dated(403, 2024), dated(404, 9000))], options)).toEqual([403]);
  expect(await statusesIn([saved(dated(200, 2024), dated(403, 9000))], options)).toEqual([403]);
});
