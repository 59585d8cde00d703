// The build makes this one file, dist/engine.js, which every subpath that needs wasm imports.
// That is how they share one engine, and why they must reach it only through here.

export * from "../api/index.js";
export { checkEachLine, judgeInBuffer } from "./batch.js";
export { sharedEngine } from "./engine.js";
export { checkTargetIn, Image, type RuleSource, winningLine, winningRule } from "./image.js";
export { Instance, TOO_LONG } from "./instance.js";
export { isRule, Records } from "./packed.js";
export { pack, parse, parseFile } from "./parse.js";
