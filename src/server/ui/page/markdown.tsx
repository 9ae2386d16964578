// Markdown is drawn from its tokens, never from a string of HTML. No attribute is the page's to choose, and no picture is loaded.
import GithubSlugger from 'github-slugger';
import MarkdownIt from 'markdown-it';
import { type ComponentChild, createElement, type VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { PageContent } from '../../shapes.ts';
import { Empty } from '../parts/states.tsx';
import { linkToPage, linkWith } from '../state/route.ts';

const parser = new MarkdownIt({ html: false });

type Token = ReturnType<typeof parser.parse>[number];

function leafOf({ type, content, children }: Token): ComponentChild {
  if (type === 'inline') return draw(children ?? []);
  if (type === 'fence' || type === 'code_block') return <pre>{content}</pre>;
  if (type === 'code_inline') return <code>{content}</code>;
  if (type === 'image') return <span class="picture">{content || 'picture'}</span>;
  if (type === 'hardbreak') return <br />;
  if (type === 'hr') return <hr />;
  return type === 'softbreak' ? ' ' : content;
}

/** Each block finds its own direction. Within a list or a table, that of the whole counts. */
const DIRECTED = /^(p|h\d|ul|ol|table|blockquote)$/;

const textOf = (token: Token): string => (token.type === 'image' ? '' : (token.children?.map(textOf).join('') ?? token.content));

function linkOf(href: string, children: ComponentChild[]): ComponentChild {
  const [, url, fragment] = /^([^#]*)#?(.*)$/s.exec(href) ?? [];
  const section = fragment ? new URLSearchParams(`=${fragment.replace(/[+&]/g, encodeURIComponent)}`).get('') : null;
  if (url === '') return <a href={linkWith({ section: section ?? undefined })}>{children}</a>;
  return /^https?:/.test(url) ? <a href={linkToPage(url, { section: section ?? undefined })}>{children}</a> : children;
}

function branchOf(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (token.tag === 'a') return linkOf(String(token.attrGet('href')), children);
  const start = token.tag === 'ol' ? Number(token.attrGet('start') ?? 1) : undefined;
  const dir = token.level === 0 && DIRECTED.test(token.tag) ? 'auto' : undefined;
  return createElement(token.tag, { start, dir, 'data-section': token.meta?.slug }, children);
}

/** Each heading gets the slug by which the page's own links name it. */
function parse(markdown: string): Token[] {
  const tokens = parser.parse(markdown, {});
  const slugger = new GithubSlugger();
  for (const [i, token] of tokens.entries()) if (token.type === 'heading_open') token.meta = { slug: slugger.slug(textOf(tokens[i + 1])) };
  return tokens;
}

function draw(tokens: Token[]): ComponentChild[] {
  const open: { token: Token; siblings: ComponentChild[] }[] = [];
  let children: ComponentChild[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 && open.pop();
    if (closed) {
      closed.siblings.push(branchOf(closed.token, children));
      children = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: children });
      children = [];
    } else {
      children.push(leafOf(token));
    }
  }
  return children;
}

/** The heading for a slug, or for an id of the page's. */
export function headingFor(section: string, { sections }: PageContent, within: Element): Element | undefined {
  const headings = [...within.querySelectorAll('[data-section]')];
  const named = (slug: string | undefined): Element | undefined => headings.find((one) => one.getAttribute('data-section') === slug);
  return named(section) ?? named(sections.find(([id]) => id === section)?.[1]);
}

export function Content({ markdown, cut }: PageContent): VNode {
  const [source, setSource] = useState(false);
  const drawn = useMemo(() => draw(parse(markdown)), [markdown, linkWith({ section: undefined })]);
  if (markdown.trim() === '') return <Empty icon="pages" title="This page has no text" />;
  return (
    <>
      <button type="button" class="aside" onClick={() => setSource(!source)}>
        {source ? 'Formatted' : 'Source'}
      </button>
      {source ? <pre class="source">{markdown}</pre> : <article class="prose">{drawn}</article>}
      {cut && <p class="banner">The page goes on. The Markdown export gives all of it.</p>}
    </>
  );
}
