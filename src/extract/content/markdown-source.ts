// A response that is Markdown already. It is drawn and read back like any page, which makes it as safe as the rest.
import GithubSlugger from 'github-slugger';
import { requireLazily } from '../../base/built.ts';
import type { FlatDocument } from '../flat/document.ts';
import { parseMarkup } from '../flat/parse.ts';

type MarkdownItModule = typeof import('markdown-it');

const FRONT_MATTER = /^---\r?\n(?=[\w-]+:)[\s\S]{0,20000}?\r?\n---\r?\n/;
/** What CommonMark does not know, and would change: fenced code and code spans are matched only to be passed over. */
const EXTENSIONS = new RegExp(
  [
    /^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))/, // fenced code
    /`[^`\n]*`/, // a code span
    /\$\$([^$]{1,5000})\$\$/, // a displayed formula
    /(?<![\\\w])\$([^\s$](?:[^$\n]{0,300}[^\s$\\])?)\$(?!\w)/, // a formula in the line
    /^\[\^(\w+)\]:/, // a footnote's definition
    /\[\^(\w+)\]/, // a reference to one
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const ALERT = /<blockquote>(\s*<p>)\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*/g;
const TASK = /(<li>(?:\s*<p>)?)\[([ xX])\] /g;
const NOTE_MARK = /(?:<p>|\n)<a data-note="(\w+)"><\/a>/g;

/** As references, which Markdown leaves for HTML to decode. */
const inert = (tex: string): string => tex.replace(/[^\w ]|_/g, (char) => `&#${char.charCodeAt(0)};`);

function markExtension(found: string, _fence: string, display?: string, inline?: string, note?: string, reference?: string): string {
  if (display !== undefined) return `<span class="math display">${inert(display.replace(/\s+/g, ' '))}</span>`;
  if (inline !== undefined) return `<span class="math inline">${inert(inline)}</span>`;
  if (note !== undefined) return `<a data-note="${note}"></a>`;
  return reference === undefined ? found : `<a href="#fn-${reference}">${reference}</a>`;
}

export function parseMarkdown(markdown: string): FlatDocument {
  const MarkdownIt = requireLazily('markdown-it') as MarkdownItModule['default'];
  const reader = new MarkdownIt({ html: true });
  const tokens = reader.parse(markdown.replace(FRONT_MATTER, '').replace(EXTENSIONS, markExtension), {});
  const slugger = new GithubSlugger();
  for (const [i, token] of tokens.entries()) {
    if (token.type !== 'heading_open') continue;
    const texts = tokens[i + 1].children?.filter(({ type }) => type === 'text' || type === 'code_inline') ?? [];
    token.attrSet('id', slugger.slug(texts.map(({ content }) => content).join('')));
  }
  const html = reader.renderer
    .render(tokens, reader.options, {})
    .replace(ALERT, (_, paragraph, kind) => `<blockquote class="markdown-alert ${kind.toLowerCase()}">${paragraph}`)
    .replace(TASK, (_, opening, state) => `${opening}<input type="checkbox"${state === ' ' ? '' : ' checked'}>`)
    .replace(NOTE_MARK, '<p id="fn-$1">');
  return parseMarkup(html);
}
