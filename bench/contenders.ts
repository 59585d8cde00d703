import type { Dialect, RobotsTxt } from "robotstxt-wasm";
import type { Robot } from "robotstxt-wasm/robots-parser";
import { ORIGIN } from "./inputs/corpus.js";

export type ContenderName =
  "simd" | "plain" | "rfc9309" | "reference" | "robots-parser" | "drop-in" | "floor";

/** One way to parse and to check. A file is whatever that way makes of it. */
export interface Contender<File = unknown> {
  readonly name: ContenderName;
  parse(body: Buffer, origin?: string): File;
  allowed(file: File, agent: string, url: string): boolean;
  allowedMany(file: File, agent: string, urls: readonly string[]): Uint8Array;
  allowedLines(file: File, agent: string, lines: Buffer): Uint8Array;
}

/** `(module (memory (export "m") 64) (func (export "f") (param i32) (result i32) local.get 0))` */
const EMPTY_MODULE = "AGFzbQEAAAABBgFgAX8BfwMCAQAFAwEAQAcJAgFtAgABZgAACgYBBAAgAAs=";

export async function loadContender(name: ContenderName): Promise<Contender> {
  switch (name) {
    case "simd":
      return library(name, await import("robotstxt-wasm"));
    case "rfc9309":
      return library(name, await import("robotstxt-wasm"), "rfc9309");
    case "plain":
      // This is what the package sees on a processor without SIMD.
      WebAssembly.validate = () => false;
      return library(name, await import("robotstxt-wasm"));
    case "reference":
      return library(name, await import("robotstxt-wasm/reference"));
    case "robots-parser":
      return robotsParserLike(name, (await import("robots-parser")).default);
    case "drop-in":
      return robotsParserLike(name, (await import("robotstxt-wasm/robots-parser")).default);
    case "floor":
      return floor();
  }
}

export function library(
  name: ContenderName,
  api: typeof import("robotstxt-wasm"),
  dialect?: Dialect,
): Contender<RobotsTxt> {
  const { parse, allowed, allowedMany, allowedLines } = api;
  const options = dialect && { dialect };
  return { name, parse: (body) => parse(body, options), allowed, allowedMany, allowedLines };
}

function robotsParserLike(
  name: ContenderName,
  robotsParser: (url: string, contents: string) => Pick<Robot, "isAllowed">,
): Contender<Pick<Robot, "isAllowed">> {
  const allowedMany = (
    file: Pick<Robot, "isAllowed">,
    agent: string,
    urls: readonly string[],
  ): Uint8Array => {
    const verdicts = new Uint8Array(urls.length);
    for (let index = 0; index < urls.length; index++) {
      verdicts[index] = file.isAllowed(urls[index] as string, agent) ? 1 : 0;
    }
    return verdicts;
  };
  return {
    name,
    parse: (body, origin = ORIGIN) => robotsParser(`${origin}/robots.txt`, body.toString()),
    allowed: (file, agent, url) => file.isAllowed(url, agent) === true,
    allowedMany,
    allowedLines: (file, agent, lines) => allowedMany(file, agent, lines.toString().split("\n")),
  };
}

/** Getting the input into wasm and making an empty call. It gives no real answers. */
function floor(): Contender<null> {
  const { exports } = new WebAssembly.Instance(
    new WebAssembly.Module(Buffer.from(EMPTY_MODULE, "base64")),
  );
  const memory = new Uint8Array((exports.m as WebAssembly.Memory).buffer);
  const call = exports.f as (length: number) => number;
  const encoder = new TextEncoder();
  const cross = (text: string): number => call(encoder.encodeInto(text, memory).written);
  const copy = (bytes: Buffer): Uint8Array => {
    memory.set(bytes);
    return memory.slice(0, call(0));
  };
  return {
    name: "floor",
    parse(body) {
      copy(body);
      return null;
    },
    allowed: (_file, _agent, url) => cross(url) > 0,
    allowedMany: (_file, _agent, urls) =>
      memory.slice(0, Math.min(cross(urls.join("\n")), urls.length)),
    allowedLines: (_file, _agent, lines) => copy(lines),
  };
}
