import {
  ENTRY_CRAWL_DELAY,
  ENTRY_EXPIRES_AT,
  ENTRY_FAILING_SINCE,
  ENTRY_FAILURES,
  ENTRY_HAS_COPY,
  ENTRY_SIZE,
} from "../../assembly/layout/entry.js";
import { IMAGE_SIZE } from "../../assembly/layout/image.js";
import { INPUT } from "../../assembly/layout/memory.js";
import { ALLOWED } from "../../assembly/layout/verdict.js";
import { decode, encoder } from "../api/text.js";
import type { Rule } from "../api/types.js";
import { checkTargetIn, Instance, winningRule } from "../engine/index.js";
import type { Standing } from "./policy.js";

const HASH_KEY_BYTES = 16;

/** What one agent needs of one file. */
export interface Digest {
  readonly image: Uint8Array;
  readonly crawlDelay: number | null;
  readonly sitemaps: readonly string[];
}

/** The table of assembly/origins, in an instance of its own. */
export class Store {
  readonly instance: Instance;

  constructor(module: WebAssembly.Module, maxBytes: number) {
    this.instance = new Instance(module);
    this.instance.bytes.set(crypto.getRandomValues(new Uint8Array(HASH_KEY_BYTES)), INPUT);
    this.instance.exports.openOrigins(maxBytes);
  }

  find(origin: string): Entry | undefined {
    return this.entryAt(this.instance.exports.findOrigin(this.instance.writeTarget(origin)));
  }

  /** Replaces the origin's entry. One that alone is over the budget leaves the origin unknown. */
  put(origin: string, digest: Digest, standing: Standing): Entry | undefined {
    const { instance } = this;
    this.find(origin)?.remove();
    const sitemaps = encoder.encode(digest.sitemaps.join("\n"));
    const payloadBytes = digest.image.length + sitemaps.length;
    const entry = this.entryAt(
      instance.exports.addOrigin(instance.writeTarget(origin), payloadBytes),
    );
    entry?.fill(digest, sitemaps, standing);
    return entry;
  }

  private entryAt(address: number): Entry | undefined {
    return address === 0 ? undefined : new Entry(this.instance, address >>> 0);
  }
}

/** A view of one entry. It is valid only until the store next adds one, since entries move. */
export class Entry {
  private readonly image: number;

  constructor(
    private readonly instance: Instance,
    private readonly address: number,
  ) {
    this.image = instance.exports.imageOf(address) >>> 0;
  }

  get standing(): Standing {
    const { fields } = this.instance;
    return {
      expiresAt: fields.getFloat64(this.address + ENTRY_EXPIRES_AT, true),
      hasCopy: fields.getUint8(this.address + ENTRY_HAS_COPY) === 1,
      failures: fields.getUint8(this.address + ENTRY_FAILURES),
      failingSince: fields.getFloat64(this.address + ENTRY_FAILING_SINCE, true),
    };
  }

  set standing(standing: Standing) {
    const { fields } = this.instance;
    fields.setFloat64(this.address + ENTRY_EXPIRES_AT, standing.expiresAt, true);
    fields.setUint8(this.address + ENTRY_HAS_COPY, Number(standing.hasCopy));
    fields.setUint8(this.address + ENTRY_FAILURES, standing.failures);
    fields.setFloat64(this.address + ENTRY_FAILING_SINCE, standing.failingSince, true);
  }

  fill({ image, crawlDelay }: Digest, sitemaps: Uint8Array, standing: Standing): void {
    this.instance.bytes.set(image, this.image);
    this.instance.bytes.set(sitemaps, this.image + image.length);
    this.instance.fields.setFloat64(
      this.address + ENTRY_CRAWL_DELAY,
      crawlDelay ?? Number.NaN,
      true,
    );
    this.standing = standing;
  }

  allowed(target: string): boolean {
    return checkTargetIn(this.instance, this.image, target) === ALLOWED;
  }

  matchedRule(target: string): Rule | null {
    checkTargetIn(this.instance, this.image, target);
    return winningRule(this.instance);
  }

  crawlDelay(): number | null {
    const seconds = this.instance.fields.getFloat64(this.address + ENTRY_CRAWL_DELAY, true);
    return Number.isNaN(seconds) ? null : seconds;
  }

  sitemaps(): string[] {
    const start = this.image + this.instance.u32(this.image + IMAGE_SIZE);
    const end = this.address + this.instance.u32(this.address + ENTRY_SIZE);
    return start === end ? [] : decode(this.instance.bytes, start, end).split("\n");
  }

  remove(): void {
    this.instance.exports.removeEntry(this.address);
  }
}
