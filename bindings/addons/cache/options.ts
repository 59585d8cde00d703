import { requireTokens } from "../../core/agents.js";
import {
  requireDialect,
  requireOptionNames,
  requireWholeNumber,
  wrongType,
} from "../../core/arguments.js";
import { MEBIBYTE } from "../../core/constants.js";
import type { Agent, AllOf, Dialect } from "../../core/types.js";
import type { Load } from "./load.js";
import type { OnError, Store } from "./store.js";
import { DAY_MS, systemClock } from "./time.js";

export interface RobotsCacheOptions {
  /** The crawler's product token, a list of fallbacks, or an `allOf`. */
  agent: Agent | AllOf;
  /** @default "google" */
  dialect?: Dialect | undefined;
  /** With "ai-training", a URL is also disallowed where the site refuses that use. */
  purpose?: "ai-training" | undefined;
  /** The memory budget, at most 3.5 GiB. @default 256 MiB */
  maxBytes?: number | undefined;
  /** How long an answer stays fresh. @default 24 hours */
  ttlMs?: number | undefined;
  /** Fetches a robots.txt. Without it the cache knows only what `set` and the store tell it. */
  load?: Load | undefined;
  /** Keeps answers across restarts, evictions, processes and agents. */
  store?: Store | undefined;
  /** The most loads that may run at once. @default 256 */
  concurrency?: number | undefined;
  /** Told when `load` throws, and when the store fails, stalls or holds a damaged record. */
  onError?: OnError | undefined;
  /** The clock, in milliseconds. @default Date.now */
  now?: (() => number) | undefined;
}

/** The options once they are checked, with the defaults filled in. */
export interface CacheSettings extends Readonly<RobotsCacheOptions> {
  readonly dialect: Dialect;
  readonly maxBytes: number;
  readonly ttlMs: number;
  readonly concurrency: number;
  readonly now: () => number;
}

const OPTION_NAMES = [
  "agent",
  "dialect",
  "purpose",
  "maxBytes",
  "ttlMs",
  "load",
  "store",
  "concurrency",
  "onError",
  "now",
] satisfies (keyof RobotsCacheOptions)[];

const DEFAULT_BUDGET = 256 * MEBIBYTE;
/** Wasm memory ends at 4 GiB, and needs room for work areas. */
export const LARGEST_BUDGET: number = 3584 * MEBIBYTE;
const DEFAULT_CONCURRENCY = 256;

export function requireCacheOptions(options: RobotsCacheOptions): CacheSettings {
  requireOptionNames(options, OPTION_NAMES);
  const { maxBytes = DEFAULT_BUDGET, ttlMs = DAY_MS, concurrency = DEFAULT_CONCURRENCY } = options;
  const dialect = requireDialect(options.dialect);
  if (typeof ttlMs !== "number") throw wrongType("ttlMs", "a number", ttlMs);
  if (!(ttlMs >= 0)) throw new RangeError(`ttlMs must be 0 or more, not ${ttlMs}`);
  if (concurrency !== Number.POSITIVE_INFINITY)
    requireWholeNumber("concurrency", concurrency, 1, Number.MAX_SAFE_INTEGER);
  return {
    agent: requireTokens(options.agent, dialect),
    dialect,
    purpose: requirePurpose(options.purpose),
    maxBytes: requireWholeNumber("maxBytes", maxBytes, 1, LARGEST_BUDGET),
    ttlMs,
    load: requireOptionalFunction("load", options.load),
    store: requireStore(options.store),
    concurrency,
    onError: requireOptionalFunction("onError", options.onError),
    now: requireOptionalFunction("now", options.now) ?? systemClock,
  };
}

function requireOptionalFunction<Given>(name: string, value: Given): Given {
  if (value === undefined || typeof value === "function") return value;
  throw wrongType(name, "a function", value);
}

function requirePurpose(purpose: unknown): RobotsCacheOptions["purpose"] {
  if (purpose === undefined || purpose === "ai-training") return purpose;
  if (typeof purpose !== "string") throw wrongType("purpose", '"ai-training"', purpose);
  throw new TypeError(`purpose must be "ai-training", not ${JSON.stringify(purpose)}`);
}

function requireStore(store: Store | undefined): Store | undefined {
  if (store === undefined) return undefined;
  if (typeof store?.get === "function" && typeof store.set === "function") return store;
  throw new TypeError(
    "store must have the methods get(key) and set(key, text). Await a client that is still connecting, and wrap one with other names, such as Workers KV's put",
  );
}
