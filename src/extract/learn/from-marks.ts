// Learning from nodes that someone pointed at. An example is a value that may stand anywhere on its page; a mark says where.
import { type AnyNode, type Element, findElement, findElements, isTag, isText, type ParentNode, textNodes, textOf } from '../dom.ts';
import type { SchemaJson } from '../schema/index.ts';
import { compileFinder, compileRule, expandRule, isEmpty, type RuleJson } from '../schema/rule.ts';
import { endsInColon, splitLabel } from '../values/label.ts';
import { contains, labelCost, textsBefore } from './candidates.ts';
import { withoutFormerPrices } from './former-prices.ts';
import { type Page, scopeOf } from './from-examples.ts';
import { spread } from './from-pages.ts';
import { induceRule, type Sample, type Scope, shortened } from './induce.ts';
import { lineOf, type Pointed, placeOf } from './marked-records.ts';
import { nameOf } from './names.ts';
import { fixedTexts, isPrice } from './slots.ts';
import { elementOf, findTargets, looseKey, type Target } from './targets.ts';

export type FieldKind = 'text' | 'number' | 'date' | 'link' | 'picture';

export interface Mark {
  page: Page;
  /** Null says that the page lacks the field. */
  node: AnyNode | null;
  /** The value, where it is not all that the node says. */
  text?: string;
}

export interface MarkedField {
  name: string;
  kind: FieldKind;
  /** The marked node is one of several values, as a tag is. */
  several: boolean;
  /** Of two marks on one page, or in one record, the later counts. */
  marks: Mark[];
}

/** A mark that the schema does not give back: it holds no value, it lies in no record, or no rule fits it and the others. */
export interface MarkMiss {
  field: string;
  url: string;
  cause: 'empty' | 'outside' | 'conflict';
}

/** What a mark says, and where that stands. */
interface Reading {
  page: Page;
  values: string[];
  targets: Target[];
}

const OTHER_SCOPES = 8;
const SCOPES_SEARCHED_FOR_SALES = 100;
/** The values of a field with several lie this many elements apart at most. */
const LEVELS_TO_SIBLINGS = 3;

function addressAt(node: AnyNode, kind: 'link' | 'picture'): Target | null {
  const element = elementOf({ node }) as Element;
  const isWanted = ({ name, attribs }: Element): boolean => (kind === 'link' ? name === 'a' && 'href' in attribs : name === 'img');
  const found = lineOf(element).find(isWanted) ?? findElement(element, isWanted);
  if (!found) return null;
  return { node: found, attr: kind === 'link' ? 'href' : 'data-src' in found.attribs ? 'data-src' : 'src', isLink: true };
}

function valueAt(node: AnyNode, kind: FieldKind, { page }: Scope): string {
  if (kind !== 'link' && kind !== 'picture') return textOf(node);
  const target = addressAt(node, kind);
  const address = target?.attr && (target.node as Element).attribs[target.attr];
  return address ? page.resolve(address) : '';
}

/** The node and the like ones near it, in order. */
function siblingsOf(node: AnyNode): AnyNode[] {
  const element = elementOf({ node }) as Element;
  if (isText(node) && element.children.length > 1) return element.children.filter((child) => isText(child) && textOf(child) !== '');
  const around = lineOf(element).slice(1, 1 + LEVELS_TO_SIBLINGS);
  const groups = around.map((outer) => findElements(outer, (other) => placeOf(other) === placeOf(element)));
  return groups.find((group) => group.length > 1) ?? [node];
}

/** Null for a mark that holds no value of the field's kind. */
function read({ page, node: marked, text }: Mark, { kind, several }: MarkedField): Reading | null {
  if (marked === null) return { page, values: [], targets: [] };
  const scope = scopeOf(page);
  const isAddress = kind === 'link' || kind === 'picture';
  const isPart = text !== undefined && !isAddress;
  const nodes = (several && !isPart ? siblingsOf(marked) : [marked]).filter((node) => isPart || valueAt(node, kind, scope) !== '');
  if (nodes.length === 0) return null;
  const [node] = nodes;
  const values = isPart ? [text] : nodes.map((one) => valueAt(one, kind, scope));
  if (isAddress) return { page, values, targets: [addressAt(node, kind) as Target] };
  const within = findTargets(node.parent ?? page.document, values[0], scope.page).filter((target) => contains(node, target.node));
  // A value that was typed may stand elsewhere.
  const targets = isPart ? (within.length > 0 ? within : findTargets(page.document, text, scope.page)) : [...within, { node }];
  return targets.length > 0 ? { page, values, targets } : null;
}

function typed(written: RuleJson | string, kind: FieldKind): RuleJson | string {
  if (kind !== 'number' && kind !== 'date') return written;
  const { or, ...rule } = expandRule(written);
  return { ...rule, type: kind, ...(or !== undefined && { or: typed(or, kind) }) };
}

function givesBack(rule: RuleJson | null, { root, page, values }: Sample): boolean {
  const found = [rule ? (compileRule(rule)(root, page) ?? []) : []].flat().map((value) => looseKey(String(value)));
  return values.length === 0 ? found.length === 0 : values.every((value) => found.includes(looseKey(value)));
}

/** Where the fields are looked for: in each record, or in the whole page. */
export function scopesOf(page: Page, each: string | undefined): Scope[] {
  const whole = scopeOf(page);
  if (each === undefined) return [whole];
  const records = compileFinder(expandRule(each))(page.document).filter(isTag);
  return records.map((root) => ({ root, page: whole.page }));
}

/** The element of each mark that holds a value. */
export function pointedAt(fields: MarkedField[]): Pointed[] {
  return fields.flatMap((field) =>
    field.marks.flatMap((mark) => {
      const target = read(mark, field)?.targets.at(0);
      return target ? [{ field: field.name, document: mark.page.document, element: elementOf(target) as Element }] : [];
    }),
  );
}

/** What a record says that most records do not is a value, and no label for the next cell. */
function ownTextsOf(records: Scope[]): string[] {
  const isFixed = fixedTexts(records);
  return records.flatMap(({ root }) => textNodes(root).map(textOf)).filter((text) => !isFixed(text));
}

/** `others` are pages of the same kind without marks. A field that no rule fits is left out. */
export function learnFromMarks(
  fields: MarkedField[],
  each: string | undefined,
  others: Page[],
): { fields: SchemaJson['fields']; misses: MarkMiss[] } {
  const taught = new Set(fields.flatMap(({ marks }) => marks.map(({ page }) => page)));
  const scopes = new Map([...taught].map((page) => [page, scopesOf(page, each)]));
  const unmarked = [...(each === undefined ? [] : taught), ...spread(others, OTHER_SCOPES)].flatMap((page) => scopesOf(page, each));
  const readings = fields.map((field) => field.marks.map((mark) => read(mark, field)));
  const marked = readings.flat().flatMap((reading) => reading?.values ?? []);
  const notLabels = new Set([...marked, ...(each === undefined ? [] : [...scopes.values()].flatMap(ownTextsOf))]);
  const rules = new Map<string, RuleJson | string>();
  const misses: MarkMiss[] = [];

  for (const [i, { name, kind, several, marks }] of fields.entries()) {
    const miss = ({ url }: Page, cause: MarkMiss['cause']): number => misses.push({ field: name, url, cause });
    const samples = new Map<ParentNode, Sample & { source: Page }>();
    for (const [j, reading] of readings[i].entries()) {
      const { page } = marks[j];
      const holdsIt = ({ root }: Scope): boolean => contains(root, reading?.targets[0]?.node ?? page.document);
      const scope = scopes.get(page)?.findLast(holdsIt);
      if (!reading || !scope) miss(page, reading ? 'outside' : 'empty');
      else samples.set(scope.root, { ...scope, values: reading.values, targets: reading.targets, source: page });
    }
    const task = { name, isList: several, samples: [...samples.values()], others: spread(unmarked, OTHER_SCOPES), notLabels };
    const induced = induceRule(task);
    const rule = induced && withoutFormerPrices(induced, { ...task, others: unmarked.slice(0, SCOPES_SEARCHED_FOR_SALES) });
    if (rule) rules.set(name, typed(shortened(rule), kind));
    for (const sample of samples.values()) if (!givesBack(rule, sample)) miss(sample.source, 'conflict');
  }
  return { fields: Object.fromEntries(rules), misses };
}

/** The nodes from which a rule takes its value. */
export function sourcesOf(written: RuleJson | string, { root, page }: Scope): AnyNode[] {
  const { nth, or, ...rule } = expandRule(written);
  const found = compileFinder(rule)(root);
  const chosen = nth ? [found.at(nth > 0 ? nth - 1 : nth) ?? []].flat() : found;
  const givesValue = (node: AnyNode): boolean => !isEmpty(compileRule(rule, () => () => [node])(root, page));
  const sources = rule.list ? chosen.filter(givesValue) : [chosen.find(givesValue) ?? []].flat();
  if (sources.length === 0 && or !== undefined) return sourcesOf(or, { root, page });
  // The rest of "Label: value" is no node of the page, so the run that it was cut from stands for it.
  const runOf = (rest: AnyNode): AnyNode[] => [textNodes(root).find((run) => splitLabel(run.data).rest === textOf(rest)) ?? []].flat();
  return sources.flatMap((node) => (node.parent?.children.includes(node) ? [node] : runOf(node)));
}

/** A first guess at what someone means by pointing at a node. Of "Label: value" it takes the value. */
export function guessField({ page, node, text }: Mark & { node: AnyNode }): { name: string; kind: FieldKind; text?: string } {
  const whole = text ?? textOf(node);
  if (whole === '') return addressAt(node, 'picture') ? { name: 'image', kind: 'picture' } : { name: 'link', kind: 'link' };
  const runs = isText(node) ? [node] : textNodes(node as ParentNode);
  const own = splitLabel(whole);
  const isHeading = lineOf(elementOf({ node }) as Element).some(({ name }) => /^(h\d|a)$/.test(name));
  const hasLabel = !isHeading && own.rest !== '' && own.label.split(' ').length <= 3 && labelCost(runs[0]) !== null;
  const [before] = textsBefore(node, textNodes(page.document));
  const followsLabel = !isHeading && before && !splitLabel(before.data).rest && (labelCost(before) ?? 2) < 2 && !isTitle(before);
  const label = hasLabel ? own.label : followsLabel ? splitLabel(before.data).label : null;
  const value = hasLabel ? own.rest : whole;
  const slot = [[{ target: { node }, value, label }]];
  // A date is safe as text, and so is a bare number, which may be a code.
  return { name: nameOf(slot), kind: isPrice(value) ? 'number' : 'text', text: hasLabel ? value : text };
}

/** A heading names the thing, and does not label what follows it. */
function isTitle(node: AnyNode): boolean {
  return lineOf(elementOf({ node }) as Element).some(({ name }) => /^h[1-4]$/.test(name)) && !endsInColon(textOf(node));
}
