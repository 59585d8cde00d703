// What one response says to each agent. Most sites copy their rules from a few templates, and
// thousands may redirect to one file, so nothing costly is worked out twice.

import { MEBIBYTE } from "../../core/constants.js";
import { fileOf } from "../../core/robots-txt.js";
import type { Dialect, RobotsTxt } from "../../core/types.js";
import { parse } from "../../engine/index.js";
import { type Circumstances, meaningOf } from "../cache/meaning.js";
import type { RobotsRecord } from "../cache/record.js";
import { type Access, type AccessOptions, accessUnder, restrictionsOn } from "../diff/access.js";
import { nameIn, remembered, STAR } from "../directives/common.js";
import { spellOut } from "../directives/refusal-rules.js";

/** A shorter body is parsed again more quickly than it is remembered. */
const SMALL_BODY_LENGTH = MEBIBYTE / 64;
/** Past this many characters of bodies and rules it forgets them all, so any number of origins fits in memory. */
const MAX_REMEMBERED_LENGTH = 16 * MEBIBYTE;

type Body = RobotsRecord["body"];

export interface Judgement {
  readonly outcome: "file" | "no-file" | "unreachable";
  /** For each agent, unless the origin is unreachable. Null is past the limit of work. */
  readonly access: readonly (Access | null)[];
  /** Whom the file has groups for, in lower case. */
  readonly names: ReadonlySet<string>;
}

export function judgeFor(
  agents: readonly string[],
  dialect: Dialect,
  { purpose, forbidden }: AccessOptions & Circumstances,
): (record: RobotsRecord) => Judgement {
  /** `savedAnswers` gives the same buffer to all the origins that lead to one body. */
  const byBody = new Map<Body, { status: number; copy: Body; judgement: Judgement }>();
  const byRules = new Map<string, Access | null>();
  let rememberedLength = 0;

  function judge(record: RobotsRecord): Judgement {
    const { outcome, isForbidden } = meaningOf(record, { dialect });
    if (outcome === "no-file") {
      const access = isForbidden && forbidden === "disallow" ? "closed" : "open";
      return { outcome, access: agents.map(() => access), names: new Set() };
    }
    if (outcome !== "file") return { outcome: "unreachable", access: [], names: new Set() };
    const robots = parse(record.body ?? "", { dialect });
    const values = fileOf(robots).readUserAgents();
    const names = new Set(values.map((value) => nameIn(value, dialect).toLowerCase()));
    const byName = new Map<string, Access | null>();
    const access = agents.map((agent) => {
      const name = names.has(agent.toLowerCase()) ? agent : STAR;
      return remembered(byName, name, () => accessOf(robots, name));
    });
    return { outcome, access, names };
  }

  function accessOf(robots: RobotsTxt, agent: string): Access | null {
    const restrictions = restrictionsOn(robots, agent, purpose);
    // One agent has one list for crawling, so the key also tells which lists are preferences.
    const key = [...restrictions.crawling, ...restrictions.preferences].map(spellOut).join("\n");
    return remembered(byRules, key, () => {
      rememberedLength += key.length;
      return accessUnder(restrictions, dialect);
    });
  }

  return (record) => {
    if (rememberedLength > MAX_REMEMBERED_LENGTH) {
      byBody.clear();
      byRules.clear();
      rememberedLength = 0;
    }
    const { status, body } = record;
    if (!(body?.length > SMALL_BODY_LENGTH)) return judge(record);
    const known = byBody.get(body);
    if (known?.status === status && isUnchanged(body, known.copy)) return known.judgement;
    const judgement = judge(record);
    const copy = typeof body === "string" ? body : new Uint8Array(body);
    byBody.set(body, { status, copy, judgement });
    rememberedLength += body.length;
    return judgement;
  };
}

/** A caller may fill the same buffer with another body. Node's buffers compare far more quickly by themselves. */
function isUnchanged(body: Body, copy: Body): boolean {
  if (typeof body === "string" || typeof copy === "string") return true;
  const { equals } = body as { equals?: (other: Uint8Array) => boolean };
  return equals ? equals.call(body, copy) : body.every((byte, at) => byte === copy[at]);
}
