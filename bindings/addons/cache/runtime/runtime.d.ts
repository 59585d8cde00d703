/** What differs between runtimes. package.json maps this to the file beside it that suits the runtime. */
declare module "#runtime" {
  /** The addresses of a name, where the runtime has a resolver. */
  export const resolveHost: ((hostname: string) => Promise<readonly string[]>) | undefined;

  /** False on Workers, where a request that awaits the promise of another hangs or is stopped. */
  export const sharesPromises: boolean;

  /** Lets work go on after the request that began it has ended. */
  export function keepAlive(work: Promise<unknown>): void;

  /** For how long. Work that is older may have been stopped, and its promise will then never settle. */
  export const keepAliveMs: number;

  /** Where `fetch` can leave a body in its Content-Encoding, and does not decode every one well. */
  export const rawBodies:
    | {
        /** The options that make it do so. */
        readonly init: object;
        /** It takes the formats of `DecompressionStream`, and throws for one that it lacks. */
        decoder(format: string): ReadableWritablePair<Uint8Array, Uint8Array>;
      }
    | undefined;

  /**
   * Node's `fetch` has no such option, and takes a compressed or chunked body that is cut short for a whole
   * one. Until the signal aborts, this watches the requests for the current URL. Its result says whether one was cut.
   */
  export const watchForCutBody:
    | ((url: () => string, signal: AbortSignal) => () => boolean)
    | undefined;
}
