import { GLOBAL } from "../../core/constants.js";
import { extensions } from "../../core/functions.js";
import type { Agent, AllOf, RobotsTxt } from "../../core/types.js";
import { requireMembers } from "./common.js";

export interface CleanParam {
  /** Query parameters that do not change a page's content. */
  params: string[];
  /** The path prefix they apply to: `/` when the line gives none. */
  path: string;
}

function valuesAnywhere(robots: RobotsTxt, name: string): string[] {
  const sections = [extensions(robots, GLOBAL), ...robots.groups.map((group) => group.extensions)];
  return sections.flatMap((section) => section[name] ?? []);
}

/**
 * The last Host value that is one word, as written.
 * @example
 * host(parse("Host: example.com")); // "example.com"
 */
export function host(robots: RobotsTxt): string | null {
  return valuesAnywhere(robots, "host").findLast((value) => /^\S+$/.test(value)) ?? null;
}

/**
 * Every Clean-param line, in file order.
 * @example
 * cleanParams(parse("Clean-param: ref&sid /forum/")); // [{ params: ["ref", "sid"], path: "/forum/" }]
 */
export function cleanParams(robots: RobotsTxt): CleanParam[] {
  return valuesAnywhere(robots, "clean-param").flatMap((value) => {
    const [names = "", path = "/", ...surplus] = value.split(/\s+/);
    const params = names.split("&").filter((name) => name !== "");
    return params.length > 0 && surplus.length === 0 ? [{ params, path }] : [];
  });
}

/**
 * The License values that are absolute URLs, in file order. With an agent they are those of its
 * groups, or else those before the first group. For an `allOf` they are those of each member.
 * @example
 * licenses(parse("License: https://example.com/license.xml")); // ["https://example.com/license.xml"]
 */
export function licenses(robots: RobotsTxt, agent?: Agent | AllOf): string[] {
  if (agent === undefined) return valuesAnywhere(robots, "license").filter(isAbsoluteUrl);
  const licensesFor = (audience: Agent | typeof GLOBAL): string[] =>
    (extensions(robots, audience).license ?? []).filter(isAbsoluteUrl);
  const ofMembers = requireMembers(robots, agent).flatMap((member) => {
    const ofGroups = licensesFor(member);
    return ofGroups.length > 0 ? ofGroups : licensesFor(GLOBAL);
  });
  return [...new Set(ofMembers)];
}

function isAbsoluteUrl(value: string): boolean {
  return !/\s/.test(value) && URL.canParse(value);
}
