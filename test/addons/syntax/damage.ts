// Slips that people make in a file, and an account of whom a fix has shut out, by the real matcher.

import { nameIn } from "../../../bindings/addons/directives/common.js";
import { applyFixes, lint } from "../../../bindings/addons/syntax/index.js";
import { allowed, parse } from "../../../bindings/index.js";

const inKey = (change) => (line, at) =>
  line.replace(/^[\w-]+/, (key) => change(key, at % key.length));
const dropLetter = inKey((key, at) => key.slice(0, at) + key.slice(at + 1));

/** Each takes a line and a number that chooses a place in it. */
const SLIPS = [
  dropLetter,
  (line, at) => dropLetter(dropLetter(line, at), at >> 3),
  inKey((key, at) => key.slice(0, at + 1) + key.slice(at)),
  inKey((key, at) => key.slice(0, at) + key.charAt(at + 1) + key[at] + key.slice(at + 2)),
  inKey((key, at) => `${key.slice(0, at)}x${key.slice(at + 1)}`),
  inKey((key) => `${key}s`),
  (line, at) => line.replace(":", ["", ";", " =", "："][at % 4]),
  (line, at) => "\ufeff\u200b\u00a0"[at % 3] + line,
  (line) => line.replace(/: */, ":\u00a0"),
  (line) => `${line}\u200b`,
  (line) => line.replaceAll("-", "\u2011"),
  (line) => line.replace(/(?<=:.*)-/g, "\u2013"),
  (line) => line.replace("/", ""),
  (line) => `#${line}`,
  (line) => `${line}<br>`,
  (line) => `${line}\n`,
  (line) => `Crawl-delay: 5\n${line}`,
  () => "",
];

/** Each slip is `[line, kind, place]`. It falls on an agent or a rule, and mostly on the weighty ones. */
export function damaged(text, slips) {
  const lines = text.split(/\r\n?|\n/);
  const matching = (pattern) => lines.flatMap((line, index) => (pattern.test(line) ? [index] : []));
  const weighty = matching(/^user-agent|^(?:dis)?allow: *\/?\*?\$? *$/i);
  const all = matching(/^(?:user-agent|(?:dis)?allow)/i);
  for (const [line, kind, place] of all.length > 0 ? slips : []) {
    const pool = place % 4 > 0 && weighty.length > 0 ? weighty : all;
    // Slips fall close together, where their fixes can meet.
    const index = pool[((slips[0][2] >> 2) + (line % 4)) % pool.length];
    lines[index] = SLIPS[kind % SLIPS.length](lines[index], place >> 2);
  }
  return lines.join("\n");
}

/** The file after each fix alone, after every other one, after all at once, and after `applyFixes`. */
export function fixedVersions(body, linter = { lint, applyFixes }) {
  const fixes = linter.lint(body).filter(({ fix }) => fix !== undefined);
  const apply = (chosen) =>
    chosen.reduceRight(
      (text, { start, end, fix }) =>
        Buffer.concat([text.subarray(0, start), Buffer.from(fix), text.subarray(end)]),
      body,
    );
  const halves =
    fixes.length > 2 ? [0, 1].map((odd) => fixes.filter((_, index) => index % 2 === odd)) : [];
  return fixes.length === 0
    ? []
    : [...fixes.map((fix) => [fix]), ...halves, fixes]
        .map(apply)
        .concat([linter.applyFixes(body).body]);
}

const UNNAMED = "UnnamedBot";

/** The crawlers that lose "/" or an arbitrary page, other than by a closure among their own rules. */
export function wronglyShutOut(body, fixed) {
  const lines = Buffer.from(fixed)
    .toString()
    .split(/\r\n?|\n/);
  return ["google", "rfc9309"].flatMap((dialect) => {
    const [before, after] = [body, fixed].map((each) => parse(each, { dialect }));
    const nameOf = (value) =>
      (dialect === "google" ? /^[a-z_-]*/ : /^[\w-]*/).exec(value.toLowerCase())[0];
    const names = [before, after].flatMap(({ groups }) =>
      groups.flatMap(({ userAgents }) => userAgents.map(nameOf)),
    );
    const closesItself = (name, path) =>
      lines.some((line, index) => {
        if (!parse(line).groups[0]?.userAgents.map(nameOf).includes(name)) return false;
        let end = index + 1;
        while (isMeantAsRule(lines[end] ?? "")) end++;
        return !allowed(
          parse(["User-agent: *", ...lines.slice(index + 1, end)].join("\n"), { dialect }),
          name,
          path,
        );
      });
    const isWrong = (name, path) =>
      allowed(before, name, path) && !allowed(after, name, path) && !closesItself(name, path);
    return [...new Set([UNNAMED, ...names])]
      .filter((name) => name !== "" && (isWrong(name, "/") || isWrong(name, "/0qz")))
      .map((name) => `${name} in ${dialect}`);
  });
}

/**
 * The crawlers that the sound file and the damaged one both keep out, and that the fixed one lets in.
 * One whose name the damage deleted is left out, since no reader could know of it. A name that was
 * commented out or has false hyphens still counts.
 */
export function wronglyLetIn(sound, text, fixed) {
  const withoutProse = text.replace(/#(?![^\s#]+ ?[:;=：]|\S+ \S+$).*/gm, "");
  const written = withoutProse.replace(/[\u2011\u2013]/g, "-").toLowerCase();
  return (["google", "rfc9309"] as const).flatMap((dialect) => {
    const files = [sound, text, fixed].map((each) => parse(each, { dialect }));
    const words = new Set(written.match(dialect === "google" ? /[a-z_-]+/g : /[\w-]+/g));
    const names = files[0].groups
      .flatMap(({ userAgents }) => userAgents.map((value) => nameIn(value, dialect).toLowerCase()))
      .filter((name) => words.has(name));
    const isWrong = (name, path) =>
      String(files.map((robots) => allowed(robots, name, path))) === "false,false,true";
    return [UNNAMED, ...names].filter((name) => isWrong(name, "/") || isWrong(name, "/0qz"));
  });
}

/** It may still await a fix of its own. */
function isMeantAsRule(line) {
  const { body } = applyFixes(`User-agent: a\n${line}`);
  return (
    parse(body).groups[0].rules.length > 0 ||
    /^\W*(?:dis)?(?:allow|avow)|^disl+ow/i.test(line.replace(/^#.*/, ""))
  );
}
