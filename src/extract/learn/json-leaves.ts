// The values in a page's JSON, each with the path that leads to it.
import { findElements, isTag, type ParentNode } from '../dom.ts';
import { inlineJson, JsonNode, remembered, scriptsIn, sourceText, valuesIn } from '../schema/json.ts';
import type { RuleJson } from '../schema/rule.ts';
import type { JsonObject } from '../values/json.ts';

export type Step = string | number;

export interface Leaf {
  /** The part of a rule that selects its JSON. */
  source: RuleJson;
  steps: Step[];
  /** The objects and lists that each step is taken from. */
  holders: object[];
  value: string | number | boolean;
}

const MOST_LEAVES = 50_000;
const DEEPEST = 24;
/** A long list teaches no more than its start does, but for an example that lies further on. */
const MOST_ITEMS = 1000;
const PLAIN_NAME = /^[A-Za-z_]\w*$/;

/** A key that is an id, as in `Product:123`, is another on each page. */
export const isGenerated = (step: Step): boolean => typeof step === 'number' || /\d{2}|^\d|[:(/]\S*\d|\(/.test(step);

export function stepText(step: Step): string {
  if (typeof step === 'number') return `[${step}]`;
  return PLAIN_NAME.test(step) ? `.${step}` : `['${JSON.stringify(step).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}']`;
}

/** `isAny` says which steps stand for all their like. */
export function pathText(steps: Step[], isAny: (step: Step, index: number) => boolean = () => false): string {
  return `$${steps.map((step, index) => (isAny(step, index) ? '[*]' : stepText(step))).join('')}`;
}

/** An element with an id is named by it, which spares the schema the other scripts. Some frameworks put their state in an attribute. */
function sourcesOf(root: ParentNode): { source: RuleJson; values: unknown[] }[] {
  const named = scriptsIn(root)
    .filter(({ attribs }) => /^[A-Za-z_][A-Za-z_-]*$/.test(attribs.id ?? ''))
    .map((script) => ({ source: { css: `#${script.attribs.id}` }, values: remembered(script, '', () => valuesIn(sourceText(script))) }));
  const inAttributes = findElements(root, () => true).flatMap(({ name, attribs }) =>
    Object.entries(attribs)
      .filter(([attr, text]) => /^[a-z][a-z_-]*$/.test(attr) && /^\[?\{"/.test(text) && /^[a-z-]+$/.test(name))
      .map(([attr, text]) => ({ source: { css: `${name}[${attr}]`, attr }, values: valuesIn(text) })),
  );
  const inNamed = new Set(named.flatMap(({ values }) => values).map((value) => Object.keys(value as object).join()));
  const others = inlineJson(root).filter((value) => !inNamed.has(Object.keys(value as object).join()));
  return [...named, { source: {}, values: isTag(root) ? [] : others }, ...inAttributes];
}

const leavesByRoot = new WeakMap<object, Leaf[]>();

export function leavesOf(root: ParentNode | JsonNode): Leaf[] {
  const known = leavesByRoot.get(root);
  if (known) return known;
  const leaves: Leaf[] = [];
  function visit(source: RuleJson, value: unknown, steps: Step[], holders: object[]): void {
    if (value === null || value === '' || leaves.length >= MOST_LEAVES || steps.length > DEEPEST) return;
    if (typeof value !== 'object') return void leaves.push({ source, steps, holders, value: value as Leaf['value'] });
    const entries = Array.isArray(value) ? [...value.slice(0, MOST_ITEMS).entries()] : Object.entries(value as JsonObject);
    const within = [...holders, value];
    for (const [step, inner] of entries) visit(source, inner, [...steps, step], within);
  }
  for (const { source, values } of root instanceof JsonNode ? [{ source: {}, values: [root.value] }] : sourcesOf(root))
    for (const value of values) visit(source, value, [], []);
  leavesByRoot.set(root, leaves);
  return leaves;
}
