import { fileOf } from "../../core/robots-txt.js";
import type { Agent, AllOf, RobotsTxt } from "../../core/types.js";
import { nameReader, requireMembers, STAR } from "./common.js";

/** Minutes after midnight UTC. `to` is less than `from` when the window wraps past midnight. */
export interface TimeWindow {
  from: number;
  to: number;
}

export interface RequestRate {
  requests: number;
  seconds: number;
  /** Present when the rate holds for part of the day only. */
  window?: TimeWindow;
}

const MINUTES_PER_HOUR = 60;
const MINUTES_PER_DAY = 24 * MINUTES_PER_HOUR;
const SECONDS_PER_UNIT: Readonly<Record<string, number>> = {
  "": 1,
  s: 1,
  m: 60,
  h: 3600,
  d: 86400,
};

const WINDOW = /^(\d\d?):?([0-5]\d)(?:\s*-\s*|\s+)(\d\d?):?([0-5]\d)(?:\s*(?:UTC|GMT))?$/i;
const RATE = /^(\d+)\s*\/\s*(\d+(?:\.\d+)?) ?([smhd]?)(?:\s+(\S.*))?$/i;

/**
 * The agent's first Request-rate that parses, such as `1/10`, `2/1m` or `1/10s 0800-1700`. The lines
 * right below the agent's own User-agent line come first. For an `allOf` it is the slowest rate.
 * @example
 * const robots = parse("User-agent: *\nRequest-rate: 2/1m");
 * requestRate(robots, "ExampleBot"); // { requests: 2, seconds: 60 }
 */
export function requestRate(robots: RobotsTxt, agent: Agent | AllOf): RequestRate | null {
  const rates = valueOfEachAgent(robots, agent, "request-rate", parseRate);
  const perSecond = ({ requests, seconds }: RequestRate): number => requests / seconds;
  const isPartTime = ({ window }: RequestRate): number => Number(window !== undefined);
  return (
    rates.sort((a, b) => perSecond(a) - perSecond(b) || isPartTime(a) - isPartTime(b))[0] ?? null
  );
}

/**
 * The agent's first Visit-time that parses, such as `0400-0845`, `01:45-08:30` or `0600 0845`. The
 * lines right below the agent's own User-agent line come first. For an `allOf` it is the longest
 * stretch that all the windows share, and `from` equals `to` when they share none.
 * @example
 * const robots = parse("User-agent: *\nVisit-time: 0400-0845");
 * visitTime(robots, "ExampleBot"); // { from: 240, to: 525 }
 */
export function visitTime(robots: RobotsTxt, agent: Agent | AllOf): TimeWindow | null {
  const windows = valueOfEachAgent(robots, agent, "visit-time", parseWindow);
  const limits = windows.filter((window) => minutesIn(window) < MINUTES_PER_DAY);
  if (limits.length <= 1) return limits[0] ?? windows[0] ?? null;
  // A shared stretch starts where one of the windows does, and ends where the first of them closes.
  const stretches = limits.map(({ from }) =>
    limits
      .map((window) => ({ from, to: window.to, minutes: minutesLeft(window, from) }))
      .reduce((shortest, next) => (next.minutes < shortest.minutes ? next : shortest)),
  );
  const { from, to, minutes } = stretches.reduce((longest, next) =>
    next.minutes > longest.minutes ? next : longest,
  );
  return { from, to: minutes > 0 ? to : from };
}

/** The first value that parses, for each agent that has one. */
function valueOfEachAgent<Parsed>(
  robots: RobotsTxt,
  agent: Agent | AllOf,
  key: string,
  parse: (value: string) => Parsed | null,
): Parsed[] {
  return requireMembers(robots, agent).flatMap(
    (member) =>
      ownRunFirst(robots, member, key)
        .map(parse)
        .find((one) => one !== null) ?? [],
  );
}

/** The values below the agent's own run of User-agent lines, and then all the values of its groups. */
function ownRunFirst(robots: RobotsTxt, agent: Agent, key: string): readonly string[] {
  const file = fileOf(robots);
  const values = file.extensions(agent)[key] ?? [];
  if (values.length < 2) return values;
  const name = (file.selectedName(agent) ?? STAR).toLowerCase();
  const namesIn = nameReader(file.dialect);
  const own = file.readExtensionLines([key]).filter(({ run }) => namesIn(run).has(name));
  return [...own.map(({ value }) => value), ...values];
}

function minutesBetween(from: number, to: number): number {
  return (to - from + MINUTES_PER_DAY) % MINUTES_PER_DAY;
}

/** A file that writes `0000-0000` means the whole day. */
function minutesIn({ from, to }: TimeWindow): number {
  return minutesBetween(from, to) || MINUTES_PER_DAY;
}

/** How long the window stays open from a time of day: 0 when it is closed then. */
function minutesLeft(window: TimeWindow, time: number): number {
  return Math.max(minutesIn(window) - minutesBetween(window.from, time), 0);
}

function parseWindow(value: string): TimeWindow | null {
  const match = WINDOW.exec(value);
  if (match === null) return null;
  const from = Number(match[1]) * MINUTES_PER_HOUR + Number(match[2]);
  const to = Number(match[3]) * MINUTES_PER_HOUR + Number(match[4]);
  return from <= MINUTES_PER_DAY && to <= MINUTES_PER_DAY ? { from, to } : null;
}

function parseRate(value: string): RequestRate | null {
  const [, count, period, unit = "", rest] = RATE.exec(value) ?? [];
  const requests = Number(count);
  const seconds = Number(period) * (SECONDS_PER_UNIT[unit.toLowerCase()] as number);
  if (![requests, seconds].every((amount) => amount > 0 && Number.isFinite(amount))) return null;
  if (rest === undefined) return { requests, seconds };
  const window = parseWindow(rest);
  return window && { requests, seconds, window };
}
