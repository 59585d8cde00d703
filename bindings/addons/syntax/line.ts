import type { Dialect } from "../../core/types.js";
import { LineKind } from "../../engine/index.js";
import { nameIn } from "../directives/common.js";

/** Offsets into what the caller passed: UTF-16 units of a string, or bytes. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span with the text that it covers. */
export interface Phrase extends Span {
  readonly text: string;
}

/** A line's number, counted from 1, and the offset at which it starts. */
export interface LineStart {
  readonly number: number;
  readonly start: number;
}

/** A line that is not blank, as the wasm tokenizer split it. */
export interface Line extends LineStart {
  /** A `LineKind`. */
  readonly kind: number;
  /** Where the line lies in the UTF-8, which is what the limits count. */
  readonly byteStart: number;
  readonly byteEnd: number;
  /** For a malformed line, all its content. For a lone comment, empty. */
  readonly key: Phrase;
  readonly value: Phrase;
  /** Google also reads two words with no colon between them. */
  readonly hasColon: boolean;
  /** The key, the colon and the value. */
  readonly content: Span;
  /** What the parser ignores: a comment, or all that follows a NUL or the line limit. */
  readonly rest: Phrase;
}

export function isEmpty({ start, end }: Span): boolean {
  return start === end;
}

export function hasComment({ rest }: Line): boolean {
  return rest.text.startsWith("#");
}

export function isRule({ kind }: Line): boolean {
  return kind === LineKind.Allow || kind === LineKind.Disallow;
}

/** The tokenizer takes Host for any other extension. */
export function isHost({ key }: Line): boolean {
  return /^host$/i.test(key.text);
}

/** All of the line but the blanks around it. */
export function wholeOf({ kind, content, rest }: Line): Span {
  if (kind === LineKind.Empty) return rest;
  return isEmpty(rest) ? content : { start: content.start, end: rest.end };
}

/** An empty value has nothing to point at, so the whole directive stands for it. */
export function spanOfValue({ value, content }: Line): Span {
  return isEmpty(value) ? content : value;
}

/** The name that a crawler takes from a User-agent value, in lower case. */
export function agentNameOf(value: string, dialect: Dialect = "google"): string {
  return nameIn(value, dialect).toLowerCase();
}

export function startsAsPath(pattern: string): boolean {
  return pattern[0] === "/" || pattern[0] === "*";
}
