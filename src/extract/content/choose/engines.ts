// Where the engines that make manuals and wikis put a page's content. Their word spares the model, and is truer than its guess.
import { type FlatDocument, NO_NODE, type Node, perDocument } from '../../flat/document.ts';
import { metaTagsOf } from '../../flat/head.ts';
import { Flag, Tag, type TagName } from '../../flat/names.ts';
import type { Selection } from '../read/reader.ts';

/** Each selector is a tag, a `.class`, an `#id` or an `[attribute=value]`, or a tag and one of the others. `|` parts alternative names. */
interface Engine {
  /** Found in the page's `generator`, in its opening comment, or in the file name of a script or a style sheet. */
  sign: RegExp;
  /** The first of these that a page has. Themes that have none are left to the model. */
  content?: string;
  /** The page's title, where it stands outside the content. */
  title?: string;
  /** What the engine puts inside those and is no part of it. */
  chrome?: string;
}

const ENGINES: Engine[] = [
  {
    sign: /^(?:sphinx|docutils|doctools\.js|documentation_options\.js|sphinx_highlight\.js)/i,
    content:
      '[itemprop=articleBody] article[role=main] article.bd-article article.md-content__inner div.body div[role=main] div#main-content',
    chrome: 'div.prompt',
  },
  {
    sign: /^(?:mkdocs|zensical|theme_extra\.css)/i,
    content: 'article.md-content__inner [itemprop=articleBody] div[role=main]',
    chrome: '.md-content__button|md-source-file|md-feedback',
  },
  { sign: /^doxygen/i, content: 'div.contents', title: 'div.title', chrome: 'div.levels|ingroups span.icona|arrow' },
  { sign: /^rustdoc/i, content: '#main-content #main', chrome: 'summary.hideme' },
  { sign: /^(?:mdbook|book(?:-\w+)?\.js)/i, content: 'main' },
  { sign: /^(?:java|groovy)doc/i, content: 'main body', chrome: 'div.table-tabs|topNav|subNav|bottomNav p.legalCopy' },
  {
    sign: /^(?:docbook|gtk-doc|publican)/i,
    content:
      'div.set|book|part|reference|article|preface|chapter|appendix|section|sect\\d|refentry|glossary|bibliography|index|legalnotice|footnotes',
    chrome: 'div.navheader|navfooter|spirit-nav table.navigation ul.docnav',
  },
  { sign: /^(?:makeinfo|texi2(?:any|html))/i, content: 'body', chrome: 'div.header table.header .nav-panel' },
  { sign: /^asciidoc(?:tor)? /i, content: 'body', chrome: '#footer div.toc2' },
  { sign: /^antora/i, content: 'article.doc', chrome: 'nav.pagination' },
  { sign: /^docusaurus/i, content: '.theme-doc-markdown' },
  { sign: /^vitepress/i, content: '.vp-doc', chrome: 'span.lang' },
  { sign: /^vuepress/i, content: '.theme-default-content' },
  { sign: /^starlight/i, content: '.sl-markdown-content', title: 'h1' },
  { sign: /^(?:gitbook|honkit)/i, content: '.markdown-section' },
  { sign: /^quarto\b/i, content: 'main#quarto-document-content', title: 'h1.title', chrome: '#TOC .toc-actions' },
  { sign: /^latexml\b/i, content: '.ltx_page_content' },
  { sign: /^gi-docgen|^urlmap\.js/i, content: 'section#main' },
  { sign: /^(?:exdoc|haddock|linuwial\.css|ocean\.css)/i, content: '#content', chrome: '#synopsis footer' },
  {
    sign: /^mediawiki/i,
    content: '#mw-content-text',
    title: '#firstHeading',
    chrome: '.navbox|vertical-navbox|t-navbar|printfooter|noprint|editsection #toc',
  },
  { sign: /^dokuwiki/i, content: 'div.page', chrome: '#dw__toc .secedit' },
  { sign: /^pydoctor/i, content: '#main', chrome: '#search-results-container|current-docs-container|showPrivate a.sourceLink' },
  { sign: /^nimdoc\./i, content: '#content', title: 'h1', chrome: 'a.link-seesrc' },
  { sign: /^(?:hevea|latex2html|tex4ht|groff|epydoc|pdoc|odoc|jsdoc|docfx|phpdocumentor|apache maven doxia)\b/i },
];

const ANY_SIGN = new RegExp(ENGINES.map(({ sign }) => sign.source).join('|'), 'i');
const SELECTOR = /^(\w*)(?:\.(.+)|#(.+)|\[(\w+)=(.+)\])?$/;
/** The assets that name an engine come early. */
const ASSETS_READ = 20;
const OPENING_BYTES = 1500;
/** The text that a frame has beside its links, in characters: this much, and this much more for each one in a link. */
const LONGEST_FRAME = 2000;
const FRAME_PER_LINK = 0.25;

interface Selector {
  /** -1 for any. */
  tag: number;
  attribute: string | undefined;
  value: RegExp;
  /** What an element must have for the attribute to be worth reading. */
  flag: number;
}

const FLAG_OF_ATTRIBUTE: Record<string, number> = { id: Flag.named, role: Flag.role, itemprop: Flag.annotated };
const parsed = new Map<string, Selector[]>();

function selectorsIn(written = ''): Selector[] {
  const selectors =
    parsed.get(written) ??
    (written.match(/\S+/g) ?? []).map((selector) => {
      const [, tag, className, id, name, value] = SELECTOR.exec(selector) ?? [];
      const attribute = className ? 'class' : id ? 'id' : name;
      return {
        tag: Tag[tag as TagName] ?? -1,
        attribute,
        value: new RegExp(`(?:^|\\s)(?:${className ?? id ?? value})(?:\\s|$)`),
        flag: FLAG_OF_ATTRIBUTE[attribute] ?? 0,
      };
    });
  parsed.set(written, selectors);
  return selectors;
}

/** The first `most` matches, from `within` on. */
function matches(document: FlatDocument, { tag, attribute, value, flag }: Selector, within: Node, most: number): Node[] {
  const { tag: tags, flags, classKey } = document;
  const classes = new Map<number, boolean>();
  const found: Node[] = [];
  const isByClass = attribute === 'class';
  for (let node = within, limit = document.end[within]; node < limit && found.length < most; node++) {
    if ((tag >= 0 && tags[node] !== tag) || (flags[node] & flag) !== flag || (isByClass && classKey[node] === 0)) continue;
    let isMatch = isByClass ? classes.get(classKey[node]) : undefined;
    if (isMatch === undefined) {
      isMatch = attribute === undefined || value.test(document.attribute(node, attribute) ?? '');
      classes.set(classKey[node], isMatch);
    }
    if (isMatch) found.push(node);
  }
  return found;
}

function first(document: FlatDocument, selectors: string | undefined): Node {
  for (const selector of selectorsIn(selectors)) for (const node of matches(document, selector, document.body, 1)) return node;
  return NO_NODE;
}

function assetName(address: string): string {
  const path = address.split('?', 1)[0];
  return path.endsWith('.js') || path.endsWith('.css') ? path.slice(path.lastIndexOf('/') + 1) : '';
}

function signsOf(document: FlatDocument, tag: number, attribute: string): string[] {
  return document
    .all(tag)
    .slice(0, ASSETS_READ)
    .map((element) => assetName(document.attribute(element, attribute) ?? ''));
}

const engineNamedBy = (signs: string[]): Engine | undefined => {
  const sign = signs.find((written) => written !== '' && ANY_SIGN.test(written));
  return sign === undefined ? undefined : ENGINES.find((engine) => engine.sign.test(sign));
};

export const engineOf: (document: FlatDocument) => Engine | undefined = perDocument((document) => {
  const isGenerator = (meta: Node): boolean => document.attribute(meta, 'name')?.toLowerCase() === 'generator';
  const generators = metaTagsOf(document).has('generator') ? document.all(Tag.meta).filter(isGenerator) : [];
  return (
    engineNamedBy(generators.map((meta) => document.attribute(meta, 'content') ?? '')) ??
    engineNamedBy(signsOf(document, Tag.script, 'src')) ??
    engineNamedBy(signsOf(document, Tag.link, 'href')) ??
    engineNamedBy([/<!-- ?Generated (?:on [\w :]{1,40} )?by (\w+)/.exec(document.source.toString('latin1', 0, OPENING_BYTES))?.[1] ?? ''])
  );
});

/** A page may have several boxes in a row, such as entries and then their footnotes. */
function withLikeSiblings(document: FlatDocument, content: Node, selectors: string | undefined): Node[] {
  const isLike = (node: Node): boolean => selectorsIn(selectors).some((selector) => matches(document, selector, node, 1)[0] === node);
  const siblings = content === document.body ? [] : document.children(document.parent[content]);
  return [content, ...siblings.filter((node) => node > content && document.lengthOf(node) > 0 && isLike(node))];
}

/** A theme may give the usual name to another box, or to the first of many. A frame is mostly links. */
function missesMostProse(document: FlatDocument, content: Node): boolean {
  const proseIn = (element: Node): number => document.lengthOf(element) - document.linkLength[element];
  const outside = proseIn(document.body) - proseIn(content) - FRAME_PER_LINK * document.linkLength[document.body];
  return outside > LONGEST_FRAME && outside > document.lengthOf(content);
}

/** Enters the engine's chrome in `omitted`. Null if the page has no element that the engine is known to keep its content in. */
export function engineContent(document: FlatDocument, engine: Engine, omitted: Uint8Array): Selection | null {
  const content = first(document, engine.content);
  for (const selector of selectorsIn(engine.chrome)) {
    for (const node of matches(document, selector, document.body, document.size)) {
      // Themes put the name of a part on the page's wrapper too, to make room for that part.
      if (!document.holds(node, content)) omitted[node] = 1;
    }
  }
  if (content === NO_NODE || missesMostProse(document, content)) return null;
  const title = first(document, engine.title);
  const roots = withLikeSiblings(document, content, engine.content);
  return title !== NO_NODE && title < content ? { roots: [title, ...roots], omitted, title } : { roots, omitted };
}
