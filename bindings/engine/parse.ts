import { checkBody, checkParseOptions, type Settings } from "../api/arguments.js";
import { LOOKAHEAD_BYTES, MAX_BYTES_PER_UNIT } from "../api/constants.js";
import { Robots } from "../api/robots-txt.js";
import { encoder } from "../api/text.js";
import type { Body, ParseOptions, RobotsTxt } from "../api/types.js";
import { SWITCHES } from "./dialects.js";
import { type Engine, sharedEngine } from "./engine.js";
import type { Instance } from "./instance.js";
import { WasmFile } from "./wasm-file.js";

/** Parses a robots.txt file. Any bytes give a result: see its `notices` for what was amiss. */
export function parse(body: Body, options?: ParseOptions): RobotsTxt {
  return parseWith(sharedEngine, body, options);
}

export function parseWith(engine: Engine, body: Body, options?: ParseOptions): RobotsTxt {
  return new Robots(parseFile(engine, checkBody(body), checkParseOptions(options)));
}

export function parseFile(
  engine: Engine,
  body: string | Uint8Array,
  { dialect, maxBytes }: Settings,
): WasmFile {
  const { packed, notices } = pack(engine, body, maxBytes, SWITCHES[dialect]);
  return new WasmFile(engine, packed, dialect, notices);
}

/** The body as the records of assembly/layout/directive.ts, and its notices as bits. */
export function pack(
  engine: Engine,
  body: string | Uint8Array,
  maxBytes: number,
  switches: number,
): { packed: Uint8Array; notices: number } {
  const needed = maxBytes + LOOKAHEAD_BYTES;
  const instance = engine.arenaFor(Math.min(body.length, needed)).prepare();
  const size = instance.exports.pack(stageBody(instance, body, needed), maxBytes, switches);
  const start = instance.exports.workArea();
  return {
    packed: instance.bytes.slice(start, start + size),
    notices: instance.exports.lastNotices(),
  };
}

/** Copies in no more than `most` bytes, and says how many. */
function stageBody(instance: Instance, body: string | Uint8Array, most: number): number {
  if (typeof body !== "string") {
    instance.stage(body.length > most ? body.subarray(0, most) : body);
    return Math.min(body.length, most);
  }
  const room = Math.min(body.length * MAX_BYTES_PER_UNIT, most);
  const address = instance.exports.stage(room);
  return encoder.encodeInto(body, instance.bytes.subarray(address, address + room)).written;
}
