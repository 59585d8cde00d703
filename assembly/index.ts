export * from "./core";
export { addVeto, addVetoRule, indexDraft, makeDraft } from "./origins/draft";
export { judgeByEntry, peek, peekLines, peekTargets } from "./origins/peek";
export {
  describeEntry,
  entryCount,
  evictionCount,
  findEntry,
  listSitemaps,
  openTable,
  prepareForEntry,
  putEntry,
  removeEntry,
  setStanding,
  stageDraft,
  tableBytes,
} from "./origins/table";
export { skim } from "./parse/skim";
