// How a step of the views' pool reads a stored page of any kind.
import { DraglineError } from '../base/errors.ts';
import type { ContentSource } from '../corpus/corpus.ts';
import { possibleKind } from '../scan/kinds.ts';
import type { StoredPage } from '../store/reader.ts';
import type { SiteTemplate } from './content/choose/template.ts';
import { PageView } from './page-view.ts';

/** For a step's `prepare`. A conversion is waited for here, under its own limits. All other work is left to the pool and its deadline. */
export async function viewOf<Value>(
  source: ContentSource,
  page: StoredPage,
  make: (view: PageView, headers: Record<string, string>) => Value,
  template?: SiteTemplate,
): Promise<() => Value> {
  const content = await source.content(page);
  if (!content) throw new Error('it has no response');
  const [{ url }, { headers }] = [page, content];
  if (!possibleKind(page.contentType)?.isConverted)
    return () => make(new PageView({ url, headers, body: content.body }, template), headers);
  const open = async (): Promise<PageView> => PageView.open({ url, headers, body: content.body });
  // The pool blames a page for what fails in its work, such as a body that is too large, and blames the machine for what fails here.
  return open().then(
    (view) => () => make(view, headers),
    (error) => {
      if (!(error instanceof DraglineError)) throw error;
      return () => {
        throw error;
      };
    },
  );
}
