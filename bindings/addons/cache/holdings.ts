import {
  type Entry,
  type OriginTable,
  openOriginTable,
  parse,
  type Standing,
} from "../../engine/index.js";
import { requestRate } from "../directives/schedule.js";
import { type CacheSettings, MAX_BUDGET } from "./options.js";
import type { Change } from "./standing.js";
import { vetoesOf } from "./veto.js";

/** What a cache holds in memory. */
export class Holdings {
  /** Undefined until `table` is first read. */
  openedTable: OriginTable | undefined;

  constructor(private readonly settings: CacheSettings) {}

  /** Opened on first use, because a Worker may not draw random numbers while it starts. */
  get table(): OriginTable {
    this.openedTable ??= openOriginTable(this.settings);
    return this.openedTable;
  }

  freshEntry(origin: string, now: number): Entry | undefined {
    const entry = this.table.find(origin);
    return entry !== undefined && now < entry.standing.expiresAt ? entry : undefined;
  }

  standingOf(origin: string): Standing | undefined {
    return this.table.find(origin)?.standing;
  }

  /** Updates an origin's entry, and shows it to `read`. */
  put(origin: string, { standing, copy }: Change, read?: (entry: Entry) => void): void {
    if (standing.basis === "file" && copy === undefined) {
      const entry = this.table.find(origin);
      if (entry !== undefined) {
        entry.standing = standing;
        read?.(entry);
        return;
      }
      // The file was evicted or deleted while the store was read.
      standing = { ...standing, basis: "unreachable", failingSince: this.settings.now() };
    }
    const body = copy?.response.body ?? "";
    const { agent, dialect, purpose } = this.settings;
    const mayRefuse = purpose !== undefined && standing.basis === "file";
    const vetoes = mayRefuse ? vetoesOf(parse(body, { dialect }), agent, purpose) : undefined;
    let { table } = this;
    if (!table.put(origin, body, standing, vetoes, this.#requestGapOf) && read) {
      // Rules too large for the budget still answer those who waited, from a table that is then dropped.
      table = openOriginTable({ ...this.settings, maxBytes: MAX_BUDGET });
      table.put(origin, body, standing, vetoes, this.#requestGapOf);
    }
    read?.(table.find(origin) as Entry);
  }

  readonly #requestGapOf = (body: string | Uint8Array): number | null => {
    const { agent, dialect } = this.settings;
    const rate = requestRate(parse(body, { dialect }), agent);
    return rate && rate.seconds / rate.requests;
  };
}
