import { Buffer } from "node:buffer";
import { connect } from "node:net";
import { requireOptionNames } from "../../core/arguments.js";
import { MAX_READ_BYTES } from "../../core/constants.js";
import { isBlank } from "../../core/text.js";
import { parse } from "../../engine/index.js";
import { type Load, loaderFor } from "../cache/load.js";
import { GOPHER_PORT } from "../cache/location.js";
import { meaningOf } from "../cache/meaning.js";
import type { RobotsResponse } from "../cache/response.js";
import { DEAD_END, NOT_FOUND, OK } from "../cache/status.js";

export { excludesServer } from "./portable.js";

export interface GopherLoaderOptions {
  /** For all three selectors together, replies included. @default 30000 */
  timeoutMs?: number | undefined;
}

const SELECTORS = ["robots.txt", "0/robots.txt", ".robots.txt"];
const CLOSING_LINE = /\n\.\r?\n/;
const MAX_CLOSING_LENGTH = "\n.\r\n".length;
/** Gopher's 404. Any other reply that is no file could also come from a server that is busy. */
const ERROR_ITEM = /^\s*3/;
/** A file may hold only these, which bind nobody. Any other key could be the "Error" of an error text. */
const GROUPLESS_KEYS = ["allow", "crawl-delay"];

/**
 * A `load` for RobotsCache that speaks Gopher. It rejects when the server cannot be reached.
 * @example
 * const cache = new RobotsCache({ agent: "veronica-2", dialect: "gopher", load: gopherLoader() });
 * await cache.allowed("gopher://hole.example/1/games");
 */
export function gopherLoader(options: GopherLoaderOptions = {}): Load {
  requireOptionNames(options, ["timeoutMs"]);
  return loaderFor(["gopher"], findFile, options.timeoutMs);
}

async function findFile(url: URL, signal: AbortSignal): Promise<RobotsResponse> {
  let isInDoubt = false;
  for (const selector of SELECTORS) {
    const reply = await ask(url, selector, signal);
    const body = Buffer.from(reply, "latin1");
    if (mayBeFile(body)) return { status: OK, body };
    isInDoubt ||= !ERROR_ITEM.test(reply);
  }
  return { status: isInDoubt ? DEAD_END : NOT_FOUND };
}

/** The reply, one character for each byte, up to its closing line or the body limit. */
async function ask(url: URL, selector: string, signal: AbortSignal): Promise<string> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const socket = connect({ host, port: Number(url.port || GOPHER_PORT), signal });
  socket.setEncoding("latin1").write(`${selector}\r\n`);
  let reply = "";
  // The closing line may come in pieces, so each search starts a little before the new chunk.
  let before = "\n";
  for await (const chunk of socket) {
    const searched = before + chunk;
    const closing = searched.search(CLOSING_LINE);
    reply += chunk;
    // Some servers stay open after it. To leave the loop closes the socket.
    if (closing >= 0) return reply.slice(0, reply.length - searched.length + closing + 1);
    if (reply.length >= MAX_READ_BYTES) return reply;
    before = searched.slice(-MAX_CLOSING_LENGTH);
  }
  return reply.replace(/(?<=^|\n)\.\r?$/, "");
}

/**
 * Gopher has no status. To an unknown selector a server may send a type 3 error, a menu, a line of
 * prose or nothing. A reply that is unreadable is passed on, and the cache counts it as a failure.
 */
function mayBeFile(body: Buffer): boolean {
  if (body.every(isBlank)) return false;
  if (meaningOf({ status: OK, body }, { dialect: "gopher" }).outcome !== "no-file") return true;
  const { globalExtensions } = parse(body, { dialect: "gopher" });
  return GROUPLESS_KEYS.some((key) => key in globalExtensions);
}
