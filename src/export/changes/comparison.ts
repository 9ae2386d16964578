// What counts as a change between two versions of a page.
import type { ContentSource } from '../../corpus/corpus.ts';
import type { Step } from '../../corpus/work/runner.ts';
import type { ContentChoice } from '../../extract/content/choice.ts';
import type { PageView } from '../../extract/page-view.ts';
import type { SchemaJson } from '../../extract/schema/index.ts';
import { possibleKind } from '../../scan/kinds.ts';
import { isFailure, isGone } from '../../store/change.ts';
import type { StoredPage } from '../../store/reader.ts';
import { offersInScripts, offersInText } from './offers.ts';
import { differsOnlyInTokens, valuesDiffer, withoutRandomWords, withoutTokens } from './tokens.ts';

/** By default a page's text, links, metadata, structured data, product and business count. It is plain data, for any thread. */
export interface Criteria {
  choice?: ContentChoice;
  /** Pictures and formatting count too. */
  markdown?: boolean;
  /** The records of this schema count too. */
  schema?: SchemaJson;
  /** So do the rows of its product. */
  products?: boolean;
  /** Nothing but those records or rows does. */
  recordsOnly?: boolean;
}

export interface Pair {
  before: StoredPage;
  after: StoredPage;
}

const ANSWER = ['status', 'error', 'contentType'] as const;
const OUTLINE = ['title', 'redirect', 'canonical', 'noindex', 'truncated'] as const;

/** What comparing any two pages costs, in bytes of HTML. */
const PAIR_WEIGHT = 16_000;

export const weightOfPair = ({ before, after }: Pair): number => PAIR_WEIGHT + (before.bytes ?? 0) + (after.bytes ?? 0);

/** A PDF is not: its bytes say whether it has changed, since its pictures count too. */
export function isText(mediaType: string | null): boolean {
  const kind = possibleKind(mediaType);
  return kind ? !kind.isConverted : /[/+]json$/.test(mediaType ?? '');
}

/** Whether the two differ, or undefined where only their bodies can tell. */
export function verdictOfStore({ before, after }: Pair, { recordsOnly }: Criteria): boolean | undefined {
  if (ANSWER.some((field) => before[field] !== after[field])) return true;
  if (isFailure(after) || isGone(after)) return false;
  if (!recordsOnly && OUTLINE.some((field) => valuesDiffer(before[field], after[field]))) return true;
  if (after.redirect !== null) return false;
  if (before.record === null || after.record === null) return true;
  if (before.digest === after.digest && !before.rendered && !after.rendered) return false;
  return isText(after.contentType) ? undefined : true;
}

/** The stored values that `verdictOfStore` goes by, for two versions with one status. */
export function storedFieldsOf({ after }: Pair): (keyof StoredPage)[] {
  if (isFailure(after) || isGone(after)) return [...ANSWER];
  const isJudgedByBytes = after.redirect === null && !isText(after.contentType);
  return [...ANSWER, ...OUTLINE, ...(isJudgedByBytes ? (['digest'] as const) : [])];
}

/** A value of a page's body that counts, under the name that `export changes` gives it. */
export interface Part {
  field: string;
  read(view: PageView): unknown;
  /** `valuesDiffer`, unless it is given. */
  differ?(old: string, current: string): boolean;
}

const WHOLE_BODY: Part = {
  field: 'body',
  read: (view) => view.html(),
  differ: (old, current) => withoutTokens(old) !== withoutTokens(current),
};

/** The cheapest come first. */
function partsOfHtml({ choice, markdown }: Criteria, { before, after }: Pair): Part[] {
  const parts: Part[] = [
    { field: 'links', read: (view) => view.links() },
    { field: 'structured', read: (view) => view.structured() },
    markdown ? { field: 'markdown', read: (view) => view.markdown(choice) } : { field: 'text', read: (view) => view.text(choice) },
    { field: 'meta', read: (view) => view.meta() },
    { field: 'product', read: (view) => view.product() },
    { field: 'business', read: (view) => view.business() },
    { field: 'scriptOffers', read: (view) => offersInScripts(view.html()) },
    { field: 'asideOffers', read: (view) => offersInText(view.text({ content: 'aside', omit: choice?.omit })) },
  ];
  if (before.contentHash === after.contentHash) return parts;
  // The loop has seen other text, which the choice of the main content must not hide.
  return parts.concat({
    field: 'body',
    read: (view) => view.text({ content: 'body', omit: choice?.omit }),
    differ: (old, current) => valuesDiffer(withoutRandomWords(old), withoutRandomWords(current)),
  });
}

/** The parts in which the two bodies may differ. */
export function partsOf(criteria: Criteria, pair: Pair, old: PageView, current: PageView): Part[] {
  if (!old.isHtml || !current.isHtml) return [WHOLE_BODY];
  if (criteria.recordsOnly || (!criteria.schema && differsOnlyInTokens(old.html(), current.html()))) return [];
  return partsOfHtml(criteria, pair);
}

/** The part's old and new value, if they differ. */
export function differenceIn({ read, differ }: Part, old: PageView, current: PageView): [unknown, unknown] | null {
  const [one, other] = [read(old), read(current)];
  return (differ ? differ(String(one), String(other)) : valuesDiffer(one, other)) ? [one, other] : null;
}

export async function comparisonStep(source: ContentSource, criteria: Criteria): Promise<Step<Pair, boolean>> {
  const { PageView } = await import('../../extract/page-view.ts');
  const schema = criteria.schema && (await import('../../extract/schema/index.ts')).compileSchema(criteria.schema);
  const rowsOf = criteria.products && (await import('../../extract/product/table.ts')).findProductRows;
  return {
    async prepare(pair) {
      const [oldContent, newContent] = await Promise.all([source.content(pair.before), source.content(pair.after)]);
      return () => {
        if (!oldContent || !newContent) return true;
        const { url } = pair.after;
        const [old, current] = [new PageView({ url, ...oldContent }), new PageView({ url, ...newContent })];
        const parts = partsOf(criteria, pair, old, current);
        if (schema && old.isHtml && current.isHtml) parts.push({ field: 'records', read: (view) => schema.read(view, url) });
        if (rowsOf && old.isHtml && current.isHtml) parts.push({ field: 'products', read: (view) => rowsOf(view.flat(), url) });
        return parts.some((part) => differenceIn(part, old, current) !== null);
      };
    },
  };
}
