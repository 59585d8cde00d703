import { describe, expect, test, vi } from "vitest";
import { diff, summarize } from "../../../bindings/addons/diff/index.js";
import * as wasm from "../../../bindings/index.js";
import { lacksData, readRecords } from "../../support/data.js";
import { bytes, forAll, reference } from "../../support/engines.js";
import { expectReal } from "./support.js";

// These tests never wait, so a time limit could stop none of them, only fail them on a busy machine.
vi.setConfig({ testTimeout: 0 });

const { allOf, parse } = wasm;
const lines = (count, lineOf) =>
  Array.from({ length: count }, (_, index) => lineOf(index)).join("\n");
const nameOf = (index) => `bot${String(index).replace(/\d/g, (digit) => "abcdefghij"[digit])}`;

describe.each([
  ["wasm", wasm],
  ["reference", reference],
])("on files of the %s engine", (_, api) => {
  function compare(
    beforeBody,
    afterBody,
    { dialect = "google", ...options }: Record<string, never> = {},
  ) {
    const [before, after] = [beforeBody, afterBody].map((body) => api.parse(body, { dialect }));
    const result = diff(before, after, options);
    expectReal(before, after, result.changes, options.agent);
    return result;
  }
  const pathsOf = (before, after, dialect?) => {
    const { changes, complete } = compare(forAll(...before), forAll(...after), { dialect });
    return complete ? changes.map(({ path }) => path).sort() : "incomplete";
  };

  test("a change has its agent, an example, and both decisions", () => {
    expect(compare(forAll("Disallow: /a"), forAll("Disallow: /a", "Allow: /a/b"))).toEqual({
      complete: true,
      changes: [
        {
          agent: "*",
          path: "/a/b",
          before: { allowed: false, rule: { action: "disallow", pattern: "/a", line: 2 } },
          after: { allowed: true, rule: { action: "allow", pattern: "/a/b", line: 3 } },
        },
      ],
    });
  });

  test.each([
    ["order and comments", ["Disallow: /a", "Allow: /a/b"], ["Allow: /a/b # ok", "Disallow: /a"]],
    ["a redundant rule", ["Disallow: /a"], ["Disallow: /a", "Disallow: /a*b$", "Allow: /c"]],
    ["another spelling", ["Disallow: /", "Disallow: /é"], ["Disallow: *$", "Disallow: /%c3%a9**"]],
    ["a rule that cannot match", [], ["Disallow: a", "Disallow: $", "Disallow:"]],
  ])("%s is no change", (_, before, after) => {
    expect(pathsOf(before, after)).toEqual([]);
  });

  test("a change is found where only an overlap of two patterns shows it", () => {
    const apart = ["Disallow: /*ab*bc", "Disallow: /*bc*ab", "Disallow: /*ab"];
    expect(pathsOf(apart, [...apart, "Allow: /*bc"])).toEqual(["/xabc"]);
  });

  test("a final star changes priority, and so can change a verdict", () => {
    expect(pathsOf(["Disallow: /a", "Allow: /a"], ["Disallow: /a*", "Allow: /a"])).toEqual(["/a"]);
  });

  test("an index page opens its directory in google alone", () => {
    const edit = [["Disallow: /"], ["Disallow: /", "Allow: /a/index.html"]] as const;
    expect(pathsOf(...edit)).toHaveLength(1);
    const exact = ["Disallow: /", "Allow: /a/index.html", "Allow: /a/$"];
    expect(pathsOf(edit[1], exact)).toEqual([]);
    expect(pathsOf(edit[1], exact, "rfc9309")).toEqual(["/a/"]);
  });

  test("rfc9309 never changes /robots.txt, and knows each spelling of a path", () => {
    expect(pathsOf([], ["Disallow: /robots.txt$"], "rfc9309")).toEqual([]);
    expect(pathsOf([], ["Disallow: /robots.txt"], "rfc9309")).toEqual(["/robots.txtx"]);
    expect(pathsOf(["Disallow: /%7Ea?u=:/"], ["Disallow: /~a?u=%3A%2F"], "rfc9309")).toEqual([]);
    expect(pathsOf([], ["Disallow: /%2A$a b"], "rfc9309")).toEqual(["/*$a%20b"]);
    expect(pathsOf([], ["Disallow: /%%341$"], "rfc9309")).toEqual(["/%%341"]);
  });

  test("a rule with a raw space or tab matches no request, so mending it closes a path", () => {
    const edit = [forAll("Disallow: /my files/"), forAll("Disallow: /my%20files/")] as const;
    expect(compare(...edit)).toMatchObject({
      changes: [{ path: "/my%20files/", after: { allowed: false } }],
      complete: true,
    });
    expect(compare(...edit, { dialect: "rfc9309" })).toEqual({ changes: [], complete: true });
    expect(pathsOf(["Disallow: /"], ["Disallow: /", "Allow: /a b", "Allow: /a\tb"])).toEqual([]);
  });

  test("a truncated file is never compared in full, though what was read is compared", () => {
    const whole = api.parse(forAll("Disallow: /a"));
    const cut = (rule) => api.parse(forAll(rule, "Disallow: /lost"), { maxBytes: 30 });
    const same = cut("Disallow: /a");
    for (const files of [
      [whole, same],
      [same, whole],
      [same, same],
    ] as const) {
      for (const options of [{}, { agent: "a" }, { purpose: "ai-training" }] as const)
        expect(diff(...files, options)).toEqual({ changes: [], complete: false });
      expect(summarize(...files).complete).toBe(false);
    }
    expect(diff(whole, cut("Disallow: /b")).changes).toHaveLength(2);
  });

  test("a path that starts with two slashes comes with a host", () => {
    expect(pathsOf([], ["Disallow: //a/b"])).toEqual(["example.com//a/b"]);
  });

  test("patterns that differ only in bytes that are not UTF-8 differ", () => {
    const { changes } = compare(bytes(forAll("Disallow: /\xe8")), bytes(forAll("Disallow: /\xe9")));
    expect(changes.map(({ path }) => path).sort()).toEqual(["/%E8", "/%E9"]);
  });

  describe("when rules hold nearly every byte", () => {
    const printable = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
    const literals = printable
      .filter((character) => character !== "#")
      .map((character) => ({ "*": "%2A", $: "%24" })[character] ?? character);
    const eachStart = (starts) => ["Disallow: /$", ...starts.map((start) => `Disallow: /${start}`)];

    test.each(["google", "rfc9309"])("%s finds the one that is left", (dialect) => {
      const others = literals.filter((literal) => literal !== "Q");
      expect(pathsOf(eachStart(others), ["Disallow: /"], dialect)).toHaveLength(1);
    });

    test.each(["google", "rfc9309"])("%s still proves that nothing changed", (dialect) => {
      const rule = `Disallow: /${literals.join("")}`;
      expect(pathsOf([rule], [rule, `${rule}*more`], dialect)).toEqual([]);
    });

    test("with none left, rfc9309 claims no proof", () => {
      expect(pathsOf(eachStart(literals), ["Disallow: /"], "rfc9309")).toBe("incomplete");
    });
  });

  test("a change whose every path is over 64 KiB is neither reported nor denied", () => {
    const closed = `Disallow: /*${"é".repeat(8000)}`;
    expect(pathsOf([closed], [closed, `Allow: /${"è".repeat(8001)}`])).toBe("incomplete");
  });

  test("agents are named as each dialect reads them, once each, with their own lines", () => {
    const after =
      "User-agent: MJ12bot\nDisallow: /\nUser-agent: GPTBot/1.0\nUser-agent: gptbot\nDisallow: /";
    const named = (dialect) =>
      compare("", after, { dialect }).changes.map((change) => [
        change.agent,
        change.after.rule.line,
      ]);
    expect(named("google")).toEqual([
      ["MJ", 2],
      ["GPTBot", 5],
    ]);
    expect(named("rfc9309")).toEqual([
      ["MJ12bot", 2],
      ["GPTBot", 5],
    ]);
  });

  test("a group with no rules frees its agent from the star group", () => {
    const before = forAll("Disallow: /a");
    const after = `${before}\nUser-agent: Bot`;
    expect(compare(before, after).changes).toMatchObject([{ agent: "Bot", path: "/a" }]);
    expect(compare(before, after, { agent: "Other" })).toEqual({ changes: [], complete: true });
    expect(compare(before, after, { agent: ["Other", "bot"] }).changes).toMatchObject([
      { agent: "bot" },
    ]);
  });

  test("an allOf changes only where all its agents are allowed on one side", () => {
    const other = "\nUser-agent: B\nDisallow: /\nAllow: /*.pdf$";
    const edit = [`User-agent: A\nDisallow: /a/${other}`, `User-agent: A\nDisallow:${other}`];
    expect(compare(...edit, { agent: allOf("B", "A") }).changes).toMatchObject([
      { agent: "A", path: "/a/x.pdf" },
    ]);
  });

  test("thousands of rules, or hundreds of agents, with a small edit are compared in full", () => {
    const rules = forAll(
      lines(5000, (index) => `Disallow: /${index % 2 ? "*" : ""}section/${index}/`),
    );
    const groups = lines(
      500,
      (index) =>
        `User-agent: ${nameOf(index)}\n${lines(20, (rule) => `Disallow: /${index}/${rule}/`)}`,
    );
    for (const body of [rules, `${groups}\nUser-agent: *`]) {
      const { changes, complete } = compare(body, `${body}\nDisallow: /*.pdf$`);
      expect([complete, changes.map(({ path }) => path)]).toEqual([true, ["/x.pdf"]]);
    }
  });

  test("one agent is compared in full among more groups than all can be", () => {
    const edit = ["a", "b"].map((path) =>
      lines(50_000, (index) => `User-agent: ${nameOf(index)}\nDisallow: /${path}`),
    );
    expect(compare(...edit, { agent: nameOf(5) })).toMatchObject({ complete: true });
  });

  test("at the limit of work it says so, and keeps what it has found", () => {
    const before = forAll(lines(1000, (index) => `Disallow: /*a${index}*b`));
    const after = `${before}\n${lines(1000, (index) => `Allow: /*cc${index}*dd`)}`;
    const { changes, complete } = compare(before, after);
    expect([complete, changes.length > 1000]).toEqual([false, true]);
  });

  test.each([
    ["4 MiB of rules", () => forAll(lines(200_000, (index) => `Disallow: /*${index}*x`))],
    [
      "agents times rules",
      () =>
        `${lines(9000, (index) => `User-agent: ${nameOf(index)}`)}\n${lines(9000, (index) => `Disallow: /${index}/`)}`,
    ],
  ])("%s reach the limit", (_, bodyOf) => {
    expect(diff(api.parse(""), api.parse(bodyOf())).complete).toBe(false);
  });
});

test("the two files may come from different engines", () => {
  expect(diff(reference.parse(""), parse(forAll("Disallow: /"))).changes).toHaveLength(1);
});

test.each([
  [() => diff(parse(""), parse("", { dialect: "rfc9309" })), /same dialect/],
  [() => diff(parse("", { dialect: "gopher" }), parse("", { dialect: "gopher" })), /"gopher"/],
  [() => diff("", parse("")), /result of parse/],
  [() => diff(parse(""), parse(""), { agents: "a" }), /"agents"/],
  [() => diff(parse(""), parse(""), { agent: 1 }), /agent must be/],
  [() => diff(parse(""), parse(""), { agent: allOf("MJ12bot") }), /rfc9309/],
])("a wrong argument is a TypeError that names it: %#", (call, message) => {
  expect(call).toThrow(TypeError);
  expect(call).toThrow(message);
});

describe("summarize", () => {
  test("it groups agents that change alike, and leads with a closed site, then what opens", () => {
    const before = forAll("Disallow: /z");
    const after = forAll(
      "Disallow: /a",
      "User-agent: A",
      "Disallow: /",
      "User-agent: B",
      "Disallow: /",
      "Disallow: /z",
    );
    const { byAgents, changes } = summarize(parse(before), parse(after));
    expect(byAgents).toMatchObject([
      { agents: ["A", "B"], changes: [{ effect: "site-closes", path: "/" }] },
      {
        agents: ["*"],
        changes: [
          { effect: "opens", path: "/z" },
          { effect: "closes", path: "/a" },
        ],
      },
    ]);
    expect(changes).toEqual(diff(parse(before), parse(after)).changes);
  });

  test("it gives the delays and sitemaps that differ", () => {
    const file = (delay, ...urls) =>
      parse(
        `User-agent: A\nCrawl-delay: 1\nUser-agent: B\nUser-agent: C\nCrawl-delay: ${delay}\n${urls.map((url) => `Sitemap: ${url}\n`).join("")}`,
      );
    expect(summarize(file("2", "/a", "/b"), file("3", "/c", "/b", "/b"))).toMatchObject({
      delays: [{ agents: ["B", "C"], before: 2, after: 3 }],
      sitemaps: { added: ["/c"], removed: ["/a"] },
    });
    expect(summarize(file("2"), file("2.0")).delays).toEqual([]);
    expect(summarize(file("2"), file("3"), { agent: "A" }).delays).toEqual([]);
  });
});

test.skipIf(lacksData).each(["google", "rfc9309"] as const)(
  "every real edit is compared in full in %s, and no rule's own path shows a missed change",
  (dialect) => {
    let equivalent = 0;
    for (const { name, beforeBase64, afterBase64 } of readRecords("version-pairs.jsonl.gz")) {
      const [before, after] = [beforeBase64, afterBase64].map((text) =>
        parse(Buffer.from(text, "base64"), { dialect }),
      );
      const { changes, complete } = diff(before, after);
      expectReal(before, after, changes);
      const urls = [...before.groups, ...after.groups].flatMap(({ rules }) =>
        rules.map(
          ({ pattern }) =>
            `https://example.com/${wasm.escapeTarget(pattern.replace(/^\/|[*$]/g, ""))}`,
        ),
      );
      const differs =
        String(wasm.allowedMany(before, "*", urls)) !== String(wasm.allowedMany(after, "*", urls));
      const isMissed = differs && !changes.some(({ agent }) => agent === "*");
      expect([complete, isMissed], name).toEqual([true, false]);
      if (changes.length === 0) equivalent++;
    }
    expect(equivalent).toBe(1465);
  },
);
