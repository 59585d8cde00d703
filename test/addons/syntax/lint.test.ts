import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { accessOf } from "../../../bindings/addons/diff/access.js";
import { lint } from "../../../bindings/addons/syntax/index.js";
import { parse } from "../../../bindings/index.js";
import { arbitraryBytes, nearValidFile, seeded } from "../../support/arbitraries.js";
import { lacksData, realFiles } from "../../support/data.js";
import { bytes, forAll } from "../../support/engines.js";

// These tests never wait, so a time limit could stop none of them, only fail them on a busy machine.
vi.setConfig({ testTimeout: 0 });

const summary = (body) =>
  lint(body).map(
    ({ severity, code, start, end, fix }) =>
      `${severity} ${code} [${body.slice(start, end)}]${fix === undefined ? "" : ` [${fix}]`}`,
  );

test.each([
  "",
  "\ufeff# remark\r\nUser-agent: *\r\nDisallow:\r\n\r\nSitemap: https://example.com/map.xml",
  forAll(
    "Allow: /*.css$",
    "Disallow: *?s=",
    "Disallow: /é",
    "Disallow: /می\u200cخواهم",
    "Crawl-delay: .5",
    "Host: a",
    "Clean-param: a",
    "Request-rate: 1/5",
    "Visit-time: 0100-0200",
    "Content-Signal: search=yes",
    "License: https://a.example/l",
  ),
  "User-agent: ExampleBot/2.1\n\nUser-agent: Media-Bot*\nDisallow: /a\nUser-agent: *\nAllow: /a",
  "User-agent: *\nCrawl-delay: 1\nUser-agent: *\nDisallow: /a",
  "User-agent: a\nCrawl-delay: 1\nUser-agent: b\nDisallow:",
  `#${"é".repeat(20_000)}\ufffd`,
  forAll(
    "Disallow: /article/0,2817,00.asp",
    "Disallow: /*/crc,*.htm$",
    "Disallow: /*;jsessionid=*",
    "Disallow: /user/<id>",
    "Disallow: /docs\\news",
    "Disallow: */\\",
    "Disallow: /a|b",
    "Disallow: /*not&nbsp;found",
    "Disallow: /wiki/Sitemap:Help",
    "Sitemap: https://a.example/map?site=https://b.example/",
    "Disallow: /a%7Cb",
    "# <b>Ask</b> first",
    '# printf "User-agent: *\\nDisallow: /"',
    "Sitemap: https://localhost.example/%C3%A9.xml?ids[]=1",
  ),
  "User-agent: a\nCrawl-delay: 5\n\nUser-agent: b\nCrawl-delay: 5.0",
  forAll("Disallow: /", "User-agent: a", "Allow: /"),
  forAll("Disallow: /a", "User-agent: a", "Allow: /", "User-agent: A", "Disallow: /b"),
  forAll("Disallow: /a", "User-agent: __usage_ai-training", "Allow: /"),
  `Content-Signal: ai-train=no\n${forAll(
    "Content-Signal: search=yes; ai-train=yes, use=reference",
    "Content-Signal: /a ai-train=no",
    "Content-Usage: train-ai=y;note=1, search=n",
    "Allow: /",
    "User-agent: a",
    "Content-Usage: train-ai=n",
  )}`,
  forAll(
    "Disallow: /a # old",
    "Disallow: /b# not for crawlers",
    "Disallow: /c#see the note",
    "Disallow: #/d",
    "Disallow: /wiki/Host:Help",
    "#Disallow: /a",
    "#Dissallow: /a",
    "# //Disallow: /a",
    '# Write "Disallow: /" to close the site, or Allow: / to open it',
    "Comment: add Disallow: /a later",
    "Host: https://пример.example:8080/",
    "Content-Usage: bots=y, train-genai=n",
  ),
  forAll("Disallow: /", "Allow: /$"),
  forAll("Disallow: /*$", "Allow: /é"),
  forAll("Disallow: /_next/", "Allow: /_next/static/"),
  forAll("Disallow: /*.js$", "Allow: /assets/*.js$"),
  forAll("Disallow: /_next/", "User-agent: Googlebot", "Disallow: /a"),
  forAll("Disallow: /*.json", "Disallow: /_", "Disallow: /static/", "Disallow: /_next/data/"),
  "User-agent: Googlebot\nDisallow: /\nDisallow: /*.js$",
  "User-agent: ChatGPT\nUser-agent: Yandex\nUser-agent: OurBot\nDisallow: /\nUser-agent: gptbot",
  "License: https://a.example/our terms.xml",
  forAll("Disallow: /", "User-agent: *", "Allow: /a"),
  forAll("Disallow: /", "User-agent: a", "Disallow:"),
  "User-agent: a\nDisallow: /",
  ...[
    "User-agent: a\nAllow: /\nContent-Signal: ai-train=no",
    "User-agent: a\n\nAllow: /\n\nContent-Signal: ai-train=no",
    "User-agent: a\nAllow: /\n\nContent-Signal: /a ai-train=no\nAllow: /a",
    "User-agent: a\nUser-agent: *\nAllow: /\n\nContent-Signal: ai-train=no",
    forAll(
      "Allow: /\n\nContent-Signal: ai-train=no\n\nUser-agent: a\nAllow: /\n\nContent-Signal: ai-train=yes",
    ),
  ],
  ...[
    "User-agent: a\nDisallow: /",
    "User-agent: a\nContent-Signal: ai-train=yes",
    "User-agent: a\nAllow: /\nUser-agent: A\nContent-Usage: train-ai=n",
    "User-agent: a\nAllow: /\n\nContent-Signal: ai-train=no",
    "User-agent: a\nAllow: /\nUser-agent: __usage_ai-training\nDisallow: /",
  ].map((groups) => forAll("Content-Signal: ai-train=no", "Allow: /", groups)),
  `Content-Signal: ai-train=no\n${forAll("Content-Signal: ai-train=no", "Allow: /", "User-agent: a")}`,
])("a sound file gives nothing: %#", (body) => {
  expect([lint(body), lint(Buffer.from(body))]).toEqual([[], []]);
});

test.each([
  ["/private/", "error malformed-line [/private/]"],
  ["https://a.example/map.xml", "error malformed-line [https://a.example/map.xml]"],
  ["Disallow /a /b", "error malformed-line [Disallow /a /b]"],
  ["Hello world", "warning malformed-line [Hello world]"],
  ["Disallow /a", "warning missing-colon [Disallow] [Disallow:]"],
  ["Sitemap https://a.example/s", "error missing-colon [Sitemap] [Sitemap:]"],
  ["User-agnet: a", "error misspelt-key [User-agnet] [User-agent]"],
  ["Crawl delay: 1", "error misspelt-key [Crawl delay] [Crawl-delay]"],
  ["Dissallow: /a", "warning misspelt-key [Dissallow] [Disallow]"],
  ["//Disallow: /", "warning malformed-line [//Disallow: /]"],
  ["; Allow: /", "warning malformed-line [; Allow: /]"],
  ["Undisallow: /a", "error misspelt-key [Undisallow]"],
  ["Disallow a:/b", "warning misspelt-key [Disallow a]"],
  ["Disallow/*:print", "error missing-colon [Disallow] [Disallow:]"],
  ["Disallow: /é\nAllow: /%c3%a9", "warning overridden-rule [Disallow: /é]"],
  ["Sallow: /a", "error misspelt-key [Sallow]"],
  ["Allow-images: /a", "error key-read-as-rule [Allow-images]"],
  ["Follow: /a", "info unknown-key [Follow]"],
  ["__proto__: a", "info unknown-key [__proto__]"],
  ["\ufeffDisallow: /a", "error invisible-character [\ufeffDisallow] [Disallow]"],
  ["Disallow:\u00a0/a", "error invisible-character [\u00a0/a] [/a]"],
  ["Disallow: /a\u200b", "error invisible-character [/a\u200b] [/a]"],
  ["Disallow: /a\0b", "warning invisible-character [\0b]"],
  ["User-agent:", "error empty-agent [User-agent:]"],
  ["User-agent: MJ12bot", "info agent-cut-short [MJ12bot]"],
  ["User-agent: a, b", "warning agent-cut-short [a, b]"],
  ["User-agent: 008", "warning agent-cut-short [008]"],
  ["User-agent: * Disallow: /", "error glued-lines [* Disallow: /]"],
  ["Crawl-delay: 1\nUser-agent: b\nDisallow: /a", "error fused-groups [User-agent: b]"],
  ["Disallow: admin", "error pattern-never-matches [admin]"],
  ["Disallow: https://a.example/", "error pattern-never-matches [https://a.example/]"],
  ["Disallow: /a b", "error pattern-never-matches [/a b]"],
  ["Disallow: /*.pdf$/", "warning dollar-inside [/*.pdf$/]"],
  ["Disallow: /$metadata", "info dollar-inside [/$metadata]"],
  ["Disallow: /a\nUser-agent: *\ndisallow: /a", "info duplicate-rule [disallow: /a]"],
  ["Disallow: /a\nAllow: /a", "warning overridden-rule [Disallow: /a]"],
  ["Crawl-delay: 10s", "warning bad-crawl-delay [10s]"],
  ["Sitemap: /map.xml", "warning bad-sitemap-url [/map.xml]"],
  ...[
    "http://localhost:3000/s.xml",
    "http://127.0.0.1/s.xml",
    "http://192.168.1.9/s.xml",
    "http://[::1]/s.xml",
    "http://[fd00::1]/s.xml",
    "https://shop.local/s.xml",
    "https://shop.test/s.xml",
    "http://web:8080/s.xml",
    "https://a.example/s.xml,https://a.example/t.xml",
    "https://a.examplehttps://a.example/s.xml",
    "https://{{host}}/s.xml",
    "https://a.example/{{lang}}/s.xml",
    "https://$HOST/s.xml",
    "https://%DOMAIN%/s.xml",
    "https://undefined/s.xml",
    "https://www.yourdomain.com/s.xml",
    "https://https://a.example/s.xml",
  ].map((url) => [`Sitemap: ${url}`, `warning bad-sitemap-url [${url}]`]),
  ...[
    "/a<br>",
    "/a<BR />",
    "/a</p>",
    "/a<h1>Hello",
    "/a<style>",
    "/a<o:p></o:p>",
    '/a<video src="b">',
    "/a<!DOCTYPE html>",
    "/a&lt;br&gt;",
    "/a <!-- old -->",
    "/a&nbsp;",
    "/a\\par",
    "/a\\",
  ].map((value) => [`Disallow: ${value}`, `error markup-in-line [${value}]`]),
  ["<b>Disallow</b>: /a", "error markup-in-line [<b>Disallow</b>]"],
  ['<p style="margin:0">Disallow: /a', 'error markup-in-line [<p style="margin]'],
  ["**Disallow:** /a", "error markup-in-line [**Disallow]"],
  ...["/aDisallow:/b", "/User-agent: b", "/aSitemap:https://a.example/s"].map((value) => [
    `Disallow: ${value}`,
    `error glued-lines [${value}]`,
  ]),
  ["User-agent: *`nDisallow: /", "error glued-lines [*`nDisallow: /]"],
  ["Disallow: /ad\u00admin", "warning invisible-character [/ad\u00admin]"],
  ["# Disallow: /a\n\nUser-agent: b\nDisallow: /b", "warning fused-groups [User-agent: b]"],
  ["<p>Disallow: /a</p>", "error markup-in-line [<p>Disallow]"],
  ["User-agent: *<br>", "error markup-in-line [*<br>]"],
  ["User-agent: a<br>", "warning markup-in-line [a<br>]"],
  ["Sitemap: https://a.example/s</pre>", "warning markup-in-line [https://a.example/s</pre>]"],
  ...[
    "/a,/b",
    "/a/, /b/",
    "/a;/b",
    "/a|/b",
    "/a，/b",
    "/a/,*.pdf",
    "/*.gif,*.png",
    "/*.gif$,/*.png$",
  ].map((value) => [`Disallow: ${value}`, `error several-paths [${value}]`]),
  ["Allow-ai-training: /", "error key-read-as-rule [Allow-ai-training]"],
  ["DisallowAI: /a", "error key-read-as-rule [DisallowAI]"],
  ["DisallowAITraining: yes", "warning key-read-as-rule [DisallowAITraining]"],
  ["Disallowed: /a", "warning misspelt-key [Disallowed] [Disallow]"],
  ["Noindex: /", "info unsupported-directive [Noindex]"],
  ["nofollow: /a", "info unsupported-directive [nofollow]"],
  ["Disallow: /a\nUser-agent: b\nAllow: /", "info star-rules-dropped [User-agent: b]"],
  ["Disallow: /a\nUser-agent: b\nCrawl-delay: 1", "info star-rules-dropped [User-agent: b]"],
  ["Crawl-delay: 2\nUser-agent: b\nCrawl-delay: 15", "warning fused-groups [User-agent: b]"],
  ["Crawl-delay: 2\n\nUser-agent: b\nDisallow:", "warning fused-groups [User-agent: b]"],
  [
    "Allow: /\nUser-agent: b\nCrawl-delay: 30\nuser-agent: *\nDisallow:",
    "warning fused-groups [user-agent: *]",
  ],
  ["Host: a\nUser-agent: b\nRequest-rate: 1/5", "warning fused-groups [User-agent: b]"],
  ...[
    "Disallow: /a\\nDisallow: /b",
    "User-agent: a\\r\\nDisallow: /",
    "Disallow: /a\\n",
    "\\nDisallow: /a",
    "# Keep out\\nUser-agent: a\\nDisallow: /",
  ].map((line) => [line, `error escaped-line-ends [${line}]`]),
  ...[
    "Content-Signal:",
    "Content-Signal: ai-train=n",
    "Content-Signal: search=yes ai-train=no",
    "Content-Signal: train-ai=no",
    "Content-Signal: ai-trian=no",
    "Content-Signal: ai-train=yes, ai-train=no",
    "Content-Usage: train-ai=no",
    "Content-Usage: ai-train=n",
    "Content-Usage: /a",
    "Content-Signal: training=no",
    "Content-Signal: search=yes, ai=no",
    "Content-Signal: ai-use=no",
    "Content-Usage: genai=n",
    "Content-Usage: search=y; train-ai=n",
  ].map((line) => [line, `warning bad-signal [${line}]`]),
  [
    "Content-Signal: ai-train=no\nAllow: /\nUser-agent: *\nContent-Signal: ai-train=yes",
    "warning bad-signal [Content-Signal: ai-train=yes]",
  ],
  [
    "Content-Signal: /a ai-train=yes\nContent-Usage: /a train-ai=n",
    "warning bad-signal [Content-Usage: /a train-ai=n]",
  ],
  ["Content-Signals: ai-train=no", "warning bad-signal [Content-Signals]"],
  ["__usage_ai-training: no", "warning bad-signal [__usage_ai-training]"],
  ...["usage_ai-training", "__usage_ai_training", "__usage-ai-train", "ai-training"].map((name) => [
    `User-agent: ${name}`,
    `warning bad-signal [${name}]`,
  ]),
  ...["/a#b", "/a#", "/shop/#!/admin page", "/*?q=#top # why"].map((value) => [
    `Disallow: ${value}`,
    `warning comment-cuts-pattern [${value}]`,
  ]),
  ["Allow: /#!/a", "warning comment-cuts-pattern [/#!/a]"],
  ...[
    ["Host: ", "a.exampleSitemap: https://a.example/s.xml", "warning"],
    ["Sitemap: ", "https://a.example/s.xmlSitemap: https://a.example/t.xml", "warning"],
    ["Sitemap: ", "https://a.example/s.xmlHost: a.example", "warning"],
    ["Sitemap: ", "https://a.example/s.xmlUser-agent: a", "error"],
    ["Crawl-delay: ", "5 Disallow: /a", "error"],
    ["Clean-param: ", "refAllow: /", "error"],
    ["Disallow: ", "/aContent-Signal: ai-train=no", "error"],
    ["Disallow: /a ", "# oldDisallow: /b", "error"],
    ["", "# END BLOCKUser-agent: a", "error"],
    ["", "# ----------User-agent: a", "error"],
    ["", "# Our maps.Sitemap: https://a.example/s.xml", "warning"],
  ].map(([start, text, severity]) => [start + text, `${severity} glued-lines [${text}]`]),
  ...[
    "https://a.example/shop?x",
    "a.example/s.xml",
    "a.example b.example",
    "a.example,b.example",
    "*.a.example",
    "https://",
    "{{host}}",
    "http://localhost:3000",
  ].map((value) => [`Host: ${value}`, `warning bad-host [${value}]`]),
  ["Host:", "warning bad-host [Host:]"],
  ...[
    "Disallow: /",
    "Disallow: /\nAllow: /robots.txt$\nUser-agent: a\nDisallow: *",
    "Disallow: /\nUser-agent: __usage_ai-training\nAllow: /",
  ].map((lines) => [lines, "info site-closed [Disallow: /]"]),
  ["Disallow: /\nAllow: /a\nDisallow: /a*", "info site-closed [Disallow: /]"],
  ...["ChatGPT", "OpenAI", "Claude", "gemini", "Google", "Anthropic/1.0"].map((name) => [
    `User-agent: ${name}\nDisallow: /a`,
    `warning unknown-crawler [${name}]`,
  ]),
  ...["/*.js$", "/*.css", "*.js", "/_next/", "/_next/static", "/_nuxt/*"].map((pattern) => [
    `Disallow: ${pattern}`,
    `warning assets-blocked [Disallow: ${pattern}]`,
  ]),
  ["Disallow: /wp-includes/", "info assets-blocked [Disallow: /wp-includes/]"],
  ["Disallow: /_next/\nAllow: /_next/*.css", "warning assets-blocked [Disallow: /_next/]"],
  [
    "Allow: /\nUser-agent: googlebot\nDisallow: /*.js$",
    "warning assets-blocked [Disallow: /*.js$]",
  ],
  ...["/license.xml", "a.example/license.xml", "CC BY 4.0", "https://{{host}}/l.xml"].map(
    (value) => [`License: ${value}`, `warning bad-license [${value}]`],
  ),
  ["Allow: /\nDisallow: /*", "info site-closed [Disallow: /*]"],
  ...["\n", "\n# For all\n", "\nSitemap: https://a.example/s.xml\n"].map((gap) => [
    `Allow: /\nUser-agent: a\nDisallow: /\n${gap}Content-Signal: ai-train=no`,
    "warning signal-wrong-group [Content-Signal: ai-train=no]",
  ]),
  [
    "Allow: /\nUser-agent: a\nDisallow: /\n\nContent-Usage: train-ai=n\nUser-agent: b\nDisallow: /",
    "warning signal-wrong-group [Content-Usage: train-ai=n]",
  ],
  ...[
    "Content-Signal: ai-train=no\nAllow: /\nUser-agent: GPTBot\nAllow: /",
    "Content-Usage: /a train-ai=n\nAllow: /\nUser-agent: GPTBot\nDisallow: /b",
    "Content-Signal: ai-train=no\nAllow: /\nUser-agent: GPTBot\nContent-Signal: search=yes",
    "Content-Signal: ai-train=no\nAllow: /\nUser-agent: GPTBot\nDisallow: /\nAllow: /a",
  ].map((lines) => [lines, "warning star-signal-dropped [User-agent: GPTBot]"]),
  ...[..."\u2010\u2011\u2013\u2014\u2212\uff0d"].map((hyphen) => [
    `Allow: /\nUser-agent: Google${hyphen}Extended\nDisallow: /`,
    `error invisible-character [Google${hyphen}Extended] [Google-Extended]`,
  ]),
  [
    "Content-Signal: ai-train=no\nAllow: /\nUser-agent: a\nDisallowAITraining: /",
    "error key-read-as-rule [DisallowAITraining]",
  ],
  ["User-agent: Google\u00adExtended", "error invisible-character [Google\u00adExtended]"],
  ["User\u2011agent: a", "error invisible-character [User\u2011agent] [User-agent]"],
  [
    "Content\u2013Usage: train-ai=n",
    "error invisible-character [Content\u2013Usage] [Content-Usage]",
  ],
])("%j gives %j", (lines, finding) => expect(summary(forAll(lines))).toEqual([finding]));

test.each(["/#*", "/#!/admin", "/*#", "*#top"])("Disallow: %s closes the site", (value) => {
  expect(lint(forAll(`Disallow: ${value}`))).toMatchObject([
    { code: "site-closed", severity: "info" },
    { code: "comment-cuts-pattern", severity: "error" },
  ]);
});

test.each([
  ["admin", '"/admin"'],
  ["./admin/", '"/admin/"'],
  ['"/admin"', '"/admin"'],
  [".pdf", '"/*.pdf"'],
  ["?sort=", '"/*?sort="'],
  ["/my files", '"/my%20files"'],
  ["https://a.example/shop?x", '"/shop?x"'],
  ["https://a.example", '"/", which is the whole site'],
  ["s.example/p", '"/p"'],
  ["shop.s.example:8080/p", '"/p"'],
  ["example.com", '"/", which is the whole site'],
  ["index.php/p", '"/index.php/p"'],
  ["v1.2/p", '"/v1.2/p"'],
  ["terms.pdf", '"/terms.pdf"'],
  ["/a /b", "its own line"],
])("the message for the pattern %s spells out %s", (value, advice) => {
  expect(lint(forAll(`Disallow: ${value}`))[0].message).toContain(`${advice}.`);
});

test.each(["\u200b", "<br>"])("a false hyphen in a name is an error, even before %j", (end) => {
  expect(lint(`User-agent: Google\u2011Extended${end}`)).toContainEqual(
    expect.objectContaining({ severity: "error", fix: `Google-Extended${end}` }),
  );
});

test.each([
  ["\ufeff\ufeffUser\u2011agent: a", "User-agent", "invisible character U+FEFF"],
  ["User\u2011agent a", "User-agent", "look-alike hyphen U+2011"],
  ["Content\u2013Signal\u200b: search=no", "Content-Signal", "invisible character U+200B"],
])("the key of %j is read as it looks, whatever else is wrong with it", (body, fix, cause) => {
  expect(lint(body)).toMatchObject([
    {
      code: "invisible-character",
      severity: "error",
      fix,
      message: expect.stringContaining(cause),
    },
  ]);
});

test("a mistaken name is told the real ones", () => {
  const messageFor = (name) =>
    lint(`User-agent: ${name}`).find(({ code }) => code === "unknown-crawler")?.message;
  expect(messageFor("GPT Bot")).toContain("The name to use is GPTBot.");
  expect(messageFor("Claude")).toContain("ClaudeBot, Claude-SearchBot, Claude-User.");
  expect(messageFor("Yandex Bot")).toBeUndefined();
});

test.each([
  ["Disllow /y", false],
  ["Crawl-delay 5", false],
  ["Host a.example", false],
  ["Dissallow /y", true],
])("whether Google is said to read %j is %j", (line, isRead) => {
  const messages = lint(forAll(line)).map(({ message }) => message);
  expect(new Set(messages.map((message) => message.includes("Google reads")))).toEqual(
    new Set([isRead]),
  );
});

test("site-closed is given exactly where accessOf finds every agent closed", () => {
  const rule = fc
    .tuple(
      fc.constantFrom("Disallow: ", "Disallow: ", "Allow: ", "Disallowed: "),
      fc.constantFrom(
        "/",
        "/",
        "/",
        "*",
        "/*$",
        "/$",
        "/a",
        "/a*",
        "/a b",
        "/é",
        "/%C3*",
        "/robots.txt$",
        "/index.htm",
        "",
      ),
    )
    .map((parts) => parts.join(""));
  const group = fc.tuple(
    fc
      .constantFrom("*", "*", "*", "a", "A1", "__usage_ai-training", "")
      .map((name) => `User-agent: ${name}`),
    fc.array(rule, { maxLength: 4 }),
  );
  const files = fc
    .tuple(fc.constantFrom("", "", "<html>"), fc.array(group, { minLength: 1, maxLength: 3 }))
    .map((parts) => parts.flat(3).join("\n"));
  let closed = 0;
  const property = fc.property(files, (body) => {
    const isClosed = ["*", "a"].every((agent) => accessOf(parse(body), agent) === "closed");
    closed += Number(isClosed);
    expect(lint(body).some(({ code }) => code === "site-closed")).toBe(isClosed);
  });
  fc.assert(property, seeded(2000));
  expect(closed).toBeGreaterThan(200);
});

test("a message shows no part of a URL's password, however long", () => {
  const [{ message }] = lint(`Sitemap: https://user:${"secret".repeat(20)}@localhost/s.xml`);
  expect(message).toContain('"https://user:***@localhost/s.xml"');
});

test("a remark that happens to start with a key gets no fix", () => {
  expect(lint(forAll("Allow everything")).map(({ code, fix }) => [code, fix])).toEqual([
    ["missing-colon", undefined],
    ["pattern-never-matches", undefined],
  ]);
});

test("a sign that was typed for a colon is replaced, not kept", () => {
  expect(lint(forAll("Disallow; /a"))[0]).toMatchObject({
    code: "missing-colon",
    fix: "Disallow:",
  });
});

test("a line that the limit cuts gets no fix, which would pull in more of it", () => {
  expect(lint(forAll(`Allow: /a${"\x01".repeat(20_000)}`)).map(({ fix }) => fix)).toEqual([
    undefined,
    undefined,
  ]);
});

test("a finding has its place, and says what a crawler will do", () => {
  expect(lint("#😀\n  Disallow: /a")).toEqual([
    {
      code: "rule-outside-group",
      severity: "error",
      message: expect.stringContaining("binds no crawler"),
      line: 2,
      column: 3,
      start: 6,
      end: 18,
    },
  ]);
  expect(lint(forAll("Crawl-delay: 1", "User-agent: b", "Disallow: /"))[0].message).toContain(
    'also bind "*" on line 1',
  );
});

test.each([
  ["html-page", 2, "\n<html>\n<p>Not found</p>"],
  ["html-page", 1, "<html><body>\nUser-agent: *<br>\nDisallow: /a<br>\n</body></html>"],
  ["html-page", 1, "<pre>\nUser-agent: *\nDisallow: /a\n</pre>"],
  ["html-page", 1, "<!-- a -->\n<div>\nUser-agent: *<br>\nDisallow: /a<br>"],
  ["compressed-file", 1, gzipSync(forAll("Disallow: /"))],
  ["compressed-file", 1, bytes("(\xb5/\xfd\0X")],
  ["escaped-line-ends", 1, "User-agent: *\\nDisallow: /\\n"],
  ["not-utf8", 1, Buffer.from(`\ufeff${forAll("Allow: /")}`, "utf16le")],
  ["not-utf8", 1, Buffer.from(forAll("Allow: /"), "utf16le")],
  ["not-utf8", 3, bytes(forAll("# \xe9", "Allow: /\xe9", "Allow: /\xe8"))],
  ["line-too-long", 2, forAll(`Allow: /${"a".repeat(17_000)}`)],
  ["file-too-large", 513, `${"#".repeat(999)}\n`.repeat(600)],
  ["file-too-large", 513, `${"#".repeat(999)}\n`.repeat(5000)],
  ["file-too-large", 1, "#".repeat(5_000_000)],
])("%s is reported once, on line %i", (code, line, body) =>
  expect(lint(body)).toMatchObject([{ code, line }]),
);

test("a page that follows the rules is reported where it starts", () => {
  expect(lint(forAll("Disallow: /a", "<!DOCTYPE html>", "<html>"))).toContainEqual(
    expect.objectContaining({ code: "html-page", severity: "error", line: 3 }),
  );
});

test("a misspelt delay does not hide that two groups are one", () => {
  expect(summary(forAll("Crawl delay: 1", "User-agent: b", "Disallow: /"))).toEqual([
    "error misspelt-key [Crawl delay] [Crawl-delay]",
    "error fused-groups [User-agent: b]",
    "info site-closed [Disallow: /]",
  ]);
});

test("the first 1,000 findings of a code are listed, and the last of them counts the rest", () => {
  const findings = lint(`${"x\n".repeat(1200)}/lost\nColour: blue`);
  expect(findings).toHaveLength(1001);
  expect(findings.filter(({ omitted }) => omitted)).toEqual([
    expect.objectContaining({
      line: 1000,
      message: expect.stringContaining("201 more"),
      omitted: { error: 1, warning: 200, info: 0 },
    }),
  ]);
  expect(findings.at(-1)).toMatchObject({ code: "unknown-key", line: 1202 });
  expect(lint("x\n".repeat(1000)).at(-1).omitted).toBeUndefined();
});

test("the listed findings are the first in the file, even those made at a group's end", () => {
  const findings = lint(forAll("Content-Signal: x", "Content-Signals: x\n".repeat(1000)));
  expect([findings.length, findings[0].line, findings[999]]).toMatchObject([
    1000,
    2,
    { line: 1001, omitted: { warning: 1 } },
  ]);
});

test("any input gives findings in file order and in range", () => {
  const property = fc.property(fc.oneof(arbitraryBytes, nearValidFile), (body) => {
    let previous = 0;
    for (const { start, end, column } of lint(body)) {
      expect([start >= previous, end >= start, end <= body.length, column >= 1]).toEqual([
        true,
        true,
        true,
        true,
      ]);
      previous = start;
    }
  });
  fc.assert(property, seeded(500));
});

test.skipIf(lacksData)("few real files get an error or a warning", () => {
  const files = realFiles();
  const flagged = files.filter(({ body }) =>
    lint(body).some(({ severity }) => severity !== "info"),
  );
  expect(flagged.length / files.length).toBeGreaterThan(0.05);
  expect(flagged.length / files.length).toBeLessThan(0.15);
});
