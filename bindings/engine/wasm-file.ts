import {
  CRAWL_DELAY,
  EXTENSION,
  GLOBAL_EXTENSION,
  GROUP,
  GROUP_SELECTED,
  NOTICE_HTML,
  NOTICE_TRUNCATED,
  NOTICE_UTF16,
  SITEMAP,
} from "../../assembly/layout/directive.js";
import { AGENT_NAME, MAX_LINE_BYTES } from "../../assembly/layout/memory.js";
import { ALLOWED } from "../../assembly/layout/verdict.js";
import { delaySeconds } from "../api/delay.js";
import { freezeDeeply, type ParsedFile } from "../api/robots-txt.js";
import type { Agent, Dialect, Extensions, Group, Notice, Rule } from "../api/types.js";
import { checkEachLine, checkMany, judgeInBuffer } from "./batch.js";
import { SWITCHES } from "./dialects.js";
import type { Engine } from "./engine.js";
import { Image, type RuleSource, winningRule } from "./image.js";
import type { Instance } from "./instance.js";
import { Records } from "./packed.js";

/** Past this many, a file forgets the agent it met first. */
const MAX_REMEMBERED_AGENTS = 16;

const LAST_ASCII = 0x7f;

const NOTICES: readonly (readonly [number, Notice])[] = [
  [NOTICE_TRUNCATED, "truncated"],
  [NOTICE_UTF16, "utf-16"],
  [NOTICE_HTML, "html"],
];

interface AgentDetails {
  readonly crawlDelay: number | null;
  readonly extensions: Extensions;
}

/** A file's agents form a list, newest first: most files have one, and an array would cost more. */
class AgentImage extends Image<Agent> {
  older: AgentImage | undefined = undefined;
  details: AgentDetails | undefined = undefined;
}

/** A parsed file of the wasm engine. It owns its packed records; wasm memory only caches images. */
export class WasmFile implements ParsedFile, RuleSource<Agent> {
  private newest: AgentImage | undefined = undefined;

  constructor(
    private readonly engine: Engine,
    private readonly packed: Uint8Array,
    readonly dialect: Dialect,
    private readonly notices: number,
  ) {}

  get switches(): number {
    return SWITCHES[this.dialect];
  }

  allowed(agent: Agent, target: string): boolean {
    return this.imageFor(agent).check(target) === ALLOWED;
  }

  matchedRule(agent: Agent, target: string): Rule | null {
    const image = this.imageFor(agent);
    image.check(target);
    return winningRule(image.arena.instance);
  }

  allowedMany(agent: Agent, targets: readonly string[]): Uint8Array {
    const image = this.imageFor(agent);
    return checkMany(image.load(), image.address, targets);
  }

  allowedLines(agent: Agent, lines: Uint8Array): Uint8Array {
    const image = this.imageFor(agent);
    const instance = image.load();
    return checkEachLine(lines, (piece) =>
      judgeInBuffer(instance, piece, () =>
        instance.exports.checkLines(image.address, piece.length),
      ),
    );
  }

  crawlDelay(agent: Agent): number | null {
    return this.detailsFor(agent).crawlDelay;
  }

  extensions(agent: Agent): Extensions {
    return this.detailsFor(agent).extensions;
  }

  readGroups(): Group[] {
    return new Records(this.packed).groups();
  }

  readSitemaps(): string[] {
    return new Records(this.packed).texts(SITEMAP);
  }

  readGlobalExtensions(): Extensions {
    const records = new Records(this.packed);
    return records.extensions(records.ofKind(GLOBAL_EXTENSION));
  }

  readNotices(): Notice[] {
    return NOTICES.filter(([bit]) => this.notices & bit).map(([, notice]) => notice);
  }

  select(instance: Instance, agent: Agent): number {
    const staged = instance.stage(this.packed);
    const selects = (name: string): number =>
      instance.exports.selectGroups(writeName(instance, name), this.switches);
    if (typeof agent === "string") selects(agent);
    else if (!agent.some(selects)) selects("");
    return staged;
  }

  /** The agent's indexed image, as a view that lasts until the engine is next used. */
  lendImage(agent: Agent): Uint8Array {
    return this.imageFor(agent).lend();
  }

  private imageFor(agent: Agent): AgentImage {
    const { newest } = this;
    return newest !== undefined && newest.key === agent ? newest : this.findOrAddImage(agent);
  }

  private findOrAddImage(agent: Agent): AgentImage {
    let count = 0;
    let lastKept: AgentImage | undefined;
    for (let image = this.newest; image !== undefined; image = image.older) {
      if (isSameAgent(image.key, agent)) return image;
      if (++count === MAX_REMEMBERED_AGENTS - 1) lastKept = image;
    }
    if (lastKept !== undefined) lastKept.older = undefined;
    const arena = this.newest?.arena ?? this.engine.arenaFor(this.packed.length);
    // A list is copied, since the caller may change it.
    const added = new AgentImage(arena, this, typeof agent === "string" ? agent : [...agent]);
    added.older = this.newest;
    this.newest = added;
    return added;
  }

  private detailsFor(agent: Agent): AgentDetails {
    const image = this.imageFor(agent);
    image.details ??= this.readDetails(image.arena.prepare(), agent);
    return image.details;
  }

  private readDetails(instance: Instance, agent: Agent): AgentDetails {
    const staged = this.select(instance, agent);
    const records = new Records(this.packed);
    const groups = records
      .ofKind(GROUP)
      .filter((group) => instance.bytes[staged + group + GROUP_SELECTED]);
    const delays = groups.flatMap((group) => records.texts(CRAWL_DELAY, group)).map(delaySeconds);
    const extensions = groups.flatMap((group) => records.ofKind(EXTENSION, group));
    return {
      crawlDelay: delays.find((seconds) => seconds !== null) ?? null,
      extensions: freezeDeeply(records.extensions(extensions)),
    };
  }
}

function isSameAgent(known: Agent, agent: Agent): boolean {
  if (typeof known === "string" || typeof agent === "string") return known === agent;
  return known.length === agent.length && known.every((name, index) => name === agent[index]);
}

/** Gives the name's length. One that no file could hold counts as empty, and so names no group. */
function writeName({ bytes }: Instance, name: string): number {
  if (name.length > MAX_LINE_BYTES) return 0;
  for (let index = 0; index < name.length; index++) {
    const unit = name.charCodeAt(index);
    if (unit > LAST_ASCII) return 0;
    bytes[AGENT_NAME + index] = unit;
  }
  return name.length;
}
