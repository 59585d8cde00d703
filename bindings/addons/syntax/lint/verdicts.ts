// Findings about what a file does, however it is written. They come from the matcher's verdicts.

import { fileOf } from "../../../core/robots-txt.js";
import type { RobotsTxt } from "../../../core/types.js";
import { allowed, allowedMany, matchedRule, parse, Verdict } from "../../../engine/index.js";
import { accessOfSets } from "../../diff/access.js";
import { Roster } from "../../diff/roster.js";
import { Work } from "../../diff/work.js";
import { isSiteWide, remembered, STAR } from "../../directives/common.js";
import { TRAINING_TOKEN } from "../../directives/notations.js";
import type { Source } from "../source.js";
import type { LintCode } from "./codes.js";
import { type Fault, fault, type Severity } from "./findings.js";

const GOOGLEBOT = "Googlebot";

/** Says what `accessOf` says, for all of a file's agents within one limit of work. */
export class Verdicts {
  readonly robots: RobotsTxt;
  private readonly work = new Work();
  private readonly closedByWording = new Map<number, boolean>();
  private lazyRoster: Roster | undefined;

  constructor(source: Source) {
    this.robots = parse(source.bytes);
  }

  /** Whether the agent may fetch nothing but robots.txt itself. Undefined once the work has run out. */
  isClosed(name: string): boolean | undefined {
    return this.work.attempt(() =>
      remembered(this.closedByWording, this.roster.wordingsOf(name)[0], () => {
        const rules = this.roster.rulesOf(name);
        // With no Allow the answer is plain, which leaves the limit of work for the rest.
        if (rules.every(({ action }) => action === "disallow"))
          return rules.some(({ pattern }) => isSiteWide(pattern));
        return accessOfSets([this.roster.ruleSetOf(name)], this.work) === "closed";
      }),
    );
  }

  isClosedToAll(): boolean {
    const isClosed = (name: string) => name.toLowerCase() === TRAINING_TOKEN || this.isClosed(name);
    return (
      !allowed(this.robots, STAR, "/") &&
      isClosed(STAR) === true &&
      this.roster.names.every(isClosed)
    );
  }

  private get roster(): Roster {
    this.lazyRoster ??= new Roster(fileOf(this.robots), this.work);
    return this.lazyRoster;
  }
}

type RuleFinding = readonly [Severity, LintCode, message: string];

/** Finds `site-closed` and `assets-blocked`, each on the rule that decides. */
export function* lintVerdicts(source: Source, verdicts: Verdicts): Generator<Fault> {
  const { robots } = verdicts;
  const byLine = allowed(robots, GOOGLEBOT, "/")
    ? blockedAssets(robots)
    : new Map<number, RuleFinding>();
  if (verdicts.isClosedToAll()) {
    const message =
      "No crawler may fetch anything from this site, so search engines cannot read its pages. If this file was meant for a staging site, replace it.";
    byLine.set(matchedRule(robots, STAR, "/")?.line ?? 0, ["info", "site-closed", message]);
  }
  for (const line of byLine.size > 0 ? source.lines() : []) {
    const found = byLine.get(line.number);
    if (found !== undefined) yield fault(found[0], found[1], line, line.content, found[2]);
  }
}

/**
 * Where sites keep scripts and styles. A rule counts only if it holds the word: `Disallow: /_` matches
 * `/_next/` too, but is no sign that the site has one. The pages of Next.js, Nuxt and Astro cannot do
 * without their folders. A rule for one of the others may be a leftover, so it is only info.
 */
const ASSET_FOLDERS: readonly (readonly [folder: string, word?: string, severity?: Severity])[] = [
  ["/_next/static/chunks/", "_next", "warning"],
  ["/_next/static/css/", "_next", "warning"],
  ["/_nuxt/", "_nuxt", "warning"],
  ["/_astro/", "_astro", "warning"],
  ["/_app/immutable/", "_app"],
  ["/wp-content/themes/a/", "wp-"],
  ["/wp-includes/js/", "wp-"],
  ["/js/", "/js"],
  ["/css/", "/css"],
  // These often hold only downloads. They serve to tell whether a file type is refused everywhere.
  ["/assets/"],
  ["/static/"],
];

function blockedAssets(robots: RobotsTxt): Map<number, RuleFinding> {
  const byLine = new Map<number, RuleFinding>();
  const report = (line: number, severity: Severity, assets: string): void => {
    const message = `${GOOGLEBOT} may fetch the home page, but this rule keeps it from ${assets}. Google needs them to see a page as visitors do.`;
    remembered(byLine, line, () => [severity, "assets-blocked", message] as const);
  };
  for (const [type, assets] of Object.entries({ js: "scripts", css: "styles" })) {
    const paths = ASSET_FOLDERS.map(([folder]) => `${folder}a.${type}`);
    if (!allowedMany(robots, GOOGLEBOT, paths).includes(Verdict.Disallowed)) continue;
    const rules = paths.map((path) => matchedRule(robots, GOOGLEBOT, path));
    const isRefusedEverywhere = rules.every((rule) => rule?.action === "disallow");
    for (const [index, [folder, word, severity = "info"]] of ASSET_FOLDERS.entries()) {
      const rule = rules[index];
      if (rule?.action !== "disallow") continue;
      if (isRefusedEverywhere && rule.pattern.includes(type))
        report(rule.line, "warning", `the site's ${assets}`);
      else if (word !== undefined && rule.pattern.includes(word))
        report(rule.line, severity, `the scripts or styles under /${folder.split("/")[1]}/`);
    }
  }
  return byLine;
}
