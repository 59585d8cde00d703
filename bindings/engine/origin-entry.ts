import { ALLOWED, OWN_ORIGIN_MARK, UNKNOWN } from "../../assembly/abi.js";
import { Verdict } from "../core/constants.js";
import type { Notice, Rule } from "../core/types.js";
import { type Answer, Field, Real } from "./answer.js";
import type { Instance } from "./instance.js";

const BASES = ["file", "no-file", "forbidden", "unreachable", "given-up"] as const;
const FAILURES = [null, "dns", "tls", "timeout", "network", "status", "unreadable"] as const;
const NOTICES: readonly Notice[] = ["truncated", "utf-16", "compressed", "html"];
const NO_STATUS = 0;
const MAX_FAILURES = 255;

// An entry's flags:   | a bit for each notice | wasUnreadable: 1 | failure: 3 | basis: 3 |
const THREE_BITS = 7;
const FAILURE_SHIFT = 3;
const UNREADABLE_BIT = 1 << 6;
const NOTICES_SHIFT = 7;

/** The list for each set of notices. */
const NOTICE_LISTS = /* @__PURE__ */ Array.from({ length: 1 << NOTICES.length }, (_, bits) =>
  Object.freeze(NOTICES.filter((_, bit) => bits & (1 << bit))),
);

/** Where an origin's rules come from. The first three are a copy of a real answer. */
export type Basis = (typeof BASES)[number];

/** What went wrong with an attempt to load. */
export type Failure = NonNullable<(typeof FAILURES)[number]>;

/** What the table keeps of an origin besides its rules. */
export interface Standing {
  readonly basis: Basis;
  /** The HTTP status of the last attempt, or null if none came. */
  readonly status: number | null;
  /** What went wrong with the last attempt, if anything. */
  readonly failure?: Failure | null;
  /** The wait that the last attempt asked for, in whole milliseconds, or 0. */
  readonly retryAfterMs?: number;
  /** Whether an unreadable response came since the last real answer. */
  readonly wasUnreadable?: boolean;
  /** The notices of the last attempt's body. */
  readonly notices: readonly Notice[];
  /** When the copy in use was fetched. It is null when there is no copy, or it has no date. */
  readonly fetchedAt: number | null;
  readonly expiresAt: number;
  /** How many since the last real answer. The count stops at 255. */
  readonly failures: number;
  /** The time of the first failure. It is kept only while there is no copy. */
  readonly failingSince: number;
}

/** What an entry's rules and vetoes make of one target. */
export interface Ruling {
  readonly entry: Entry;
  readonly allowed: boolean;
  /** Whether the rules allow it and a veto does not. */
  readonly isVetoed: boolean;
  /** The line of the veto's rule that refused it, or null. */
  readonly vetoLine: number | null;
  /** The Allow or Disallow that wins, whatever the vetoes say. */
  readonly rule: Rule | null;
  /** The position in the `allOf` of the first agent that is refused, or else 0. */
  readonly member: number;
}

/** What an entry needs of its table. */
export interface EntryHome {
  readonly instance: Instance;
  /** Whether a batch gives `Deferred` for the URLs of an unreachable origin. */
  readonly defers: boolean;
}

/** One origin's entry. It is valid only until the table is next changed, since entries move. */
export class Entry {
  private readonly address: number;

  /** The one that the instance's answer describes. */
  constructor(private readonly home: EntryHome) {
    this.address = home.instance.answer.get(Field.entry);
  }

  /** In seconds. For an `allOf` it is the longest. */
  get crawlDelay(): number | null {
    return nullForNaN(this.described().real(Real.crawlDelay));
  }

  /** The seconds between requests that the site's Request-rate asks for. */
  get requestGap(): number | null {
    return nullForNaN(this.described().real(Real.requestGap));
  }

  get standing(): Standing {
    const answer = this.described();
    const flags = answer.get(Field.flags);
    const basis = basisIn(flags);
    const since = answer.real(Real.since);
    return {
      basis,
      status: answer.get(Field.status) || null,
      failure: FAILURES[(flags >> FAILURE_SHIFT) & THREE_BITS] ?? null,
      retryAfterMs: answer.get(Field.retryAfterMs),
      wasUnreadable: (flags & UNREADABLE_BIT) !== 0,
      notices: NOTICE_LISTS[flags >> NOTICES_SHIFT] as readonly Notice[],
      fetchedAt: hasCopy(basis) ? nullForNaN(since) : null,
      expiresAt: answer.real(Real.expiresAt),
      failures: answer.get(Field.failures),
      failingSince: hasCopy(basis) ? 0 : since,
    };
  }

  /** The rules stay as they are, so a basis that calls for others needs a `put`. */
  set standing(standing: Standing) {
    storeStanding(this.home, this.address, standing);
    this.home.instance.exports.describeEntry(this.address);
  }

  /** What a batch says of a URL that is refused. */
  get refusal(): Verdict {
    return refusalOf(this.home, this.basis);
  }

  judge(target: string): Ruling {
    return this.lastRuling(this.verdictOn(target, false) === ALLOWED);
  }

  /** By the vetoes alone, even where the rules refuse the target. Undefined when there are none. */
  judgeByVetoes(target: string): Ruling | undefined {
    const verdict = this.verdictOn(target, true);
    return verdict === UNKNOWN ? undefined : this.lastRuling(verdict === ALLOWED);
  }

  /** Reads the reasons for the instance's last verdict, which was on this entry. */
  lastRuling(allowed: boolean): Ruling {
    const { answer } = this.home.instance;
    return {
      entry: this,
      allowed,
      isVetoed: answer.get(Field.isVetoed) !== 0,
      vetoLine: answer.get(Field.vetoLine) || null,
      // The rules of any other basis are stand-ins, which no site wrote.
      rule: this.basis === "file" ? answer.rule() : null,
      member: answer.get(Field.member),
    };
  }

  /** As the file has them. */
  sitemaps(): string[] {
    const { exports, answer } = this.home.instance;
    exports.listSitemaps(this.address);
    const origin = answer.string(Field.key);
    const urls = answer.string(Field.text).split("\n").slice(0, -1);
    return urls.map((url) => (url.charCodeAt(0) === OWN_ORIGIN_MARK ? origin + url.slice(1) : url));
  }

  remove(): void {
    this.home.instance.exports.removeEntry(this.address);
  }

  private get basis(): Basis {
    return basisIn(this.described().get(Field.flags));
  }

  /** The instance's answer, which may have come to describe another entry in the meantime. */
  private described(): Answer {
    const { exports, answer } = this.home.instance;
    if (answer.get(Field.entry) !== this.address) exports.describeEntry(this.address);
    return answer;
  }

  private verdictOn(target: string, onlyVetoes: boolean): number {
    const { instance } = this.home;
    return instance.exports.judgeByEntry(this.address, instance.writeTarget(target), onlyVetoes);
  }
}

export function storeStanding(home: EntryHome, entry: number, standing: Standing): void {
  const since = hasCopy(standing.basis) ? standing.fetchedAt : standing.failingSince;
  let flags =
    BASES.indexOf(standing.basis) | (FAILURES.indexOf(standing.failure ?? null) << FAILURE_SHIFT);
  if (standing.wasUnreadable) flags |= UNREADABLE_BIT;
  for (const notice of standing.notices) flags |= 1 << (NOTICES_SHIFT + NOTICES.indexOf(notice));
  home.instance.exports.setStanding(
    entry,
    standing.expiresAt,
    since ?? Number.NaN,
    standing.retryAfterMs ?? 0,
    standing.status ?? NO_STATUS,
    flags,
    Math.min(standing.failures, MAX_FAILURES),
    refusalOf(home, standing.basis),
  );
}

function basisIn(flags: number): Basis {
  return BASES[flags & THREE_BITS] as Basis;
}

function refusalOf({ defers }: EntryHome, basis: Basis): Verdict {
  return defers && basis === "unreachable" ? Verdict.Deferred : Verdict.Disallowed;
}

function hasCopy(basis: Basis): boolean {
  return basis === "file" || basis === "no-file" || basis === "forbidden";
}

function nullForNaN(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}
