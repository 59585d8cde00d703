import { GROUP_SIZE, KIND_BITS, KIND_MASK, TEXT, TEXT_LENGTH } from "../layout/directive";

/** Reads and writes the records of layout/directive.ts. */
export class Directive {
  @inline static kind(record: usize): u32 {
    return load<u32>(record) & KIND_MASK;
  }

  @inline static line(record: usize): u32 {
    return load<u32>(record) >> KIND_BITS;
  }

  /** The end of the record's text, where the next record starts. */
  @inline static end(record: usize): usize {
    return record + TEXT + <usize>load<u16>(record, TEXT_LENGTH);
  }

  @inline static groupEnd(group: usize): usize {
    return group + <usize>load<u32>(group, GROUP_SIZE);
  }

  /** Completes a record whose text ends at `end`, and gives `end`. */
  @inline static close(record: usize, end: usize, kind: u32, line: u32): usize {
    store<u32>(record, (line << KIND_BITS) | kind);
    store<u16>(record, end - record - TEXT, TEXT_LENGTH);
    return end;
  }
}
