import { Readable } from "node:stream";
import zlib, { deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { httpLoader, RobotsCache } from "../../../bindings/addons/cache/index.js";
import { AGENT, forAll } from "../../support/engines.js";
import { hosts } from "../../support/runtime.js";
import { httpSite, writeForever } from "../../support/servers.js";

const BODY = forAll("Disallow: /private\n");
const LIMIT = 4 * 2 ** 20;
const redirect = (response, location, status = 301) =>
  response.writeHead(status, { location }).end();

function verdictsAt({ origin }, options = {}) {
  const cache = new RobotsCache({
    agent: AGENT,
    load: httpLoader({ userAgent: "ExampleBot/1.0", ...options }),
  });
  return Promise.all([cache.allowed(`${origin}/public`), cache.allowed(`${origin}/private`)]);
}

test.each([
  [5, [true, false]],
  [6, [true, true]],
])("%i redirects give %j", async (count, verdicts) => {
  const site = await httpSite((_, response) => {
    const hop = site.requests.length;
    return hop > count
      ? response.end(BODY)
      : redirect(response, `hop${hop}`, [301, 302, 303, 307, 308][hop % 5]);
  });
  expect(await verdictsAt(site)).toEqual(verdicts);
  expect(site.requests.map(({ headers }) => headers["user-agent"])).toEqual(
    new Array(6).fill("ExampleBot/1.0"),
  );
});

test("a redirect may go to another origin, whose file then governs the first", async () => {
  const other = await httpSite((_, response) => response.end(BODY));
  expect(
    await verdictsAt(await httpSite((_, response) => redirect(response, `${other.origin}/rules`))),
  ).toEqual([true, false]);
});

test.each([
  ["/robots.txt", 6],
  ["ftp://127.0.0.1/robots.txt", 1],
  ["data:text/plain,User-agent:*%0ADisallow:/", 1],
  ["http://[", 1],
])("a redirect to %s means no file", async (location, requests) => {
  const site = await httpSite((_, response) => redirect(response, location));
  expect([await verdictsAt(site), site.requests.length]).toEqual([[true, true], requests]);
});

test.each([
  ["a reset", (request) => request.socket.resetAndDestroy()],
  [
    "a body cut short",
    (request, response) =>
      response
        .writeHead(200, { "content-length": 999 })
        .write(BODY, () => request.socket.destroy()),
  ],
  [
    "a chunked body cut short",
    (request, response) => response.write(BODY, () => request.socket.end()),
  ],
  ["a 206", (_, response) => response.writeHead(206).end(BODY)],
  ["a 304", (_, response) => response.writeHead(304).end()],
  ["a 304 with a Location", (_, response) => redirect(response, "/robots.txt", 304)],
  ["a redirect to two places", (_, response) => redirect(response, ["/a", "/b"])],
  ["silence", () => {}],
  ["a stalled body", (_, response) => response.write(BODY)],
])("%s disallows everything", async (_, handle) => {
  expect(await verdictsAt(await httpSite(handle), { timeoutMs: 300 })).toEqual([false, false]);
});

test("an endless body is read up to the limit, and the connection is closed", async () => {
  let closed: Promise<unknown>;
  const site = await httpSite((_, response) => {
    closed = new Promise((resolve) => response.on("close", resolve));
    response.write(BODY);
    writeForever(response, "# padding\n");
  });
  expect(await verdictsAt(site)).toEqual([true, false]);
  await closed;
});

test("gzip is cut where it expands past the limit, and the line that is cut is not a rule", async () => {
  const text = `${`${BODY}#`.padEnd(LIMIT - 12, "x")}\nDisallow: /public-and-more\n${"#".repeat(10 * LIMIT)}`;
  const site = await httpSite((_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(text)),
  );
  expect(await verdictsAt(site)).toEqual([true, false]);
  const { body } = await httpLoader({ userAgent: AGENT })(`${site.origin}/robots.txt`);
  expect(body).toHaveLength(LIMIT + 4);
});

test("a caller's own fetch sees every hop, and cannot outlast the timeout", async () => {
  const seen = [];
  const fetch = async (url) =>
    seen.push(url) === 1 ? Response.redirect("https://b.example/next") : new Promise(() => {});
  expect(await verdictsAt({ origin: "https://a.example" }, { fetch, timeoutMs: 50 })).toEqual([
    false,
    false,
  ]);
  expect(seen).toEqual(["https://a.example/robots.txt", "https://b.example/next"]);
});

test.each([
  {},
  { userAgent: "" },
  { userAgent: "a\r\nX: y" },
  { userAgent: "a", fetch: 1 },
  { userAgent: "a", timeout: 1 },
])("the options %j are refused", (options) =>
  expect(() => httpLoader(options as never)).toThrow(TypeError),
);

test("a Location in raw UTF-8 is escaped once", async () => {
  const site = await httpSite(({ url }, response) =>
    url === "/robots.txt"
      ? redirect(response, Buffer.from("/é").toString("latin1"))
      : response.end(BODY),
  );
  await verdictsAt(site);
  expect(site.requests[1].url).toBe("/%C3%A9");
});

test.each(["/rules", "rules", "/rules?a,b", "/rules?a, b"])(
  "two Location headers of %s are one",
  async (path) => {
    const site = await httpSite(({ url }, response) =>
      url === "/robots.txt"
        ? redirect(response, [path, path])
        : response.writeHead(decodeURI(url) === path.replace(/^\/?/, "/") ? 200 : 404).end(BODY),
    );
    expect(await verdictsAt(site)).toEqual([true, false]);
  },
);

const loadFrom = (body, init) =>
  httpLoader({ userAgent: AGENT, fetch: async () => new Response(body, init) })(
    "https://a.example/robots.txt",
  );

test.each([
  ["is whole", "0\r\n\r\n", [true, false]],
  ["lacks its last chunk", "", [false, false]],
  ["stops within a chunk", "9\r\nDis", [false, false]],
])("a chunked body before Connection: close that %s", async (_, end, verdicts) => {
  for (const text of [BODY, `${BODY}#${"x".repeat(300_000)}\n`]) {
    const head = "HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    const site = await httpSite(({ socket }) =>
      socket.end(`${head}${text.length.toString(16)}\r\n${text}\r\n${end}`),
    );
    expect(await verdictsAt(site)).toEqual(verdicts);
  }
});

test("a body of no stated length is a failure when its connection is reset", async () => {
  const sockets = [];
  const site = await httpSite(({ socket }) => {
    socket.write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n# rules follow\n");
    sockets.push(socket);
  });
  const resetAfterHead = (url, init) =>
    fetch(url, init).finally(() => sockets[0].resetAndDestroy());
  expect(await verdictsAt(site, { fetch: resetAfterHead })).toEqual([false, false]);
});

const zstd = Reflect.get(zlib, "zstdCompressSync");

const PACKERS = [
  ["gzip", zlib.gzipSync],
  ["deflate", zlib.deflateSync],
  ["deflate", zlib.deflateRawSync],
  ["br", zlib.brotliCompressSync],
  // Node 20 has no zstd. The runtime tests repeat this on a current Node.
  ...(zstd === undefined ? [] : [["zstd", zstd]]),
];

test.each(PACKERS)("a %s body is the file only when it is whole", async (coding, pack) => {
  const whole = pack(BODY);
  let length: number;
  const site = await httpSite((_, response) =>
    response.writeHead(200, { "content-encoding": coding }).end(whole.subarray(0, length)),
  );
  for (length = 1; length <= whole.length; length++)
    expect(await verdictsAt(site)).toEqual([length === whole.length, false]);
});

if (zstd !== undefined)
  test("the rules in a second zstd frame are obeyed, or else the load fails", async () => {
    const frames = Buffer.concat([zstd("User-agent: *\n"), zstd(BODY)]);
    const site = await httpSite((_, response) =>
      response.writeHead(200, { "content-encoding": "zstd" }).end(frames),
    );
    expect((await verdictsAt(site))[1]).toBe(false);
  });

test("a short body is a failure though the caller's fetch does not notice", async () => {
  await expect(loadFrom("abc", { headers: { "content-length": "4" } })).rejects.toThrow(
    "the body ended after 3 of 4 bytes",
  );
  const unpacked = { "content-length": "23", "content-encoding": "gzip" };
  expect((await loadFrom("abc", { headers: unpacked })).body).toHaveLength(3);
});

test.each(["compress", "deflate", "deflate, utf-8", "identity, deflate"])(
  "a body that is left encoded as %s is a failure, and one of text is the file",
  async (coding) => {
    const headers = { "content-encoding": coding };
    await expect(loadFrom(deflateSync(BODY), { headers })).rejects.toMatchObject({
      status: 200,
      message: `the body is encoded as ${coding}, so its rules cannot be read`,
    });
    const text = Buffer.from(`${BODY}\t# é\r\n`, "latin1");
    expect((await loadFrom(text, { headers })).body).toHaveLength(text.length);
  },
);

test("a file that was decoded may hold any byte", async () => {
  const site = await httpSite((_, response) =>
    response
      .writeHead(200, { "content-encoding": "deflate, GZIP" })
      .end(gzipSync(deflateSync(`${BODY}\0`))),
  );
  expect(await verdictsAt(site)).toEqual([true, false]);
});

const DATE = "Fri, 02 Jan 2026 03:00:00 GMT";

test.each([
  [200, { "cache-control": "public, Max-Age=7200" }, { maxAgeMs: 7_200_000 }],
  [404, { "cache-control": 's-maxage=9, max-age="0"' }, { maxAgeMs: 0 }],
  [200, { "cache-control": "x-max-age=9, max-age=soon" }, {}],
  [429, { "retry-after": "120" }, { retryAfterMs: 120_000 }],
  [503, { "retry-after": "Fri, 02 Jan 2026 03:10:00 GMT", date: DATE }, { retryAfterMs: 600_000 }],
  [503, { "retry-after": "Fri Jan  2 03:10:00 2026", date: DATE }, { retryAfterMs: 600_000 }],
  [503, { "retry-after": DATE }, {}],
  [503, { "retry-after": "1.5" }, { retryAfterMs: 1500 }],
  [503, { "retry-after": "1, 3,2" }, { retryAfterMs: 3000 }],
  [
    503,
    { "retry-after": "5, Friday, 02-Jan-26 03:10:00 GMT", date: DATE },
    { retryAfterMs: 600_000 },
  ],
  [503, { "retry-after": "-5" }, {}],
])("status %i with the headers %j passes on %j", async (status, headers, timing) => {
  const { body: _, ...passedOn } = await loadFrom("", { status, headers });
  expect(passedOn).toStrictEqual({ status, ...timing });
});

test.each([
  [["/rules", "/other"], "unreachable"],
  [["rules", "other"], "unreachable"],
  [["/rules", "./rules"], "unreachable"],
  [["/rules", "rules", "rules"], "unreachable"],
  [["/rules", ""], "unreachable"],
  [["soft", "other"], "unreachable"],
  [["/one, file"], "no-rule"],
  [["/gone?a,b"], "no-file"],
])("Location headers of %j give %s", async (locations, reason) => {
  const fetch = async (url) =>
    url.endsWith("/robots.txt")
      ? new Response(null, { status: 301, headers: locations.map((to) => ["location", to]) })
      : url.includes("soft")
        ? new Response("<p>Not found")
        : new Response(BODY, { status: /example\/(rules|one,%20file)$/.test(url) ? 200 : 404 });
  const cache = new RobotsCache({ agent: "A", load: httpLoader({ userAgent: "A", fetch }) });
  await cache.allowed("https://a.example/");
  expect(cache.explain("https://a.example/").reason).toBe(reason);
});

test("a redirect loop is doubt, and so leaves a file in use", async () => {
  const { origin } = await httpSite((_, response) => redirect(response, "/robots.txt"));
  const cache = new RobotsCache({ agent: AGENT, load: httpLoader({ userAgent: AGENT }) });
  cache.set(origin, { status: 200, body: BODY });
  await cache.refresh(origin);
  expect(cache.explain(`${origin}/private`)).toMatchObject({ reason: "rule", failure: "status" });
});

test.each([
  ["http://127.0.0.1/a", {}, "unreachable"],
  ["http://inner.example/a", {}, "unreachable"],
  ["http://outer.example/a", {}, "rule"],
  ["http://inner.example/a", { privateRedirects: true }, "rule"],
])("a public site's redirect to %s under %j gives %s", async (location, options, reason) => {
  hosts.set("inner.example", ["10.0.0.1"]);
  const asked = [];
  const fetch = async (url) =>
    asked.push(url) === 1 ? Response.redirect(location) : new Response(BODY);
  const store = new Map();
  const load = httpLoader({ userAgent: AGENT, fetch, ...options });
  const decision = await new RobotsCache({ agent: AGENT, load, store }).check(
    "https://a.example/private",
  );
  const isFollowed = Number(reason === "rule");
  expect([decision.reason, asked.length, store.size]).toEqual([reason, 1 + isFollowed, isFollowed]);
});

test.each([
  { status: 200, headers: new Headers(), body: Readable.from([BODY]) },
  { status: 404, headers: new Headers(), body: Readable.from([]) },
  { status: 200, headers: new Headers(), text: async () => BODY },
  { status: 200, headers: {}, body: null },
  undefined,
])("a fetch that gives odd response %# is a caller's mistake, and no outage", async (response) => {
  const load = httpLoader({ userAgent: AGENT, fetch: async () => response as never });
  const cache = new RobotsCache({ agent: AGENT, load });
  const error = { name: "TypeError", message: expect.stringMatching(/standard Response/) };
  await expect(cache.check("https://a.example")).rejects.toMatchObject(error);
  await expect(cache.allowedMany(["https://a.example"])).rejects.toMatchObject(error);
  expect([cache.size, cache.stats.failures]).toEqual([0, 0]);
});

test.each([
  ["network", "http", (request) => request.socket.resetAndDestroy()],
  ["timeout", "http", () => {}],
  ["tls", "https", () => {}],
  ["status", "http", (_, response) => response.writeHead(500).end()],
  ["unreadable", "http", (_, response) => response.end(deflateSync(BODY))],
])("a real server shows the failure %s", async (failure, scheme, handle) => {
  const { origin } = await httpSite(handle);
  const load = httpLoader({ userAgent: AGENT, timeoutMs: failure === "timeout" ? 50 : 20_000 });
  const cache = new RobotsCache({ agent: AGENT, load });
  expect((await cache.check(origin.replace("http", scheme))).failure).toBe(failure);
});

test("a compressed body that is still coming does not make another load of its URL look cut", async () => {
  const packed = gzipSync(BODY);
  const site = await httpSite((_, response) => {
    response.writeHead(200, { "content-encoding": "gzip" }).write(packed.subarray(0, 20));
    if (site.requests.length === 1) setTimeout(() => response.end(packed.subarray(20)), 100);
  });
  const load = httpLoader({ userAgent: AGENT });
  const controller = new AbortController();
  const { body } = await Promise.race(
    [1, 2].map(() => load(`${site.origin}/robots.txt`, controller)),
  );
  controller.abort();
  expect(`${Buffer.from(body as Uint8Array)}`).toBe(BODY);
});
