import type { Dialect } from "../api/types.js";
import { escapeOctet } from "../reference/octets.js";

/**
 * Escapes the spaces and non-ASCII of targets, given one character for each byte, as a request would.
 * The library leaves that to its caller. Gopher selectors are raw bytes, so they stay as they are.
 */
export function asRequested(bytes: string, dialect: Dialect): string {
  if (dialect === "gopher") return bytes;
  return bytes.replace(/[ \x80-\xff]/g, escapeOctet);
}
