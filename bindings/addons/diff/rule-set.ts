import type { LoweredRule } from "../../core/robots-txt.js";
import type { Dialect, Rule } from "../../core/types.js";
import { remembered } from "../directives/common.js";
import { TemplateIndex } from "./template-index.js";
import { covers, EVERY_PATH, GAP, mergesOf, templatesOf } from "./templates.js";
import { STEPS, type Work } from "./work.js";

/** A verdict on the paths of one template. Where several claims cover a path, the strongest wins. */
export interface Claim {
  readonly template: string;
  readonly priority: number;
  readonly allowed: boolean;
  readonly rule: Rule | null;
  /** The template split at its gaps, once that has been needed. */
  pieces: string[] | undefined;
}

function claimOf(template: string, priority: number, rule: Rule | null): Claim {
  return { template, priority, allowed: rule?.action !== "disallow", rule, pieces: undefined };
}

export const ROBOTS_TXT = "/robots.txt";

// A path that no rule matches is allowed, and in `rfc9309` so is /robots.txt. These act as rules, so
// that the search has no special case.
const BY_DEFAULT = claimOf(EVERY_PATH, 0, null);
const ROBOTS_TXT_ITSELF = claimOf(ROBOTS_TXT, Number.POSITIVE_INFINITY, null);

export function beats(claim: Claim, other: Claim): boolean {
  if (claim.priority !== other.priority) return claim.priority > other.priority;
  if (claim.allowed !== other.allowed) return claim.allowed;
  return (claim.rule?.line ?? 0) < (other.rule?.line ?? 0);
}

/** One agent's rules in one file. An engine judges a path; this judges a whole template. */
export class RuleSet {
  readonly claims: readonly Claim[];
  readonly allowing: TemplateIndex<Claim>;
  readonly refusing: TemplateIndex<Claim>;
  private readonly byTemplate = new Map<string, Claim>();
  private readonly winnersOfClaims = new Map<Claim, Claim>();
  private last: readonly [template: string, winner: Claim] | undefined;

  constructor(
    rules: readonly LoweredRule[],
    readonly kind: "crawling" | "preference",
    dialect: Dialect,
    private readonly work: Work,
  ) {
    work.spend(STEPS.readGroup + STEPS.addClaim * rules.length);
    this.add(BY_DEFAULT);
    if (kind === "crawling" && dialect === "rfc9309") this.add(ROBOTS_TXT_ITSELF);
    for (const { pattern, anchored, priority, rule } of rules) {
      work.spend(pattern.length);
      if (!canMatchRequest(pattern, dialect)) continue;
      for (const template of templatesOf(pattern, anchored))
        this.add(claimOf(template, priority, rule));
    }
    this.claims = [...this.byTemplate.values()];
    const claimsThat = (allow: boolean) => this.claims.filter(({ allowed }) => allowed === allow);
    this.allowing = new TemplateIndex(claimsThat(true), work);
    this.refusing = new TemplateIndex(claimsThat(false), work);
  }

  /** Whether this set makes the same claim, on whatever line. */
  shares({ template, priority, allowed }: Claim): boolean {
    this.work.spend(2 * STEPS.visit + STEPS.copy * template.length);
    const own = this.byTemplate.get(template);
    return own?.priority === priority && own.allowed === allowed;
  }

  /** The strongest claim that covers every path of the template. */
  winner(template: string): Claim {
    if (this.last?.[0] === template) return this.last[1];
    this.work.spend(STEPS.start + template.length);
    let winner = BY_DEFAULT;
    for (const index of [this.allowing, this.refusing]) {
      for (const claim of index.mayCover(template)) {
        if (!beats(claim, winner)) continue;
        claim.pieces ??= claim.template.split(GAP);
        if (covers(claim.pieces, template, this.work)) winner = claim;
      }
    }
    this.last = [template, winner];
    return winner;
  }

  /** The winner of a claim's own template. It is kept, since a claim is in many pairs. */
  winnerOver(claim: Claim): Claim {
    return remembered(this.winnersOfClaims, claim, () => this.winner(claim.template));
  }

  private add(claim: Claim): void {
    const rival = this.byTemplate.get(claim.template);
    if (rival === undefined || beats(claim, rival)) this.byTemplate.set(claim.template, claim);
  }
}

/**
 * A crawler escapes spaces and control characters, so a pattern that asks for a raw one matches no
 * request. `rfc9309` escapes them in patterns too, and a gopher selector is sent as it is.
 */
function canMatchRequest(pattern: string, dialect: Dialect): boolean {
  return dialect === "rfc9309" || dialect === "gopher" || !/[^!-~]/.test(pattern);
}

/**
 * Whether all the sets allow some part of the template that passes the test. Where a set refuses the
 * template, only its stronger Allows can make exceptions, so the template is narrowed to each in turn.
 */
export function someAllowedPart(
  sets: readonly RuleSet[],
  template: string,
  work: Work,
  passes: (part: string) => boolean,
): boolean {
  work.spend(STEPS.visit * sets.length);
  const refuser = sets.find((set) => !set.winner(template).allowed);
  if (refuser === undefined) return passes(template);
  const refusal = refuser.winner(template);
  for (const exception of refuser.allowing.mayMeet(template)) {
    if (!beats(exception, refusal)) continue;
    for (const part of mergesOf(template, exception.template, work))
      if (refuser.winner(part).allowed && someAllowedPart(sets, part, work, passes)) return true;
  }
  return false;
}
