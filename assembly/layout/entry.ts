// One origin in a RobotsCache:   | header | origin | image | sitemaps, parted by LF |

export const ENTRY_SIZE: usize = 0; // u32
export const ENTRY_NEXT: usize = 4; // u32, the next entry of the same table slot
export const ENTRY_HASH: usize = 8; // u32
export const ENTRY_LAST_USED: usize = 12; // u32
export const ENTRY_EXPIRES_AT: usize = 16; // f64
export const ENTRY_FAILING_SINCE: usize = 24; // f64
export const ENTRY_CRAWL_DELAY: usize = 32; // f64, NaN for none
export const ENTRY_ORIGIN_LENGTH: usize = 40; // u32, 0 marks a block that is no live entry
export const ENTRY_FAILURES: usize = 44; // u8
export const ENTRY_HAS_COPY: usize = 45; // u8
export const ENTRY_ORIGIN: usize = 46;

/** What an entry is charged for its share of the table, which has at most four slots for each. */
export const TABLE_BYTES_PER_ENTRY: usize = 16;
