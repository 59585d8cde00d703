export { type GetHeader, type Head, MAX_REDIRECTS, readHead } from "./headers.js";
export { type HttpLoaderOptions, httpLoader } from "./http-loader.js";
export type { CacheExplanation, Decision, Reason } from "./judge.js";
export type { Load, LoadOptions, OnError } from "./load.js";
export { robotsUrl } from "./location.js";
export { type Circumstances, type Meaning, meaningOf, type Outcome } from "./meaning.js";
export type { LoadReport, RobotsCacheOptions } from "./options.js";
export type { Ledger } from "./pacer/ledger.js";
export {
  Pacer,
  type PacerOptions,
  type Turn,
  type TurnOptions,
  type TurnResponse,
} from "./pacer/pacer.js";
export { type PoliteFetchOptions, politeFetch } from "./pacer/polite-fetch.js";
export { RobotsError } from "./pacer/robots-error.js";
export { type RobotsRecord, readRecord, writeRecord } from "./record.js";
export type { RobotsResponse } from "./response.js";
export { type CacheStats, RobotsCache } from "./robots-cache.js";
export type { Store } from "./store.js";
export { vetoedAgent } from "./veto.js";
