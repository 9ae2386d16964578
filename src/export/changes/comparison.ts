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
  /** Nothing but they do. */
  recordsOnly?: boolean;
}

export interface Pair {
  before: StoredPage;
  after: StoredPage;
}

const ANSWER = ['status', 'error', 'contentType'] as const;
const OUTLINE = ['title', 'redirect', 'canonical', 'noindex', 'truncated'] as const;

const isJson = (mediaType: string | null): boolean => /[/+]json$/.test(mediaType ?? '');

/** Whether the two differ, or undefined where only their bodies can tell. */
export function verdictOfStore({ before, after }: Pair, { recordsOnly }: Criteria): boolean | undefined {
  if (ANSWER.some((field) => before[field] !== after[field])) return true;
  if (isFailure(after) || isGone(after)) return false;
  if (!recordsOnly && OUTLINE.some((field) => valuesDiffer(before[field], after[field]))) return true;
  if (after.redirect !== null) return false;
  if (before.record === null || after.record === null) return true;
  if (before.digest === after.digest && !before.rendered && !after.rendered) return false;
  return possibleKind(after.contentType) || isJson(after.contentType) ? undefined : true;
}

/** The cheapest come first. */
function partsOf({ choice, markdown }: Criteria, textDiffers: boolean): ((view: PageView) => unknown)[] {
  return [
    (view) => view.links(),
    (view) => view.structured(),
    (view) => (markdown ? view.markdown(choice) : view.text(choice)),
    (view) => view.meta(),
    (view) => view.product(),
    (view) => view.business(),
    (view) => offersInScripts(view.html()),
    (view) => offersInText(view.text({ content: 'aside', omit: choice?.omit })),
    // The loop has seen other text, which the choice of the main content must not hide.
    (view) => textDiffers && withoutRandomWords(view.text({ content: 'body', omit: choice?.omit })),
  ];
}

export async function comparisonStep(source: ContentSource, criteria: Criteria): Promise<Step<Pair, boolean>> {
  const { PageView } = await import('../../extract/page-view.ts');
  const schema = criteria.schema && (await import('../../extract/schema/index.ts')).compileSchema(criteria.schema);
  return {
    async prepare({ before, after }) {
      const [oldContent, newContent] = await Promise.all([source.content(before), source.content(after)]);
      return () => {
        if (!oldContent || !newContent) return true;
        const { url } = after;
        const [old, current] = [new PageView({ url, ...oldContent }), new PageView({ url, ...newContent })];
        if (!old.isHtml || !current.isHtml) return withoutTokens(old.html()) !== withoutTokens(current.html());
        if (!schema && differsOnlyInTokens(old.html(), current.html())) return false;
        const parts = criteria.recordsOnly ? [] : partsOf(criteria, before.contentHash !== after.contentHash);
        if (schema) parts.push((view) => schema.apply(view.document(), url));
        return parts.some((part) => valuesDiffer(part(old), part(current)));
      };
    },
  };
}
