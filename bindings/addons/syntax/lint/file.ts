import { MAX_LINE_BYTES } from "../../../core/constants.js";
import { decode } from "../../../core/text.js";
import { parse } from "../../../engine/index.js";
import { hasComment, isEmpty, type Line, wholeOf } from "../line.js";
import type { Source } from "../source.js";
import type { LintCode } from "./codes.js";
import { type Fault, fault } from "./findings.js";
import { asSeen } from "./spelling.js";

/** Enough of a body to tell what kind of file it is. */
const HEAD_BYTES = 4096;
const LESS_THAN = 0x3c;
const PAGE_TAG = /<(?:!doctype\s+html|html|head|title|meta|body|div|pre|p)[\s>]/i;
const PAGE_START = /^<(?:!doctype|html)\b/i;
const STRICT_DECODER = new TextDecoder("utf-8", { fatal: true });
const REPLACEMENT_CHARACTER = "\ufffd";

/** The fault of a body that is no robots.txt file at all, and so is not worth reading line by line. */
export function lintFileKind(source: Source): Fault | undefined {
  const { bytes } = source;
  const onFirstLine = (code: LintCode, message: string): Fault => {
    const [line] = source.lines();
    const span = line ? wholeOf(line) : { start: 0, end: 0 };
    return fault("error", code, line ?? { number: 1, start: 0 }, span, message);
  };
  const { notices } = parse(bytes.subarray(0, HEAD_BYTES));
  if (notices.includes("utf-16")) {
    const message =
      "The file is UTF-16. Crawlers read UTF-8, so they find no rules and allow everything. Save it as UTF-8.";
    return onFirstLine("not-utf8", message);
  }
  if (notices.includes("compressed")) {
    const message =
      'The file is compressed, with gzip or zstd. Unless the server says so in a "Content-Encoding" header that they support, crawlers find no rules and allow everything. Unpack it.';
    return onFirstLine("compressed-file", message);
  }
  const firstTag = bytes.indexOf(LESS_THAN);
  if (firstTag < 0 || /\S/.test(asSeen(decode(bytes, 0, firstTag)))) return undefined;
  const page = bytes.subarray(firstTag);
  const effect = parse(page).notices.includes("html")
    ? "Crawlers find no rules in it and allow everything."
    : PAGE_TAG.test(decode(page, 0, HEAD_BYTES)) &&
      "Some crawlers refuse it, and others read its markup as part of the rules. Serve the rules as plain text.";
  if (!effect) return undefined;
  return onFirstLine("html-page", `This is a web page, not a robots.txt file. ${effect}`);
}

export function lintLongLine(line: Line): Fault | undefined {
  const { rest, byteStart, byteEnd } = line;
  if (byteEnd - byteStart <= MAX_LINE_BYTES || isEmpty(rest) || hasComment(line)) return undefined;
  const message = `Crawlers ignore all of a line after its first ${MAX_LINE_BYTES} bytes.`;
  return fault("error", "line-too-long", line, rest, message);
}

export function lintPageStart(line: Line): Fault | undefined {
  if (!PAGE_START.test(line.key.text)) return undefined;
  const message =
    "A web page starts here. Some crawlers refuse such a file, and others skip the page's lines. Serve the rules alone.";
  return fault("error", "html-page", line, line.content, message);
}

/** The finding is on the first value that is affected, if any is, since a comment does no harm. */
export function lintEncoding(source: Source): Fault | undefined {
  if (typeof source.body === "string" || isUtf8(source.bytes)) return undefined;
  let first: Line | undefined;
  for (const line of source.lines()) {
    const isInValue = line.value.text.includes(REPLACEMENT_CHARACTER);
    if (first !== undefined && !isInValue) continue;
    if (isUtf8(source.bytes.subarray(line.byteStart, line.byteEnd))) continue;
    const message =
      "These bytes are not UTF-8. Crawlers take them as they are, so they will not match a URL that spells the same letters in UTF-8. Save the file as UTF-8.";
    if (isInValue) return fault("warning", "not-utf8", line, line.value, message);
    first = line;
  }
  const message = "These bytes are not UTF-8, though no rule is affected.";
  return first && fault("info", "not-utf8", first, wholeOf(first), message);
}

/** `firstPast` is the first line that ends past 500 KiB, among those that were read. */
export function lintSize({ unread }: Source, firstPast: Line | undefined): Fault | undefined {
  const line = firstPast ?? unread;
  if (line === undefined) return undefined;
  const span = firstPast ? wholeOf(firstPast) : { start: line.start, end: line.start };
  const unlinted = unread && ` Nothing from line ${unread.number} on, past 4 MiB, was checked.`;
  const message = `Crawlers may stop at 500 KiB, and so ignore this line and all after it.${unlinted ?? ""}`;
  return fault("warning", "file-too-large", line, span, message);
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    STRICT_DECODER.decode(bytes);
    return true;
  } catch {
    return false;
  }
}
