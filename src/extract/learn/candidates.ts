// Every rule that might read a target, with a cost. Labels and names are cheap; positions and patterns are dear.
import {
  type AnyNode,
  childElements,
  type Element,
  findElement,
  holdsFewTexts,
  isTag,
  isText,
  type ParentNode,
  parentElement,
  squeeze,
  type Text,
  textNodes,
} from '../dom.ts';
import { findLabelled } from '../schema/label.ts';
import type { RuleJson } from '../schema/rule.ts';
import { splitLabel } from '../values/label.ts';
import { selectorsFor, stepsFor } from './selectors.ts';
import { elementOf, type Target } from './targets.ts';

export interface Candidate {
  rule: RuleJson;
  cost: number;
}

const TEXTS_BACK = 4;
const LABEL_TAGS = /^(th|dt|label|b|strong|h[2-6]|legend)$/;

export function contains(outer: AnyNode, inner: AnyNode): boolean {
  for (let node: AnyNode | null = inner; node; node = node.parent) if (node === outer) return true;
  return false;
}

/** A button says what to do. Only one that folds a section also says what comes after it. */
function isOnButton(text: Text): boolean {
  for (let element = parentElement(text), depth = 0; element && depth < 3; element = parentElement(element), depth++) {
    const { name, attribs } = element;
    const isButton = name === 'button' || attribs.role === 'button' || /(^|[\s_-])(btn|button|cta)($|[\s_-])/i.test(attribs.class ?? '');
    if (isButton && holdsFewTexts(element, 2)) return !('aria-expanded' in attribs || 'aria-controls' in attribs);
  }
  return false;
}

/** How little a text looks like a label, or null if it cannot be one. */
export function labelCost(text: Text): number | null {
  const { label } = splitLabel(text.data);
  if (label.length > 40 || !/\p{L}/u.test(label) || /\d{3}|^\d/.test(label)) return null;
  if (label !== squeeze(text.data) || /^\s*[:：]/.test(text.parent?.next && isText(text.parent.next) ? text.parent.next.data : ''))
    return 0.6;
  if (isOnButton(text)) return null;
  const holders = [parentElement(text), text.parent && parentElement(text.parent)].filter(
    (element) => element && holdsFewTexts(element, 1),
  );
  if (holders.some((element) => element?.name === 'a')) return 6;
  const isMarked = (element: Element | null): boolean =>
    LABEL_TAGS.test(element?.name ?? '') || /label|key|term/i.test(element?.attribs.class ?? '');
  return holders.some(isMarked) ? 1.3 : holders.some((element) => element?.name === 'td') ? 1.6 : 2.9;
}

function columnHeading(node: AnyNode): Text[] {
  let cell = parentElement(node);
  while (cell && cell.name !== 'td') cell = parentElement(cell);
  const table = cell?.parent?.parent?.parent;
  const head = table && findElement(table, ({ name }) => name === 'tr');
  const heading = cell?.parent && head && head !== cell.parent ? childElements(head)[childElements(cell.parent).indexOf(cell)] : undefined;
  return heading?.name === 'th' ? textNodes(heading).slice(0, 1) : [];
}

/** The texts that may introduce a node, the nearest first. `texts` are all those in the scope. */
export function textsBefore(node: AnyNode, texts: Text[]): Text[] {
  const first = isText(node) ? node : isTag(node) ? textNodes(node)[0] : undefined;
  const at = first ? texts.indexOf(first) : -1;
  return first && at >= 0 ? [...columnHeading(first), ...texts.slice(Math.max(0, at - TEXTS_BACK), at).reverse()] : [];
}

function labelCandidates(target: Target, scope: ParentNode, texts: Text[]): Candidate[] {
  const element = elementOf(target);
  const own = isText(target.node) && splitLabel(target.node.data).rest ? [target.node] : [];
  return [...own, ...textsBefore(target.node, texts)].flatMap((text) => {
    const cost = labelCost(text);
    if (cost === null || !element) return [];
    const { label } = splitLabel(text.data);
    const tags = findLabelled(scope, label).some((node) => contains(node, element)) ? stepsFor(element).slice(0, 3) : [];
    const selectors = [{ css: '', cost: 0 }, ...tags.map((step) => ({ css: step.css, cost: 0.4 }))];
    return selectors.flatMap((selector) => readings(target, { label, css: selector.css }, cost + selector.cost));
  });
}

/** A run of text is read through its element where it is all of that element's text, and else as one of the element's own runs. */
function readings({ node }: Target, { label, css = '' }: RuleJson, cost: number): Candidate[] {
  const rule = (selector: string): RuleJson => ({ ...(label && { label }), ...((selector || !label) && { css: selector || ':scope' }) });
  const whole = { rule: rule(css), cost };
  return isText(node) ? [whole, { rule: rule(`${css}::text`), cost: cost + 0.3 }] : [whole];
}

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/\d+/g, '\\d+');

/** "$1,299.00" and "$5" have one shape, and so have "May 4, 2010" and "June 29, 2011". */
function shapeOf(value: string): string {
  return value.replace(/(\d(?:[\d.,]*\d)?)|(\p{L}+)|./gu, (part, digits, letters) =>
    digits ? '\\d[\\d.,]*' : letters ? '\\p{L}+' : escaped(part),
  );
}

/** Patterns that all the values match in full. They pick a value from among its neighbours without counting. */
export function sharedPatterns(values: string[]): string[] {
  const label = /^\p{L}[^:]{0,30}:(?= )/u.exec(values[0] ?? '')?.[0];
  if (label && values.every((value) => value.startsWith(label))) return [`^${escaped(label)} .+`];
  if (new Set(values).size < 2) return [];
  const patternsOf = (value: string): string[] => [
    ...(/\d/.test(value) && value.length < 30 ? [`^${shapeOf(value)}$`] : []),
    ...(/^\p{L}{3,} /u.test(value) ? [`^${value.split(' ')[0]} .+`] : []),
  ];
  return patternsOf(values[0])
    .filter((pattern) => values.every((value) => patternsOf(value).includes(pattern)))
    .slice(0, 1);
}

/** Patterns that cut a value out of a longer text: by the words or marks beside it, or by its shape. */
function patternsFor({ before, after }: { before: string; after: string }, value: string): { regex: string; cost: number }[] {
  const edges = (text: string, end: string, patterns: RegExp[]): string[] =>
    text ? [...new Set(patterns.flatMap((pattern) => pattern.exec(text)?.[0] ?? []).map(escaped))] : [end];
  const lefts = edges(before.slice(-30), '^', [/\S+\s*$/, /[^\p{L}\d\s]\s*$/u, /\S+\s+\S+\s*$/, /\s$/]);
  const rights = edges(after.slice(0, 30), '$', [/^\s*[^\p{L}\d\s]/u, /^\s*\S+/, /^\s/]);
  const isNumber = /^\d([\d.,]*\d)?$/.test(value);
  const body = isNumber ? '\\d(?:[\\d.,]*\\d)?' : '.+?';
  const between = lefts.flatMap((left, i) =>
    (isNumber ? ['', ...rights] : rights).map((right, j) => ({
      regex: `${left}(${body})${right}`,
      cost: 1.2 + 0.2 * (i + j) + (left === ' ' || right === ' ' ? 1 : 0),
    })),
  );
  const shape = isNumber ? body : shapeOf(value);
  const byShape = isNumber ? rights.map((right) => ({ regex: `(${body})${right}`, cost: 1.5 })) : [];
  return [...between, ...byShape, ...(/\d/.test(value) && value.length < 30 ? [{ regex: shape, cost: isNumber ? 1.1 : 1.7 }] : [])];
}

export function candidatesFor(target: Target, value: string, scope: ParentNode, texts: Text[]): Candidate[] {
  const element = elementOf(target);
  if (!element) return [];
  const { attr, isLink, around } = target;
  const selectors = selectorsFor(element, scope);
  if (attr)
    return selectors.map(({ css, cost }) => ({ rule: { css: css || ':scope', attr, ...(isLink && { type: 'url' }) }, cost: cost + 0.8 }));
  const labelled = labelCandidates(target, scope, texts);
  const plain = [...labelled, ...selectors.flatMap(({ css, cost }) => readings(target, { css }, cost))];
  if (!around) return plain;
  const patterns = patternsFor(around, value);
  // A value in the middle of a sentence is there by chance.
  const prose = Math.min(4, (around.before.length + around.after.length) / 20) + 0.8;
  return [
    ...labelled,
    ...plain.flatMap(({ rule, cost }) =>
      patterns.map(({ regex, cost: more }) => ({ rule: { ...rule, regex }, cost: cost + more + prose })),
    ),
  ];
}
