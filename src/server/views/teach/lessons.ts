// The Teach screen's side of `learn`: a page to point at, and from the marks a schema with a sample of its records.
import { UsageError } from '../../../base/errors.ts';
import type { Corpus } from '../../../corpus/corpus.ts';
import { type AnyNode, isTag, isText, parentElement, textOf } from '../../../extract/dom.ts';
import { contains } from '../../../extract/learn/candidates.ts';
import * as marking from '../../../extract/learn/from-marks.ts';
import { spread } from '../../../extract/learn/from-pages.ts';
import { findMarkedRecords, lineOf } from '../../../extract/learn/marked-records.ts';
import { guardFor, type Kinship, kinshipOf, matchFor } from '../../../extract/learn/reach.ts';
import { formatSchema } from '../../../extract/learn/schema-file.ts';
import { compileSchema, type SchemaJson } from '../../../extract/schema/index.ts';
import { compileRule, isEmpty } from '../../../extract/schema/rule.ts';
import { compilePattern } from '../../../url/pattern.ts';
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

/** A list's pages are those that have its records. */
function kinshipOfLists(pages: ShelvedPage[], each: string): Kinship {
  const alike = pages.filter((page) => marking.scopesOf(page, each).length > 0);
  return { alike, unsure: [], unlike: pages.filter((page) => !alike.includes(page)) };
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

function preview(json: SchemaJson | null, pages: ShelvedPage[]): Pick<Learnt, 'sample' | 'filled' | 'rows'> {
  const schema = json && compileSchema(json);
  const all = pages.flatMap(({ url, document }) => schema?.apply(document, url).map((values) => ({ url, values })) ?? []);
  const gaps = (schema?.fields ?? []).map((field) => ({ field, rows: all.filter(({ values }) => isEmpty(values[field])) }));
  const shown = new Set([...spread(all, ROWS_SHOWN), ...gaps.flatMap(({ rows }) => rows.slice(0, ROWS_FOR_EACH_GAP))]);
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

  async show(url: string): Promise<ShownPage> {
    return showPage(this.corpus, await this.shelf.open(url));
  }

  async guess(mark: Mark): Promise<ReturnType<typeof marking.guessField>> {
    const { node, ...rest } = this.locate(mark, await this.shelf.open(mark.url, mark.version));
    if (!node) throw new UsageError('Point at something on the page.');
    return marking.guessField({ node, ...rest });
  }

  async learn(lesson: Lesson, opened: Pick<Mark, 'url' | 'version'>): Promise<Learnt> {
    // One tree stands for each version throughout, even if the shelf drops it meanwhile.
    const held = new Map<number, ShelvedPage>();
    for (const { url, version } of [...lesson.fields.flatMap(({ marks }) => marks), opened]) {
      if (!held.has(version)) held.set(version, await this.shelf.open(url, version));
    }
    const pageAt = ({ version }: { version: number }): ShelvedPage => held.get(version) as ShelvedPage;
    const fields = lesson.fields.map((field) => ({ ...field, marks: field.marks.map((mark) => this.locate(mark, pageAt(mark))) }));
    const taught = [...new Set(lesson.fields.flatMap(({ marks }) => marks.map(pageAt)))];
    const withTaught = (pages: ShelvedPage[]): ShelvedPage[] => [
      ...taught,
      ...pages.filter(({ url }) => !taught.some((one) => one.url === url)),
    ];

    const listing = await this.shelf.list([...new Set(taught.map(({ url }) => new URL(url).origin))]);
    const surveyed = withTaught(await this.shelf.sample(varied(listing.pages, PAGES_SURVEYED)));
    const pointed = marking.pointedAt(fields);
    // A page with a main heading among its marks is about one thing, whatever repeats on it.
    const isAboutOne = !lesson.isList && pointed.some(({ element }) => lineOf(element).some(({ name }) => name === 'h1'));
    const listEach = isAboutOne || pointed.length === 0 ? undefined : (findMarkedRecords(pointed) ?? undefined);
    const each = lesson.isList ? listEach : undefined;
    const kinship = each === undefined ? kinshipOf(surveyed, pointed) : kinshipOfLists(surveyed, each);
    const patterns = lesson.match?.match(/\S+/g) ?? matchFor({ ...kinship, alike: [...taught, ...kinship.alike] });
    const matchers = patterns.map((pattern) => compilePattern(pattern));
    const isMatched = ({ url }: { url: string }): boolean => matchers.some((matches) => matches(url));

    const others = [...kinship.alike, ...kinship.unsure].filter((page) => isMatched(page) && !taught.some((one) => one === page));
    // A rule that is stretched to fill a page of another layout takes a wrong value there, where an empty one would be noticed.
    const twins = others.filter((page) => kinship.alike.includes(page));
    const { fields: rules, misses } = marking.learnFromMarks(fields, each, twins);
    const guard = each === undefined && pointed.length > 0 ? guardFor(pointed, kinship, kinship.unlike.filter(isMatched)) : undefined;
    const match = patterns.length === 1 ? patterns[0] : patterns;
    const scope = each ?? guard;
    const schema = Object.keys(rules).length > 0 ? { match, ...(scope && { each: scope }), fields: rules } : null;

    const matched = listing.pages.filter(isMatched);
    const previewed = withTaught(await this.shelf.sample(spread(matched, PAGES_PREVIEWED)));
    // Where few of the pages are of the right kind, an even sample may have none of them.
    const known = new Set(previewed.map(({ url }) => url));
    const sample = [...previewed, ...surveyed.filter((page) => others.includes(page) && !known.has(page.url))].filter(isMatched);
    return {
      schema: schema && formatSchema(schema),
      match: patterns.join(' '),
      misses,
      listed: listEach === undefined ? 0 : marking.scopesOf(pageAt(opened), listEach).length,
      pages: { count: matched.length, more: listing.isCut },
      ...foundOn(pageAt(opened), fields, rules, each),
      ...preview(schema, sample),
    };
  }

  private locate({ node: id, text }: Mark, page: ShelvedPage): marking.Mark {
    const node = id === null ? null : nodesOf(page.document).at(id);
    if (node === undefined || (node && !isTag(node) && !isText(node))) throw new UsageError(`${page.url} has no such element.`);
    return { page, node, text };
  }
}
