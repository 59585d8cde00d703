// For any sequence of responses and times, the cache allows just what a simple model of the policy does.

import { brotliCompressSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../support/arbitraries.js";
import { DAY, EVERYTHING, FILE, HOUR, KEY, MINUTE, NOTHING, PAGE, RULES, scene } from "./scene.js";

/** Each response, labelled with its row of the table. */
const RESPONSES = [
  ["file", FILE],
  ["file", { ...FILE, status: 202 }],
  ["empty file", { status: 200, body: "# all welcome" }],
  ["no file", { status: 404 }],
  ["no file", { status: 410 }],
  ["doubt", PAGE],
  ["doubt", { status: 200, body: '{"error":"rate limited"}' }],
  ["doubt", { status: 400 }],
  ["hidden", { status: 403 }],
  ["unreadable", { status: 202 }],
  ["unreadable", { status: 200, body: brotliCompressSync(FILE.body) }],
  ["unreadable", { status: 200, body: Buffer.from(`\ufeff${FILE.body}`, "utf16le") }],
  ["failure", { status: 408 }],
  ["failure", { status: 206, body: "" }],
  ["failure", { status: 503 }],
  ["failure", { status: 429, retryAfterMs: 20 * HOUR }],
];
const VERDICTS = { file: RULES, "empty file": EVERYTHING, "no file": EVERYTHING, refusal: NOTHING };

class Model {
  copy: { kind: string; at: number } | undefined;
  /** The times of the failures that count towards giving up. */
  outage: number[] = [];

  constructor(readonly forbidden: string) {}

  take(row, now) {
    let kind = row !== "hidden" ? row : this.forbidden === "disallow" ? "refusal" : "doubt";
    const hasRecentFile = /^(empty )?file/.test(this.copy?.kind) && now - this.copy.at < 30 * DAY;
    if (kind === "doubt") kind = hasRecentFile ? "failure" : "no file";
    if (kind === "unreadable" && this.copy?.kind === "no file") this.copy = undefined;
    if (kind !== "failure" || now - this.outage.at(-1) > 7 * DAY) this.outage = [];
    if (kind === "failure") this.outage.push(now);
    if (kind in VERDICTS) this.copy = { kind, at: now };
  }

  get verdicts() {
    if (this.copy !== undefined) return VERDICTS[this.copy.kind];
    return this.outage.at(-1) - this.outage[0] >= 30 * DAY ? EVERYTHING : NOTHING;
  }
}

const step = fc.record({
  response: fc.constantFrom(...RESPONSES),
  waitMs: fc.constantFrom(1, MINUTE, DAY, 6 * DAY, 7 * DAY, 7 * DAY + 1, 29 * DAY, 31 * DAY),
  times: fc.constantFrom(1, 1, 1, 2, 6),
  isSet: fc.boolean(),
});
const steps = fc.array(step, { maxLength: 8 });

const STORES = {
  "no store": () => undefined,
  "a Map": () => new Map(),
  "a store of promises": (records = new Map()) => ({
    get: async (key) => records.get(key),
    set: async (key, text) => records.set(key, text),
  }),
};

async function give({ cache, state }, response, isSet) {
  state.response = response;
  if (isSet) cache.set(KEY, response);
  else await cache.refresh(KEY);
  await cache.flush();
}

test.each(Object.entries(STORES))(
  "with %s the cache agrees with the model",
  async (_, newStore) => {
    let timesGivenUp = 0;
    const forbiddens = fc.constantFrom("allow", "disallow");
    const property = fc.asyncProperty(steps, forbiddens, async (steps, forbidden) => {
      const store = newStore();
      const here = scene(store, undefined, { forbidden });
      const model = new Model(forbidden);
      let isStoreBehind = false;
      for (const { response, waitMs, times, isSet } of steps) {
        for (let time = 0; time < times; time++) {
          here.state.time += waitMs;
          model.take(response[0], here.state.time);
          await give(here, response[1], isSet);
          // A refusal leaves the store's file in place, and that then holds against doubt as well.
          isStoreBehind ||= store !== undefined && model.copy?.kind === "refusal";
          const verdicts = await here.ask();
          if (!isStoreBehind) expect(verdicts).toBe(model.verdicts);
          else expect(Number(verdicts)).toBeLessThanOrEqual(Number(model.verdicts));
          if (here.cache.explain(KEY).reason === "given-up") timesGivenUp++;
        }
      }
    });
    await fc.assert(property, seeded(400));
    expect(timesGivenUp).toBeGreaterThan(0);
  },
);

test.each(Object.entries(STORES).slice(1))(
  "with %s a restart brings back no answer that the model has dropped",
  async (_, newStore) => {
    const property = fc.asyncProperty(steps, async (steps) => {
      const store = newStore();
      const here = scene(store, undefined);
      const model = new Model("allow");
      for (const { response, waitMs, isSet } of steps) {
        here.state.time += waitMs;
        model.take(response[0], here.state.time);
        await give(here, response[1], isSet);
        const restarted = scene(store, { status: 503 }, { now: () => here.state.time });
        expect(await restarted.ask()).toBe(VERDICTS[model.copy?.kind] ?? NOTHING);
      }
    });
    await fc.assert(property, seeded(200));
  },
);

test("while the store's file is recent, only a 404 or a new file opens a site, through restarts and outages of the store", async () => {
  const weak = RESPONSES.filter(([row]) => !["empty file", "no file"].includes(row));
  const event = fc.tuple(fc.constantFrom(...weak), fc.boolean(), fc.boolean(), fc.boolean());
  const property = fc.asyncProperty(fc.array(event, { maxLength: 9 }), async (events) => {
    const records = new Map();
    let isDown = false;
    const store = {
      get: async (key) => (isDown ? JSON.parse("") : records.get(key)),
      set: async (key, text) => records.set(key, text),
    };
    let here = scene(store, undefined);
    await give(here, FILE, true);
    for (const [[, response], isSet, restarts, goesDown] of events) {
      const time = here.state.time + 3 * DAY;
      if (restarts) here = scene(store, undefined);
      [here.state.time, isDown] = [time, goesDown];
      await give(here, response, isSet);
      expect([RULES, NOTHING]).toContain(await here.ask());
      expect(JSON.parse(records.get(KEY)).body).toBe(FILE.body);
    }
  });
  await fc.assert(property, seeded(200));
});
