// Manuals in Debian, where a selector says what is content. The public sets have almost no index pages or short pages.
import fs from 'node:fs';
import path from 'node:path';
import { hashText } from '../../src/base/hash.ts';
import type { FlatDocument } from '../../src/extract/flat/document.ts';
import { parseBody } from '../../src/extract/flat/parse.ts';
import { selectElements } from '../../src/extract/flat/select.ts';
import { unpackDebian } from '../peers/install.ts';

export interface Manual {
  engine: string;
  debian: string;
  content: string;
  /** What is in `content` and is none. */
  chrome?: string;
  /** The model is not trained on it, nor on any manual of its engine and theme. */
  heldOut?: boolean;
}

export const MANUALS: Manual[] = [
  { engine: 'Sphinx', debian: 'python3.11-doc', content: 'div.body' },
  { engine: 'Sphinx, classic', debian: 'cmake-doc', content: 'div.body' },
  { engine: 'Sphinx, Read the Docs', debian: 'python-attr-doc', content: '[itemprop=articleBody]' },
  { engine: 'DocBook', debian: 'postgresql-doc-15', content: 'body', chrome: '.navheader, .navfooter' },
  { engine: 'DocBook, Boost', debian: 'libboost1.74-doc', content: 'body > div[class]', chrome: '.spirit-nav' },
  { engine: 'DocBook, Japanese', debian: 'debian-reference-ja', content: 'body', chrome: '.navheader, .navfooter' },
  { engine: 'Doxygen', debian: 'libeigen3-doc', content: '.contents, .headertitle', chrome: '.levels' },
  { engine: 'Node.js', debian: 'nodejs-doc', content: '#apicontent' },
  { engine: 'MkDocs', debian: 'mkdocs-doc', content: '[role=main]' },
  { engine: 'Javadoc', debian: 'libcommons-lang3-java-doc', content: 'main' },
  { engine: 'Texinfo', debian: 'maxima-doc', content: 'body', chrome: 'div.header' },
  { engine: 'Apache', debian: 'apache2-doc', content: '#page-content', chrome: '#quickview, .toplang' },
  { engine: 'SQLite', debian: 'sqlite3-doc', content: 'body', chrome: 'body > .nosearch:first-of-type' },
  { engine: 'Haddock', debian: 'libghc-aeson-doc', content: '#content', chrome: '#synopsis, #table-of-contents' },
  { engine: 'LaTeX2HTML', debian: 'gnuplot-doc', content: 'body', chrome: '.navigation' },
  { engine: 'Scribble', debian: 'racket-doc', content: '.main', chrome: '.navsettop, .navsetbottom, .versionbox' },
  { engine: 'Exim', debian: 'exim4-doc-html', content: '#chapter' },
  { engine: 'Sphinx, Django', debian: 'python-django-doc', content: '#yui-main', heldOut: true },
  { engine: 'rustdoc', debian: 'cargo-doc', content: '#main-content', chrome: '.hideme', heldOut: true },
  { engine: 'AsciiDoc', debian: 'git-doc', content: '#header, #content, #footnotes', heldOut: true },
  { engine: 'GTK-Doc', debian: 'libglib2.0-doc', content: 'body', chrome: 'table.navigation, .footer', heldOut: true },
  { engine: 'GI-DocGen', debian: 'libgtk-4-doc', content: '#main', heldOut: true },
  { engine: 'RDoc', debian: 'asciidoctor-doc', content: 'main', heldOut: true },
  { engine: 'YARD', debian: 'yard-doc', content: '#content', heldOut: true },
  { engine: 'QDoc', debian: 'qtbase5-doc-html', content: '.mainContent', chrome: '.sidebar, .naviNextPrevious', heldOut: true },
  { engine: 'GAPDoc', debian: 'gap-doc', content: 'body', chrome: '[class^=chlink], #mathjaxlink, .foot', heldOut: true },
];

const LARGEST_PAGE = 300_000;

export interface ManualPage {
  file: string;
  document: FlatDocument;
  /** 1 for each node that is content. */
  isContent: Uint8Array;
}

/** The same sample each time. Listings of source code are passed over. */
export function* manualPages({ debian, content, chrome }: Manual, count: number): Generator<ManualPage> {
  const root = path.join(unpackDebian(debian), 'usr/share');
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)));
  const pages = names
    .filter((name) => name.endsWith('.html') && !/\/src\/|_source\.html/.test(name))
    .sort((a, b) => hashText(a) - hashText(b));
  let left = count;
  for (const file of pages.map((name) => path.join(root, name))) {
    if (fs.statSync(file).size > LARGEST_PAGE) continue;
    const document = parseBody(fs.readFileSync(file), 'text/html', false);
    const isContent = new Uint8Array(document.size);
    for (const element of selectElements(document, content)) isContent.fill(1, element, document.end[element]);
    for (const element of chrome ? selectElements(document, chrome) : []) isContent.fill(0, element, document.end[element]);
    if (!isContent.includes(1) || document.text.length < 50) continue;
    yield { file, document, isContent };
    if (--left === 0) return;
  }
}
