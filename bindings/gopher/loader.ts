import { Buffer } from "node:buffer";
import { connect } from "node:net";
import { checkOptionNames } from "../api/arguments.js";
import { checkTimeout, type Load, MOST_BODY_BYTES, NO_FILE, OK } from "../cache/load.js";
import { GOPHER_PORT } from "../cache/location.js";

export interface GopherLoaderOptions {
  /** For all three selectors together, replies included. @default 30000 */
  timeoutMs?: number | undefined;
}

const SELECTORS = ["robots.txt", "0/robots.txt", ".robots.txt"];
const CLOSING_LINE = /(?<=^|\n)\.(?:\r?\n)?$/;

/** A `load` for RobotsCache that speaks Gopher. It rejects when the server cannot be reached. */
export function gopherLoader(options: GopherLoaderOptions = {}): Load {
  checkOptionNames(options, ["timeoutMs"]);
  const timeoutMs = checkTimeout(options.timeoutMs);
  return async (robotsUrl) => {
    const url = new URL(robotsUrl);
    if (url.protocol !== "gopher:") throw new TypeError(`${robotsUrl} is not a gopher URL`);
    const signal = AbortSignal.timeout(timeoutMs);
    for (const selector of SELECTORS) {
      const reply = (await ask(url, selector, signal)).replace(CLOSING_LINE, "");
      if (!isErrorReply(reply)) return { status: OK, body: Buffer.from(reply, "latin1") };
    }
    return { status: NO_FILE };
  };
}

/** The reply, one character for each byte, cut at the body limit. */
async function ask(url: URL, selector: string, signal: AbortSignal): Promise<string> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const socket = connect({ host, port: Number(url.port || GOPHER_PORT), signal });
  socket.setEncoding("latin1").write(`${selector}\r\n`);
  let reply = "";
  for await (const chunk of socket) {
    reply += chunk;
    if (reply.length >= MOST_BODY_BYTES) break;
  }
  return reply;
}

/** An item of type 3, which some servers put after lines of type i. A file may start with "3" too. */
function isErrorReply(reply: string): boolean {
  const lines = reply.trimEnd().split("\n");
  const item = lines.find((line) => !(line.startsWith("i") && line.includes("\t")));
  return item?.startsWith("3") === true && (item.includes("\t") || lines.length === 1);
}
