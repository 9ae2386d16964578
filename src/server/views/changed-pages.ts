// Each page's last change, as `export changes` finds it, to filter the pages by.
import { messageOf } from '../../base/errors.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { type Span, spansOf } from '../../export/changes/spans.ts';
import { Selection } from '../../export/selection.ts';
import { changeFrom } from '../../store/change.ts';
import type { ChangedPage } from '../shapes.ts';
import { valueChanges } from './differences.ts';

/** By the ids of the two versions. */
export type ChangedPages = Map<string, ChangedPage>;

async function describe(corpus: Corpus, { before, after }: Span): Promise<ChangedPage> {
  const unreadable = (error: unknown): ChangedPage['values'] => [{ field: 'unreadable', old: null, new: messageOf(error) }];
  const change = changeFrom(before, after);
  const values = before ? await valueChanges(corpus, { before, after }).catch(unreadable) : [];
  const title = (change === 'gone' ? before?.title : after.title) ?? null;
  return { url: after.url, title, change, at: after.fetchedAt, values };
}

/** What `known` holds is not compared again. Until a crawl is refreshed, none of its pages counts as new. */
export async function findChangedPages(corpus: Corpus, known: ChangedPages = new Map()): Promise<ChangedPages> {
  const wasRefreshed = (await corpus.store.savedCursor('refresh')) !== null;
  const selection = new Selection(corpus, await corpus.store.cursor(), {});
  const found: [string, ChangedPage][] = [];
  for await (const spans of spansOf({ corpus, selection }, ({ previous }) => wasRefreshed || previous !== null)) {
    for (const { answer } of spans.filter(({ answer }) => wasRefreshed || answer.before)) {
      const key = `${answer.before?.id} ${answer.after.id}`;
      found.push([key, known.get(key) ?? (await describe(corpus, answer))]);
    }
  }
  return new Map(found.sort(([, a], [, b]) => b.at - a.at));
}

/** `new`, `gone`, or the fields that changed. */
export function aspectsOf({ change, values }: ChangedPage): string[] {
  return change === 'changed' ? values.map(({ field }) => field) : [change];
}
