import type { Dialect } from "../api/types.js";

/**
 * Escapes the non-ASCII bytes of targets, given one character for each byte, as a request would.
 * The library leaves that to its caller. Gopher selectors are raw bytes, so they stay as they are.
 */
export function asRequested(bytes: string, dialect: Dialect): string {
  if (dialect === "gopher") return bytes;
  return bytes.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
