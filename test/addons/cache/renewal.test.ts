import { getEventListeners } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { httpLoader, readRecord } from "../../../bindings/addons/cache/index.js";
import { httpSite } from "../../support/servers.js";
import {
  after,
  DAY,
  EVERYTHING,
  FILE,
  HOUR,
  holding,
  KEY,
  MINUTE,
  NOW,
  never,
  PAGE,
  RULES,
  scene,
  slowly,
  URLS,
} from "./scene.js";

const DATE = "Fri, 02 Jan 2026 03:00:00 GMT";

afterEach(() => vi.useRealTimers());

test("check gives the whole decision, loading once", async () => {
  const { cache } = scene(undefined, FILE);
  const decision = {
    allowed: false,
    reason: "rule",
    rule: { action: "disallow", pattern: "/private", line: 2 },
    crawlDelay: 2,
    notices: [],
    status: 200,
    failure: null,
    fetchedAt: NOW,
    expiresAt: NOW + DAY,
  };
  expect(await Promise.all([cache.check(URLS[1]), cache.check(URLS[1])])).toEqual([
    decision,
    decision,
  ]);
  expect([await cache.check(URLS[1]), cache.explain(URLS[1])]).toEqual([decision, decision]);
  expect(cache.stats.loads).toBe(1);
  await expect(cache.check("/private")).rejects.toThrow(TypeError);
});

test("onLoad follows each load, and a fault in it costs no verdict", async () => {
  const reports = [];
  const { state, ask } = scene(new Map(), undefined, {
    load() {
      state.time += 7;
      return state.response ?? JSON.parse("");
    },
    onLoad: (report) => reports.push(report) && JSON.parse(""),
  });
  const responses = [{ ...FILE, etag: "1" }, { status: 304 }, PAGE, undefined, { status: 404 }];
  const verdicts = [];
  for (state.response of responses) {
    state.time += DAY;
    verdicts.push(await ask());
  }
  expect(verdicts).toEqual([RULES, RULES, RULES, RULES, EVERYTHING]);
  expect(reports).toEqual(
    [
      [200, "file"],
      [304, "unchanged"],
      [200, "failure"],
      [null, "failure"],
      [404, "no-file"],
    ].map(([status, outcome]) => ({ url: KEY, status, outcome, durationMs: 7 })),
  );
});

test("a renewal is conditional, and a 304 makes the store's record fresh again", async () => {
  const { origin, requests } = await httpSite(({ headers }, response) =>
    headers["if-none-match"] === '"1"' && !/no-cache/.test(headers["cache-control"])
      ? response.writeHead(304, { "cache-control": "max-age=7200" }).end()
      : response.writeHead(200, { etag: '"1"', "last-modified": DATE }).end(FILE.body),
  );
  const [store, load] = [new Map(), httpLoader({ userAgent: "a" })];
  await scene(store, undefined, { load }).cache.check(origin);
  const later = NOW + DAY;
  const { cache } = scene(store, undefined, { load, now: () => later });
  expect(await cache.check(`${origin}/private`)).toMatchObject({
    reason: "rule",
    status: 304,
    fetchedAt: later,
    expiresAt: later + 2 * HOUR,
  });
  expect(requests.map(({ headers }) => headers["if-modified-since"])).toEqual([undefined, DATE]);
  expect(readRecord(store.get(`${origin}/robots.txt`))).toMatchObject({
    ...FILE,
    etag: '"1"',
    lastModified: DATE,
    fetchedAt: later,
  });
});

test.each([
  ["no store", undefined, FILE],
  [
    "a record that is older than the copy in memory",
    { get: () => holding({ etag: "1", fetchedAt: 0 }).get(KEY), set() {} },
    FILE,
  ],
  ["a record of no file", new Map(), { status: 404 }],
])("with %s, no request is conditional", async (_, store, response) => {
  const load = vi.fn(() => ({ status: 304 }));
  const { cache } = scene(store, undefined, { load });
  cache.set(KEY, { ...response, etag: "2", fetchedAt: NOW - DAY });
  expect(await cache.check(KEY)).toMatchObject({ fetchedAt: NOW - DAY, expiresAt: NOW + MINUTE });
  expect(load.mock.calls).toStrictEqual([[KEY, { signal: expect.any(AbortSignal) }]]);
});

test.each([
  [DATE, 304],
  ["Thu, 01 Jan 2026 03:00:00 GMT", 200],
])("after a redirect, a 304 for a file of %s ends in a %i", async (date, status) => {
  const { origin } = await httpSite(({ url, headers }, response) =>
    url === "/robots.txt"
      ? response.writeHead(301, { location: "/rules" }).end()
      : response
          .writeHead(headers["if-modified-since"] ? 304 : 200, { "last-modified": date })
          .end(),
  );
  const load = httpLoader({ userAgent: "a" });
  const copy = { lastModified: DATE, etag: "no\nheader" };
  expect((await load(`${origin}/robots.txt`, copy)).status).toBe(status);
});

test("for staleMs an expired answer serves the promises, while one load renews it", async () => {
  const { cache, state, ask } = scene(undefined, FILE, { staleMs: HOUR });
  await ask();
  Object.assign(state, { time: NOW + DAY + HOUR - 1, response: after(5, { status: 404 }) });
  expect(await Promise.all([ask(), cache.allowed(URLS[1]), cache.check(URLS[1])])).toMatchObject([
    RULES,
    false,
    { expiresAt: NOW + DAY },
  ]);
  expect([cache.peek(URLS[1]), cache.stats.loads]).toEqual([undefined, 2]);
  await expect.poll(() => cache.peek(URLS[1])).toBe(true);
  Object.assign(state, { time: state.time + DAY + HOUR, response: FILE });
  expect(await ask()).toBe(RULES);
});

test.each([
  [{}, HOUR - 1, RULES],
  [{ maxBytes: 10 }, HOUR - 1, RULES],
  [{}, HOUR, EVERYTHING],
])(
  "under the options %j, a record that expired %i ms ago first gives %s",
  async (options, ms, verdicts) => {
    const records = holding({ fetchedAt: NOW - DAY - ms });
    const { cache, ask } = scene(records, after(5, { status: 404 }), { staleMs: HOUR, ...options });
    expect(await ask()).toBe(verdicts);
    await expect.poll(() => readRecord(records.get(KEY)).status).toBe(404);
    expect([await ask(), cache.stats.loads]).toEqual([EVERYTHING, 1]);
  },
);

test("an outage is never served stale, and a mistake in a renewal goes to onError", async () => {
  const { state, ask, errors } = scene(undefined, { status: 503 }, { staleMs: DAY });
  await ask();
  Object.assign(state, { time: NOW + MINUTE, response: FILE });
  expect(await ask()).toBe(RULES);
  Object.assign(state, { time: state.time + DAY, response: { status: 200, text: "" } });
  expect(await ask()).toBe(RULES);
  await expect.poll(() => errors).toEqual([expect.stringMatching(/"text" but no body/)]);
});

test("refresh asks the site whatever is held, and a failure keeps the copy", async () => {
  const records = holding({ fetchedAt: NOW });
  const { cache, state, ask } = scene(slowly(records), { status: 503 });
  await Promise.all([ask(), cache.refresh(URLS[0]), cache.refresh(URLS[1])]);
  expect([await ask(), cache.stats.loads]).toEqual([RULES, 1]);
  state.response = { status: 404 };
  cache.set(KEY, { status: 500 });
  await cache.refresh(KEY);
  await cache.flush();
  expect([await ask(), readRecord(records.get(KEY)).status]).toEqual([EVERYTHING, 404]);
});

test("close aborts loads, rejects their callers, flushes, and leaves no timer", async () => {
  vi.useFakeTimers();
  const signals = [];
  const records = new Map();
  const load = httpLoader({
    userAgent: "a",
    fetch: (_, { signal }) => signals.push(signal) && never(),
  });
  const store = {
    ...slowly(records, 50),
    get: async (key) => (key.includes("unread") ? never() : null),
  };
  const { cache, errors } = scene(store, undefined, { load, concurrency: 1 });
  const calls = Promise.allSettled(
    ["loading", "queued", "unread"].map((name) => cache.check(`https://${name}.example`)),
  );
  await vi.advanceTimersByTimeAsync(1);
  cache.set(KEY, FILE);
  cache.set("https://page.example", PAGE);
  await Promise.all([cache.close(), vi.advanceTimersByTimeAsync(60)]);
  expect(await calls).toEqual(
    new Array(3).fill({ status: "rejected", reason: new Error("the cache is closed") }),
  );
  expect([signals.map(({ aborted }) => aborted), records.size, vi.getTimerCount()]).toEqual([
    [true],
    2,
    0,
  ]);
  expect([cache.peekMany(URLS).join(""), cache.size, cache.stats.failures, errors]).toEqual([
    RULES,
    2,
    0,
    [],
  ]);
  await expect(cache.allowed("https://new.example")).rejects.toThrow("closed");
  await cache.close();
});

test("httpLoader rejects with the reason of its signal, and makes no request after it", async () => {
  const fetch = vi.fn(never);
  const load = httpLoader({ userAgent: "a", fetch });
  const controller = new AbortController();
  const loading = load(KEY, controller);
  controller.abort(new Error("enough"));
  await expect(loading).rejects.toThrow("enough");
  await expect(load(KEY, controller)).rejects.toThrow("enough");
  expect(fetch).toHaveBeenCalledOnce();
});

test("httpLoader adds no listener to its signal for each redirect", async () => {
  const counts = [];
  const fetch = async (_, { signal }) => {
    counts.push(getEventListeners(signal, "abort").length);
    return new Response(null, { status: 302, headers: { location: "/next" } });
  };
  await httpLoader({ userAgent: "a", fetch })(KEY);
  expect(counts.slice(2)).toEqual(Array(4).fill(counts[1]));
});

test.each([
  [{ staleMs: -1 }, /staleMs must be 0 or more/],
  [{ unreachable: "allow" }, /unreachable must be "disallow" or "defer", not "allow"/],
  [{ forbidden: true }, /forbidden must be "allow" or "disallow"/],
  [{ onLoad: 1 }, /onLoad must be a function/],
])("the options %j are refused", (options, advice) =>
  expect(() => scene(undefined, undefined, options)).toThrow(advice),
);
