// What the scanner and its caller agree on. Both compilers read this file, so it holds plain numbers only.

/** Options of a scan. */
export const WANT_ASSETS = 1;
export const WANT_ANCHOR_TEXT = 2;
export const IS_XML = 4;

/** The summary of a scan, as indexes of 32-bit numbers. A span takes two: its start (0 if absent) and its end. */
export const TITLE = 0;
export const BASE = 2;
export const CANONICAL = 4;
export const DIGEST_LOW = 6;
export const DIGEST_HIGH = 7;
export const SCRIPTS = 8;
export const PASSWORD_FIELDS = 9;
export const WORDS = 10;
export const SHINGLES = 11;
export const BLOCKS = 12;
export const PICTURES = 13;
export const REFERENCES = 14;
/** A bit for each kind of reference that the page has. */
export const KINDS = 15;
export const NOFOLLOW_LINKS = 16;
export const FIGURES = 17;
export const FIGURE_SUM = 18;
export const FIGURE_PARITY = 19;
export const SUMMARY_FIELDS = 20;

/** A reference is a span of the page that names URLs or rules. These are its fields. */
export const KIND = 0;
export const SPAN = 1;
export const FLAGS = 3;
export const ANCHOR_TEXT = 4;
export const REFERENCE_FIELDS = 6;

/** Kinds of reference. */
export const LINK = 1;
export const ASSET = 2;
export const REFRESH = 4;
export const SRCSET = 8;
export const STYLE_ATTRIBUTE = 16;
export const STYLE_SHEET = 32;
/** The span is the name of a meta tag whose content forbids something. */
export const ROBOTS = 64;
/** A data attribute in which lazy loaders keep a picture's address. */
export const LAZY_ASSET = 128;
export const SCRIPT_TEXT = 256;
export const IMPORT_MAP = 512;

/** Flags of a reference. */
export const NOFOLLOW = 1;
export const NOINDEX = 2;

/** Flags of a block of text. */
export const MOSTLY_LINKS = 1;
export const STAMP = 2;

/** What the caller says of a character; for any other that belongs in words, it gives the lower-case code point. */
export const SEPARATOR = 1;
export const IDEOGRAPH = 2;

/** A decoded entity is up to six bytes of UTF-8 and then these two bytes. */
export const ENTITY_LENGTH = 6;
/** In `&nbspword`, four bytes are left over. */
export const ENTITY_LEFT_OVER = 7;

/** Limits for one page. What lies beyond them still counts in `words` and the digest. */
export const MAX_REFERENCES = 250_000;
export const MAX_SHINGLES = 250_000;
export const MAX_BLOCKS = 50_000;
export const MAX_PICTURES = 10_000;
/** Of one tag. */
export const MAX_LISTED_ATTRIBUTES = 255;
