import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Keyv as Keyv5 } from "keyv";
import { Keyv } from "keyv6";
import nodeFetch from "node-fetch";
import { beforeAll, describe, expect, test } from "vitest";
import { httpSite } from "../support/servers.js";
import { saveRecipe, startRedis } from "./recipes.js";
import { program, project, run } from "./tools.js";

const { httpLoader, RobotsCache } = createRequire(join(project, "index.js"))(
  "robotstxt-wasm/cache",
);

/** With a byte that is not UTF-8, which a store of text must carry too. */
const BODY = Buffer.from(
  "User-agent: *\nDisallow: /private\nUser-agent: other\nDisallow: /public #\xff",
  "latin1",
);

beforeAll(() => ["redis-store", "keyv-store"].forEach(saveRecipe));

/** Each call is a new process. It gives a result for each agent. */
async function crawl({ origin = "" }, options) {
  const settings = { site: origin, agents: ["one"], origins: 20, ...options };
  return JSON.parse(await run(process.execPath, ["with-store.js", JSON.stringify(settings)]));
}

const LOADED = { verdicts: "10".repeat(20), loads: 20, storeHits: 0, errors: [], lost: 0 };
const STORED = { verdicts: "01".repeat(20), loads: 0, storeHits: 20, errors: [], lost: 0 };

test("with Redis a second process, with another agent, makes no request", async () => {
  const { redisPort } = await startRedis();
  const site = await httpSite((_, response) => response.end(BODY));
  expect(await crawl(site, { redisPort })).toMatchObject([LOADED]);
  expect(await crawl(site, { redisPort, agents: ["other"] })).toMatchObject([STORED]);
  expect(site.requests).toHaveLength(20);
});

test("with Redis a restart in an outage keeps the last good rules", async () => {
  const { redisPort } = await startRedis();
  let status = 200;
  const site = await httpSite((_, response) => response.writeHead(status).end(BODY));
  await crawl(site, { redisPort });
  status = 503;
  // The last origin is new, and has no copy to fall back on.
  expect(await crawl(site, { redisPort, daysLater: 2, origins: 21 })).toMatchObject([
    { verdicts: `${LOADED.verdicts}00`, loads: 21, failures: 21 },
  ]);
});

test("40,000 calls of set all reach Redis, under the prefix and with an expiry", async () => {
  const { redisPort } = await startRedis();
  expect(await crawl({}, { redisPort, origins: 0, sets: 40_000 })).toMatchObject([{ lost: 0 }]);
  const ask = async (...args) =>
    Number(await run(program("redis-cli"), ["-p", `${redisPort}`, ...args]));
  expect(await ask("dbsize")).toBe(40_000);
  const days = (await ask("ttl", "robots:https://set39999.example/robots.txt")) / 86_400;
  expect(days).toBeCloseTo(45, 1);
});

/** Redis gets the signal at the fiftieth of 400 loads, and SIGCONT at the last. */
async function crawlThrough(signal) {
  const { server, redisPort } = await startRedis();
  const site = await httpSite((_, response) => {
    if (site.requests.length === 50) server.kill(signal);
    if (site.requests.length === 400) server.kill("SIGCONT");
    response.end(BODY);
  });
  const [result] = await crawl(site, { redisPort, origins: 400 });
  expect([result.verdicts, result.failures]).toEqual(["10".repeat(400), 0]);
  expect(result.errors.length).toBeGreaterThan(0);
  expect(result.errors.length).toBeLessThanOrEqual(result.seconds + 1);
  return { ...result, site, redisPort };
}

test("when Redis dies in mid-run no verdict changes, and close counts the lost writes", async () => {
  expect((await crawlThrough("SIGKILL")).lost).toBeGreaterThan(350);
});

test("when Redis stalls in mid-run no verdict changes, and no write is lost", async () => {
  const { lost, site, redisPort } = await crawlThrough("SIGSTOP");
  expect(lost).toBe(0);
  expect(await crawl(site, { redisPort, origins: 400 })).toMatchObject([{ storeHits: 400 }]);
});

test("Keyv carries answers to another agent", async () => {
  const site = await httpSite((_, response) => response.end(BODY));
  expect(await crawl(site, { agents: ["one", "other"] })).toMatchObject([LOADED, STORED]);
});

test("Keyv does not hide its adapter's errors", async () => {
  const site = await httpSite((_, response) => response.end(BODY));
  const errors = expect.arrayContaining(["the disk is full"]);
  expect(await crawl(site, { isFull: true })).toMatchObject([{ ...LOADED, errors, lost: 20 }]);
});

/** A Keyv adapter whose calls for the hosts "down1" and "down2" fail. */
function adapterThat(fail) {
  const records = new Map();
  const call = (method) => (key, text) =>
    key.includes("down") ? fail(adapter) : records[method](key, text);
  const adapter = Object.assign(new EventEmitter(), { get: call("get"), set: call("set") });
  return Object.assign(adapter, { delete() {}, clear() {} });
}

const KEYVS = {
  "Keyv 5": (store) => new Keyv5({ store }),
  "Keyv 5 with throwOnErrors": (store) => new Keyv5({ store, throwOnErrors: true }),
  "Keyv 6": (store) => new Keyv({ store }),
  "Keyv 6 with a listener": (store) => new Keyv({ store }).on("error", () => {}),
};
const FAILURES = {
  throws: () => JSON.parse(""),
  rejects: async () => JSON.parse(""),
  "only emits its error, as that for Redis does": async (adapter) =>
    void adapter.emit("error", new Error("down")),
};

describe.each(Object.entries(KEYVS))("%s", (_, keyvOver) => {
  describe.each(Object.entries(FAILURES))("over an adapter that %s", (_, fail) => {
    const urls = ["down1", "up", "down2"].map((host) => `https://${host}.example`);

    test("flush counts the failed writes, and no others", async () => {
      const cache = new RobotsCache({ agent: "a", store: keyvOver(adapterThat(fail)) });
      for (const url of urls) cache.set(url, { status: 404 });
      await expect(cache.flush()).rejects.toMatchObject({ count: 2 });
    });

    test("a failed read opens no site, and no listener is left behind", async () => {
      const store = keyvOver(adapterThat(fail));
      const listeners = store.listeners("error").length;
      const cache = new RobotsCache({ agent: "a", store, load: () => ({ status: 403 }) });
      expect([...(await cache.allowedMany([urls[0], urls[2]]))]).toEqual([0, 0]);
      expect(await cache.allowed(urls[1])).toBe(true);
      await cache.flush();
      expect(store.listeners("error")).toHaveLength(listeners);
    });
  });
});

test("node-fetch as the loader's fetch is a mistake that says what to pass", async () => {
  const site = await httpSite((_, response) => response.end(BODY));
  const load = httpLoader({ userAgent: "a", fetch: nodeFetch });
  await expect(new RobotsCache({ agent: "a", load }).check(site.origin)).rejects.toThrow(
    /not node-fetch/,
  );
});
