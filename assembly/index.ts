export * from "./core";
export { digest, indexDigest } from "./origins/digest";
export { removeEntry } from "./origins/entries";
export { peek, peekLines } from "./origins/peek";
export { contentOf } from "./origins/shares";
export {
  evictionCount,
  findOrigin,
  nameNewOrigin,
  openOrigins,
  originBytes,
  originCount,
  prepareForOrigin,
  putOrigin,
  stageDigest,
} from "./origins/table";
