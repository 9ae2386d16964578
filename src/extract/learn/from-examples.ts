import { decodeEntities } from '../../scan/entities.ts';
import { childElements, type Document, type Element, findElements, type ParentNode, parentElement, textOf } from '../dom.ts';
import type { SchemaJson } from '../schema/index.ts';
import { pageContext } from '../schema/page-context.ts';
import { compileRule, type RuleJson } from '../schema/rule.ts';
import { parseNumber } from '../values/number.ts';
import { contains } from './candidates.ts';
import { induceRule, type Sample, type Scope, shortened } from './induce.ts';
import { isTwin, selectorForRecords } from './records.ts';
import { elementOf, findTargets, looseKey, type Target } from './targets.ts';
import { isFurniture, kindOf } from './units.ts';

export interface Page {
  /** As the user gave it. */
  source: string;
  url: string;
  document: Document;
}

export interface Example {
  page: Page;
  /** A list for a field with several values, and null for one that this page lacks. */
  values: Record<string, string | string[] | null>;
}

/** An example value that the schema does not give back. */
export interface Miss {
  source: string;
  field: string;
  value: string;
  /** False when the value is nowhere on the page. */
  onPage: boolean;
}

export const scopeOf = ({ document, url }: Page): Scope => ({ root: document, page: pageContext(document, url) });
const valuesOf = (example: Example, field: string): string[] => [example.values[field] ?? []].flat();

/** Where each of an example's values stands below `root`, for those that are there. */
function placesOf(example: Example, root: ParentNode): Target[][] {
  const { page } = scopeOf(example.page);
  return Object.keys(example.values)
    .map((field) => findTargets(root, valuesOf(example, field)[0] ?? '', page))
    .filter((targets) => targets.length > 0);
}

/** The smallest element that holds all of an example's values and has a neighbour of its own kind. */
function recordOf(example: Example): Element | null {
  const places = placesOf(example, example.page.document).sort((a, b) => a.length - b.length);
  const [anchor] = places[0]?.toSorted((a, b) => Number(isFurniture(a.node)) - Number(isFurniture(b.node))) ?? [];
  const isRecord = (element: Element): boolean =>
    places.every((targets) => targets.some(({ node }) => contains(element, node))) &&
    childElements(element.parent ?? element).some((other) => other !== element && kindOf(other) === kindOf(element));
  let record = anchor ? elementOf(anchor) : null;
  while (record && !isRecord(record)) record = parentElement(record);
  return record;
}

/** Several examples from one page are the records of a list. */
function listScopes(examples: Example[]): { each: string; roots: Map<Example, Element> } | null {
  const listPage = examples.find(({ page }, i) => examples.findIndex((other) => other.page === page) < i)?.page;
  if (!listPage) return null;
  const roots = new Map<Example, Element>();
  for (const example of examples) {
    const record = recordOf(example);
    if (record) roots.set(example, record);
  }
  const records = [...new Set([...roots].flatMap(([{ page }, record]) => (page === listPage ? [record] : [])))];
  if (records.length < 2) return null;
  const twins = findElements(listPage.document, (element) => records.some((record) => isTwin(element, record)));
  const each = selectorForRecords([{ document: listPage.document, records: twins }]);
  return each ? { each, roots } : null;
}

/** A value that is not on the page as it was typed may be there in another spelling: 1299.5 as "1,299.50", `&eacute;` as "é". */
function asWritten(value: string, { root, page }: Scope): string {
  if (/&#?\w+;/.test(value) && findTargets(root, value, page).length === 0) return decodeEntities(value, 'text');
  if (!/^\d+(\.\d+)?$/.test(value) || findTargets(root, value, page).some(({ around }) => !/^[.,]\d/.test(around?.after ?? '')))
    return value;
  const numbers = textOf(root).match(/\d+(?:[.,]\d+| \d{3}\b)*/g);
  return numbers?.find((written) => parseNumber(written, page.language) === Number(value)) ?? value;
}

/** `others` are pages of the same kind without values. The schema is null if no value was found. */
export function learnFromExamples(examples: Example[], others: Page[] = []): { schema: SchemaJson | null; misses: Miss[] } {
  const list = listScopes(examples);
  const fields = new Map<string, RuleJson | string>();
  const misses: Miss[] = [];
  const notLabels = new Set(examples.flatMap(({ values }) => Object.values(values).flatMap((value) => value ?? [])));
  for (const field of new Set(examples.flatMap(({ values }) => Object.keys(values)))) {
    const given = examples.filter(({ values }) => Object.hasOwn(values, field));
    const samples = given.map((example): Sample => {
      const { root: document, page } = scopeOf(example.page);
      const root = list?.roots.get(example) ?? document;
      const values = valuesOf(example, field).map((value) => asWritten(value, { root, page }));
      return { root, page, values, targets: findTargets(root, values[0] ?? '', page) };
    });
    const rule = induceRule({
      name: field,
      isList: given.some(({ values }) => Array.isArray(values[field])),
      samples: samples.filter(({ values, targets }) => values.length === 0 || targets.length > 0),
      others: list ? [] : others.map(scopeOf),
      notLabels,
    });
    if (rule) fields.set(field, shortened(rule));
    for (const [i, { root, page, values }] of samples.entries()) {
      const found = [rule ? (compileRule(rule)(root, page) ?? []) : []].flat().map((value) => looseKey(String(value)));
      for (const value of values.filter((wanted) => !found.includes(looseKey(wanted)))) {
        misses.push({ source: given[i].page.source, field, value, onPage: findTargets(root, value, page).length > 0 });
      }
    }
  }
  return { schema: fields.size === 0 ? null : { ...(list && { each: list.each }), fields: Object.fromEntries(fields) }, misses };
}
