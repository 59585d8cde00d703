export * from "./api/index.js";
export { parse } from "./engine/parse.js";
