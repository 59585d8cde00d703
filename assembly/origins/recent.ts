// About half of all origins serve the very bytes that another did: a hosting firm's or a framework's
// default. So the table keeps some recent bodies with their digests, and does not parse those again.
//
//   | slot | slot | ... | memo | memo | ...      (all forgotten when the memos fill their room)
//
// A slot is | u32 address of a memo, or zero | u32 sample of the last body that missed it |.
// A memo is | u32 length of the body | body | digest |.

import { Bytes, WORD } from "../bytes";
import { reserve } from "../heap";
import { HALF_BITS } from "../layout/bits";
import { DIGEST_SIZE } from "../layout/entry";
import { FIRST_BLOCK, RECENT_BODIES } from "./block";

const SLOT_BITS: u32 = 12;
const SLOT_BYTES: usize = 8;
const SLOT_LAST_SAMPLE: usize = 4;
const FIRST_MEMO: usize = RECENT_BODIES + (SLOT_BYTES << (<usize>SLOT_BITS));
const MEMO_BODY: usize = 4;
const NO_MEMO: usize = 0;
/** Longer bodies seldom repeat, and would push out many that do. */
const LONGEST_BODY: usize = 32768;
const LONGEST_MEMO: usize = 2 * LONGEST_BODY;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

let memosEnd: usize = FIRST_MEMO;

export function mayBeRecent(length: usize): bool {
  return length >= WORD && length <= LONGEST_BODY;
}

/** A slot holds one memo, and bodies are compared in full, so a sample of the body is hash enough. */
function sampleOf(body: usize, length: usize): u32 {
  const last = length - WORD;
  const middle = (load<u64>(body + last / 2) + <u64>length) * MULTIPLIER;
  return <u32>(((middle + load<u64>(body + last)) * MULTIPLIER) >> HALF_BITS);
}

function slotOf(sample: u32): usize {
  return RECENT_BODIES + <usize>(sample >> (32 - SLOT_BITS)) * SLOT_BYTES;
}

/** Copies the digest of this very body to `digest`, and says whether there was one. */
export function recall(body: usize, length: usize, digest: usize): bool {
  const memo = load<usize>(slotOf(sampleOf(body, length)));
  if (memo === NO_MEMO || load<usize>(memo) !== length) return false;
  if (!Bytes.equal(memo + MEMO_BODY, body, length)) return false;
  const kept = memo + MEMO_BODY + length;
  const size = load<usize>(kept, DIGEST_SIZE);
  reserve(digest + size);
  Bytes.append(digest, kept, size);
  return true;
}

/** Most bodies come only once, so a body gets a memo when its sample comes for the second time. */
export function remember(body: usize, length: usize, digest: usize): void {
  const sample = sampleOf(body, length);
  const slot = slotOf(sample);
  const isRepeat = load<u32>(slot, SLOT_LAST_SAMPLE) === sample;
  store<u32>(slot, sample, SLOT_LAST_SAMPLE);
  const digestSize = load<usize>(digest, DIGEST_SIZE);
  const size = MEMO_BODY + length + digestSize;
  if (!isRepeat || size > LONGEST_MEMO) return;
  if (memosEnd + size > FIRST_BLOCK) forgetMemos();
  store<usize>(slot, memosEnd);
  store<usize>(memosEnd, length);
  memory.copy(memosEnd + MEMO_BODY, body, length);
  memory.copy(memosEnd + MEMO_BODY + length, digest, digestSize);
  memosEnd += size;
}

function forgetMemos(): void {
  for (let slot = RECENT_BODIES; slot < FIRST_MEMO; slot += SLOT_BYTES) store<usize>(slot, NO_MEMO);
  memosEnd = FIRST_MEMO;
}
