// The crawl does not open a PDF or a Word file, so the store has no title for one. A view that shows titles reads them here.
import type { ContentSource } from '../../corpus/corpus.ts';
import { documentKind, possibleKindOf } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';

export function lacksTitle(page: StoredPage): boolean {
  return page.title === null && page.record !== null && possibleKindOf(page)?.isConverted === true;
}

/** A record that is damaged or too large leaves the page as it is. The view that wants its text reports that. */
export async function withTitle(source: Pick<ContentSource, 'content'>, page: StoredPage): Promise<StoredPage> {
  const bodyOf = async (): Promise<Buffer | undefined> => (await source.content(page))?.body;
  const body = lacksTitle(page) ? await bodyOf().catch(() => undefined) : undefined;
  const kind = body && documentKind(page.contentType, body);
  if (!body || !kind) return page;
  const { converter } = await import('./converter.ts');
  const { meta } = await converter.convert({ format: kind.name, body, metaOnly: true });
  return { ...page, title: meta.headline };
}

export async function* withTitles(
  source: Pick<ContentSource, 'content'>,
  batches: AsyncIterable<StoredPage[]>,
): AsyncGenerator<StoredPage[]> {
  for await (const pages of batches) {
    for (const [i, page] of pages.entries()) if (lacksTitle(page)) pages[i] = await withTitle(source, page);
    yield pages;
  }
}
