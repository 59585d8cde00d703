import fc from "fast-check";

export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 9309),
  numRuns: numRuns * Number(process.env.RUNS ?? 1),
});

export const piecesOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));

// Few pieces, so that patterns and targets often meet.
const PATH_PIECES = [
  ..."aaaabbb////**$?:;=.~ |%é",
  ...[
    "%2F",
    "%2f",
    "%3A",
    "%2A",
    "%24",
    "%61",
    "%7e",
    "%C3%A9",
    "%20",
    "%09",
    "index.html",
    "robots.txt",
    "abababababababab",
  ],
];

export const pattern = fc
  .tuple(fc.constantFrom("/", "/", "/", "/*", "*", ""), piecesOf(PATH_PIECES, 5))
  .map((parts) => parts.join(""));

export const agentName = fc.constantFrom("a", "A", "b", "a1", "ab", "a-b", "*", "", "__proto__");
export const agent = fc.oneof(agentName, fc.array(agentName, { maxLength: 3 }));

const separator = fc.constantFrom(": ", ": ", ": ", ":", " : ", " ", "\t", " \v ", ":\f");
const directive = (keys, value) =>
  fc.tuple(fc.constantFrom(...keys), separator, value).map((parts) => parts.join(""));

const line = fc
  .tuple(
    fc.constantFrom("", "", "", "", "", " ", "\t", "\ufeff"),
    fc.oneof(
      {
        weight: 8,
        arbitrary: directive(
          ["Disallow", "disallow", "Allow", "ALLOW", "Dissalow", "allowed"],
          pattern,
        ),
      },
      {
        weight: 3,
        arbitrary: directive(
          ["User-agent", "user agent", "USERAGENT", "Agent"],
          fc.oneof(agentName, fc.constantFrom("*", "* a", "*a", "a/1", "a b")),
        ),
      },
      {
        weight: 2,
        arbitrary: directive(
          ["Crawl-delay", "crawl-delays", "Sitemap", "site-map", "Robots", "Host", "É", "", "<p>"],
          fc.constantFrom("", "1", ".5", "1s", "x:y", "😀"),
        ),
      },
      { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 6 }) },
    ),
    fc.constantFrom("", "", "", "", "", " ", " # c😀", "#", " ; c", "\0x"),
    fc.constantFrom("\n", "\n", "\n", "\r\n", "\r", "\n\n"),
  )
  .map((parts) => parts.join(""));

export const nearValidFile = fc
  .tuple(
    fc.constantFrom("User-agent: *\n", "User-agent: *\n", ""),
    fc.array(line, { maxLength: 24, size: "max" }),
    fc.boolean(),
  )
  .map(([first, lines, isTrimmed]) =>
    isTrimmed ? (first + lines.join("")).trimEnd() : first + lines.join(""),
  );

/** Pure noise, and near-valid files with noise written over parts of them. */
export const arbitraryBytes = fc.oneof(
  fc.uint8Array({ maxLength: 200, size: "max" }),
  fc
    .tuple(nearValidFile, fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 8 }))
    .map(([text, damage]) => {
      const body = new TextEncoder().encode(text);
      for (const [place, byte] of damage) body[place % (body.length || 1)] = byte;
      return body;
    }),
);

const START = [
  "https://h/",
  "https://h/",
  "http://h/",
  "/",
  "/",
  "/",
  "",
  "//",
  "https://",
  "http://",
  "gopher://h/1",
  "GOPHER://h:70/0/",
  "x:",
  "://",
];

export const target = fc.oneof(
  {
    weight: 6,
    arbitrary: fc
      .tuple(fc.constantFrom(...START), piecesOf([...PATH_PIECES, "#", "\t", "://"], 7))
      .map((parts) => parts.join("")),
  },
  { weight: 1, arbitrary: piecesOf([..."/a\n\r\0 é😀", "\ud800", "\udc00"], 6) },
  { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
);
