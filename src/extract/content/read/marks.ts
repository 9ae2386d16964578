// The class names and roles by which site engines and highlighters say what an element is. Each pattern needs a word in
// CONVENTION_WORDS. A mark alone removes only what a sighted reader never sees; the rest must also look like what it is called.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag } from '../../flat/names.ts';

const ALERT_WORDS = 'note|notice|info|tip|hint|important|warning|warn|caution|danger|attention|error|success|seealso';

/** Each is tried on every name in the class. */
const CLASS_PATTERNS = {
  unseen:
    'sr-only|visually-?hidden(?:-focusable)?|screen-reader-text|show-for-sr|a11y-hidden|material-(?:icons|symbols)\\S*|boring|ttc|mw-jump-link',
  control: [
    'headerlink|(?:header|heading|doc)-anchor|anchorjs-link|hash-link|permalink|mark|anchor|srclink|src|source|viewcode-(?:link|back)',
    '(?:mw-)?editsection|mw-jump|skip-?(?:link|nav|to-\\S+)|copiable-\\S+|\\S*copy\\S*|\\S*clipboard\\S*|collapse-toggle',
  ].join('|'),
  lineNumber:
    '\\S*line-?(?:nos?|num(?:ber)?s?)\\S*|linenodiv|lnt?|\\S*gutter\\S*|listing_lines|blob-num\\S*|hljs-ln-n\\S*|number|num|rownum|gl',
  codeLine: 'line|(?:code|token|ec|cm|view|ace|crayon|CodeMirror|highlight)[-_]line|codeLine\\S*',
  added: 'add|added|ins|inserted|\\S*diff-?add\\S*|\\S+-addition',
  removed: 'remove|removed|del|deleted|\\S*diff-?(?:remove|del)\\S*|\\S+-deletion',
  codeBlock: [
    'fragment|highlight|code|code-?block|sourceCode|syntaxhighlighter|programlisting|screen|hljs',
    'language-\\S+|cm-content|CodeMirror-code|view-lines|ace_text-layer|crayon-pre',
  ].join('|'),
  formula:
    'math|maths|arithmatex|formula(?:Inl|Dsp)?|latex|tex|language-math|mwe-math-element|js-(?:inline|display)-math|katex(?:-display)?',
  typeset: 'MathJax(?:_\\w+)?|mjx-chtml|MJXc-display',
  display: 'display|\\S+-display|\\S+_Display|formulaDsp|js-display-math',
  alertFamily: 'admonition\\S*|\\S+-admonition|callout\\S*|alert|markdown-alert|custom-block|notecard|starlight-aside',
  alertKind: ALERT_WORDS,
  footnote: '\\S*(?:foot|end)notes?\\S*|references|reflist',
  backlink: '\\S*back(?:ref|link)\\S*|\\S*footnote-(?:back|return)\\S*|reversefootnote',
  signature: 'sig|sig-object|deffn|deftypefn|defvr|deftp',
  prototype: 'memproto|member-signature|type-signature',
  tabList: 'tabs|(?:nav|tab)-(?:tabs|list|nav|buttons|labels|headers?)|tablist|tabbed-labels',
  tabPanel: 'tab-?(?:pane|panel|item)|tabbed-block',
  raised: 'sup|superscript',
  lowered: 'subscript',
  table: 'summary-table',
  /** A `span` that its style sheet makes a block. */
  section: '(?:small-)?section-header|structfield',
  tabSet: '\\S*tab(?:bed)?-set|tabs-container|(?:vp-)?code-group',
  codeLabel: 'lang',
  tabLabel: '\\S*tab-label',
};

type MarkName = keyof typeof CLASS_PATTERNS;
const NAMES = Object.keys(CLASS_PATTERNS) as MarkName[];

export const Mark = Object.fromEntries(NAMES.map((name, bit) => [name, 1 << bit])) as Readonly<Record<MarkName, number>>;

const PATTERNS = NAMES.map((name) => new RegExp(`^(?:${CLASS_PATTERNS[name]})$`, 'i'));
const ANY_PATTERN = new RegExp(`^(?:${Object.values(CLASS_PATTERNS).join('|')})$`, 'i');
const MARK_OF_ROLE = new Map([
  ['table', Mark.table],
  ['grid', Mark.table],
  ['tablist', Mark.tabList],
  ['tabpanel', Mark.tabPanel],
  ['tab', Mark.tabLabel],
  ['doc-footnote', Mark.footnote],
  ['doc-endnote', Mark.footnote],
  ['doc-endnotes', Mark.footnote],
  ['doc-backlink', Mark.backlink],
]);
const LONGEST_CLASS = 500;
const LONGEST_NAME = 60;

function marksOfClass(names: string): number {
  let marks = 0;
  for (const name of names.slice(0, LONGEST_CLASS).split(/\s+/)) {
    if (name.length > LONGEST_NAME || !ANY_PATTERN.test(name)) continue;
    for (let bit = 0; bit < PATTERNS.length; bit++) if (PATTERNS[bit].test(name)) marks |= 1 << bit;
  }
  return marks;
}

/** The marks of one document's elements. */
export class Marks {
  private readonly byClass = new Map<number, number>();

  constructor(private readonly document: FlatDocument) {}

  of(element: Node): number {
    const { document } = this;
    const flags = document.flags[element];
    if (!(flags & (Flag.conventional | Flag.role))) return 0;
    const key = document.classKey[element];
    let marks = this.byClass.get(key);
    if (marks === undefined) {
      marks = marksOfClass(document.attribute(element, 'class') ?? '');
      this.byClass.set(key, marks);
    }
    return flags & Flag.role ? marks | (MARK_OF_ROLE.get(document.attribute(element, 'role') ?? '') ?? 0) : marks;
  }

  has(element: Node, marks: number): boolean {
    return (this.of(element) & marks) !== 0;
  }
}
