// From a path to its verdict. Whatever the prefilter does not settle ends in `searchChain`.

import { ALLOWED, DISALLOWED, ROBOTS_TXT_ALLOWED } from "../abi";
import { answer } from "../base/answer";
import { escapeRawBytes, hasRawByte } from "../base/escapes";
import { heap, INPUT } from "../base/memory";
import { Borrowing } from "../lower/borrow";
import { Focus } from "../lower/focus";
import { CLOSED_BY_DEFAULT, HAS_ESCAPES, HAS_NEXT, Image, IS_VETO } from "../lower/image";
import { lowerAgents } from "../lower/lower";
import { File } from "../parse/file";
import { Index } from "./indexes/index";
import { findInInput, Path, path, RESPELT_PATH } from "./path";
import { Prefilter } from "./prefilter";
import { Search } from "./search";

const SLASH_ROBOTS_DOT: u64 = 0x2e73746f626f722f; // "/robots."
const DOT_TXT: u32 = 0x7478742e; // ".txt"
const ROBOTS_TXT_LENGTH: usize = 11;

/** The search of a chain's first image for the path as it was given. It speaks for a path that is allowed. */
const firstSearch = changetype<Search>(memory.data(offsetof<Search>(), 8));
const laterSearch = changetype<Search>(memory.data(offsetof<Search>(), 8));

/** The verdict on the target in the input buffer. If it `explains`, it also answers with the reasons. */
export function judge(image: Image, length: usize, explains: bool): i32 {
  path.find(INPUT, INPUT + length, image.features);
  return judgePath(image, path, explains);
}

/** The same from only the rules that this target needs. Nothing is kept. */
export function judgeOnce(file: File, length: usize, explains: bool): i32 {
  findInInput(length, file.features);
  path.finish(file.features);
  const image = lowerAgents(
    file,
    file.workArea,
    ASC_FEATURE_SIMD ? Focus.on(path.start, path.end, file.features) : null,
  );
  // A search may use the work area, so that must start past these rules until it is done.
  const top = heap.top;
  heap.top = image.last.end;
  const verdict = verdictOf(searchChain(image, path), explains);
  heap.top = top;
  return verdict;
}

/** The verdict on a path that is not finished. The prefilter finds no rule, so a verdict that `explains` does without it. */
export function judgePath(image: Image, path: Path, explains: bool): i32 {
  if (!explains && Prefilter.passes(image, path.start, path.end)) return ALLOWED;
  path.finish(image.features);
  return verdictOf(searchChain(image, path), explains);
}

function verdictOf(search: Search, explains: bool): i32 {
  if (explains) explain(search);
  return search.verdict;
}

/** Gives the first search of the chain that refuses the path, or else the very first. */
export function searchChain(image: Image, path: Path): Search {
  const isAllowed = run(firstSearch, image, path.start, path.end);
  const goesOn = isAllowed && image.has(HAS_NEXT | HAS_ESCAPES);
  return goesOn && isRefusedLater(image, path.start, path.end) ? laterSearch : firstSearch;
}

function isRefusedLater(image: Image, start: usize, end: usize): bool {
  while (true) {
    // `/café` is requested as `/caf%C3%A9`, so it must not slip past a rule that is spelt that way.
    if (image.has(HAS_ESCAPES) && hasRawByte(start, end)) {
      if (!run(laterSearch, image, RESPELT_PATH, escapeRawBytes(RESPELT_PATH, start, end)))
        return true;
    }
    if (!image.has(HAS_NEXT)) return false;
    image = image.next;
    if (!run(laterSearch, image, start, end)) return true;
  }
}

/** Searches one image, and says whether it allows the path. */
function run(search: Search, image: Image, start: usize, end: usize): bool {
  search.begin(image, start, end);
  if (!(image.features & ROBOTS_TXT_ALLOWED && isRobotsTxt(start, end))) {
    Index.search(image, search);
    if (search.effortLeft < 0) search.finishWithPositionSets();
  }
  const isAllowed = select<bool>(
    search.favoursAllow,
    !image.has(CLOSED_BY_DEFAULT),
    search.rank !== 0,
  );
  search.verdict = isAllowed ? ALLOWED : DISALLOWED;
  return isAllowed;
}

function explain(search: Search): void {
  const isVetoed = search.verdict === DISALLOWED && search.image.has(IS_VETO);
  answer.path = search.path;
  answer.pathEnd = search.end;
  answer.member = search.verdict === DISALLOWED ? search.image.member : 0;
  answer.isVetoed = <u32>isVetoed;
  answer.vetoLine = isVetoed ? search.winner.line : 0;
  // A veto refuses by no Allow or Disallow of the file's, so the rule is the one that let the path be crawled.
  const ruling = isVetoed ? firstSearch : search;
  if (ruling.rank === 0 || ruling.image.has(IS_VETO)) answer.line = 0;
  else Borrowing.inFull(ruling.winner).describe();
}

function isRobotsTxt(start: usize, end: usize): bool {
  return (
    load<u64>(start) === SLASH_ROBOTS_DOT &&
    end - start === ROBOTS_TXT_LENGTH &&
    load<u32>(end - 4) === DOT_TXT
  );
}
