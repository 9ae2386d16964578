// A field's rule: find nodes, read them, and convert what was read.
import { requireLazily } from '../../base/built.ts';
import { fragmentMarkdown } from '../content/index.ts';
import { type AnyNode, type Element, htmlOf, isTag, isText, type ParentNode, parentElement, pruned, squeeze, textOf } from '../dom.ts';
import { parseDate } from '../values/date.ts';
import { parseNumber } from '../values/number.ts';
import { checkDepth, compileJsonPath, inlineJson, JsonNode, looksLikeJsonPath, remembered, sourceText, valuesIn } from './json.ts';
import { findLabelled } from './label.ts';
import type { PageContext } from './page-context.ts';
import { compileXPath } from './xpath.ts';

// As in dom.ts, it is required and not imported.
const { compile, selectAll }: typeof import('css-select') = requireLazily('css-select');

const BETWEEN_ITEMS = /^[,;|/·•、，]$/;

export const TYPES = ['text', 'number', 'date', 'url', 'markdown', 'html'] as const;

/** A rule as it stands in a schema file. A string is short for `{css}`, or for `{xpath}` or `{json}` if it looks like one. */
export interface RuleJson {
  label?: string;
  css?: string;
  xpath?: string;
  /** A JSONPath (RFC 9535) into the text that the rule selects, or into a response that is JSON. */
  json?: string;
  /** A selector for elements that count as absent. */
  omit?: string;
  nth?: number;
  attr?: string;
  regex?: string;
  type?: (typeof TYPES)[number];
  list?: boolean;
  fields?: Record<string, RuleJson | string>;
  or?: RuleJson | string;
}

export type Finder = (scope: ParentNode) => AnyNode[];
/** A page, a response that is JSON, or one record of either. */
export type RuleScope = ParentNode | JsonNode;
export type Reader = (scope: RuleScope, page: PageContext) => unknown;

export const looksLikeXPath = (selector: string): boolean => /^\s*(\(*\.{0,2}\/|@|[a-z-]+\()/.test(selector);

export function isEmpty(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isEmpty);
  return value === null || value === undefined;
}

const ownTexts = (node: AnyNode): AnyNode[] =>
  ('children' in node ? node.children : [node]).filter((child) => isText(child) && /\S/.test(child.data));

/** With `::text`, the runs of text directly in each element. An empty selector means the place where the search starts. */
export function compileCss(selector: string): (starts: AnyNode[], includingStarts: boolean) => AnyNode[] {
  const elements = selector.replace(/::text\s*$/, '').trim();
  const isRelative = /^[>+~]|:scope/.test(elements);
  const compiled = elements ? compile<AnyNode, Element>(elements) : null;
  return (starts, includingStarts) => {
    const within = (start: AnyNode): AnyNode[] =>
      isTag(start) || start.type === 'root'
        ? selectAll<AnyNode, Element>(isRelative || !compiled ? elements : compiled, includingStarts ? [start] : start)
        : [];
    const found = !compiled || elements === ':scope' ? starts : starts.flatMap(within);
    return elements === selector.trim() ? found : found.flatMap(ownTexts);
  };
}

export const compileTest = (selector: string): ((element: Element) => boolean) => compile<AnyNode, Element>(selector);

export function compileFinder({ omit, ...rule }: RuleJson): Finder {
  const find = compileSelection(rule);
  if (omit === undefined) return find;
  const isOmitted = compileTest(omit);
  const liesInOmitted = (node: AnyNode | null): boolean =>
    node !== null && ((isTag(node) && isOmitted(node)) || liesInOmitted(parentElement(node)));
  return (scope) => find(scope).filter((node) => !liesInOmitted(node));
}

function compileSelection({ label, css = '', xpath }: RuleJson): Finder {
  const select = compileCss(css);
  const evaluate = xpath === undefined ? null : compileXPath(xpath);
  if (label === undefined) return evaluate ?? ((scope) => select([scope], false));
  return (scope) => {
    const nodes = findLabelled(scope, label);
    return evaluate ? nodes.filter(isTag).flatMap(evaluate) : select(nodes, true);
  };
}

/** The attribute that holds an element's value when the rule names none. */
function impliedAttribute({ name, attribs }: Element, type: RuleJson['type']): string | undefined {
  if (name === 'meta') return attribs.content;
  if (name === 'input') return attribs.value;
  if (type === 'url') return attribs.href ?? attribs['data-src'] ?? attribs['data-lazy-src'] ?? attribs['data-original'] ?? attribs.src;
  return type === 'date' ? attribs.datetime : undefined;
}

function readText(node: AnyNode, { attr, type }: RuleJson): string {
  if (attr === undefined)
    return squeeze((isTag(node) ? impliedAttribute(node, type) : undefined) ?? ('data' in node ? node.data : textOf(node)));
  const name = isTag(node) ? [attr, attr.toLowerCase()].find((spelling) => Object.hasOwn(node.attribs, spelling)) : undefined;
  return name === undefined ? '' : (node as Element).attribs[name].trim();
}

/** With `attr`, the attribute is taken to hold markup. */
function readMarkup(node: AnyNode, rule: RuleJson, page: PageContext): string {
  const html = rule.attr === undefined ? htmlOf(node) : readText(node, rule);
  return rule.type === 'markdown' ? fragmentMarkdown(html, page.base()) : html;
}

function convert(text: string, type: RuleJson['type'], page: PageContext): string | number | null {
  if (type === 'number') return parseNumber(text, page.language);
  if (type === 'date') return parseDate(text, page.language);
  return type === 'url' ? page.resolve(text) : text;
}

export function compileRegex(source: string): RegExp {
  const [, ignoreCase, pattern] = /^(\(\?i\))?(.*)$/s.exec(source) ?? [];
  return new RegExp(pattern, `g${ignoreCase ? 'i' : ''}${/\\[pP]\{/.test(pattern) ? 'u' : ''}`);
}

export function compileFields(fields: Record<string, RuleJson | string>): (scope: RuleScope, page: PageContext) => Record<string, unknown> {
  const readers = Object.entries(fields).map(([name, rule]) => [name, compileRule(rule)] as const);
  return (scope, page) => Object.fromEntries(readers.map(([name, read]) => [name, read(scope, page)]));
}

export function expandRule(written: RuleJson | string): RuleJson {
  const rule =
    typeof written === 'string' ? { [looksLikeJsonPath(written) ? 'json' : looksLikeXPath(written) ? 'xpath' : 'css']: written } : written;
  const [, css, attr] = /^(.*)::attr\(\s*([^)\s]+)\s*\)\s*$/s.exec(rule.css ?? '') ?? [];
  return attr ? { ...rule, css, attr } : rule;
}

/** Whether a rule says which elements to read. */
export const hasSelector = ({ css, xpath, label }: RuleJson): boolean => (css ?? xpath ?? label) !== undefined;

/** The first group that matched, or else the whole match. */
const partOf = (match: string[]): string => (match.slice(1).find((group) => group !== undefined) ?? match[0]).trim();

/** A value that a `regex` has done its work for, by cutting its JSON out of a script. */
class CutOut extends JsonNode {}

/** What a rule matches: elements and runs of text, or with `json`, values. `spreadsLists` is for a rule that wants every match. */
export function compileMatcher(
  rule: RuleJson,
  spreadsLists: boolean,
  finderOf = compileFinder,
): (scope: RuleScope) => (AnyNode | JsonNode)[] {
  const find = finderOf(rule);
  const elementsOf = (scope: RuleScope): ParentNode | null => (scope instanceof JsonNode ? scope.elements : scope);
  const selects = hasSelector(rule) || rule.attr !== undefined;
  const select = (scope: RuleScope): AnyNode[] => [elementsOf(scope) ?? []].flat().flatMap(find);
  if (rule.json === undefined) return (scope) => (scope instanceof JsonNode ? (selects ? select(scope) : [scope]) : find(scope));

  const query = compileJsonPath(rule.json, spreadsLists);
  const regex = rule.regex === undefined ? null : compileRegex(rule.regex);
  return (scope) => {
    const page = scope instanceof JsonNode ? scope.page : scope;
    const within = (roots: unknown[], Kind = JsonNode): JsonNode[] => roots.flatMap(query).map((value) => new Kind(value, page));
    if (!selects) return within(scope instanceof JsonNode ? scope.roots : inlineJson(scope));
    return select(scope).flatMap((node) => {
      const text = (): string => (rule.attr === undefined ? sourceText(node) : readText(node, rule));
      const way = rule.attr ?? '';
      const cut = regex ? remembered(node, `${way} ${rule.regex}`, () => Array.from(text().matchAll(regex), partOf).flatMap(valuesIn)) : [];
      return cut.length > 0 ? within(cut, CutOut) : within(remembered(node, way, () => valuesIn(text())));
    });
  };
}

function jsonText(value: unknown, { type }: RuleJson, page: PageContext): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return type === 'markdown' ? fragmentMarkdown(text, page.base()) : text;
}

/** The rule must have passed `checkSchema`. */
export function compileRule(written: RuleJson | string, finderOf = compileFinder): Reader {
  const rule = expandRule(written);
  const find = compileMatcher(rule, rule.list === true || rule.fields !== undefined || rule.type !== undefined, finderOf);
  const regex = rule.regex === undefined ? null : compileRegex(rule.regex);
  const isOmitted = rule.omit === undefined ? null : compileTest(rule.omit);
  const readFields = rule.fields && compileFields(rule.fields);
  const fallback = rule.or === undefined ? null : compileRule(rule.or);

  function* converted(text: string, pattern: RegExp | null, context: PageContext): Generator<unknown> {
    for (const match of pattern ? text.matchAll(pattern) : [[text]]) {
      const part = partOf(match);
      if (part) yield convert(part, rule.type, context);
    }
  }

  /** With no type and no pattern, a value stays what it is: a number, a truth value, a list or an object. */
  function valuesOfJson(node: JsonNode, page: PageContext): Iterable<unknown> {
    const { value } = node;
    const pattern = node instanceof CutOut ? null : regex;
    if (value === null) return [];
    checkDepth(value);
    // The first number in an object's text would be any of its values.
    if (typeof value === 'object' && rule.type !== undefined && rule.type !== 'text') return [];
    const staysAsItIs = rule.type === undefined ? typeof value !== 'string' : rule.type === 'number' && typeof value === 'number';
    if (staysAsItIs && !pattern) return [value];
    return converted(jsonText(value, rule, page), pattern, rule.type === 'number' ? { ...page, language: null } : page);
  }

  function valuesOf(node: AnyNode | JsonNode, page: PageContext): Iterable<unknown> {
    if (readFields) return node instanceof JsonNode || 'children' in node ? [readFields(node, page)] : [];
    if (node instanceof JsonNode) return valuesOfJson(node, page);
    const kept = isOmitted ? pruned(node, isOmitted) : node;
    const text = rule.type === 'markdown' || rule.type === 'html' ? readMarkup(kept, rule, page) : readText(kept, rule);
    if (rule.list && rule.label !== undefined && isText(node) && BETWEEN_ITEMS.test(text)) return [];
    // Attributes are written for machines, as JSON is, so "4.500" in one does not follow the page's language.
    return converted(text, regex, rule.type === 'number' && rule.attr ? { ...page, language: null } : page);
  }

  return (scope, page) => {
    const found = find(scope);
    const nodes = rule.nth ? [found.at(rule.nth > 0 ? rule.nth - 1 : rule.nth) ?? []].flat() : found;
    const values: unknown[] = [];
    for (const node of nodes) {
      for (const value of valuesOf(node, page)) {
        if (isEmpty(value)) continue;
        if (!rule.list) return value;
        values.push(value);
      }
    }
    if (values.length > 0) return values;
    const other = fallback?.(scope, page) ?? null;
    return rule.list ? [other ?? []].flat() : other;
  };
}
