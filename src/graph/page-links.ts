// The links of one page, as the link table takes them.
import type { Content, ContentSource } from '../corpus/corpus.ts';
import { storable } from '../corpus/indexes/database.ts';
import { contentStep } from '../corpus/work/pages.ts';
import type { Step } from '../corpus/work/runner.ts';
import { scanAnchors } from '../scan/anchors.ts';
import type { StoredPage } from '../store/reader.ts';
import { keyOf } from './graph.ts';

const LONGEST_TEXT = 120;

/** All of a page's links to one URL. */
export interface LinksTo {
  key: string;
  url: string;
  /** Without repeats. Only an empty one, if no link describes the URL. */
  texts: string[];
}

function linksOf({ url, rendered }: StoredPage, { headers, body }: Content): LinksTo[] {
  const pageKey = keyOf(url);
  const targets = new Map<string, { key: string; texts: Set<string> }>();
  for (const { to, text, nofollow } of scanAnchors({ url, headers, body, routes: rendered !== null })) {
    let target = targets.get(to);
    if (!target) {
      target = { key: keyOf(to), texts: new Set() };
      targets.set(to, target);
    }
    // What a page says of itself, or will not vouch for, is no description.
    if (!nofollow && target.key !== pageKey) target.texts.add(text.slice(0, LONGEST_TEXT));
  }
  return Array.from(targets, ([to, { key, texts }]) => ({ key, url: to, texts: texts.size === 0 ? [''] : Array.from(texts, storable) }));
}

export function linksStep(source: ContentSource): Step<StoredPage, LinksTo[]> {
  return contentStep(source, linksOf);
}
