import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault } from "../../bindings/cli/rows/batch.js";
import { jsonField } from "../../bindings/cli/rows/json.js";
import { memberText } from "../../bindings/cli/rows/json-member.js";
import { tableRows } from "../../bindings/cli/rows/table.js";
import { seeded } from "../support/arbitraries.js";
import { robotstxt, tempFile } from "../support/command.js";
import { forAll } from "../support/engines.js";
import { parseLines } from "./warc-files.js";

const BODY = forAll("Disallow: /no", "Disallow: /é");

async function filter(options, input) {
  const rejected = tempFile("", "rejected.jsonl");
  const args = ["filter", "-a", "a", tempFile(BODY), "--rejected", rejected, ...options];
  const result = await robotstxt(args, input);
  const reasons = parseLines(readFileSync(rejected, "utf8")).map(
    ({ line, reason }) => `${line} ${reason}`,
  );
  return { ...result, reasons };
}

test("JSON rows come out byte for byte, and a bad one costs only itself", async () => {
  const kept = [
    '{"text":"\\"url\\":\\"/no\\"", "url":"/no", "metadata" : {"url":"https:\\/\\/h/yes"}}\r\n',
    '{"metadata":{"url":"/no","\\u0075rl":" /yes "},"n":1.50}\n',
    '{"metadata.url":"/flat"}',
  ];
  const dropped = [
    '{"metadata":{"url":"/é"}}\n',
    '{"metadata":{"url":"/\\u00e9"}}\n',
    "\r\n",
    '{"metadata":{"url":"/yes"},}\n',
    '{"metadata":{"url":7}}\n',
    '{"metadata":{"url":"/yes\\n/no"}}\n',
    '{"metadata":{"url":"a title"}}\n',
    "null\n",
  ];
  const input = [kept[0], ...dropped, kept[1], kept[2]].join("");
  const { status, stdout, stderr, reasons } = await filter(["--url-field", "metadata.url"], input);
  expect([status, stdout]).toEqual([0, kept.join("")]);
  expect(reasons).toEqual([
    "2 rule",
    "3 rule",
    ...[5, 6, 7, 8, 9].map((line) => `${line} invalid`),
  ]);
  expect(stderr).toMatch(/line 5 is not valid JSON.*5 invalid lines left out/s);
});

test("a JSON row means what JSON.parse makes of it, however it is damaged", () => {
  const long = fc.constantFrom(
    "x".repeat(300),
    'é\n"\\'.repeat(90),
    "\u0001 words ".repeat(50),
    "/é",
    "/a",
  );
  const value = fc.oneof(long, fc.jsonValue({ maxDepth: 2 }), fc.record({ url: long }));
  const members = fc.array(fc.tuple(fc.constantFrom("url", "text", "k".repeat(300)), value), {
    maxLength: 4,
  });
  const edits = fc.array(
    fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('"\\\t\x1fu0g,}/'), 0xc3, 0xff)),
    {
      maxLength: 2,
    },
  );
  const read = jsonField("url");
  const property = fc.property(members, edits, fc.nat(7), (pairs, changes, shift) => {
    const row = Buffer.from(`{${pairs.map(([key, item]) => `"${key}":${JSON.stringify(item)}`)}}`);
    for (const [place, byte] of changes) row[place % row.length] = byte;
    let expected: unknown;
    try {
      expected = JSON.parse(row.toString()).url;
    } catch {}
    // Bytes that are not UTF-8 make no URL.
    if (typeof expected === "string" && expected.includes("\ufffd")) expected = undefined;
    const bytes = Buffer.concat([Buffer.alloc(shift, '"'), row, Buffer.from('"}')]);
    expect(read(bytes, shift, shift + row.length)).toEqual(
      typeof expected === "string" ? Buffer.from(expected).toString("latin1") : expect.any(Fault),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test.each([
  ["commas", "id,url\n", "1,/yes\n", "2,/no\n"],
  ["semicolons, CRLF and a byte order mark", "\ufeffurl;a,b\r\n", "/yes,1;1,5\r\n", "/é;2\r\n"],
  ["tabs and CR", "a,b\t URL \r", '"5" tall\t/yes\r', "x\t/no\r"],
  ["quotes", '"a ""b""","url"\n', '"x\r\n2,no\n""", "/yes"\n', 'x,"/no"\n'],
  ["a title above the header", "sep=;\nLinks, 2025\n\nid;url\n", "1;/yes;;\n", "2;/no\n;\n"],
  ["one column", "url\n", "/yes,1\n", '"/no"\n'],
])("a table with %s comes out byte for byte, under its header", async (_, header, yes, no) => {
  expect(await filter(["--url-column", "url"], header + yes + no + yes)).toMatchObject({
    status: 0,
    // The test's decoder drops the mark.
    stdout: header.replace("\ufeff", "") + yes + yes,
    stderr: "",
  });
});

test("a stray delimiter costs one row, which is reported by its line", async () => {
  const rows = ['/yes,"two\nlines"\n', "/no,x\n", "/yes,a,b\n", ",x\n", "/yes,x"];
  const { stdout, reasons } = await filter(["--url-column", "url"], `url,text\n${rows.join("")}`);
  expect(stdout).toBe(`url,text\n${rows[0]}${rows[4]}`);
  expect(reasons).toEqual(["4 rule", "5 invalid", "6 invalid"]);
});

test.each([
  ["never closes", '"Hi\t/no\n', "b\t/yes\n"],
  ["closes in a later row", '"Hi\t/no\n', '5 foot 2"\t/yes\n'],
  ["closes before more text", '"Hi\t/no\n', 'a "b" c\t/yes\n'],
  ["opens a URL", 'Hi\t"no\n', 'b"\t/yes\n'],
  ["joins a row with no URL too", '"Hi\t/no\n\nb\t\n', 'c"\t/yes\n'],
  ["joins many rows with no URL", `"Hi\t/no\n${"b\t\n".repeat(9)}`, 'c"\t/yes\n'],
])("a raw quote that %s stops the run, and --no-quotes reads it", async (_, no, yes) => {
  const above = "text\turl\na\t/yes\n";
  expect(await filter(["--url-column", "url"], above + no + yes)).toMatchObject({
    status: 2,
    stdout: above,
    stderr: expect.stringMatching(/quote in line 3 .*--no-quotes/),
  });
  expect(await filter(["--url-column", "url", "--no-quotes"], above + no + yes)).toMatchObject({
    status: 0,
    stdout: above + yes,
  });
});

test("a stray quote never lets a later row pass, however short the rows are", async () => {
  const args = ["filter", "-a", "a", tempFile(BODY), "--url-column", "url"];
  const property = fc.asyncProperty(
    fc.integer({ min: 2, max: 5 }),
    fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.nat(), fc.nat()),
    fc.array(fc.boolean(), { minLength: 2, maxLength: 5 }),
    async (width, [place, opens, closes, firstLacks, lastLacks], verdicts) => {
      const column = place % width;
      const rowOf = (url) => Array.from({ length: width }, (_, at) => (at === column ? url : "t"));
      const rows = verdicts.map((isAllowed, index) =>
        rowOf(`/${isAllowed ? "yes" : "no"}${index}`),
      );
      const [first, last] = [rows[0], rows.at(-1)];
      first.length -= firstLacks % width;
      // A lone URL before the closing quote is how prose ends, so the last row keeps a field after it.
      last.length = Math.min(width, Math.max(column + 2, width - (lastLacks % width)));
      first[opens % first.length] = `"${first[opens % first.length]}`;
      last[column === 0 ? 1 + (closes % (last.length - 1)) : last.length - 1] += '"';
      const { stdout } = await robotstxt(args, [rowOf("url"), ...rows, ""].join("\n"));
      expect(stdout).not.toMatch(/\/no[1-9]/);
    },
  );
  await fc.assert(property, seeded(300));
});

test.each([
  ["url,text,id", '/yes,"See\nhttps://h/no",1'],
  ["url,text", '/yes,"See\nhttps://h/no\nhttps://h/no2"'],
  ["url,text,id", '/yes,"// a, b\n// c, d\n/* e, f */",1'],
  ["id,text,url", '1,"See, https://h/no\nfor more",/yes'],
  ["id,text,url", '1,"Hi\nwell, bye",/yes'],
])("under %s, %j is one row", async (header, row) => {
  const table = `${header}\n${row}\n`;
  expect(await filter(["--url-column", "url"], table)).toMatchObject({ status: 0, stdout: table });
});

test("quoted prose is one field, though its lines have commas and links", async () => {
  const table = 'url,text\n/yes,"Dear all,\nsee, this"\n/yes,"a\nb\nc\nhttps://h/no, at last"\n';
  expect(await filter(["--url-column", "url"], table)).toMatchObject({ status: 0, stdout: table });
});

test.each([
  ["commas", "2", "1,/yes,a;b\n", '2,/no,"c,d"\n'],
  ["semicolons and decimal commas", "1", "/yes;1,5\r\n", "/no;2,5\r\n"],
  ["tabs, and commas in its URLs", "1", "/yes,a\t1\n", "/a,/no\t2\n"],
  ["one column", "1", "/yes\n", "/a,/no\n"],
])("--no-header reads a table with %s", async (_, column, yes, no) => {
  const args = ["filter", "-a", "a", tempFile(forAll("Disallow: */no")), "--no-header"];
  expect(await robotstxt([...args, "--url-column", column], `\n${yes}${no}${yes}`)).toEqual({
    status: 0,
    stdout: yes + yes,
    stderr: "",
  });
});

test("a JSON row may hold Python's NaN and Infinity, which stay text in a URL", async () => {
  const kept = '{"a":NaN,"b":[Infinity, -Infinity],"t":"\\"NaN","url":"/null"}\n';
  const input = `${kept}{"a":NaN,"url":"/NaN"}\n{"url":NaN}\n{"a":NaNa,"url":"/a"}\n`;
  const args = ["filter", "-a", "a", tempFile(forAll("Disallow: /NaN")), "--url-field", "url"];
  expect(await robotstxt(args, input)).toMatchObject({
    stdout: kept,
    stderr: expect.stringMatching(/line 3 has no text.*line 4 is not valid JSON/s),
  });
});

test("the reader of huge rows finds what JSON.parse finds, and refuses what it refuses", () => {
  const piece = fc.constantFrom(..."{}[],: 1-", '"url"', '"url":', '"\\\\"', '"\\""', '"', "null");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.record({ url: fc.jsonValue() }));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), piece), { maxLength: 2 });
  const outcome = (read) => {
    try {
      return read();
    } catch (error) {
      return error.name;
    }
  };
  const property = fc.property(value, edits, fc.constantFrom("url", "1"), (row, changes, key) => {
    let json = JSON.stringify(row);
    for (const [place, removed, text] of changes)
      json =
        json.slice(0, place % json.length) + text + json.slice((place % json.length) + removed);
    const expected = outcome(() => {
      const parsed = JSON.parse(json);
      return typeof parsed === "object" ? parsed?.[key] : undefined;
    });
    const found = outcome(() => {
      const text = memberText(json, key);
      return text ? JSON.parse(text) : undefined;
    });
    expect(found).toEqual(expected);
  });
  fc.assert(property, seeded(5000));
});

test.each([
  ["NaN", "--url-field", `{"a":[${"NaN,".repeat(2e6)}1],"url":"/yes"}`, true],
  ["objects", "--url-field", `{"a":[${"{},".repeat(3e6)}1],"url":"/yes"}`, true],
  ["open brackets", "--url-field", `{"url":"/yes","a":${"[".repeat(8e6)}`, false],
  ["fields", "--url-column", `url,a\n/yes,${"NaN,".repeat(2e6)}`, false],
  ["quotes", "--url-column", `url,a\n,"${'""'.repeat(4e6)}"`, false],
])("an 8 MB row of %s needs no more than a 48 MB heap", async (_, option, row, isKept) => {
  const last = option === "--url-field" ? '{"url":"/last"}\n' : "/last,1\n";
  const args = ["filter", "-a", "a", tempFile(BODY), option, "url"];
  const { status, stdout } = await robotstxt(args, `${row}\n${last}`, ["--max-old-space-size=48"]);
  expect([status, stdout.startsWith(row), stdout.endsWith(last)]).toEqual([0, isKept, true]);
});

test("JSON rows may end with CR, however long the first is", async () => {
  const long = `{"url":"/yes","text":"${"x".repeat(200_000)}"}\r`;
  const { stdout, reasons } = await filter(["--url-field", "url"], `${long}{"url":"/no"}\r${long}`);
  expect([stdout === long + long, reasons]).toEqual([true, ["2 rule"]]);
});

test.each([
  [
    ["--url-field", "link"],
    '{"url":"/a"}\n{"url":"/b"}\n',
    /no row has the field "link".*--url-field/,
  ],
  [["--url-field", "id"], '{"id":1,"url":"/a"}\n', /--url-field id.*no text/],
  [["--url-column", "title"], "title,url\nHello,/a\n", /--url-column title.*no URL/],
  [["--url-column", "1", "--no-header"], "Hello,/a\n", /no URL in column 1/],
  [["--url-column", "2"], "Hello,/a\n", /--no-header/],
])("rows with no URL where %j says end with status 2", async (options, input, cause) => {
  expect(await filter(options, input)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(cause),
  });
});

test("origins and --annotate also fail when no row has the field, and name a likelier one", async () => {
  const row = '{"meta":{"link":"https://h/a"}}\n';
  for (const args of [["origins"], ["filter", "-a", "a", tempFile(BODY), "--annotate"]]) {
    expect(await robotstxt([...args, "--url-field", "url"], row)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('one under "link"'),
    });
    expect((await robotstxt([...args, "--url-field", "url"], `${row}{"url":null}`)).status).toBe(0);
  }
});

test("--strict fails on an invalid row but not on a blank line, and still prints the rest", async () => {
  const [options, row] = [["--url-field", "url", "--strict"], '{"url":"/yes"}\n'];
  expect((await filter(options, `${row}\n${row}`)).status).toBe(0);
  expect(await filter(options, `${row}{"url":\n${row}`)).toMatchObject({
    status: 2,
    stdout: row + row,
    stderr: expect.stringMatching(/line 2 is not valid JSON: .*--strict/),
  });
});

const csvField = (text) => (/[,"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

test.each([
  ["JSON rows", ["--url-field", "url"], "", (text, url) => JSON.stringify({ text, url })],
  ["a CSV", ["--url-column", "url"], "text,url\n", (text, url) => `${csvField(text)},${url}`],
  [
    "a CSV, URL first",
    ["--url-column", "url"],
    "url,t\n",
    (text, url) => `${url},${csvField(text)}`,
  ],
  [
    "a TSV",
    ["--url-column", "url"],
    "text\turl\n",
    (text, url) => `${text.replace(/\s/g, " ")}\t${url}`,
  ],
])(
  "in %s with one row damaged, the others keep their verdicts or the run says so",
  async (_, options, header, rowOf) => {
    const args = ["filter", "-a", "a", tempFile(BODY), ...options];
    const text = fc.string({ unit: fc.constantFrom(...'ab ,"\n'), maxLength: 6 });
    const property = fc.asyncProperty(
      fc.array(fc.tuple(text, fc.boolean()), { minLength: 2, maxLength: 6 }),
      fc.tuple(fc.nat(), fc.nat(), fc.nat(3), fc.constantFrom("", ...'""",\t\n\r{\\\0')),
      async (cells, [which, place, removed, inserted]) => {
        const urls = cells.map(([, isAllowed], index) => `/${isAllowed ? "yes" : "no"}<${index}>`);
        const rows = cells.map(([text], index) => `${rowOf(`t${text}`, urls[index])}\n`);
        const damaged = which % rows.length;
        const at = place % rows[damaged].length;
        const row = rows[damaged].slice(0, -1);
        rows[damaged] = `${row.slice(0, at)}${inserted}${row.slice(at + removed)}\n`;
        const { status, stdout, stderr } = await robotstxt(args, header + rows.join(""));
        urls.forEach((url, index) => {
          if (index === damaged) return;
          if (url.startsWith("/no")) expect(stdout).not.toContain(url);
          else if (!stdout.includes(rows[index]))
            expect([status, stderr]).toEqual([2, expect.stringMatching(/line \d|holds/)]);
        });
      },
    );
    await fc.assert(property, seeded(200));
  },
);

test("a table has the fields that csv-parse finds, wherever its chunks end", async () => {
  const field = fc.string({ unit: fc.constantFrom(...'a,;"\r\n') });
  const table = fc.array(fc.tuple(field, field), { minLength: 1 });
  const lineEnds = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.asyncProperty(
    table,
    lineEnds,
    fc.integer({ min: 1, max: 9 }),
    async (rows, lineEnd, size) => {
      const text = [["x", "y"], ...rows].map((row) => row.map(csvField).join() + lineEnd).join("");
      async function* chunks() {
        for (let at = 0; at < text.length; at += size) yield Buffer.from(text.slice(at, at + size));
      }
      for (const column of ["x", "y"]) {
        const found = [];
        for await (const { cells } of tableRows(chunks(), {
          column,
          hasHeader: true,
          hasQuotes: true,
        }))
          found.push(...cells.map((cell) => (typeof cell === "string" ? cell : "")));
        const expected = parseCsv(text, { columns: true }).map((row) => row[column]);
        expect(found).toEqual(expected.map((cell) => (cell.trim() === "" ? "" : cell)));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [["--url-field", "url"], "", (text) => `{"url":"/yes","text":"${text}"}\n`, "x", [2, 4]],
  [
    ["--url-column", "url"],
    "url,text\n",
    (text) => `/yes,"${text}"\n`,
    `${"x".repeat(1021)}""\n`,
    [3, 72 * 2 ** 10 + 5],
  ],
])(
  "a row over 64 MiB is reported, and a long one below it passes: %s",
  async (options, header, rowOf, unit, lines) => {
    const [long, tooLong] = [
      rowOf("x".repeat(2 ** 26 - 40)),
      rowOf(unit.repeat((72 * 2 ** 20) / unit.length)),
    ];
    const { stdout, reasons } = await filter(
      options,
      header + long + tooLong + rowOf("") + rowOf("").replace("yes", "no"),
    );
    expect(stdout === header + long + rowOf("")).toBe(true);
    expect(reasons).toEqual([`${lines[0]} invalid`, `${lines[1]} rule`]);
  },
);

test("a quote that is still open after 64 MiB ends with status 2", async () => {
  const rows = `/yes,${"x".repeat(1018)}\n`.repeat(65 * 2 ** 10);
  expect(await filter(["--url-column", "url"], `url,text\n/yes,a\n/yes,"b\n${rows}`)).toMatchObject(
    {
      status: 2,
      stdout: "url,text\n/yes,a\n",
      stderr: expect.stringMatching(/line 3 is never closed.*--no-quotes/),
    },
  );
});

test.each([
  [[], '\ufeff\n{"url":"/no"}\n', /JSON rows.*--url-field/],
  [[], "id,link\n1,/no\n", /table.*--url-column/],
  [[], "Report\n1\thttps://h/no\n", /table.*--url-column/],
  [[], '"https://h/no","title"\n', /table.*--url-column/],
  [[], "https://h/a.pdf\t1\nhttps://h/b.pdf\t2\n", /table.*add a header/],
  [[], "https://h/a.pdf,200,OK\n", /table.*--url-column.*--no-header/],
  [[], "https://h/a.pdf\t200\n", /table.*--no-header/],
  [[], "h.example/a.pdf,200\n".repeat(5), /table.*--no-header/],
  [[], 'https://h/a.pdf,"two\nlines"\n', /table.*--no-header/],
  ...["200", "1.jpg", "a@b.example", "YQ==", ""].map((cell) => [
    [],
    `https://h/a?b=c,${cell}\n`.repeat(5),
    /table.*--no-header/,
  ]),
  [[], "# From https://h/\nhttps://h/a.pdf,200\nhttps://h/b,200\nEnd\n", /table.*--no-header/],
  [[], "/a.pdf;1,5\r\n/b?c=d;2\r\n", /table.*--no-header/],
  [[], "https://h/a?b,https://h/\nhttps://h/c?d,https://h/\n", /table.*--no-header/],
  [[], Buffer.from("\x28\xb5\x2f\xfd/no\n", "latin1"), /zstd -dc/],
  [[], Buffer.from("\xfd7zXZ\0/no\n", "latin1"), /xz -dc/],
  [[], "BZh91AY&SY\n", /bunzip2/],
  [["--url-field", "url"], '{\r\n  "url": "/no"\r\n}\r\n', /multi-line.*jq -c/],
  [["--url-field", "url"], '[{"url":"/no"}]', /JSON array.*jq/],
  [["--url-field", "url"], "id,url\n1,/no\n", /--url-column/],
  [["--url-field", "url"], gzipSync('{"url":"/no"}\n'), /gunzip/],
  [["--url-column", "url"], '{"url":"/no"}\n', /--url-field/],
  [["--url-column", "url"], "id;link\n1;/no\n", /no column "url": it has id, link/],
  [["--url-column", "url"], "url,url\n/yes,/no\n", /more than one column/],
  [["--url-column", "url"], Buffer.from("\ufeffurl\n/no\n", "utf16le"), /UTF-16/],
  [["--url-column", "url"], "PAR1\x15\x04", /Parquet/],
])(
  "input of another kind stops with status 2, and names the next step: %#",
  async (options, input, advice) => {
    expect(await filter(options, input)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(advice),
    });
  },
);

test.each([
  "example.com/a,b\nhttps://h/a;b,https://h/c\n/x,y\n",
  "https://h/a,b\n",
  "https://h/a;jsessionid=1\n".repeat(20),
  `${"https://h/a,b\n".repeat(9)}https://h/c\n`,
  "https://h/a,b,c\nhttps://h/d\n",
  "https://h/?ids=1,2\nhttps://h/maps/@51.5,0.1,12z\n",
  "https://h/a;jsessionid=1\nhttps://h/news,12,title.html\nhttps://h/Washington,_D.C.\n",
])("commas and semicolons in a list of URLs do not make it a table: %j", async (list) => {
  expect(await filter([], list)).toMatchObject({ status: 0, stdout: list });
});

test("JSON rows whose first has lost its start are not taken for a table", async () => {
  const rows = '{"url":"/yes","id":2}\n'.repeat(5);
  const result = await filter(["--url-field", "url"], `/yes","id":1}\n${rows}`);
  expect(result).toMatchObject({ status: 0, stdout: rows });
});

test("the advice for a list that looks like a table works either way", async () => {
  const args = ["filter", "-a", "a", tempFile(forAll("Disallow: /*.pdf$"))];
  const lines = "https://h/a.pdf,200\nhttps://h/b,200\n";
  const asTable = await robotstxt([...args, "--url-column", "1", "--no-header"], lines);
  expect(asTable.stdout).toBe("https://h/b,200\n");
  const asList = await robotstxt([...args, "--url-column", "url"], `url\n${lines}`);
  expect(asList.stdout).toBe(`url\n${lines}`);
});

test("a JSON row in Latin-1 is invalid only if its URL is affected", async () => {
  const rows = Buffer.from('{"url":"/é"}\n{"url":"/yes","text":"é"}\n', "latin1");
  const { reasons, stderr } = await filter(["--url-field", "url"], rows);
  expect(reasons).toEqual(["1 invalid"]);
  expect(stderr).toContain("line 1 has a URL that is not UTF-8");
});
