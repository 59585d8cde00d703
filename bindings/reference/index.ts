export * from "../api/index.js";
export { parse } from "./parse.js";
