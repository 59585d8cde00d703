// A Cloudflare Worker for a route in front of a site. It refuses a known crawler the pages that the
// site's own robots.txt disallows to it, and passes every other request on.

import { allowed, fetchSemantics, parse, type RobotsTxt } from "robotstxt-wasm";

const KNOWN_CRAWLER = /\b(?:Googlebot|bingbot|GPTBot|ClaudeBot|CCBot|PerplexityBot|Bytespider)\b/i;
const FRESH_MS = 10 * 60_000;

// A parsed file is plain memory, so it may outlive a request. A pending fetch may not.
let known: { origin: string; robots: RobotsTxt; expiresAt: number } | undefined;

async function robotsOf(origin: string): Promise<RobotsTxt | undefined> {
  if (known?.origin === origin && Date.now() < known.expiresAt) return known.robots;
  const response = await fetch(`${origin}/robots.txt`);
  const semantics = fetchSemantics(response.status);
  if (semantics === "disallowAll") return undefined;
  const robots = parse(semantics === "parseBody" ? await response.arrayBuffer() : "");
  known = { origin, robots, expiresAt: Date.now() + FRESH_MS };
  return robots;
}

export default {
  async fetch(request: Request): Promise<Response> {
    const url = new URL(request.url);
    const crawler = KNOWN_CRAWLER.exec(request.headers.get("user-agent") ?? "")?.[0];
    if (crawler === undefined || url.pathname === "/robots.txt") return fetch(request);
    const robots = await robotsOf(url.origin);
    // A 403 would tell a search engine to drop the page, so an outage says to come back later.
    if (robots === undefined) return new Response("robots.txt is unavailable\n", { status: 503 });
    if (allowed(robots, crawler, url)) return fetch(request);
    return new Response("Disallowed by robots.txt\n", { status: 403 });
  },
};
