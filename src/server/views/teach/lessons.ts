// The Teach screen's side of `learn`: a page to point at, and from the marks a schema with a sample of its records.
import { UsageError } from '../../../base/errors.ts';
import type { Corpus } from '../../../corpus/corpus.ts';
import { type AnyNode, isTag, isText, parentElement, textOf } from '../../../extract/dom.ts';
import { contains } from '../../../extract/learn/candidates.ts';
import type { Page } from '../../../extract/learn/from-examples.ts';
import * as marking from '../../../extract/learn/from-marks.ts';
import { spread } from '../../../extract/learn/from-pages.ts';
import { learnLesson, matcherOf } from '../../../extract/learn/lesson.ts';
import { formatSchema } from '../../../extract/learn/schema-file.ts';
import { compileSchema, type SchemaJson } from '../../../extract/schema/index.ts';
import { compileRule, isEmpty } from '../../../extract/schema/rule.ts';
import type { Found, Learnt, Lesson, Mark, ShownPage } from '../../lesson-shapes.ts';
import { nodesOf, Shelf, type ShelvedPage, varied } from './shelf.ts';
import { showPage } from './shown-page.ts';

/** The pages from which it is judged what kinds the site has, and those whose records are shown. */
const PAGES_SURVEYED = 40;
const PAGES_PREVIEWED = 40;
const ROWS_SHOWN = 100;
const ROWS_FOR_EACH_GAP = 20;
const RECORDS_OUTLINED = 500;
const LONGEST_VALUE = 300;

function clipped(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, LONGEST_VALUE).map(clipped);
  return typeof value === 'string' && value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
}

function widerThan(node: AnyNode): AnyNode | null {
  let outer = parentElement(node);
  while (outer && textOf(outer) === textOf(node)) outer = parentElement(outer);
  return outer;
}

/** What each rule takes from the open page, and from where. */
function foundOn(
  page: ShelvedPage,
  fields: marking.MarkedField[],
  rules: SchemaJson['fields'],
  each: string | undefined,
): Pick<Learnt, 'found' | 'records'> {
  const ids = new Map(nodesOf(page.document).map((node, id) => [node, id]));
  const idOf = (node: AnyNode | null | undefined): number | null => (node && ids.get(node)) ?? null;
  const scopes = marking.scopesOf(page, each).slice(0, RECORDS_OUTLINED);
  const found = fields.flatMap(({ name, marks }): Found[] => {
    if (!Object.hasOwn(rules, name) || scopes.length === 0) return [];
    const marked = marks.findLast((mark) => mark.page === page)?.node;
    const scope = (marked && scopes.findLast(({ root }) => contains(root, marked))) || scopes[0];
    const node = marked ?? marking.sourcesOf(rules[name], scope).at(0);
    const nodes = scopes.flatMap((one) => marking.sourcesOf(rules[name], one)).flatMap((source) => idOf(source) ?? []);
    const value = clipped(compileRule(rules[name])(scope.root, scope.page));
    return [{ field: name, value, nodes, node: idOf(node), wider: idOf(node && widerThan(node)) }];
  });
  return { found, records: each === undefined ? [] : scopes.flatMap(({ root }) => idOf(root) ?? []) };
}

function preview(json: SchemaJson | null, pages: Page[]): Pick<Learnt, 'sample' | 'filled' | 'rows'> {
  const schema = json && compileSchema(json);
  const byPage = pages.map(({ url, document }) => schema?.apply(document, url).map((values) => ({ url, values })) ?? []);
  const all = byPage.flat();
  const rowsForEach = Math.ceil(ROWS_SHOWN / byPage.filter(({ length }) => length > 0).length);
  const gaps = (schema?.fields ?? []).map((field) => ({ field, rows: all.filter(({ values }) => isEmpty(values[field])) }));
  const shown = new Set([
    ...byPage.flatMap((rows) => rows.slice(0, rowsForEach)),
    ...gaps.flatMap(({ rows }) => rows.slice(0, ROWS_FOR_EACH_GAP)),
  ]);
  const brief = (values: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(values).map(([field, value]) => [field, clipped(value)]));
  return {
    sample: { read: pages.length, urls: [...new Set(all.map(({ url }) => url))], records: all.length },
    filled: gaps.map(({ field, rows }) => [field, all.length - rows.length]),
    rows: all.filter((row) => shown.has(row)).map(({ url, values }) => ({ url, values: brief(values) })),
  };
}

export class Lessons {
  private readonly shelf: Shelf;

  constructor(private readonly corpus: Corpus) {
    this.shelf = new Shelf(corpus);
  }

  /** After a `fresh` look, the next sample has the pages that the crawl holds by then. */
  async show(url: string, fresh: boolean): Promise<ShownPage> {
    if (fresh) this.shelf.forgetListing();
    return showPage(this.corpus, await this.shelf.open(url));
  }

  async guess(mark: Mark): Promise<ReturnType<typeof marking.guessField>> {
    const { node, ...rest } = this.locate(mark, await this.shelf.open(mark.url, mark.version));
    if (!node) throw new UsageError('Point at something on the page.');
    const guess = marking.guessField({ node, ...rest });
    // An amount is known for a price only by its currency, which often has an element of its own.
    const outer = /^[\d.,\s]+$/.test(guess.text ?? textOf(node)) ? widerThan(node) : null;
    const wider = outer && marking.guessField({ page: rest.page, node: outer });
    return wider?.kind === 'number' ? { ...wider, text: guess.text } : guess;
  }

  async learn(lesson: Lesson, opened: Pick<Mark, 'url' | 'version'>): Promise<Learnt> {
    // One tree stands for each version throughout, even if the shelf drops it meanwhile.
    const held = new Map<number, ShelvedPage>();
    for (const { url, version } of [...lesson.fields.flatMap(({ marks }) => marks), opened]) {
      if (!held.has(version)) held.set(version, await this.shelf.open(url, version));
    }
    const pageAt = ({ version }: { version: number }): ShelvedPage => held.get(version) as ShelvedPage;
    const fields = lesson.fields.map((field) => ({ ...field, marks: field.marks.map((mark) => this.locate(mark, pageAt(mark))) }));
    const marked = [...new Set(lesson.fields.flatMap(({ marks }) => marks.map(pageAt)))];
    const isUnmarked = ({ url }: { url: string }): boolean => !marked.some((page) => page.url === url);

    const listing = await this.shelf.list([...new Set(marked.map(({ url }) => new URL(url).origin))]);
    const surveyed = await this.shelf.sample(varied(listing.pages.filter(isUnmarked), PAGES_SURVEYED));
    const given = { ...lesson, fields, patterns: lesson.match?.match(/\S+/g) ?? undefined };
    const { patterns, likely, rules, misses, list, guard, kin } = learnLesson(given, surveyed);
    const each = lesson.isList ? list : undefined;
    const scope = each ?? guard;
    const match = patterns.length === 1 ? patterns[0] : patterns;
    const schema = Object.keys(rules).length > 0 ? { match, ...(scope && { each: scope }), fields: rules } : null;

    const isMatched = matcherOf(patterns);
    const matched = listing.pages.filter(isMatched);
    // Where few of the pages are of the right kind, an even sample may have none of them.
    const even = await this.shelf.sample(spread(matched.filter(isUnmarked).filter(matcherOf(likely)), PAGES_PREVIEWED));
    // A mark keeps to its version, while the table has the newest, and none of a page that has gone.
    const newest = await Promise.all(marked.filter(isMatched).map(({ url }) => this.shelf.open(url).catch(() => [])));
    const sample = new Map([...newest.flat(), ...even, ...kin].map((page) => [page.url, page]));
    return {
      schema: schema && formatSchema(schema),
      match: patterns.join(' '),
      isGuarded: guard !== undefined,
      misses,
      listed: list === undefined ? 0 : marking.scopesOf(pageAt(opened), list).length,
      pages: { count: matched.length, more: listing.isCut },
      ...foundOn(pageAt(opened), fields, rules, each),
      ...preview(schema, [...sample.values()]),
    };
  }

  private locate({ node: id, text }: Mark, page: ShelvedPage): marking.Mark {
    const node = id === null ? null : nodesOf(page.document).at(id);
    if (node === undefined || (node && !isTag(node) && !isText(node))) throw new UsageError(`${page.url} has no such element.`);
    return { page, node, text };
  }
}
