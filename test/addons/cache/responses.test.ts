// The policy table, by every way in which a response can reach a cache.

import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import {
  httpLoader,
  meaningOf,
  readRecord,
  writeRecord,
} from "../../../bindings/addons/cache/index.js";
import { Verdict } from "../../../bindings/index.js";
import { httpSite } from "../../support/servers.js";
import {
  DAY,
  EVERYTHING,
  FILE,
  HOUR,
  holding,
  KEY,
  MINUTE,
  NOTHING,
  NOW,
  PAGE,
  RULES,
  scene,
  slowly,
  URLS,
} from "./scene.js";

const UNREADABLE = [
  [{ status: 200, body: gzipSync(FILE.body) }, ["compressed"], /compressed/],
  [{ status: 200, body: Buffer.from("28b52ffd00580101", "hex") }, ["compressed"], /compressed/],
  [{ status: 200, body: Buffer.from(`\ufeff${FILE.body}`, "utf16le") }, ["utf-16"], /UTF-16/],
  [{ ...PAGE, status: 202 }, ["html"], /202/],
  [{ status: 206, body: "User-agent: *" }, [], /206/],
  [{ status: 304 }, [], /304/],
  [{ status: 999 }, [], /999/],
] as const;

const STORES = { Map: (records) => records, promises: slowly };

describe.each(["set", "load"])("by %s", (way) => {
  /** Gives the response, and then the verdicts. */
  const give = ({ cache, state, ask }, response) => {
    if (way === "set") cache.set(KEY, response);
    else state.response = response;
    return ask();
  };

  test.each(UNREADABLE)(
    "unreadable response %# is a failure that names its cause",
    async (response, notices, cause) => {
      const store = new Map();
      const here = scene(store, undefined);
      expect(await give(here, response)).toBe(NOTHING);
      expect(here.cache.explain(KEY)).toMatchObject({
        reason: "unreachable",
        status: response.status,
        notices,
        expiresAt: NOW + MINUTE,
      });
      expect([here.errors, store.size]).toEqual([[expect.stringMatching(cause)], 0]);
    },
  );

  test("a page leaves a file in memory in use for 30 days, and then means no file", async () => {
    const here = scene(undefined, undefined);
    await give(here, FILE);
    here.state.time += 30 * DAY - HOUR;
    expect(await give(here, PAGE)).toBe(RULES);
    expect(here.cache.explain(URLS[1])).toMatchObject({
      reason: "rule",
      notices: ["html"],
      fetchedAt: NOW,
    });
    here.state.time += HOUR;
    expect(await give(here, PAGE)).toBe(EVERYTHING);
    expect(here.cache.explain(KEY)).toMatchObject({ reason: "no-file", notices: ["html"] });
  });

  describe.each(Object.entries(STORES))("with a store of %s", (_, wrap) => {
    test.each([PAGE, { ...PAGE, status: 202 }, { status: 503 }])(
      "%j leaves the store's file in use, and in the store",
      async (response) => {
        const records = holding({ fetchedAt: NOW - 2 * DAY });
        const before = records.get(KEY);
        const here = scene(wrap(records), undefined);
        expect(await give(here, response)).toBe(RULES);
        await here.cache.flush();
        expect(here.cache.explain(KEY)).toMatchObject({
          status: response.status,
          fetchedAt: NOW - 2 * DAY,
          expiresAt: NOW + MINUTE,
        });
        expect(records.get(KEY)).toBe(before);
      },
    );

    test.each([PAGE, { ...PAGE, status: 404 }])(
      "%j replaces an old file, and is stored short",
      async (response) => {
        const records = holding({ fetchedAt: NOW - 30 * DAY });
        const here = scene(wrap(records), undefined);
        expect(await give(here, { ...response, etag: "x" })).toBe(EVERYTHING);
        await here.cache.flush();
        expect(readRecord(records.get(KEY))).toEqual({
          url: KEY,
          status: response.status,
          body: response.status === 200 ? "<html>" : "",
          fetchedAt: NOW,
        });
        const restarted = scene(records, undefined);
        expect(await restarted.cache.check(KEY)).toEqual(here.cache.explain(KEY));
      },
    );
  });

  /** A store whose first read fails. */
  const faltering = (records, ms) => {
    const { get, set } = slowly(records, ms);
    return { get: vi.fn(get).mockRejectedValueOnce(new Error("busy")), set };
  };

  test.each([
    [2 * DAY, FILE.body, RULES],
    [40 * DAY, "<html>", EVERYTHING],
  ])(
    "a page is a failure while the store is down, and is then weighed against a file of age %i",
    async (age, body, verdicts) => {
      const records = holding({ fetchedAt: NOW - age });
      const here = scene(faltering(records, 0), undefined);
      expect(await give(here, PAGE)).toBe(NOTHING);
      await here.cache.flush();
      expect(readRecord(records.get(KEY)).body).toBe(FILE.body);
      here.state.time += MINUTE;
      await give(here, PAGE);
      await here.cache.flush();
      expect([readRecord(records.get(KEY)).body, await here.ask()]).toEqual([body, verdicts]);
    },
  );

  test("an error in words is stored short, and stays in doubt", async () => {
    const records = new Map();
    await give(scene(records, undefined), { status: 200, body: "Not found. ".repeat(99) });
    const record = readRecord(records.get(KEY));
    expect([record.body, meaningOf(record).isInDoubt]).toEqual(["error", true]);
  });

  test("a refusal leaves the store's file for caches that take a 403 for doubt", async () => {
    const records = holding({ fetchedAt: NOW - 2 * DAY });
    const strict = scene(records, undefined, { forbidden: "disallow" });
    expect(await give(strict, { status: 403 })).toBe(NOTHING);
    expect(await scene(records, { status: 403 }).ask()).toBe(RULES);
  });

  test.each([12 * HOUR, 9999 * DAY])("a 404 dated %i ms ahead lasts a day", async (ms) => {
    const here = scene(new Map(), undefined);
    await give(here, { status: 404, fetchedAt: NOW + ms });
    expect(here.cache.explain(KEY)).toMatchObject({ fetchedAt: NOW + ms, expiresAt: NOW + DAY });
    Object.assign(here.state, { time: NOW + DAY, response: FILE });
    expect(await here.ask()).toBe(RULES);
  });

  test.each([1, 23 * HOUR, 9 * DAY])(
    "a 404 dated %i ms ahead lasts no longer through a restart",
    async (ms) => {
      const records = new Map();
      await give(scene(records, undefined), { status: 404, fetchedAt: NOW + ms });
      const verdictsAt = (time) => scene(new Map(records), FILE, { now: () => time }).ask();
      const times = [NOW + DAY - 1, NOW + DAY, NOW + DAY + ms - 1];
      expect(await Promise.all(times.map(verdictsAt))).toEqual([EVERYTHING, RULES, RULES]);
    },
  );

  test("a stored 404 that an unreadable response came after ends once the store can be read", async () => {
    const records = holding({ status: 404, fetchedAt: NOW - DAY });
    const here = scene(faltering(records, 0), undefined);
    for (const response of [{ status: 202 }, { status: 503 }]) {
      here.state.time += HOUR;
      expect(await give(here, response)).toBe(NOTHING);
    }
    await here.cache.flush();
    expect(await scene(records, { status: 503 }).ask()).toBe(NOTHING);
    expect(await scene(records, { status: 404 }).ask()).toBe(EVERYTHING);
  });

  test("a file that the store gives late does not replace a newer one", async () => {
    const here = scene(faltering(holding({ fetchedAt: NOW - 2 * DAY }), 40), undefined);
    await give(here, PAGE);
    here.cache.set(KEY, { status: 200, body: "User-agent: *\nDisallow: /" });
    await here.cache.flush();
    expect(await here.ask()).toBe(NOTHING);
  });

  test.each([401, 403])(
    "with forbidden: disallow, a %i refuses everything, even after an outage",
    async (status) => {
      const store = new Map();
      const here = scene(store, undefined, { forbidden: "disallow", unreachable: "defer" });
      expect(await give(here, { status })).toBe(NOTHING);
      expect(here.cache.explain(KEY)).toMatchObject({
        reason: "forbidden",
        rule: null,
        fetchedAt: NOW,
        expiresAt: NOW + DAY,
      });
      expect(await scene(store, undefined).ask()).toBe(EVERYTHING);
      expect(await scene(store, undefined, { forbidden: "disallow" }).ask()).toBe(NOTHING);
      here.state.time += 40 * DAY;
      await give(here, { status: 503 });
      expect(here.cache.explain(KEY)).toMatchObject({ reason: "forbidden", status: 503 });
    },
  );

  test("with unreachable: defer, a batch tells an outage from a refusal", async () => {
    const here = scene(undefined, undefined, { unreachable: "defer" });
    const deferred = `${Verdict.Deferred}`.repeat(2);
    expect(await give(here, { status: 503 })).toBe(deferred);
    const { cache } = here;
    const urls = [URLS[0], "https://A.example/./x"];
    expect(cache.peekMany(urls).join("")).toBe(deferred);
    expect(cache.peekLines(Buffer.from(urls.join("\n"))).join("")).toBe(deferred);
    expect([cache.peek(URLS[0]), await cache.allowed(URLS[0])]).toEqual([false, false]);
    for (const response of [FILE, { status: 503 }]) {
      here.state.time += DAY;
      expect(await give(here, response)).toBe(RULES);
    }
  });
});

test("another writer's record that is dated ahead lasts a day from its first use, through a restart", async () => {
  const records = holding({ status: 404, fetchedAt: NOW + 23 * HOUR });
  const verdictsAt = (time) => scene(records, FILE, { now: () => time }).ask();
  expect(await verdictsAt(NOW)).toBe(EVERYTHING);
  expect(await verdictsAt(NOW + DAY - 1)).toBe(EVERYTHING);
  expect(await verdictsAt(NOW + DAY)).toBe(RULES);
});

test("with a Map, set has used the store's record when it returns", () => {
  const { cache } = scene(holding({ fetchedAt: NOW }), undefined);
  cache.set(KEY, { status: 503 });
  expect(cache.peekMany(URLS).join("")).toBe(RULES);
});

test.each([
  [{ status: 503 }, false],
  [PAGE, undefined],
])(
  "while the store is read after a set of %j, peek gives %s and the promises wait",
  async (response, verdict) => {
    const { cache } = scene(slowly(holding({ fetchedAt: NOW })), undefined);
    cache.set(KEY, response);
    expect(cache.peek(URLS[1])).toBe(verdict);
    const answers = [cache.allowed(URLS[0]), cache.check(URLS[1]), cache.crawlDelay(KEY)];
    expect(await Promise.all(answers)).toMatchObject([true, { reason: "rule" }, 2]);
    expect(cache.stats.loads).toBe(0);
  },
);

test("a later set wins over one that waits for the store", async () => {
  const records = new Map();
  const { cache, ask } = scene(slowly(records), undefined);
  cache.set(KEY, PAGE);
  cache.set(KEY, FILE);
  await cache.flush();
  expect([await ask(), readRecord(records.get(KEY)).body]).toEqual([RULES, FILE.body]);
});

test("a failure does not lose a page that still waits for the store", async () => {
  const records = new Map();
  const { cache, ask } = scene(slowly(records), undefined);
  cache.set(KEY, PAGE);
  cache.set(KEY, { status: 503 });
  await cache.flush();
  expect([await ask(), records.size]).toEqual([EVERYTHING, 1]);
});

test("a page that is set while the cache closes is still weighed against the store's file", async () => {
  const { cache, ask } = scene(slowly(holding({ fetchedAt: NOW }), 5), undefined);
  const closing = cache.close();
  cache.set(KEY, PAGE);
  await closing;
  expect(await ask()).toBe(RULES);
});

test.each(UNREADABLE.slice(0, -1))(
  "a fresh record of unreadable response %# is no answer",
  async (response) => {
    const store = new Map([[KEY, writeRecord(KEY, { ...response, fetchedAt: NOW })]]);
    expect(await scene(store, FILE).ask()).toBe(RULES);
  },
);

test("a page that another process stored does not replace the file in memory", async () => {
  const store = new Map();
  const { state, ask } = scene(store, FILE);
  await ask();
  Object.assign(state, { time: NOW + DAY, response: PAGE });
  store.set(KEY, writeRecord(KEY, { ...PAGE, fetchedAt: state.time }));
  expect(await ask()).toBe(RULES);
});

test("with httpLoader, a URL of another scheme is invalid and no outage", async () => {
  const load = httpLoader({ userAgent: "a", fetch: async () => new Response(FILE.body) });
  const urls = ["whatsapp://send?text=a", "ftp://a.example/", URLS[0]];
  const [direct, wrapped] = [load, (url) => load(url)].map((load) =>
    scene(undefined, undefined, { load }),
  );
  expect(direct.cache.peekMany(urls).join("")).toBe("332");
  expect(direct.cache.peekLines(Buffer.from(urls.join("\n"))).join("")).toBe("332");
  expect(() => direct.cache.peek(urls[0])).toThrow(TypeError);
  expect(() => direct.cache.explain(urls[0])).toThrow(/http and https/);
  for (const { cache, errors } of [direct, wrapped]) {
    expect((await cache.allowedMany(urls)).join("")).toBe("331");
    for (const method of ["check", "allowed", "sitemaps", "refresh"])
      await expect(cache[method](urls[0])).rejects.toThrow(TypeError);
    expect([cache.size, cache.stats.failures, errors]).toEqual([1, 0, []]);
  }
});

test("a Location is followed without its user info", async () => {
  const other = await httpSite((_, response) => response.end(FILE.body));
  const location = `${other.origin.replace("//", "//me:secret@")}/rules`;
  const { origin } = await httpSite((_, response) => response.writeHead(302, { location }).end());
  const { cache } = scene(undefined, undefined, { load: httpLoader({ userAgent: "a" }) });
  expect((await cache.check(`${origin}/private`)).reason).toBe("rule");
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test("a 200 whose Content-Range is a part of the file is a failure", async () => {
  const { origin } = await httpSite((_, response) =>
    response.writeHead(200, { "content-range": "bytes 0-12/99" }).end("User-agent: *"),
  );
  const { cache } = scene(undefined, undefined, { load: httpLoader({ userAgent: "a" }) });
  expect(await cache.check(origin)).toMatchObject({ reason: "unreachable", status: 200 });
});
