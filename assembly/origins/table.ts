// A RobotsCache's origins. Entries are appended to the heap and chained from a hash table, which is
// itself a block among them. When the heap or the table is full, one sweep drops the entries that
// were used least lately, slides the rest together and builds a new table after them.

import { Bytes } from "../bytes";
import { heapBytes, powerOfTwoBits, reserve, setTop, top } from "../heap";
import {
  ENTRY_HASH,
  ENTRY_LAST_USED,
  ENTRY_NEXT,
  ENTRY_ORIGIN,
  ENTRY_ORIGIN_LENGTH,
  ENTRY_SIZE,
  TABLE_BYTES_PER_ENTRY,
} from "../layout/entry";
import { HEAP, INPUT } from "../layout/memory";
import { sipHash } from "./siphash";

export const NO_ENTRY: usize = 0;

/** A sweep leaves this share of the budget free, which bounds the copying for each new byte. */
const FREE_SHARE: usize = 8;
/** The clock ticks each time this share of the budget has been added. */
const TICKS_PER_BUDGET: usize = 64;
const AGES: usize = 256;
/** Replaced entries may take this much, or as much as the live ones, before a sweep reclaims it. */
const TOLERATED_WASTE: usize = 1 << 20;

const BYTES_BY_AGE = memory.data(256 * 4, 4);

let key0: u64 = 0;
let key1: u64 = 0;
let budget: usize = 0;
let slots: usize = 0;
let slotMask: u32 = 0;
let count: u32 = 0;
let chargedBytes: usize = 0;
let tick: u32 = 0;
let bytesSinceTick: usize = 0;

/** Starts an empty table. The input buffer holds 16 random bytes. */
export function openOrigins(maxBytes: usize): void {
  key0 = load<u64>(INPUT);
  key1 = load<u64>(INPUT, 8);
  budget = maxBytes;
  sweep(0);
}

export function originCount(): u32 {
  return count;
}

export function originBytes(): usize {
  return chargedBytes;
}

export function hashOrigin(origin: usize, length: usize): u32 {
  return <u32>sipHash(key0, key1, origin, length);
}

export function slotOf(hash: u32): usize {
  return slots + 4 * <usize>(hash & slotMask);
}

export function imageOf(entry: usize): usize {
  return entry + ENTRY_ORIGIN + <usize>load<u32>(entry, ENTRY_ORIGIN_LENGTH);
}

function chargeOf(entry: usize): usize {
  return load<usize>(entry, ENTRY_SIZE) + TABLE_BYTES_PER_ENTRY;
}

function isLive(block: usize): bool {
  return load<u32>(block, ENTRY_ORIGIN_LENGTH) !== 0;
}

/** The entry of exactly this origin, which then counts as just used, or NO_ENTRY. */
export function lookUp(origin: usize, length: usize, hash: u32): usize {
  let entry = load<usize>(slotOf(hash));
  for (; entry !== NO_ENTRY; entry = load<usize>(entry, ENTRY_NEXT)) {
    const sameLength = load<usize>(entry, ENTRY_ORIGIN_LENGTH) === length;
    if (sameLength && Bytes.equal(entry + ENTRY_ORIGIN, origin, length)) {
      store<u32>(entry, tick, ENTRY_LAST_USED);
      break;
    }
  }
  return entry;
}

/** The entry of the origin in the input buffer, or NO_ENTRY. */
export function findOrigin(length: usize): usize {
  return lookUp(INPUT, length, hashOrigin(INPUT, length));
}

export function removeEntry(entry: usize): void {
  let link = slotOf(load<u32>(entry, ENTRY_HASH));
  while (load<usize>(link) !== entry) link = load<usize>(link) + ENTRY_NEXT;
  store<usize>(link, load<usize>(entry, ENTRY_NEXT));
  release(entry);
}

function release(entry: usize): void {
  store<u32>(entry, 0, ENTRY_ORIGIN_LENGTH);
  chargedBytes -= chargeOf(entry);
  count--;
}

/**
 * Adds the origin in the input buffer, which must be absent, with room for the host to fill. Gives
 * NO_ENTRY if that alone is over the budget. Any other entry may move or go.
 */
export function addOrigin(length: usize, payloadBytes: usize): usize {
  const size = ENTRY_ORIGIN + length + payloadBytes;
  const charge = size + TABLE_BYTES_PER_ENTRY;
  if (charge > budget) return NO_ENTRY;
  const used = heapBytes();
  const isFull = max(used, chargedBytes) + charge > budget;
  if (isFull || count > slotMask || used / 2 > chargedBytes + TOLERATED_WASTE) sweep(charge);

  const entry = top;
  reserve(entry + size);
  setTop(entry + size);
  store<usize>(entry, size, ENTRY_SIZE);
  store<u32>(entry, hashOrigin(INPUT, length), ENTRY_HASH);
  store<usize>(entry, length, ENTRY_ORIGIN_LENGTH);
  memory.copy(entry + ENTRY_ORIGIN, INPUT, length);
  link(entry);
  count++;
  chargedBytes += charge;
  store<u32>(entry, tick, ENTRY_LAST_USED);
  bytesSinceTick += charge;
  if (bytesSinceTick >= budget / TICKS_PER_BUDGET) {
    bytesSinceTick = 0;
    tick++;
  }
  return entry;
}

function link(entry: usize): void {
  const slot = slotOf(load<u32>(entry, ENTRY_HASH));
  store<usize>(entry, load<usize>(slot), ENTRY_NEXT);
  store<usize>(slot, entry);
}

function sweep(incoming: usize): void {
  // Reserved first, so that running out of memory leaves the table as it was.
  reserve(HEAP + chargedBytes + ENTRY_ORIGIN + TABLE_BYTES_PER_ENTRY);
  const target = budget - budget / FREE_SHARE;
  const room = target - min(incoming, target);
  if (chargedBytes > room) evict(chargedBytes - room);

  let end = HEAP;
  for (let block = HEAP; block < top; ) {
    const size = load<usize>(block, ENTRY_SIZE);
    if (isLive(block)) {
      if (end !== block) memory.copy(end, block, size);
      end += size;
    }
    block += size;
  }

  const slotCount = (<usize>1) << powerOfTwoBits(2 * count);
  const tableSize = ENTRY_ORIGIN + 4 * slotCount;
  memory.fill(end, 0, tableSize);
  store<usize>(end, tableSize, ENTRY_SIZE);
  slots = end + ENTRY_ORIGIN;
  slotMask = <u32>slotCount - 1;
  setTop(end + tableSize);
  for (let entry = HEAP; entry < end; entry += load<usize>(entry, ENTRY_SIZE)) link(entry);
}

function ageOf(entry: usize): usize {
  return min<usize>(tick - load<u32>(entry, ENTRY_LAST_USED), AGES - 1);
}

/** Releases at least `bytes` of entries, the least lately used first. */
function evict(bytes: usize): void {
  memory.fill(BYTES_BY_AGE, 0, 4 * AGES);
  for (let block = HEAP; block < top; block += load<usize>(block, ENTRY_SIZE)) {
    if (!isLive(block)) continue;
    const total = BYTES_BY_AGE + 4 * ageOf(block);
    store<usize>(total, load<usize>(total) + chargeOf(block));
  }
  // All entries older than the cutoff go, and of those at it, as many as `bytes` still asks for.
  let cutoff = AGES - 1;
  while (load<usize>(BYTES_BY_AGE + 4 * cutoff) < bytes) {
    bytes -= load<usize>(BYTES_BY_AGE + 4 * cutoff--);
  }
  for (let block = HEAP; block < top; block += load<usize>(block, ENTRY_SIZE)) {
    if (!isLive(block) || ageOf(block) < cutoff) continue;
    if (ageOf(block) === cutoff) {
      if (bytes === 0) continue;
      bytes -= min(bytes, chargeOf(block));
    }
    release(block);
  }
}
