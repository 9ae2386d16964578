// Which two versions of each page `export changes` compares.
import { isUpTo, parseCursor } from '../../store/pages.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { ExportRun } from '../run.ts';
import { History, isSilent } from './history.ts';
import type { Since } from './since.ts';

/** `before` is null for a page that is new. */
export interface Span {
  before: StoredPage | null;
  after: StoredPage;
}

export interface PageSpans {
  /** For the status. It ends in the newest version, or in one with its status. */
  answer: Span;
  /** For all else. It leaves out failures, and is null if nothing else has come. */
  content: Span | null;
}

/** For each version, the newest at or before it that says what the page held. */
async function telling(history: History, versions: (StoredPage | null)[]): Promise<(StoredPage | null)[]> {
  const present = versions.filter((version) => version !== null);
  const found = await history.versionsWhere(present, (version) => !isSilent(version));
  const byVersion = new Map<StoredPage | null, StoredPage | null>(present.map((version, i) => [version, found[i]]));
  return versions.map((version) => byVersion.get(version) ?? null);
}

async function spansSince(history: History, pages: StoredPage[], since: Since): Promise<PageSpans[]> {
  const earlier = await history.versionsWhere(pages, since.isBefore);
  const [befores, afters] = [await telling(history, earlier), await telling(history, pages)];
  return pages.map((page, i) => {
    const [before, after] = [befores[i], afters[i]];
    return { answer: { before: earlier[i], after: page }, content: after && after.id !== before?.id ? { before, after } : null };
  });
}

/** A page that has never changed has a span only if `isRecent` holds for its first version. */
async function lastSpans(history: History, pages: StoredPage[], isRecent: (first: StoredPage) => boolean): Promise<PageSpans[]> {
  const newest = await telling(history, pages);
  const present = newest.filter((version) => version !== null);
  const changes = await history.lastChanges(present);
  const byVersion = new Map<StoredPage | null, Span>(present.map((version, i) => [version, changes[i]]));
  const isNews = ({ before, after }: Span): boolean => before !== null || isRecent(after);
  return pages.flatMap((page, i) => {
    const last = byVersion.get(newest[i]);
    const content = last && isNews(last) ? last : null;
    const failure = { before: newest[i], after: page };
    const answer = isSilent(page) ? isNews(failure) && failure : content;
    return answer ? [{ answer, content }] : [];
  });
}

export async function* spansOf(
  { corpus, selection }: Pick<ExportRun, 'corpus' | 'selection'>,
  keep?: (page: StoredPage) => boolean,
): AsyncGenerator<PageSpans[]> {
  const history = new History(corpus, selection.criteria);
  const lastRefresh = parseCursor((await corpus.store.savedCursor('refresh')) ?? 'c0.0');
  const isRecent = ({ id }: StoredPage): boolean => !isUpTo(lastRefresh, id);
  for await (const pages of selection.captures(keep)) {
    yield await (selection.since ? spansSince(history, pages, selection.since) : lastSpans(history, pages, isRecent));
  }
}
