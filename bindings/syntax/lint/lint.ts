import type { Body } from "../../api/types.js";
import { Source } from "../source.js";
import { checkEncodingAndSize, checkIsText } from "./file.js";
import { type Finding, Findings } from "./findings.js";
import { checkGroups } from "./groups.js";
import { checkKey } from "./keys.js";
import { checkValue } from "./values.js";

/** What a crawler will make of a file that its author may not expect, in file order. */
export function lint(body: Body): Finding[] {
  const source = new Source(body);
  const findings = new Findings();
  if (!checkIsText(source, findings)) return findings.list;
  checkEncodingAndSize(source, findings);
  for (const line of source.lines) {
    // A line whose key is misread has a misread value too, and one finding says enough.
    if (checkKey(source, line, findings)) checkValue(source, line, findings);
  }
  checkGroups(source, findings);
  return findings.list.sort((a, b) => a.start - b.start);
}
