// Each subcommand: what runs it, which options it takes, and its page of help.

import { auditFile } from "./audit.js";
import { check } from "./check.js";
import { diffFiles } from "./diff.js";
import { filter, origins } from "./filter/filter.js";
import { lintFiles, tree } from "./lint.js";
import { choice, OPTIONS, type Option, type OptionName, type Options } from "./options.js";
import { printResponses } from "./saved.js";
import { surveySaved } from "./survey.js";

export interface Subcommand {
  /** Gives the exit status, if that may be other than 0. It throws for status 2. */
  run(options: Options, args: string[]): Promise<number> | Promise<void>;
  /** The ways to call it, each with what it prints. */
  readonly forms: Readonly<Record<string, string>>;
  readonly options: Readonly<Record<string, Option>>;
  readonly notes: string;
  readonly examples: readonly string[];
}

function pick(...names: OptionName[]): Record<string, Option> {
  return Object.fromEntries(names.map((name) => [name, OPTIONS[name]]));
}

function reworded(name: OptionName, help: string): Record<string, Option> {
  return { [name]: { ...OPTIONS[name], help } };
}

const POLICY = pick("agents-file", "dialect", "purpose", "forbidden");
const CRAWLER = { ...pick("agent", "all-agents", "fallbacks"), ...POLICY };
const ROWS = pick("url-field", "url-column", "no-header", "no-quotes");
const SAVED = {
  ...pick("as-of"),
  ...reworded("strict", "exit with 2 after any damaged record, or a robots.txt over 4 MiB"),
};
const WEB_DIALECT: Option = {
  takes: "NAME",
  read: choice("google", "rfc9309"),
  help: "google (the default) or rfc9309",
};

export const FILE_NOTE = 'A FILE is a path, an http or https URL, or "-" for standard input.';
export const SAVED_NOTE =
  'SAVED is a WARC file, or has one {"url", "status", "body"} on each line. It may be gzipped,\nor a folder of such files.';

export const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  check: {
    run: check,
    forms: {
      "--agent NAME FILE TARGET...": "the verdict, rule, group and path for each",
      "--agent NAME --fetch URL...": "the same, loading each site's robots.txt",
    },
    options: { ...CRAWLER, ...pick("fetch", "timeout", "user-agent", "json") },
    notes: `${FILE_NOTE}
A TARGET is a URL, a path that starts with "/", or "-" for a list on standard input.
A well-known crawler that is named alone is judged as it reads the file, with its own fallbacks.
The exit status is 1 when a target is disallowed.`,
    examples: [
      "check -a ExampleBot robots.txt https://example.com/admin/ /about",
      "check -a ExampleBot --fetch https://example.com/search",
    ],
  },
  audit: {
    run: auditFile,
    forms: { "FILE [TARGET]": "what the file says to each well-known crawler" },
    options: { dialect: WEB_DIALECT, ...pick("json") },
    notes: `${FILE_NOTE}
TARGET is a URL, or a path that starts with "/". Without it, the verdicts are for the home page.`,
    examples: ["audit https://example.com/robots.txt", "audit public/robots.txt /blog/first-post"],
  },
  filter: {
    run: filter,
    forms: {
      "--agent NAME FILE < urls": "the allowed lines, in order",
      "--agent NAME --responses SAVED < urls": "many origins, from saved responses",
      "--agent NAME --fetch < urls": "many origins, loading as needed",
      "--agent NAME --responses SAVED --out-dir DIR SHARD...": "many files, on every core",
    },
    options: {
      ...CRAWLER,
      ...ROWS,
      ...pick("invert", "keep", "annotate", "rejected", "summary", "strict", "out-dir", "jobs"),
      ...pick("responses", "as-of", "cache-mib"),
      ...pick("fetch", "timeout", "user-agent", "concurrency", "store"),
    },
    notes: `FILE is a path, or an http or https URL.
${SAVED_NOTE}
A SHARD is a file of URLs or rows, or a folder of them. Names that end in .gz or .zst are compressed.`,
    examples: [
      "check -a ExampleBot robots.txt /about    # try one URL first",
      "filter -a ExampleBot robots.txt < urls.txt > allowed.txt",
      "filter -a ExampleBot --fetch --store answers.jsonl < frontier.txt",
      "filter -a GPTBot -a CCBot --all-agents --responses a.warc.gz --url-field url --out-dir kept rows/*.gz",
    ],
  },
  survey: {
    run: surveySaved,
    forms: { "--agent NAME... SAVED...": "how many origins refuse each agent" },
    options: {
      ...reworded("agent", "a crawler's product token, or *; repeat it for more rows"),
      ...POLICY,
      ...SAVED,
      ...pick("top", "per-origin", "json"),
    },
    notes: `${SAVED_NOTE}
An origin is closed when no path but /robots.txt is allowed, open when none is refused, and else
partly closed. It counts as named when its file has a group for the agent.`,
    examples: [
      "survey -a GPTBot -a CCBot -a Googlebot robotstxt/*.warc.gz",
      "survey --agents-file ai-bots.txt --purpose ai-training --json responses.jsonl",
    ],
  },
  responses: {
    run: printResponses,
    forms: { "SAVED...": "one record for each origin, as JSON Lines" },
    options: {
      ...pick("captures"),
      ...reworded("dialect", "the dialect that decides what counts as a file (google)"),
      ...reworded("forbidden", "let a 401 or 403 replace an earlier file"),
      ...SAVED,
    },
    notes: `${SAVED_NOTE}
The output serves as SAVED, and is quicker to read again.`,
    examples: ["responses robotstxt/*.warc.gz > responses.jsonl"],
  },
  origins: {
    run: origins,
    forms: { "< urls": "the robots.txt URL for each line" },
    options: ROWS,
    notes: "A line or row with no URL gives an empty line, so the output lines up with the input.",
    examples: ["origins < frontier.txt | sort -u"],
  },
  lint: {
    run: lintFiles,
    forms: { "FILE...": "what crawlers will misread" },
    options: pick("fix", "format", "max-warnings", "json"),
    notes: `${FILE_NOTE}
The exit status is 1 when there is an error.`,
    examples: ["lint https://example.com/robots.txt", "lint --fix public/robots.txt"],
  },
  diff: {
    run: diffFiles,
    forms: { "BEFORE AFTER": "what opens and closes, and for whom" },
    options: {
      ...reworded("agent", "compare for this crawler alone; repeat it to add fallbacks"),
      dialect: WEB_DIALECT,
      ...pick("all-agents", "fallbacks", "json"),
    },
    notes: `BEFORE and AFTER are each a path, an http or https URL, or "-" for standard input.
It also says where AI training starts or stops being refused.
The exit status is 1 when a verdict, a refusal of training, a delay or a sitemap has changed.
It is 2 when the files could not be compared in full.`,
    examples: ["diff https://example.com/robots.txt public/robots.txt"],
  },
  tree: {
    run: tree,
    forms: { FILE: "the syntax tree, as an S-expression" },
    options: pick("json"),
    notes: FILE_NOTE,
    examples: ["tree --json robots.txt"],
  },
};
