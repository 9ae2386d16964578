// A field's rule: find nodes, read them, and convert what was read.
import { requireLazily } from '../../base/built.ts';
import { fragmentMarkdown } from '../content/index.ts';
import { type AnyNode, type Element, htmlOf, isTag, isText, type ParentNode, squeeze, textOf } from '../dom.ts';
import { parseDate } from '../values/date.ts';
import { parseNumber } from '../values/number.ts';
import { findLabelled } from './label.ts';
import type { PageContext } from './page-context.ts';
import { compileXPath } from './xpath.ts';

// As in dom.ts, it is required and not imported.
const { compile, selectAll }: typeof import('css-select') = requireLazily('css-select');

export const TYPES = ['text', 'number', 'date', 'url', 'markdown', 'html'] as const;

/** A rule as it stands in a schema file. A string is short for `{css}`, or for `{xpath}` if it looks like one. */
export interface RuleJson {
  label?: string;
  css?: string;
  xpath?: string;
  nth?: number;
  attr?: string;
  regex?: string;
  type?: (typeof TYPES)[number];
  list?: boolean;
  fields?: Record<string, RuleJson | string>;
  or?: RuleJson | string;
}

export type Finder = (scope: ParentNode) => AnyNode[];
export type Reader = (scope: ParentNode, page: PageContext) => unknown;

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

export function compileFinder({ label, css = '', xpath }: RuleJson): Finder {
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
  if (type === 'url') return attribs.href ?? attribs['data-src'] ?? attribs.src;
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

export function compileFields(
  fields: Record<string, RuleJson | string>,
): (scope: ParentNode, page: PageContext) => Record<string, unknown> {
  const readers = Object.entries(fields).map(([name, rule]) => [name, compileRule(rule)] as const);
  return (scope, page) => Object.fromEntries(readers.map(([name, read]) => [name, read(scope, page)]));
}

export function expandRule(written: RuleJson | string): RuleJson {
  const rule = typeof written === 'string' ? { [looksLikeXPath(written) ? 'xpath' : 'css']: written } : written;
  const [, css, attr] = /^(.*)::attr\(\s*([^)\s]+)\s*\)\s*$/s.exec(rule.css ?? '') ?? [];
  return attr ? { ...rule, css, attr } : rule;
}

/** The rule must have passed `checkSchema`. */
export function compileRule(written: RuleJson | string, finderOf = compileFinder): Reader {
  const rule = expandRule(written);
  const find = finderOf(rule);
  const regex = rule.regex === undefined ? null : compileRegex(rule.regex);
  const readFields = rule.fields && compileFields(rule.fields);
  const fallback = rule.or === undefined ? null : compileRule(rule.or);

  function* valuesOf(node: AnyNode, page: PageContext): Generator<unknown> {
    if (readFields) {
      if ('children' in node) yield readFields(node, page);
      return;
    }
    const text = rule.type === 'markdown' || rule.type === 'html' ? readMarkup(node, rule, page) : readText(node, rule);
    // Attributes are written for machines, so "4.500" in one does not follow the page's language.
    const context = rule.type === 'number' && rule.attr ? { ...page, language: null } : page;
    for (const match of regex ? text.matchAll(regex) : [[text]]) {
      const part = (match.slice(1).find((group) => group !== undefined) ?? match[0]).trim();
      if (part) yield convert(part, rule.type, context);
    }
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
