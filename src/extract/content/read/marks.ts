// The class names and roles by which site engines and highlighters say what an element is. Each pattern needs a word in
// CONVENTION_WORDS. A mark alone removes only what a sighted reader never sees; the rest must also look like what it is called.
import { RecentMap } from '../../../base/recent-map.ts';
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag, namesIn } from '../../flat/names.ts';

const ALERT_WORDS = 'note|notice|info|tip|hint|important|warning|warn|caution|danger|attention|error|success|seealso';

export enum Mark {
  unseen = 1 << 0,
  control = 1 << 1,
  lineNumber = 1 << 2,
  codeLine = 1 << 3,
  added = 1 << 4,
  removed = 1 << 5,
  codeBlock = 1 << 6,
  formula = 1 << 7,
  typeset = 1 << 8,
  display = 1 << 9,
  alertFamily = 1 << 10,
  alertKind = 1 << 11,
  footnote = 1 << 12,
  backlink = 1 << 13,
  signature = 1 << 14,
  prototype = 1 << 15,
  tabList = 1 << 16,
  tabPanel = 1 << 17,
  raised = 1 << 18,
  lowered = 1 << 19,
  table = 1 << 20,
  section = 1 << 21,
  tabSet = 1 << 22,
  codeLabel = 1 << 23,
  tabLabel = 1 << 24,
  verbatim = 1 << 25,
  signatureBox = 1 << 26,
  callout = 1 << 27,
  struck = 1 << 28,
}

type MarkName = keyof typeof Mark;

/** Each is tried on every name in the class. */
const CLASS_PATTERNS: Record<MarkName, string> = {
  unseen: [
    'sr-only|visually-?hidden(?:-focusable)?|screen-reader-(?:text|only)|show-for-sr|a11y-hidden|material-(?:icons|symbols)\\S*',
    'boring|ttc|mw-jump-link|twoslash-(?:popup-container|completion-list)',
  ].join('|'),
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
  alertFamily: 'admonition\\S*|\\S+-admonition|callout\\S*|alert|markdown-alert|custom-block|notecard|starlight-aside|blockquote-tag',
  alertKind: ALERT_WORDS,
  footnote: '\\S*(?:foot|end)notes?\\S*|fn-text|references|reflist',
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
  /** A block whose style sheet keeps its white space. */
  verbatim: '(?:ltx_)?lstlisting|verbatim',
  signatureBox: 'functionHeader',
  /** A number that stands before a line of code, and that a style sheet moves to its end. */
  callout: 'code-annotation-anchor',
  struck: 'line-through|ltx_ulem_sout',
};

const PATTERNS = namesIn(Mark).map((name) => new RegExp(`^(?:${CLASS_PATTERNS[name]})$`, 'i'));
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

const marksByName = new RecentMap<string, number>(5000);

function learn(name: string): number {
  const marks = ANY_PATTERN.test(name) ? PATTERNS.reduce((found, pattern, bit) => (pattern.test(name) ? found | (1 << bit) : found), 0) : 0;
  marksByName.set(name, marks);
  return marks;
}

function marksOfClass(names: string): number {
  let marks = 0;
  for (const name of names.slice(0, LONGEST_CLASS).split(/\s+/)) {
    if (name.length <= LONGEST_NAME) marks |= marksByName.get(name) ?? learn(name);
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
