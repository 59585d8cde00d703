import { startsWithWord } from "../ascii";
import { DISALLOW_ONLY, PROPOSAL_KEYS } from "../layout/dialects";
import {
  ALLOW,
  CRAWL_DELAY,
  DISALLOW,
  EXTENSION,
  GLOBAL_EXTENSION,
  SITEMAP,
  USER_AGENT,
} from "../layout/directive";

function isWord(start: usize, end: usize, word: string): bool {
  return end - start === <usize>word.length && startsWithWord(start, end, word);
}

/** The kind of directive that a key names. Most keys count by how they start. */
export function kindOfKey(start: usize, end: usize, dialect: u32): u32 {
  if (
    startsWithWord(start, end, "user-agent") ||
    startsWithWord(start, end, "useragent") ||
    startsWithWord(start, end, "user agent")
  ) {
    return USER_AGENT;
  }
  if (startsWithWord(start, end, "allow")) return dialect & DISALLOW_ONLY ? EXTENSION : ALLOW;
  if (startsWithWord(start, end, "sitemap") || startsWithWord(start, end, "site-map")) {
    return SITEMAP;
  }
  if (isWord(start, end, "crawl-delay")) return CRAWL_DELAY;
  if (
    startsWithWord(start, end, "disallow") ||
    startsWithWord(start, end, "dissallow") ||
    startsWithWord(start, end, "dissalow") ||
    startsWithWord(start, end, "disalow") ||
    startsWithWord(start, end, "diasllow") ||
    startsWithWord(start, end, "disallaw")
  ) {
    return DISALLOW;
  }
  if (dialect & PROPOSAL_KEYS) {
    if (startsWithWord(start, end, "agent")) return USER_AGENT;
    if (isWord(start, end, "robot") || isWord(start, end, "robots")) return GLOBAL_EXTENSION;
  }
  return EXTENSION;
}
