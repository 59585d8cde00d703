import { allowed } from "../api/functions.js";
import type { Agent, RobotsTxt } from "../api/types.js";

/** Whether the root menu is disallowed. Such a server is neither indexed nor listed as active. */
export function excludesServer(robots: RobotsTxt, agent: Agent): boolean {
  return !allowed(robots, agent, "/");
}
