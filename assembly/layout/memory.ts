// The files of layout/ hold only constants, so that the bindings import the same definitions.
//
//   0        INPUT      VERDICTS    REFERRALS   PATH     PREFIX_STATES  HEAP        top
//   | static | targets, | one byte  | lines for | a path | for the hash | images or | work area,
//   | data   | or a     | for each  | the URL   | being  | index        | origins   | grown on
//   |        | body     | line      | parser    | respelt|              |           | demand

export const MAX_TARGET_BYTES: usize = 65536;
export const MAX_LINE_BYTES: usize = 16663;

/** Vector loops read, and copies write, up to this far past the end of their data. */
export const SLACK: usize = 256;

const ESCAPE_BYTES: usize = 3;

/** Static data must end below this, which the debug build asserts. */
export const INPUT: usize = 16384;
export const INPUT_BYTES: usize = 2 * MAX_TARGET_BYTES;
export const VERDICTS: usize = INPUT + INPUT_BYTES + SLACK;
/** u32 offsets from INPUT, one for each NEEDS_URL_PARSER. Such a line has two bytes or more. */
export const REFERRALS: usize = VERDICTS + INPUT_BYTES + SLACK;
export const PATH: usize = REFERRALS + 4 * (INPUT_BYTES / 2) + SLACK;
export const PREFIX_STATES: usize = PATH + ESCAPE_BYTES * MAX_TARGET_BYTES + SLACK;
export const HEAP: usize = PREFIX_STATES + MAX_TARGET_BYTES;

/** No path is in use while groups are selected, so the agent's name borrows that buffer. */
export const AGENT_NAME: usize = PATH;
/** Likewise, the report of one line for the syntax tree borrows the verdicts' buffer. */
export const SPAN: usize = VERDICTS;
