export type * from "./api/types.js";
export {
  allowed,
  allowedLines,
  allowedMany,
  crawlDelay,
  extensions,
  fetchSemantics,
  GLOBAL,
  matchedRule,
  parse,
  sitemaps,
  Verdict,
  validUserAgent,
} from "./engine/index.js";
