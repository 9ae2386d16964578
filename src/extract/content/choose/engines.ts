// Where the engines that make manuals and wikis put a page's content. Their word spares the model, and is truer than its guess.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { metaTagsOf } from '../../flat/head.ts';
import { Flag, Tag } from '../../flat/names.ts';
import type { Selection } from '../read/reader.ts';

/** Each selector is a tag, a `.class`, an `#id` or an `[attribute=value]`, or a tag and one of the others. */
interface Engine {
  /** Found in the page's `generator`, or in the file name of a script or a style sheet. */
  sign: RegExp;
  /** The first of these that a page has. Themes that have none are left to the model. */
  content?: string;
  /** The page's title, where it stands outside the content. */
  title?: string;
  /** What the engine puts inside the content's element and is no part of it. */
  chrome?: string;
}

const ENGINES: Engine[] = [
  {
    sign: /^(?:sphinx|docutils|doctools\.js|documentation_options\.js|sphinx_highlight\.js)/i,
    content: '[itemprop=articleBody] article[role=main] article.bd-article article.md-content__inner div.body div[role=main]',
    chrome: '.md-content__button',
  },
  {
    sign: /^(?:mkdocs|zensical|theme_extra\.css)/i,
    content: 'article.md-content__inner [itemprop=articleBody] div[role=main]',
    chrome: '.md-content__button .md-source-file .md-feedback',
  },
  { sign: /^doxygen/i, content: 'div.contents', title: 'div.title', chrome: '.levels' },
  { sign: /^rustdoc/i, content: '#main-content #main', chrome: '.hideme' },
  { sign: /^(?:mdbook|book(?:-\w+)?\.js)/i, content: 'main' },
  { sign: /^javadoc/i, content: 'main', chrome: '.table-tabs' },
  { sign: /^(?:docbook|gtk-doc|publican)/i, chrome: '.navheader .navfooter table.navigation .spirit-nav .docnav' },
  { sign: /^(?:makeinfo|texi2(?:any|html))/i, content: 'body', chrome: 'div.header table.header .nav-panel' },
  { sign: /^asciidoc(?:tor)? /i, content: 'body', chrome: '#footer .toc2' },
  { sign: /^antora/i, content: 'article.doc', chrome: 'nav.pagination' },
  { sign: /^docusaurus/i, content: '.theme-doc-markdown' },
  { sign: /^vitepress/i, content: '.vp-doc', chrome: 'span.lang' },
  { sign: /^vuepress/i, content: '.theme-default-content' },
  { sign: /^starlight/i, content: '.sl-markdown-content', title: 'h1' },
  { sign: /^(?:gitbook|honkit)/i, content: '.markdown-section' },
  { sign: /^gi-docgen|^urlmap\.js/i, content: 'section#main' },
  { sign: /^(?:exdoc|haddock|linuwial\.css|ocean\.css)/i, content: '#content', chrome: '#synopsis footer' },
  {
    sign: /^mediawiki/i,
    content: '#mw-content-text',
    title: '#firstHeading',
    chrome: '.navbox .vertical-navbox .t-navbar #toc .printfooter .noprint .editsection',
  },
  { sign: /^dokuwiki/i, content: 'div.page', chrome: '#dw__toc .secedit' },
];

const ANY_SIGN = new RegExp(ENGINES.map(({ sign }) => sign.source).join('|'), 'i');
const SELECTOR = /^(\w*)(?:\.(.+)|#(.+)|\[(\w+)=(.+)\])?$/;
/** The assets that name an engine come early. */
const ASSETS_READ = 30;

interface Selector {
  tag: number | undefined;
  attribute: string | undefined;
  value: string;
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
      return { tag: Tag[tag as 'div'], attribute, value: className ?? id ?? value, flag: FLAG_OF_ATTRIBUTE[attribute] ?? 0 };
    });
  parsed.set(written, selectors);
  return selectors;
}

function* matches(document: FlatDocument, { tag, attribute, value, flag }: Selector, within: Node): Generator<Node> {
  const classes = new Map<number, boolean>([[0, false]]);
  for (let node = within; node < document.end[within]; node++) {
    if (document.tag[node] === Tag.text || (tag !== undefined && document.tag[node] !== tag) || (flag && !(document.flags[node] & flag)))
      continue;
    let isMatch =
      attribute === 'class'
        ? classes.get(document.classKey[node])
        : attribute === undefined || document.attribute(node, attribute) === value;
    if (isMatch === undefined) {
      isMatch = ` ${document.attribute(node, 'class')} `.includes(` ${value} `);
      classes.set(document.classKey[node], isMatch);
    }
    if (isMatch) yield node;
  }
}

function first(document: FlatDocument, selectors: string | undefined): Node {
  for (const selector of selectorsIn(selectors)) for (const node of matches(document, selector, document.body)) return node;
  return NO_NODE;
}

export function engineOf(document: FlatDocument): Engine | undefined {
  const generators = document.all(Tag.meta).filter((meta) => document.attribute(meta, 'name')?.toLowerCase() === 'generator');
  const signs = metaTagsOf(document).has('generator') ? generators.map((meta) => document.attribute(meta, 'content') ?? '') : [];
  const scripts = document
    .all(Tag.script)
    .slice(0, ASSETS_READ)
    .map((script) => document.attribute(script, 'src'));
  const sheets = document
    .all(Tag.link)
    .slice(0, ASSETS_READ)
    .map((link) => document.attribute(link, 'href'));
  for (const address of [...scripts, ...sheets]) {
    const name = address?.slice(address.lastIndexOf('/') + 1) ?? '';
    if (name.includes('.js') || name.includes('.css')) signs.push(name);
  }
  const sign = signs.find((written) => ANY_SIGN.test(written));
  return sign === undefined ? undefined : ENGINES.find((engine) => engine.sign.test(sign));
}

/** Enters the engine's chrome in `omitted`. Null if the page has no element that the engine is known to keep its content in. */
export function engineContent(document: FlatDocument, engine: Engine, omitted: Uint8Array): Selection | null {
  const content = first(document, engine.content);
  for (const selector of selectorsIn(engine.chrome)) {
    for (const node of matches(document, selector, content === NO_NODE ? document.body : content)) omitted[node] = 1;
  }
  if (content === NO_NODE) return null;
  const title = first(document, engine.title);
  return title !== NO_NODE && title < content ? { roots: [title, content], omitted, title } : { roots: [content], omitted };
}
