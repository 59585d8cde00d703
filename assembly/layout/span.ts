// One line as the tokenizer saw it: u32 fields at SPAN, offsets from the start of the body.

export const SPAN_KIND: usize = 0;
export const SPAN_START: usize = 4;
export const SPAN_KEY_START: usize = 8;
export const SPAN_KEY_END: usize = 12;
export const SPAN_VALUE_START: usize = 16;
export const SPAN_VALUE_END: usize = 20;
/** Where a comment, a NUL or the line limit ends the content. */
export const SPAN_CONTENT_END: usize = 24;
export const SPAN_END: usize = 28;
