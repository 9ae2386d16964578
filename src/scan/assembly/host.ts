// The caller knows the large tables (entities, Unicode, URLs). The scanner asks once and remembers the answer.

/** Writes the character reference that starts this span, or a plain `&`, as the eight bytes that protocol.ts describes. */
export declare function decodeEntity(start: usize, end: usize, into: usize): void;

/** SEPARATOR, IDEOGRAPH or the code point in lower case. */
export declare function classifyCharacter(code: u32): u32;

/** The caller's number for the URL in this span, or -1 if it is none. */
export declare function resolveHref(start: usize, end: usize): i32;
