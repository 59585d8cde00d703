import { createHash } from "node:crypto";
import { vi } from "vitest";

/** Gives every new cache the same hash key, so that collisions and evictions are the same in every run. */
export function useFixedHashKey() {
  vi.spyOn(crypto, "getRandomValues").mockImplementation((key) => {
    key.set(createHash("shake256", { outputLength: key.length }).update("key").digest());
    return key;
  });
}
