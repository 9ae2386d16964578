// Lines up the values of several pages or records, and names each column that varies.
import { type Element, findElement, isText, neighbourOf, parentElement, type Text, textNodes, textOf } from '../dom.ts';
import type { RuleJson } from '../schema/rule.ts';
import { parseDate } from '../values/date.ts';
import { endsInColon, splitLabel } from '../values/label.ts';
import { findPrices } from '../values/number.ts';
import { labelCost, textsBefore } from './candidates.ts';
import type { Scope } from './induce.ts';
import { elementOf, type Target } from './targets.ts';
import { isFurniture, kindOf, pathOf, unitsOf } from './units.ts';

export interface Cell {
  target: Target;
  value: string;
  label: string | null;
  /** The label has no colon and no cell of its own. It is only the template's text that comes before. */
  isLabelGuessed?: boolean;
}

/** One field: its cells in each scope, in the order of the scopes. */
export type Slot = Cell[][];

const MOST_UNITS = 3000;

/** Tells the texts that most of the scopes share, which belong to the template. One scope alone has none. */
export function fixedTexts(scopes: Scope[]): (text: string) => boolean {
  const counts = new Map<string, number>();
  for (const { root } of scopes) {
    for (const text of new Set(textNodes(root).flatMap((node) => [textOf(node), splitLabel(node.data).label])))
      counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return (text) => (counts.get(text) ?? 0) >= Math.max(2, 0.6 * scopes.length);
}

function labelFor(
  target: Target,
  texts: Text[],
  isFixed: (text: string) => boolean,
  isAlone: boolean,
): Pick<Cell, 'label' | 'isLabelGuessed'> {
  const [before] = textsBefore(target.node, texts);
  const cost = before ? labelCost(before) : null;
  if (!before || cost === null || splitLabel(before.data).rest) return { label: null };
  const { label } = splitLabel(before.data);
  const holder = parentElement(before);
  if (cost < 1 || /^(th|dt)$/.test(holder?.name ?? '')) return { label };
  const isHeading = /^h[1-6]$/.test(elementOf(target)?.name ?? '');
  const isLikely = isAlone ? cost === 1.6 : isFixed(label) && cost < 3 && /^\P{Ll}./u.test(label);
  if (isHeading || !isLikely || holder?.name === 'h1') return { label: null };
  return { label, isLabelGuessed: !/^(td|label)$/.test(holder?.name ?? '') && !/label|key|term/i.test(holder?.attribs.class ?? '') };
}

function cellsOf({ root, page }: Scope, isFixed: (text: string) => boolean, isAlone: boolean): Cell[] {
  const texts = textNodes(root);
  const link =
    'attribs' in root &&
    (root.name === 'a' ? root : findElement(root, ({ name, attribs }) => name === 'a' && /^[^#]/.test(attribs.href ?? '')));
  const targets = [
    ...unitsOf(root).filter(({ node }) => 'attribs' in root || !isFurniture(node)),
    ...(link ? [{ node: link, attr: 'href', isLink: true }] : []),
  ];
  return targets.slice(0, MOST_UNITS).flatMap((target): Cell[] => {
    if (target.attr) {
      const address = elementOf(target)?.attribs[target.attr] ?? '';
      return /^(?!data:)./.test(address) ? [{ target, value: page.resolve(address), label: null }] : [];
    }
    const value = textOf(target.node);
    const { label, rest } = splitLabel(value);
    const ownLabel = isText(target.node) && labelCost(target.node) !== null && (isAlone ? label.split(' ').length <= 3 : isFixed(label));
    if (rest && ownLabel && !/^h\d$/.test(elementOf(target)?.name ?? '')) return [{ target, value: rest, label }];
    if (endsInColon(value) || (/^(dt|th)$/.test(elementOf(target)?.name ?? '') && !('attribs' in root))) return [];
    return [{ target, value: value.replace(/^[:：] ?/, ''), ...labelFor(target, texts, isFixed, isAlone) }];
  });
}

function group(rows: Cell[][], keyOf: (cell: Cell, row: Cell[]) => string): Slot[] {
  const slots = new Map<string, Slot>();
  for (const [i, row] of rows.entries()) {
    for (const cell of row) {
      const key = keyOf(cell, row);
      const slot = slots.get(key) ?? rows.map(() => []);
      slots.set(key, slot);
      slot[i].push(cell);
    }
  }
  return [...slots.values()];
}

/** Several values at one path are a list if their number varies, and else separate fields, such as a row's cells. */
function separate(slot: Slot): Slot[] {
  const counts = new Set(slot.map((cells) => cells.length).filter(Boolean));
  if (Math.max(...counts) === 1) return [slot];
  const isList = (cell: Cell): boolean => /(>li|>a)$/.test(pathOf(elementOf(cell.target) as Element));
  if (counts.size === 1 && Math.max(...counts) <= 30 && !slot.flat().every(isList))
    return group(slot, (cell, row) => String(row.indexOf(cell)));
  // A run of like elements is known by what comes before it.
  const runs = new Map<Element, string>();
  return group(slot, ({ target }) => {
    const element = elementOf(target) as Element;
    let before = neighbourOf(element, 'prev');
    while (before && !runs.has(before) && kindOf(before) === kindOf(element)) before = neighbourOf(before, 'prev');
    const run = before ? (runs.get(before) ?? kindOf(before)) : '';
    runs.set(element, run);
    return run;
  });
}

/** The slots that at least a third of the scopes fill, with values that differ. One scope alone gives its heading and labelled values. */
export function findSlots(scopes: Scope[]): Slot[] {
  const isAlone = scopes.length === 1;
  const isFixed = fixedTexts(scopes);
  const rows = scopes.map((scope) => cellsOf(scope, isFixed, isAlone));
  const labels = new Set(rows.flat().map(({ label }) => label));
  const placeOf = ({ target }: Cell): string => `${pathOf(elementOf(target) as Element)} ${target.attr}`;
  // What follows a labelled value in the same list has the same label.
  for (const row of rows) {
    for (const [i, cell] of row.entries()) {
      const last = row[i - 1];
      const [element, lastElement] = [elementOf(cell.target), last && elementOf(last.target)];
      const continues =
        /^(a|li|dd)$/.test(element?.name ?? '') &&
        element &&
        neighbourOf(element, 'prev') === lastElement &&
        placeOf(last) === placeOf(cell);
      if (continues && !cell.label) cell.label = last.label;
    }
  }
  const values = rows.map((row) => row.filter(({ value, label }) => label || !labels.has(value)));
  const varies = (slot: Slot): boolean => {
    const filled = slot.filter((cells) => cells.length > 0).map((cells) => cells.map(({ value }) => value).join('\n'));
    if (isAlone) return slot[0].some(({ label, target }) => label || elementOf(target)?.name === 'h1' || isPrice(slot[0][0].value));
    return filled.length >= Math.max(2, scopes.length / 3) && new Set(filled).size > 1;
  };
  return group(values, (cell) => cell.label ?? placeOf(cell))
    .flatMap((slot) => (slot.flat()[0].label ? [slot] : separate(slot)))
    .filter(varies);
}

export const isPrice = (value: string): boolean => value.length < 20 && findPrices(value).length === 1 && !/\p{L}{4}/u.test(value);

export function typeOf(slot: Slot): RuleJson['type'] {
  const values = slot.flat().map(({ value }) => value);
  // Long digits and leading zeros are codes, not amounts.
  if (values.every((value) => isPrice(value) || /^-?(0|[1-9]\d{0,3}|[1-9]\d{0,2}(,\d{3})+)(\.\d\d?)?$/.test(value))) return 'number';
  return values.every((value) => value.length < 32 && /\D/.test(value) && /\d{4}/.test(value) && parseDate(value)) ? 'date' : undefined;
}
