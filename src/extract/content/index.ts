// A page's main content, without its menus, footers and banners.
// Readability on jsdom with turndown takes 5 to 10 times the CPU, and scores 0.64 on unseen pages of mixed types where this
// scores 0.81 (`npm run bench -- content`). Hence code of our own.
import { baseUrl, type Document, type Element } from '../dom.ts';
import { describeLines } from './features.ts';
import { predict, readForest } from './forest.ts';
import { closest, type Line, layOut, tidyPreformatted } from './layout.ts';
import { writeMarkdown } from './markdown.ts';
import { fenced } from './markdown-inline.ts';
import type { LinkOptions } from './markdown-links.ts';
import storedModel from './model.json' with { type: 'json' };
import { selectLines } from './select.ts';
import { type Survey, survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';
import { writeText } from './text.ts';

export type MarkdownOptions = Pick<LinkOptions, 'rewriteLink'>;

export interface MainContent {
  /** An article's text starts below its headline. */
  text(): string;
  markdown(options?: MarkdownOptions): string;
}

/** Made by bench/content/train.ts. */
const MODEL = readForest(storedModel);
/** A page with more lines is a dump or a whole book. It only loses its furniture, since judging a line takes a kilobyte. */
const MAX_JUDGED_LINES = 50_000;

export function contentLines(page: Survey, template?: SiteTemplate): Line[] {
  const unfurnished = (): Line[] => page.lines.filter((line) => !page.furniture.has(line.box));
  const lines = page.lines.length > MAX_JUDGED_LINES ? unfurnished() : selectLines(page, predict(MODEL, describeLines(page)));
  // Beside a long notice that every page has, the model may pass over the little that is the page's own.
  return template?.strip(page, lines) ?? template?.strip(page, unfurnished()) ?? lines;
}

/** Leaves `document` as it is. */
export function mainContent(
  document: Document,
  { url, template, within }: { url: string; template?: SiteTemplate; within?: Set<Element> },
): MainContent {
  const layout = layOut(document);
  if (!layout) return { text: () => '', markdown: () => '' };
  const page = survey(document, layout);
  const lines = within ? page.lines.filter((line) => closest(line.box, (box) => within.has(box.element))) : contentLines(page, template);
  return {
    text: () => writeText(!within && page.kind === 'article' && lines.length > 1 ? lines.filter((line) => line !== page.headline) : lines),
    markdown: (options) => writeMarkdown(layout, new Set(lines), { ...options, base: baseUrl(document, url) }),
  };
}

/** Plain text is all content. In Markdown it is a code block, which keeps its spacing and leaves nothing in it to be obeyed. */
export function plainContent(written: string): MainContent {
  const text = tidyPreformatted(written);
  return { text: () => text, markdown: () => text && fenced(text, '') };
}
