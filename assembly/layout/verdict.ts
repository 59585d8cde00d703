export const DISALLOWED: i32 = 0;
export const ALLOWED: i32 = 1;
export const INVALID: i32 = 3;
/** Never shown to callers: only the platform's URL parser can tell what this URL means. */
export const NEEDS_URL_PARSER: i32 = 4;
/** Never shown to callers, who get `Unknown`. */
export const EXPIRED: i32 = 2;
