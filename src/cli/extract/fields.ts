// What `extract` can say of a page.
import { UsageError } from '../../base/errors.ts';
import type { ContentChoice } from '../../extract/content/choice.ts';
import type { PageSource, PageView } from '../../extract/page-view.ts';

export const FIELDS: Record<string, (view: PageView, page: PageSource, choice: ContentChoice) => unknown> = {
  url: (_, page) => page.url,
  contentType: (view) => view.mediaType,
  bytes: (_, page) => page.body.length,
  headers: (_, page) => page.headers,
  title: (view) => view.title(),
  html: (view) => (view.isHtml ? view.html() : null),
  text: (view, _, choice) => view.text(choice),
  markdown: (view, _, choice) => view.markdown(choice),
  links: (view) => view.links(),
  meta: (view) => view.meta(),
  structured: (view) => view.structured(),
  product: (view) => view.product(),
  business: (view) => view.business(),
};
export const FIELD_NAMES: string = Object.keys(FIELDS).join(', ');

/** Without `source`, which every row has. */
export function parseFields(list: string): string[] {
  const names = list.split(',').map((name) => name.trim());
  const unknown = names.find((name) => name !== 'source' && !Object.hasOwn(FIELDS, name));
  if (unknown !== undefined) throw new UsageError(`--fields has no "${unknown}". It takes any of: ${FIELD_NAMES}.`);
  return [...new Set(names)].filter((name) => name !== 'source');
}
