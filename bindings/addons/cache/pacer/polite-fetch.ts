import { keepAlive, resolveHost } from "#runtime";
import { requireOptionNames, wrongType } from "../../../core/arguments.js";
import { type ClientOptions, discard, requireClient, unlessAborted } from "../load.js";
import { redirectFault } from "../private-address.js";
import type { RobotsCache } from "../robots-cache.js";
import { firstHop, type Hop, hopAfter, isRedirecting, requestOf } from "./hops.js";
import { PACER_OPTIONS, Pacer, type PacerOptions, type Turn } from "./pacer.js";

/** The pacer's options are taken only with a cache. `fetch` is not the one that loads robots.txt. */
export interface PoliteFetchOptions extends ClientOptions, PacerOptions {}

const OWN_OPTIONS = ["userAgent", "fetch", "privateRedirects"];

/**
 * A `fetch` that takes a turn of the pacer for each request, redirects included. A request that it
 * will not make rejects with a `RobotsError`. Given a cache, it makes a pacer of its own.
 * @example
 * const fetch = politeFetch(cache, { userAgent: "ExampleBot/1.0" });
 * const response = await fetch("https://a.example/page");
 */
export function politeFetch(
  source: Pacer | Pick<RobotsCache, "check">,
  options: PoliteFetchOptions,
): typeof globalThis.fetch {
  const pacer = pacerOf(source, options);
  const { userAgent, fetch, privateRedirects } = requireClient(options);

  return async (input, init) => {
    const request = requestOf(input, init);
    const { signal } = request;

    async function send({ url, body, redirects, ...settings }: Hop): Promise<Response> {
      const sent = { ...settings, body: await unlessAborted(signal, Promise.resolve(body)) };
      // Some runtimes hide a Request's dispatcher, which then holds only if the Request is passed on.
      const isPassedOn = input instanceof Request && redirects === 0 && !options.fetch;
      return isPassedOn ? globalThis.fetch(request, sent) : fetch(url, sent);
    }

    /** The request that a response redirects to, if it is to be followed. */
    async function nextHop(hop: Hop, response: Response): Promise<Hop | undefined> {
      if (request.redirect === "manual" || !isRedirecting(response)) return undefined;
      discard(response.body);
      const next = hopAfter(hop, response, request.redirect);
      if (privateRedirects) return next;
      const fault = await unlessAborted(signal, redirectFault(hop.url, next.url, resolveHost));
      if (fault) throw new TypeError(fault);
      return next;
    }

    async function exchange(hop: Hop, turn: Turn): Promise<Response> {
      let response: Response | undefined;
      try {
        response = await send(hop);
        const next = await nextHop(hop, response);
        // Not awaited: the target takes its place in the queue before this turn ends.
        if (next !== undefined) return follow(next);
        await unlessAborted(signal, turn.end(response));
        return hop.redirects === 0 ? response : markRedirected(response);
      } catch (error) {
        discard(response?.body);
        throw error;
      } finally {
        // After a redirect or an error the turn is still open. A ledger's failure must hide neither.
        keepAlive(turn.end(response).catch(() => {}));
      }
    }

    async function follow(hop: Hop): Promise<Response> {
      const turn = await pacer.turn(hop.url, { signal, ahead: hop.redirects > 0 });
      const response = exchange(hop, turn);
      // On Workers, a caller that goes away must not leave the turn open.
      keepAlive(response.catch(() => {}));
      return response;
    }

    return follow(firstHop(request, input, init, userAgent));
  };
}

function pacerOf(source: Pacer | Pick<RobotsCache, "check">, options: PoliteFetchOptions): Pacer {
  // The pacer may come from the package's other module format, so `instanceof` would not do.
  const isPacer = typeof (source as Pacer)?.turn === "function";
  if (!isPacer && typeof (source as RobotsCache)?.check !== "function")
    throw wrongType("cache", "a RobotsCache or a Pacer", source);
  requireOptionNames(options, isPacer ? OWN_OPTIONS : [...OWN_OPTIONS, ...PACER_OPTIONS]);
  const { userAgent, fetch, privateRedirects, ...pacerOptions } = options;
  return isPacer ? (source as Pacer) : new Pacer(source as RobotsCache, pacerOptions);
}

function markRedirected(response: Response): Response {
  const { clone } = response;
  response.clone = () => markRedirected(clone.call(response));
  return Object.defineProperty(response, "redirected", { value: true });
}
