export { type HttpLoaderOptions, httpLoader } from "./http-loader.js";
export type { Load, RobotsResponse } from "./load.js";
export { robotsUrl } from "./location.js";
export { RobotsCache, type RobotsCacheOptions } from "./robots-cache.js";
