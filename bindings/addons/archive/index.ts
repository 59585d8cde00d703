export { type Lines, type SplitLinesOptions, splitLines } from "./bytes.js";
export type { SavedFile } from "./files.js";
export { otherFormat, savedKind } from "./formats.js";
export type { OnProblem, Problem } from "./problems.js";
export { type CaptureRecord, type SavedOptions, savedAnswers, savedCaptures } from "./saved.js";
export { fileStore } from "./store.js";
