// Turns the staged file into images: first their rules alone, and then, if wanted, with an index.

import { HAS_ORIGINS, HAS_SHORTCUTS } from "../build";
import { fileEnd, reserve, setTop, top, workStart } from "../heap";
import { Image } from "../image";
import { ALLOW, GROUP_SELECTED, GROUP_WAS_LOWERED } from "../layout/directive";
import { ROBOTS_TXT_ALLOWED, WHOLE_PATH_CLASSES } from "../layout/features";
import {
  ALLOWS_EVERY_PATH,
  CHAIN_REFUSES_ALL,
  HAS_NEXT_IMAGE,
  IMAGE_FEATURES,
  IMAGE_RULE_COUNT,
  IMAGE_RULES,
  IMAGE_RULES_END,
  IMAGE_SIZE,
  IMAGE_TIER,
  IMAGE_TRAITS,
  MAX_LIST_RULES,
  OPEN_BY_DEFAULT,
  REFUSES_EVERY_PATH,
  TIER_HASH,
  TIER_LIST,
  TIER_VECTOR,
} from "../layout/image";
import { AGENTS, INPUT } from "../layout/memory";
import { buildHashIndex } from "../match/hash-index-build";
import { findPath, Path } from "../match/path";
import { judgeSpeltPath } from "../match/target";
import { buildVectorIndex, DOES_NOT_FIT } from "../match/vector-index";
import { Directive } from "../parse/directive";
import { Rule } from "../rule";
import { Previous } from "./borrow";
import { focusOn, nextInFocus } from "./focus";
import { addGate } from "./gate";
import {
  chooseName,
  firstGroup,
  initialsInFile,
  NO_MORE_AGENTS,
  nextAgent,
  Selected,
  STAR_NAME,
  selectGroups,
} from "./groups";
import { Lowered, lower } from "./lower";
import { lowerPlainRules, mayBePlain } from "./plain-rules";

/** Compiles the agents at AGENTS into a chain of images on the heap, and gives its address. */
export function compileAgents(features: u32): usize {
  return keep(indexChain(workStart, lowerAgents(workStart, features, false)));
}

/** The verdict on the target in the input buffer, from only the rules that it needs. Nothing is kept. */
export function judgeOnce(length: usize, features: u32): i32 {
  findPath(INPUT, INPUT + length, features);
  focusOn(Path.start, Path.end, features);
  const oldTop = top;
  // A hard match takes its work area from the top.
  setTop(lowerAgents(workStart, features, true));
  const verdict = judgeSpeltPath(workStart, Path.start, Path.end);
  setTop(oldTop);
  return verdict;
}

/** The same for the groups that the host has selected itself. */
export function compileSelected(features: u32): usize {
  return keep(indexChain(workStart, lowerSelected(workStart, features, false)));
}

/** Makes room on the heap for an image that the host kept a copy of. */
export function allocateImage(size: usize): usize {
  const address = top;
  reserve(address + size);
  setTop(address + size);
  return address;
}

function keep(end: usize): usize {
  if (top !== workStart) memory.copy(top, workStart, end - workStart);
  return allocateImage(end - workStart);
}

/**
 * Writes a chain with no index, and gives its end. Only the first agent to refuse a path, or else
 * the very first, is ever reported. So an agent is left out if it repeats one before it, can refuse
 * nothing, or comes after one that refuses everything.
 */
export function lowerAgents(start: usize, features: u32, focused: bool): usize {
  const initials = nextAgent(AGENTS) === NO_MORE_AGENTS ? u64.MAX_VALUE : initialsInFile();
  let last = start;
  let end = start;
  let hasStarImage = false;
  for (let agent = AGENTS; agent !== NO_MORE_AGENTS; agent = nextAgent(agent)) {
    if (chooseName(agent, initials, features) === STAR_NAME) {
      if (hasStarImage) continue;
      hasStarImage = true;
      selectGroups(STAR_NAME, features);
    }
    if (Selected.count === 1) {
      if (load<bool>(Selected.lastGroup, GROUP_WAS_LOWERED)) continue;
      store<bool>(Selected.lastGroup, true, GROUP_WAS_LOWERED);
    }
    const image = end;
    const imageEnd = lowerSelected(image, features, focused);
    if (image !== start) {
      if (Image.has(image, ALLOWS_EVERY_PATH)) continue;
      Image.addTraits(last, HAS_NEXT_IMAGE);
    }
    last = image;
    end = imageEnd;
    if (!Image.has(image, REFUSES_EVERY_PATH)) continue;
    if (!(features & ROBOTS_TXT_ALLOWED)) Image.addTraits(start, CHAIN_REFUSES_ALL);
    break;
  }
  return end;
}

/** Writes an image of the selected groups with no index, and gives its end. */
function lowerSelected(image: usize, features: u32, focused: bool): usize {
  reserve(image + IMAGE_RULES);
  Lowered.end = image + IMAGE_RULES;
  Lowered.count = 0;
  Lowered.disallowsSome = false;
  Lowered.disallowsAll = false;
  if (HAS_ORIGINS) Previous.headLength = 0;
  let holdsAllow = false;
  for (let group = firstGroup(); group < fileEnd; group = Directive.groupEnd(group)) {
    if (!load<bool>(group, GROUP_SELECTED)) continue;
    const end = Directive.groupEnd(group);
    for (let record = Directive.end(group); record < end; record = Directive.end(record)) {
      if (focused) record = nextInFocus(record, end);
      else if (HAS_ORIGINS && ASC_FEATURE_SIMD && inline.always(mayBePlain(record, features))) {
        record = lowerPlainRules(record, end, features);
      }
      if (record === end) break;
      const kind = Directive.kind(record);
      if (kind > ALLOW) continue;
      if (kind === ALLOW) holdsAllow = true;
      inline.always(lower(record, features));
    }
  }
  store<u32>(image, Lowered.end - image, IMAGE_SIZE);
  store<u32>(image, Lowered.end - image, IMAGE_RULES_END);
  store<u32>(image, Lowered.count, IMAGE_RULE_COUNT);
  store<u16>(image, features, IMAGE_FEATURES);
  store<u8>(image, TIER_LIST, IMAGE_TIER);
  store<u8>(image, traitsOfLowered(holdsAllow, features), IMAGE_TRAITS);
  // A build with no assertions would still make the call.
  if (!ASC_NO_ASSERT) assert(countRules(image) === Lowered.count, "the rules do not chain");
  return Lowered.end;
}

function traitsOfLowered(holdsAllow: bool, features: u32): u32 {
  if (holdsAllow && features & WHOLE_PATH_CLASSES) return 0;
  if (!Lowered.disallowsSome) return OPEN_BY_DEFAULT | ALLOWS_EVERY_PATH;
  const refusesAll = Lowered.disallowsAll && !holdsAllow;
  return refusesAll ? OPEN_BY_DEFAULT | REFUSES_EVERY_PATH : OPEN_BY_DEFAULT;
}

/** Gives each image of a chain its index, and gives the chain's new end. */
export function indexChain(start: usize, end: usize): usize {
  if (!Image.has(start, HAS_NEXT_IMAGE)) {
    addIndex(start);
    if (HAS_SHORTCUTS) addGate(start);
    return Image.end(start);
  }
  let copy = end;
  for (let image = start; image < end; image = Image.end(image)) {
    reserve(copy + (Image.end(image) - image));
    memory.copy(copy, image, Image.end(image) - image);
    copy = addIndex(copy);
  }
  memory.copy(start, end, copy - end);
  return start + (copy - end);
}

/** Gives the image's new end. */
function addIndex(image: usize): usize {
  if (!ASC_FEATURE_SIMD && load<u32>(image, IMAGE_RULE_COUNT) <= MAX_LIST_RULES) {
    return Image.end(image);
  }
  let end = ASC_FEATURE_SIMD ? buildVectorIndex(image) : DOES_NOT_FIT;
  store<u8>(image, end === DOES_NOT_FIT ? TIER_HASH : TIER_VECTOR, IMAGE_TIER);
  if (end === DOES_NOT_FIT) end = buildHashIndex(image);
  store<u32>(image, end - image, IMAGE_SIZE);
  return end;
}

function countRules(image: usize): u32 {
  let count: u32 = 0;
  for (let rule = image + IMAGE_RULES; rule < Rule.endOfAll(image); rule = Rule.next(rule)) count++;
  return count;
}
