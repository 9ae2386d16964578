// The tool `links`.
import type { OpenCrawl } from '../../corpus/open.ts';
import { currentGraph } from '../../graph/crawl-graph.ts';
import { scanAnchors } from '../../scan/anchors.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import { fitting, LONGEST_ANSWER, label } from './answers.ts';
import type { Shelf } from './shelf.ts';

const LINKS_AT_ONCE = 100;

interface Link {
  url: string;
  text?: string;
}

/** In the page's order, each target once. */
async function outgoing(crawl: OpenCrawl, shelf: Shelf, url: string): Promise<Link[]> {
  const page = await shelf.find(url);
  const content = mayBeHtml(page.contentType) ? await crawl.content(page) : null;
  const texts = new Map<string, string>();
  for (const { to, text } of content ? scanAnchors({ ...content, url: page.url }) : []) {
    const [target] = to.split('#', 1);
    if (target !== page.url && !texts.get(target)) texts.set(target, label(text));
  }
  return Array.from(texts, ([target, text]) => ({ url: target, text }));
}

export async function linksOf(
  crawl: OpenCrawl,
  shelf: Shelf,
  { url, incoming, offset }: { url: string; incoming: boolean; offset: number },
): Promise<string> {
  const all: Link[] = incoming
    ? (await currentGraph(crawl)).links(url, { incoming }).map((from) => ({ url: from }))
    : await outgoing(crawl, shelf, url);
  const links = all.slice(offset, offset + LINKS_AT_ONCE);
  if (links.length === 0) return all.length === 0 ? 'There are no links.' : `There are only ${all.length} links.`;
  const known = await crawl.store.lookup(links.map((link) => link.url));
  const described = links.map((link, i) => {
    const page = known[i]?.page;
    return JSON.stringify(incoming ? { ...link, title: page?.title && label(page.title) } : { ...link, fetched: Boolean(page?.record) });
  });
  const lines = fitting(described, LONGEST_ANSWER - 100);
  const end = offset + lines.length;
  return [...lines, ...(end < all.length ? [`${all.length - end} more. For the next, give offset: ${end}.`] : [])].join('\n');
}
