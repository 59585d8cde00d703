// Says where a segment first occurs in a path, in one step for each byte of the segment. It is the
// smallest automaton that accepts every substring of the path (Blumer and others, 1985), so a walk
// that runs off it has proved that the segment is absent, however repetitive the two are.

import { reserve } from "../heap";

export const ABSENT: usize = usize.MAX_VALUE;

/** Stands for all the substrings that end at the same places of the path. */
@unmanaged
class State {
  longest: usize = 0;
  /** Where those substrings first end, counted from the path's start. */
  firstEnd: usize = 0;
  /** The state of the longest suffix that also ends somewhere else. */
  shorter: State | null = null;
  edges: Edge | null = null;
}

@unmanaged
class Edge {
  byte: u32 = 0;
  to: State = changetype<State>(0);
  next: Edge | null = null;
}

const MOST_BYTES_PER_PATH_BYTE: usize = 2 * offsetof<State>() + 3 * offsetof<Edge>();

let free: usize = 0;

/** Builds the automaton at `address`, where its first state then lies. */
export function buildSuffixAutomaton(address: usize, path: usize, end: usize): void {
  reserve(address + MOST_BYTES_PER_PATH_BYTE * (end - path + 1));
  free = address;
  const start = newState(0, 0, null);
  let whole = start;
  for (let length: usize = 1; length <= end - path; length++) {
    const byte = load<u8>(path + length - 1);
    let suffix: State | null = whole;
    whole = newState(length, length, start);
    while (suffix !== null && edgeOf(suffix, byte) === null) {
      addEdge(suffix, byte, whole);
      suffix = suffix.shorter;
    }
    if (suffix !== null) whole.shorter = stateAfter(suffix, byte);
  }
  assert(free <= address + MOST_BYTES_PER_PATH_BYTE * (end - path + 1), "the automaton overran");
}

/** The state whose longest substring is that of `suffix` and one more byte, split off if need be. */
function stateAfter(suffix: State, byte: u32): State {
  const old = changetype<Edge>(edgeOf(suffix, byte)).to;
  if (old.longest === suffix.longest + 1) return old;
  const split = newState(suffix.longest + 1, old.firstEnd, old.shorter);
  let copied = old.edges;
  while (copied !== null) {
    addEdge(split, copied.byte, copied.to);
    copied = copied.next;
  }
  old.shorter = split;
  let state: State | null = suffix;
  while (state !== null) {
    const edge = changetype<Edge>(edgeOf(state, byte));
    if (edge.to !== old) break;
    edge.to = split;
    state = state.shorter;
  }
  return split;
}

/** Where the segment first starts, counted from the path's start, or ABSENT. */
export function firstOccurrence(automaton: usize, segment: usize, length: usize): usize {
  let state = changetype<State>(automaton);
  for (let index: usize = 0; index < length; index++) {
    const edge = edgeOf(state, load<u8>(segment + index));
    if (edge === null) return ABSENT;
    state = edge.to;
  }
  return state.firstEnd - length;
}

function edgeOf(state: State, byte: u32): Edge | null {
  let edge = state.edges;
  while (edge !== null && edge.byte !== byte) edge = edge.next;
  return edge;
}

function newState(longest: usize, firstEnd: usize, shorter: State | null): State {
  const state = changetype<State>(free);
  free += offsetof<State>();
  state.longest = longest;
  state.firstEnd = firstEnd;
  state.shorter = shorter;
  state.edges = null;
  return state;
}

function addEdge(from: State, byte: u32, to: State): void {
  const edge = changetype<Edge>(free);
  free += offsetof<Edge>();
  edge.byte = byte;
  edge.to = to;
  edge.next = from.edges;
  from.edges = edge;
}
