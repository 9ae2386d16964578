// What `extract` can say of a page.
import { type FieldPath, fieldPaths } from '../../export/field-paths.ts';
import { type Column, PAGE_COLUMNS } from '../../export/fields.ts';
import type { ContentChoice } from '../../extract/content/choice.ts';
import type { PageView } from '../../extract/page-view.ts';
import type { SourcePage } from '../source.ts';

const isUnread = ({ fault, hasText }: PageView): boolean => fault !== null && !hasText;

export const FIELDS: Record<string, (view: PageView, page: SourcePage, choice: ContentChoice) => unknown> = {
  url: (_, page) => page.url,
  status: (_, page) => page.status ?? null,
  contentType: (view) => view.mediaType,
  bytes: (_, page) => page.size ?? page.body.length,
  headers: (_, page) => page.headers,
  title: (view) => view.title(),
  html: (view) => (view.isHtml ? view.html() : null),
  json: (view) => view.json(),
  text: (view, _, choice) => (isUnread(view) ? null : view.text(choice)),
  markdown: (view, _, choice) => (isUnread(view) ? null : view.markdown(choice)),
  links: (view) => view.links(),
  meta: (view) => view.meta(),
  structured: (view) => view.structured(),
  product: (view) => view.product(),
  business: (view) => view.business(),
};
export const FIELD_NAMES: string = Object.keys(FIELDS).join(', ');

/** Without `source`, which every row has. */
export function parseFields(list: string): FieldPath[] {
  const columns = ['source', ...Object.keys(FIELDS)].map(
    (name): Column => PAGE_COLUMNS.find((column) => column.name === name) ?? { name, type: 'text' },
  );
  return fieldPaths(list, columns).filter(({ name }) => name !== 'source');
}
