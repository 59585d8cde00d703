// What the bindings call on the origin table, besides the verdicts of peek.ts.

import { answer } from "../base/answer";
import { heap, INPUT, SLACK } from "../base/memory";
import {
  Block,
  BlockKind,
  bucketCells,
  CELLS_PER_PAGE,
  Entry,
  handles,
  NO_HANDLE,
  PAGE_BYTES,
  Pace,
  Page,
  PagedArray,
  Share,
} from "./blocks";
import { buckets } from "./buckets";
import { Draft, indexDraft } from "./draft";
import { entries, LARGE_SHARE_DIVISOR } from "./entries";
import { ring } from "./ring";
import { LARGE_BYTES, shares } from "./shares";

/** The first page of buckets and of handles, which do not count against the caller's budget. */
const FREE_BYTES: usize = 2 * PAGE_BYTES;
const SHARES_PER_ENTRY: u32 = 2;

/** Starts an empty table. The input buffer holds the key of its hash. */
export function openTable(maxBytes: usize): void {
  ring.open(maxBytes + FREE_BYTES);
  supplyPage(bucketCells, 0);
  supplyPage(handles, 0);
  buckets.open(maxBytes, INPUT);
}

export function entryCount(): u32 {
  return entries.count;
}

export function tableBytes(): usize {
  return ring.liveBytes - FREE_BYTES;
}

export function evictionCount(): f64 {
  return entries.evictions;
}

/** Answers with the entry of the origin in the input buffer, and says whether there is one. */
export function findEntry(length: usize): bool {
  const entry = lookUp(INPUT, length, buckets.hashOf(INPUT, length));
  if (entry !== null) entry.describe();
  return entry !== null;
}

export function describeEntry(entry: Entry): void {
  entry.describe();
}

export function removeEntry(entry: Entry): void {
  entries.remove(entry);
}

/** Answers with an entry's sitemaps as the text, and its origin as the key. */
export function listSitemaps(entry: Entry): void {
  const share = Share.of(entry.sitemaps);
  answer.text = share.content;
  answer.textEnd = entry.sitemaps === NO_HANDLE ? share.content : share.contentEnd;
  answer.key = entry.origin;
  answer.keyEnd = entry.origin + entry.originLength;
}

export function setStanding(
  entry: Entry,
  expiresAt: f64,
  since: f64,
  retryAfterMs: u32,
  status: u16,
  flags: u16,
  failures: u8,
  refusal: u8,
): void {
  entry.expiresAt = expiresAt;
  entry.since = since;
  entry.status = status;
  entry.failures = failures;
  entry.flags = flags;
  entry.retryAfterMs = retryAfterMs;
  entry.refusal = refusal;
}

/** Grows the arrays for one more entry. It may evict, and it overwrites the work area. */
export function prepareForEntry(): void {
  supplyPage(handles, shares.lastHandle + SHARES_PER_ENTRY);
  while (buckets.areTooFew) {
    supplyPage(bucketCells, buckets.count);
    buckets.split();
  }
}

/** Says where the bindings should copy a draft that another instance made. */
export function stageDraft(size: usize): usize {
  heap.reserve(heap.top + SLACK + size);
  return heap.top + SLACK;
}

/**
 * Gives a draft's origin an entry, in place of any it had, or null if it is too large. The entry has
 * no standing yet. Any other entry may move or go.
 *
 * New blocks may overwrite the draft as they grow. It lies SLACK above the top, which is more than
 * their headers take, and its parts are copied in order, so none is overwritten before its turn.
 */
export function putEntry(draft: Draft, crawlDelay: f64, requestGap: f64): Entry | null {
  assert(draft.address >= heap.top + SLACK, "the draft is too near the top");
  const sitemapsStart = draft.sitemaps;
  const sitemapsSize = draft.sitemapsSize;
  const origin = draft.origin;
  const originLength = draft.originLength;
  const image = draft.image;
  const sitemapsHash = sitemapsSize === 0 ? 0 : shares.hashOfSitemaps(sitemapsStart, sitemapsSize);
  const imagesHash = shares.hashOfImages(image);
  const hash = buckets.hashOf(origin, originLength);
  // Three waits for memory, side by side.
  Block.prefetch(changetype<usize>(buckets.first(hash)));
  Block.prefetch(changetype<usize>(buckets.first(imagesHash)));
  Block.prefetch(changetype<usize>(buckets.first(sitemapsHash)));
  // Joined before the old entry goes, so that an unchanged file is not indexed again.
  let rules = shares.join(imagesHash, image.address, 0);
  if (rules === NO_HANDLE && !draft.isIndexed) indexDraft(draft);
  let sitemaps =
    sitemapsSize === 0 ? NO_HANDLE : shares.join(sitemapsHash, sitemapsStart, sitemapsSize);
  const old = lookUp(origin, originLength, hash);
  if (old !== null) entries.remove(old);

  const imagesSize = draft.imagesSize;
  const hasPace = !Number.isNaN(crawlDelay) || !Number.isNaN(requestGap);
  const entryBytes = offsetof<Entry>() + originLength + (hasPace ? offsetof<Pace>() : 0);
  const rulesBytes = rules === NO_HANDLE ? offsetof<Share>() + imagesSize : 0;
  const sitemapsBytes =
    sitemaps === NO_HANDLE && sitemapsSize > 0 ? offsetof<Share>() + sitemapsSize : 0;
  const newBytes = entryBytes + rulesBytes + sitemapsBytes;
  const newLargeBytes =
    (rulesBytes > LARGE_BYTES ? rulesBytes : 0) + (sitemapsBytes > LARGE_BYTES ? sitemapsBytes : 0);
  if (!isAdmitted(newBytes, newLargeBytes, Share.of(rules).size + Share.of(sitemaps).size)) {
    shares.leave(rules);
    shares.leave(sitemaps);
    return null;
  }
  entries.makeRoom(newBytes, newLargeBytes);

  if (sitemapsBytes > 0)
    sitemaps = shares.add(ring.allocate(sitemapsBytes), sitemapsHash, sitemapsStart, sitemapsSize);
  // New rules go straight after the entry, so that a look-up finds their header in the same fetch.
  const entry = changetype<Entry>(ring.allocate(entryBytes + rulesBytes));
  memory.copy(entry.origin, origin, originLength);
  if (rulesBytes > 0)
    rules = shares.add(entry.address + entryBytes, imagesHash, image.address, imagesSize);
  entry.label(entryBytes, BlockKind.Entry);
  entry.hash = hash;
  entry.rules = rules;
  entry.sitemaps = sitemaps;
  entry.originLength = <u16>originLength;
  if (hasPace) {
    entry.pace.crawlDelay = crawlDelay;
    entry.pace.requestGap = requestGap;
  }
  entries.add(entry);
  return entry;
}

function lookUp(origin: usize, length: usize, hash: u32): Entry | null {
  return entries.find(buckets.first(hash), origin, length, hash);
}

/** Makes sure that a paged array reaches this cell. */
function supplyPage(array: PagedArray, index: u32): void {
  const owner = array.ownerOf(index);
  if (owner.value !== 0) return;
  entries.makeRoom(PAGE_BYTES, 0);
  const page = changetype<Page>(ring.allocate(PAGE_BYTES));
  page.label(PAGE_BYTES, BlockKind.Page);
  page.owner = owner;
  owner.value = page.address;
}

/** Whether eviction can make room. Large shares of over a quarter of the budget may evict only large ones. */
function isAdmitted(newBytes: usize, newLargeBytes: usize, joinedBytes: usize): bool {
  const pages =
    (shares.lastHandle + SHARES_PER_ENTRY) / CELLS_PER_PAGE +
    1 +
    (buckets.count - 1) / CELLS_PER_PAGE +
    1;
  const mustStay = pages * PAGE_BYTES + joinedBytes;
  const isTooLarge = newLargeBytes > ring.budget / LARGE_SHARE_DIVISOR;
  const staysAnyway = isTooLarge ? ring.liveBytes - shares.largeBytes : 0;
  return <u64>max(staysAnyway, mustStay) + <u64>newBytes <= <u64>ring.budget;
}
