// A page's content as text and as Markdown: choose/ finds its parts, read/ tells what each is, and write/ writes them.
import type { FlatDocument } from '../flat/document.ts';
import { baseUrl, linkHref } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { parseMarkup } from '../flat/parse.ts';
import { type ContentChoice, chosenElements } from './choice.ts';
import { type ChoiceOptions, type Chosen, chooseContent } from './choose/index.ts';
import { completeDraft, type MarkdownDraft } from './draft.ts';
import { tidyCode } from './read/code.ts';
import { BY_USER } from './read/footnotes.ts';
import { ContentReader } from './read/reader.ts';
import { fenced } from './write/escapes.ts';
import { Links } from './write/links.ts';
import { MarkdownFormat } from './write/markdown.ts';
import { type OutlinedMarkdown, Sections } from './write/sections.ts';
import { TEXT } from './write/text.ts';

export interface MainContent {
  /** An article's text leaves out its headline and its captions. */
  text(): string;
  markdown(): string;
  markdownDraft(): MarkdownDraft;
  outlinedMarkdown(): OutlinedMarkdown;
  /** About how many characters of text it has, counted up to `enough`. */
  length(enough: number): number;
}

function linksOf(document: FlatDocument, url: string): Links {
  const base = baseUrl(document, url);
  // A saved file goes by its canonical URL.
  const isSaved = url.startsWith('file:') && linkHref(document, 'canonical') !== undefined && !document.tag.includes(Tag.base);
  return new Links((isSaved ? base : url).split('#', 1)[0], base);
}

export function contentOf(document: FlatDocument, url: string, chosen: Chosen): MainContent {
  const write = (linksWithin?: 'urls'): { draft: string; sections: Sections } => {
    const sections = new Sections(document);
    const format = new MarkdownFormat(linksOf(document, url), sections);
    return { draft: format.finish(new ContentReader(document, chosen, format).read(), linksWithin), sections };
  };
  return {
    text() {
      const omitted = chosen.omitted.slice();
      for (const { first, limit } of chosen.besideText ?? []) omitted.fill(1, first, limit);
      return new ContentReader(document, { ...chosen, omitted }, TEXT).read().join('\n\n');
    },
    markdown: () => completeDraft(write().draft),
    markdownDraft() {
      const { draft, sections } = write();
      return { draft, sections: sections.all() };
    },
    outlinedMarkdown() {
      const { draft, sections } = write('urls');
      return { markdown: completeDraft(draft), headings: sections.outline(), slugOf: (id) => sections.slugOf(id) };
    },
    length(enough) {
      let length = 0;
      for (const root of chosen.roots) {
        for (let node = root; node < document.end[root] && length < enough; ) {
          const isLeftOut = chosen.omitted[node] || document.tag[node] === Tag.noscript;
          if (!isLeftOut && document.tag[node] === Tag.text) length += document.textOf(node).length;
          node = isLeftOut ? document.end[node] : node + 1;
        }
      }
      return length;
    },
  };
}

export function mainContent(document: FlatDocument, url: string, { content, omit }: ContentChoice, options?: ChoiceOptions): MainContent {
  const chosen: Chosen =
    content === undefined
      ? chooseContent(document, options)
      : { roots: chosenElements(document, 'content', content), omitted: new Uint8Array(document.size) };
  for (const element of omit === undefined ? [] : chosenElements(document, 'omit', omit))
    chosen.omitted.fill(BY_USER, element, document.end[element]);
  return contentOf(document, url, chosen);
}

/** All that a document shows. */
export function wholeContent(document: FlatDocument, url: string): MainContent {
  return contentOf(document, url, { roots: [document.body], omitted: new Uint8Array(document.size) });
}

/** A piece of a page, whole. A row or a cell needs no table around it. */
export function fragmentMarkdown(html: string, base: string): string {
  return wholeContent(parseMarkup(/^\s*<t(?:[dhr]|body|head|foot)[\s>]/i.test(html) ? `<table>${html}` : html), base).markdown();
}

/** Plain text is all content. In Markdown it is a code block, which keeps its spacing and leaves nothing in it to be obeyed. */
export function plainContent(written: string): MainContent {
  const unseen = /[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;
  const text = tidyCode(written.replace(unseen, '').replace(/\r\n?/g, '\n'));
  const markdown = (): string => text && fenced(text, '');
  return {
    text: () => text,
    markdown,
    markdownDraft: () => ({ draft: markdown(), sections: new Map() }),
    outlinedMarkdown: () => ({ markdown: markdown(), headings: [], slugOf: () => undefined }),
    length: () => text.length,
  };
}
