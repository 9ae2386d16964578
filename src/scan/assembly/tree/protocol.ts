// What the tree builder and its caller agree on. Both compilers read this file, so it holds plain numbers only.

/** The columns of the table of nodes. `FlatDocument` says what each holds. */
export const TAG = 0;
export const FLAGS = 1;
export const PARENT = 2;
export const END = 3;
export const TEXT_START = 4;
export const TEXT_END = 5;
export const LINK_LENGTH = 6;
export const HINTS = 7;
export const CLASS_KEY = 8;
export const ATTRIBUTES = 9;
export const SOURCE_START = 10;
export const CONTENT_START = 11;
export const CONTENT_END = 12;
export const COLUMNS = 13;

/** An attribute is four numbers: that of its name (0 if it has none), and the places in the page of its name and of its value's two ends. */
export const ATTRIBUTE_FIELDS = 4;
/** The ATTRIBUTES column holds the first attribute's index, shifted by this, and their count. */
export const ATTRIBUTE_COUNT_BITS = 8;

/** The tables that the caller fills with names. */
export const TAG_TABLE = 0;
export const ATTRIBUTE_TABLE = 1;
export const WORD_TABLE = 2;

/** The tags that the builder knows by number. The caller numbers the rest. */
export const TEXT = 0;
export const UNKNOWN = 1;
export const HTML = 2;
export const HEAD = 3;
export const BODY = 4;
export const P = 5;
export const A = 6;
export const BR = 7;
export const LI = 8;
export const DD = 9;
export const DT = 10;
export const TABLE = 11;
export const TBODY = 12;
export const TR = 13;
export const SCRIPT = 14;
export const NOSCRIPT = 15;
export const TEMPLATE = 16;
export const SVG = 17;
export const MATH = 18;
export const PLAINTEXT = 19;
export const FORM = 20;
export const MAX_TAGS = 256;

/** The traits of a tag. It starts a new line. */
export const BLOCK = 1;
export const VOID = 1 << 1;
/** Its content is not markup. */
export const RAW = 1 << 2;
/** Its text is never shown. */
export const UNSEEN = 1 << 3;
export const PREFORMATTED = 1 << 4;
/** It may stand in the head. */
export const METADATA = 1 << 5;
export const CLOSES_P = 1 << 6;
/** Tags inside it close nothing outside it, unless they belong to a table. */
export const SCOPE = 1 << 7;
/** A new item inside it does not close an item outside it. */
export const ITEM_SCOPE = 1 << 8;
export const HEADING = 1 << 9;
export const TABLE_SECTION = 1 << 10;
export const CELL = 1 << 11;
/** Its start tag ends any SVG or MathML around it. */
export const LEAVES_FOREIGN = 1 << 12;
/** In SVG or MathML, its children are HTML again. */
export const HOLDS_HTML = 1 << 13;
/** Its start tag closes the current element, if that has this trait too. */
export const ALTERNATIVE = 1 << 14;
/** Its end tag counts even while a block is open inside it. */
export const FORMATTING = 1 << 15;
/** Its start tag closes an open element of the same name. */
export const NEVER_NESTS = 1 << 16;
export const ROW_GROUP = 1 << 17;
export const LIST = 1 << 18;
/** A block inside it does not close a paragraph outside it. */
export const PARAGRAPH_SCOPE = 1 << 19;

/** The flags of a node. The caller's attributes and words set more, within NODE_FLAGS. */
export const IS_BLOCK = 1;
export const HOLDS_BLOCK = 1 << 1;
/** By its `hidden` attribute or its `style`. */
export const IS_HIDDEN = 1 << 2;
export const HAS_HREF = 1 << 3;
export const IS_SHADOW_ROOT = 1 << 4;
/** Its `style` keeps white space. */
export const KEEPS_SPACES = 1 << 5;
/** Its `style` makes it a superscript, or a subscript. */
export const IS_RAISED = 1 << 6;
export const IS_LOWERED = 1 << 7;
/** Its `style` keeps it out of what is copied. */
export const IS_UNSELECTABLE = 1 << 8;
/** Of a text: it has a tab, a line feed or one of the signs that Markdown or TeX read. Most texts have none, and need no closer look. */
export const HAS_SIGNS = 1 << 9;
/** Its `style` draws a line through it or over it. */
export const IS_LINED = 1 << 10;
/** Its `style` makes it a block. */
export const IS_SET_APART = 1 << 11;
export const NODE_FLAGS = (1 << 24) - 1;

/** Beside the flags that it sets, what the builder does with an attribute. */
export const GIVES_HINTS = 1 << 24;
export const IS_CLASS = 1 << 25;
export const IS_ID = 1 << 26;
export const IS_STYLE = 1 << 27;
/** Beside the flags that it sets, a word that makes the rest of a class name say nothing, as `has` does in `has-sidebar`. */
export const MUTES = 1 << 24;
/** A word that counts also as the start or the end of a longer one, as in `leftsidebar`. */
export const COMPOUNDS = 1 << 25;

export const IS_XML = 1;
/** Elements nested deeper become siblings, as in a browser. So code that reads the tree may recurse. */
export const MAX_DEPTH = 256;
