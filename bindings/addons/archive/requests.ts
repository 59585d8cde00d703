// Only the response to a GET is a capture: that to a HEAD looks like an empty file, and a 405 to a
// POST like no file. The method is in the request's record, which writers put before or after the
// response, so each response waits a little.

import type { Capture, TakeCapture } from "./capture.js";
import { fieldOf, type Header } from "./header.js";

/** A request and its response are written together, give or take a crawler's other threads. */
const MAX_DISTANCE = 128;
const CONCURRENT_TO = "WARC-Concurrent-To";

/** A request, which has a method, or a response, which has a capture. */
export interface Message {
  readonly uri: string;
  /** That of its WARC record. */
  readonly header: Header;
  readonly method?: string;
  readonly capture?: Capture;
  readonly body?: Buffer;
}

/** Passes captures on in their order, less those that answer another method than GET. */
export class GetFilter {
  /** Those before `#next` have been passed on, and are kept as the context of the rest. */
  readonly #messages: Message[] = [];
  #next = 0;

  constructor(private readonly take: TakeCapture) {}

  add(message: Message | undefined): void {
    if (message === undefined) return;
    const count = this.#messages.push(message);
    if (count - this.#next === 2 * MAX_DISTANCE) this.passOn(count - MAX_DISTANCE);
  }

  passOn(end: number = this.#messages.length): void {
    const messages = this.#messages;
    const hasOtherMethods = messages.some(({ method = "GET" }) => method !== "GET");
    for (const message of messages.slice(this.#next, end)) {
      const { capture, body } = message;
      if (capture === undefined || (hasOtherMethods && methodOf(message, messages) !== "GET"))
        continue;
      this.take(capture, body as Buffer);
    }
    messages.splice(0, end - MAX_DISTANCE);
    this.#next = Math.min(end, MAX_DISTANCE);
  }
}

function methodOf(response: Message, messages: readonly Message[]): string {
  const peers = messages.filter(({ uri }) => uri === response.uri);
  const linked = peers.find(
    (peer) => peer.method !== undefined && (names(peer, response) || names(response, peer)),
  );
  if (linked !== undefined || fieldOf(response.header, CONCURRENT_TO) !== undefined)
    return linked?.method ?? "GET";
  // A writer that links no records has each request beside its response, always on the same side.
  const comesLast = peers[0]?.method === undefined && peers.at(-1)?.method !== undefined;
  const request = peers[peers.indexOf(response) + (comesLast ? 1 : -1)];
  if (request?.method === undefined || fieldOf(request.header, CONCURRENT_TO)) return "GET";
  // The response to a HEAD has no body, beyond a stray line end, so one that has answers another request.
  return request.method === "HEAD" && (response.body as Buffer).length > 2 ? "GET" : request.method;
}

function names({ header }: Message, other: Message): boolean {
  const id = fieldOf(other.header, "WARC-Record-ID");
  return id !== undefined && header.text.includes(id);
}
