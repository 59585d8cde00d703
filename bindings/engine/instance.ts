import { instantiateSync } from "@assemblyscript/loader";
import { textWriter } from "#wasm";
import {
  AGENTS_BYTES,
  INPUT_BYTES,
  MAX_LINE_BYTES,
  MAX_TARGET_BYTES,
  TARGETS_PER_CALL,
} from "../../assembly/abi.js";
import { agentsOf } from "../core/agents.js";
import { targetTooLong } from "../core/arguments.js";
import { LOOKAHEAD_BYTES, MAX_BYTES_PER_UNIT } from "../core/constants.js";
import type { Agent, AllOf } from "../core/types.js";
import { Answer } from "./answer.js";

/** The exports of assembly/core.ts, where each is described. Addresses past 2 GiB arrive negative. */
interface CoreExports {
  memory: WebAssembly.Memory;
  ANSWER: WebAssembly.Global;
  INPUT: WebAssembly.Global;
  POOL: WebAssembly.Global;
  ENDS: WebAssembly.Global;
  VERDICTS: WebAssembly.Global;
  stage(size: number): number;
  allocate(size: number): number;
  clearHeap(): void;
  appendBytes(to: number, from: number, length: number): number;
  readLine(offset: number, bodyLength: number): number;
  pack(length: number, maxBytes: number, features: number): number;
  readDirective(file: number, cursor: number, kinds: number, onlySelected: boolean): number;
  selectNoGroup(file: number): void;
  selectGroup(file: number, cursor: number): void;
  setAgents(length: number): void;
  selectAgent(file: number): number;
  listDelays(file: number): void;
  compileAgents(file: number): number;
  compileSelected(file: number): number;
  readRule(image: number, cursor: number): number;
  findPath(length: number, features: number): void;
  judge(image: number, length: number, detail: number): number;
  judgeOnce(file: number, length: number, detail: number): number;
  judgeIfCanonical(image: number, originLength: number, length: number, detail: number): number;
  judgeLines(image: number, from: number, length: number): number;
  judgeTargets(image: number, count: number): void;
}

/** Those that assembly/index.ts adds. */
interface OriginExports {
  skim(length: number): number;
  openTable(maxBytes: number): void;
  entryCount(): number;
  tableBytes(): number;
  evictionCount(): number;
  makeDraft(length: number, maxBytes: number, originLength: number, features: number): number;
  addVeto(draft: number, member: number): number;
  addVetoRule(
    veto: number,
    length: number,
    priority: number,
    isAllow: boolean,
    isAnchored: boolean,
    line: number,
  ): void;
  indexDraft(draft: number): number;
  stageDraft(size: number): number;
  prepareForEntry(): void;
  putEntry(draft: number, crawlDelay: number, requestGap: number): number;
  setStanding(
    entry: number,
    expiresAt: number,
    since: number,
    retryAfterMs: number,
    status: number,
    flags: number,
    failures: number,
    refusal: number,
  ): void;
  findEntry(length: number): number;
  describeEntry(entry: number): void;
  removeEntry(entry: number): void;
  listSitemaps(entry: number): void;
  judgeByEntry(entry: number, length: number, onlyVetoes: boolean): number;
  peek(length: number, now: number, detail: number): number;
  peekLines(from: number, length: number, now: number): number;
  peekTargets(count: number, now: number): void;
}

const TOKEN = /^[\w-]+$/;

/** One wasm instance, with views of its memory that stay current as it grows. */
export class Instance {
  readonly exports: CoreExports & OriginExports;
  // The addresses of buffers.
  readonly input: number;
  readonly pool: number;
  readonly verdicts: number;
  bytes!: Uint8Array;
  words!: DataView;
  /** Where each target of a batch ends in the input buffer. */
  ends!: Uint32Array;
  answer!: Answer;
  /** Copies text to the input buffer, and gives its length in bytes: over INPUT_BYTES if it did not fit. */
  write!: (text: string) => number;
  /** What `writeTarget` last gave. */
  targetBytes = 0;
  private writtenAgent: Agent | AllOf | undefined = undefined;

  constructor(module: WebAssembly.Module) {
    const loaded = instantiateSync(module, {
      memory: { memoryGrew: (): void => this.makeViews() },
      env: {
        abort: (message: number): never => {
          throw new RangeError(`robotstxt-wasm ${loaded.exports.__getString(message)}`);
        },
      },
    });
    // The loader's wrappers serve optional arguments, which no export has, and would double a verdict's cost.
    this.exports = { ...loaded.instance.exports } as unknown as Instance["exports"];
    this.input = this.exports.INPUT.value;
    this.pool = this.exports.POOL.value;
    this.verdicts = this.exports.VERDICTS.value;
    this.makeViews();
  }

  /** Copies one target to the input buffer, and gives its length in bytes. */
  writeTarget(target: string): number {
    this.targetBytes = this.write(target);
    if (this.targetBytes > MAX_TARGET_BYTES) throw targetTooLong();
    return this.targetBytes;
  }

  /** `write`, at an offset of the input buffer. */
  writeAt(offset: number, text: string): number {
    return this.writerAt(offset)(text);
  }

  /**
   * Says who is asking, and overwrites the input buffer. A crawler asks every file as the same agent, so
   * that is written once. A list must therefore be a private copy.
   */
  writeAgents(agent: Agent | AllOf): void {
    if (this.writtenAgent === agent) return;
    const lists = agentsOf(agent).map((member) =>
      typeof member === "string" ? nameOf(member) : member.map(nameOf).join(" "),
    );
    const length = this.write(lists.join("\n"));
    if (length > AGENTS_BYTES) throw new RangeError("the agents' names are over 32 KiB");
    this.exports.setAgents(length);
    this.writtenAgent = agent;
  }

  /** Copies bytes to the start of the work area, and gives their address. */
  stage(bytes: Uint8Array): number {
    const address = this.exports.stage(bytes.length) >>> 0;
    this.bytes.set(bytes, address);
    return address;
  }

  /** Stages as much of a body as is needed to read `maxBytes` of it, and says how many bytes that is. */
  stageBody(body: string | Uint8Array, maxBytes: number): number {
    const most = maxBytes + LOOKAHEAD_BYTES;
    if (typeof body !== "string") {
      this.stage(body.length > most ? body.subarray(0, most) : body);
      return Math.min(body.length, most);
    }
    const room = Math.min(body.length * MAX_BYTES_PER_UNIT, most);
    const address = this.exports.stage(room) >>> 0;
    return textWriter(this.bytes.buffer, address, room)(body);
  }

  private makeViews(): void {
    const { memory, ANSWER, ENDS } = this.exports;
    this.bytes = new Uint8Array(memory.buffer);
    this.words = new DataView(memory.buffer);
    this.ends = new Uint32Array(memory.buffer, ENDS.value, TARGETS_PER_CALL);
    this.answer = new Answer(this.bytes, ANSWER.value);
    this.write = this.writerAt(0);
  }

  /** With room for one more character, text that does not fit always shows as too long. */
  private writerAt(offset: number): Instance["write"] {
    return textWriter(
      this.bytes.buffer,
      this.input + offset,
      INPUT_BYTES + LOOKAHEAD_BYTES - offset,
    );
  }
}

/** A name that no file could hold is written as empty, which names no group. */
function nameOf(name: string): string {
  return name.length <= MAX_LINE_BYTES && TOKEN.test(name) ? name.toLowerCase() : "";
}
