import type { Section } from "../workload.js";
import { checks } from "./checks.js";
import { bulkMemory, bulkTime, lintTime, worstCases } from "./extremes.js";
import { footprint } from "./footprint.js";
import { frontier } from "./frontier.js";
import { scaling } from "./scaling.js";

export const SECTIONS: readonly Section[] = [
  checks,
  footprint,
  scaling,
  worstCases,
  bulkTime,
  bulkMemory,
  frontier,
  lintTime,
];
