// Markdown is drawn from its tokens, never from a string of HTML. No attribute comes from the page, and no picture is loaded.
import MarkdownIt from 'markdown-it';
import { type ComponentChild, createElement, type VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { PageContent } from '../../shapes.ts';
import { Empty } from '../parts/states.tsx';
import { linkToPage } from '../state/route.ts';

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

function branchOf(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (token.tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
  if (token.tag !== 'a') return createElement(token.tag, null, children);
  const [url] = String(token.attrGet('href')).split('#');
  return /^https?:/.test(url) ? <a href={linkToPage(url)}>{children}</a> : children;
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

export function Content({ markdown, cut }: PageContent): VNode {
  const [source, setSource] = useState(false);
  const drawn = useMemo(() => draw(parser.parse(markdown, {})), [markdown]);
  if (markdown.trim() === '') return <Empty icon="pages" title="This page has no text" />;
  return (
    <>
      <button type="button" class="aside" onClick={() => setSource(!source)}>
        {source ? 'Formatted' : 'Source'}
      </button>
      {source ? <pre class="source">{markdown}</pre> : <article class="prose">{drawn}</article>}
      {cut && (
        <p class="banner">
          The page goes on. <code>dragline export markdown</code> gives all of it.
        </p>
      )}
    </>
  );
}
