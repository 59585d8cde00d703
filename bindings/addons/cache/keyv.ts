// Keyv does not throw for every failure. With an error listener, or an adapter such as that for Redis,
// it only emits the error: a failed read then looks like no record, and a failed write like a stored one.

type Listen = (event: "error", listener: (error: unknown) => void) => unknown;

interface Keyv {
  get(key: string): unknown;
  set(key: string, text: string): unknown;
  on?: Listen;
  off?: Listen;
  listenerCount?(event: "error"): number;
  throwOnErrors?: boolean;
  getRaw?(key: string): Promise<{ value: unknown } | undefined>;
}

/** The store, with calls that reject when it emits an error and they have nothing to show. */
export function withErrorsThrown(store: Keyv): Pick<Keyv, "get" | "set"> {
  if (typeof store.on !== "function" || typeof store.off !== "function") return store;
  let openCalls = 0;
  let latest: { error?: unknown } = {};
  const note = (error: unknown) => (latest = { error });

  async function watch(call: () => unknown, hasWorked: (result: unknown) => unknown) {
    const before = latest;
    if (openCalls++ === 0) store.on?.("error", note);
    try {
      const result = await call();
      // The error may be that of another call.
      if (latest === before || (await hasWorked(result))) return result;
      throw latest.error;
    } finally {
      if (--openCalls === 0) store.off?.("error", note);
    }
  }

  // Without `throwOnErrors`, Keyv 5's `get` drops an error unseen, where `getRaw` throws it.
  const read = async (key: string) =>
    (await store.get(key)) ??
    (store.throwOnErrors === false ? (await store.getRaw?.(key))?.value : undefined);
  // An emitter with no listener throws its errors, and to listen would stop that.
  const throws = (): boolean => store.listenerCount?.("error") === 0;
  return {
    get: (key) => (throws() ? store.get(key) : watch(() => read(key), Boolean)),
    set(key, text) {
      const isStored = async (): Promise<boolean> => (await store.get(key)) === text;
      return throws() ? store.set(key, text) : watch(() => store.set(key, text), isStored);
    },
  };
}
