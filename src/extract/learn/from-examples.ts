import { decodeEntities } from '../../scan/entities.ts';
import { childElements, type Document, type Element, findElements, type ParentNode, parentElement, textOf } from '../dom.ts';
import type { SchemaJson } from '../schema/index.ts';
import type { JsonNode } from '../schema/json.ts';
import { pageContext } from '../schema/page-context.ts';
import { compileRule, type RuleJson } from '../schema/rule.ts';
import { parseNumber } from '../values/number.ts';
import { contains } from './candidates.ts';
import { withoutFormerPrices } from './former-prices.ts';
import { induceRule, type Sample, type Scope, shortened } from './induce.ts';
import { induceJsonRule, isSameValue, type JsonSample, type JsonScope, placesOf, recordInJson } from './json-examples.ts';
import { isTwin, selectorForRecords } from './records.ts';
import { elementOf, findTargets, type Target } from './targets.ts';
import { isFurniture, kindOf } from './units.ts';

export interface Page {
  /** As the user gave it. */
  source: string;
  url: string;
  document: Document;
  /** For a response that is JSON, whose document is empty. */
  json?: JsonNode;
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
function targetsOf(example: Example, root: ParentNode): Target[][] {
  const { page } = scopeOf(example.page);
  return Object.keys(example.values)
    .map((field) => findTargets(root, valuesOf(example, field)[0] ?? '', page))
    .filter((targets) => targets.length > 0);
}

/** The smallest element that holds all of an example's values and has a neighbour of its own kind. */
function recordOf(example: Example): Element | null {
  const places = targetsOf(example, example.page.document).sort((a, b) => a.length - b.length);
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

const jsonScopeOf = ({ json, document, url }: Page): JsonScope => ({ root: json ?? document, page: pageContext(json ?? document, url) });

/** The same for a list in JSON. A response that is one needs only one example. */
function jsonListScopes(examples: Example[]): { each: RuleJson; roots: Map<Example, JsonNode> } | null {
  const isRepeated = new Set(examples.map(({ page }) => page)).size < examples.length;
  if (!isRepeated && !examples.every(({ page }) => page.json)) return null;
  const firstValues = (example: Example): string[] => Object.keys(example.values).flatMap((field) => valuesOf(example, field).slice(0, 1));
  const records = examples.flatMap((example) => {
    const record = recordInJson(firstValues(example), jsonScopeOf(example.page));
    return record ? [{ example, ...record }] : [];
  });
  const hasOnlyLists = examples.every(({ values }) => Object.values(values).every((value) => typeof value !== 'string'));
  if (records.length < Math.min(2, examples.length) || hasOnlyLists) return null;
  return { each: records[0].each, roots: new Map(records.map(({ example, root }) => [example, root])) };
}

/** A field's rule, and the examples' values that it does not give back. */
interface Learnt {
  rule: RuleJson | null;
  misses: Miss[];
}

function withMisses(
  rule: RuleJson | null,
  field: string,
  given: Example[],
  samples: JsonSample[],
  isOnPage: (value: string, at: number) => boolean,
): Learnt {
  const read = rule && compileRule(rule);
  const misses = samples.flatMap(({ root, page, values }, at) => {
    const found = [read?.(root, page) ?? []].flat();
    const missed = values.filter((wanted) => !found.some((value) => isSameValue(value, wanted, page)));
    return missed.map((value) => ({ source: given[at].page.source, field, value, onPage: isOnPage(value, at) }));
  });
  return { rule, misses };
}

/** `others` are pages of the same kind without values. The schema is null if no value was found. */
export function learnFromExamples(examples: Example[], others: Page[] = []): { schema: SchemaJson | null; misses: Miss[] } {
  const list = listScopes(examples);
  const jsonList = list ? null : jsonListScopes(examples);
  const notLabels = new Set(examples.flatMap(({ values }) => Object.values(values).flatMap((value) => value ?? [])));

  function inMarkup(field: string, isList: boolean, given: Example[]): Learnt {
    const samples = given.map((example): Sample => {
      const { root: document, page } = scopeOf(example.page);
      const root = list?.roots.get(example) ?? document;
      const values = valuesOf(example, field).map((value) => asWritten(value, { root, page }));
      return { root, page, values, targets: findTargets(root, values[0] ?? '', page) };
    });
    const task = {
      name: field,
      isList,
      samples: samples.filter(({ values, targets }) => values.length === 0 || targets.length > 0),
      others: list ? [] : others.map(scopeOf),
      notLabels,
    };
    const induced = induceRule(task);
    const rule = induced && withoutFormerPrices(induced, task);
    return withMisses(rule, field, given, samples, (value, at) => findTargets(samples[at].root, value, samples[at].page).length > 0);
  }

  function inJson(field: string, isList: boolean, given: Example[]): Learnt {
    const samples = given.map((example): JsonSample => {
      const { root, page } = jsonScopeOf(example.page);
      return { root: jsonList?.roots.get(example) ?? root, page, values: valuesOf(example, field) };
    });
    const rule = induceJsonRule(field, isList, samples, jsonList ? [] : others.map(jsonScopeOf));
    return withMisses(rule, field, given, samples, (value, at) => placesOf(value, samples[at]).length > 0);
  }

  /** What a page shows comes first, unless the value must be cut out of its title and JSON has it whole. */
  function learnField(field: string): Learnt {
    const given = examples.filter(({ values }) => Object.hasOwn(values, field));
    const isList = given.some(({ values }) => Array.isArray(values[field]));
    if (jsonList || given.every(({ page }) => page.json)) return inJson(field, isList, given);
    const shown = inMarkup(field, isList, given);
    const isCutFromTitle = shown.rule?.regex !== undefined && /\btitle$/.test(shown.rule.css ?? '');
    if (list || (shown.misses.length === 0 && !isCutFromTitle)) return shown;
    const inScripts = inJson(field, isList, given);
    return inScripts.rule && inScripts.misses.length < shown.misses.length + Number(isCutFromTitle) ? inScripts : shown;
  }

  const learnt = Array.from(new Set(examples.flatMap(({ values }) => Object.keys(values))), (field) => ({ field, ...learnField(field) }));
  const fields = learnt.flatMap(({ field, rule }) => (rule ? [[field, shortened(rule)] as const] : []));
  const each = list?.each ?? (jsonList && shortened(jsonList.each));
  const schema = fields.length === 0 ? null : { ...(each && { each }), fields: Object.fromEntries(fields) };
  return { schema, misses: learnt.flatMap(({ misses }) => misses) };
}
