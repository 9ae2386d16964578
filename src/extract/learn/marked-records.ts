// The records of a list page, found from the nodes that someone pointed at in one or more of them.
import { childElements, type Document, type Element, findElement, findElements, holdsFewTexts, parentElement } from '../dom.ts';
import { selectorForRecords } from './records.ts';
import { meaningfulClasses, stepsFor } from './selectors.ts';

export interface Pointed {
  field: string;
  document: Document;
  element: Element;
}

const LISTS_COMPARED = 5;

/** The element and those around it, outwards. */
export function lineOf(element: Element): Element[] {
  const parent = parentElement(element);
  return parent ? [element, ...lineOf(parent)] : [element];
}

const places = new WeakMap<Element, string>();

/** The tags and first classes down to an element. Unlike `pathOf` it has no ids, since one page cannot tell which are its own. */
export function placeOf(element: Element): string {
  const known = places.get(element);
  if (known !== undefined) return known;
  const parent = parentElement(element);
  const [name = ''] = /^(html|body)$/.test(element.name) ? [] : meaningfulClasses(element);
  const place = `${parent ? placeOf(parent) : ''}>${element.name}.${name.slice(0, 40)}`;
  places.set(element, place);
  return place;
}

/** A cell with a value or two is a field of its row, though it has twins beside it. */
function smallestRecordAround(element: Element): Element {
  const cell = lineOf(element).find(({ name }) => name === 'td' || name === 'th');
  return (cell && holdsFewTexts(cell, 2) && parentElement(cell)) || element;
}

const holderOf = (element: Element, model: Element): Element | undefined =>
  lineOf(smallestRecordAround(element)).find((outer) => placeOf(outer) === placeOf(model));

/** The elements that stand as `model` does, and hold something that stands as a pointed one does. */
function recordsLike(model: Element, document: Document, pointed: Pointed[]): Element[] {
  const marked = new Set(pointed.map(({ element }) => placeOf(element)));
  const isMarked = (element: Element): boolean => marked.has(placeOf(element));
  const isHeading = (row: Element): boolean => row.name === 'tr' && childElements(row).every(({ name }) => name === 'th');
  const twins = findElements(document, (element) => placeOf(element) === placeOf(model) && !isHeading(element));
  return twins.filter((twin) => isMarked(twin) || findElement(twin, isMarked));
}

/** Two fields that stand alike can be told apart only within one record, so a level that parts them is too deep. */
function partsLookalikes(model: Element, pointed: Pointed[]): boolean {
  const firsts = pointed.filter(({ field }, i) => pointed.findIndex((other) => other.field === field) === i).map(({ element }) => element);
  return firsts.some((one) => firsts.some((other) => placeOf(one) === placeOf(other) && holderOf(one, model) !== holderOf(other, model)));
}

/** A bare `li` or `tr` is on every kind of page, so a record must also have one of the marked parts, where those have names. */
function narrowed(css: string, model: Element, pointed: Pointed[]): string {
  const names = pointed.map(({ element }) => {
    const line = lineOf(element);
    const within = line.slice(0, line.indexOf(holderOf(element, model) as Element));
    return within.flatMap(stepsFor).find((step) => /^[\w-]+\.[\w-]+$/.test(step.css))?.css;
  });
  return /(^|\s)[a-z]+$/.test(css) && names.every(Boolean) ? `${css}:has(${[...new Set(names)].join(', ')})` : css;
}

/** Their selector, which also fits the like lists in `others`. Undefined where no repeated element can hold all the fields. */
export function findMarkedRecords(pointed: Pointed[], others: Document[]): string | undefined {
  const [{ document, element: first }] = pointed;
  const levels = lineOf(smallestRecordAround(first))
    .filter((model) => pointed.every(({ element }) => holderOf(element, model)))
    .map((model) => ({ model, count: recordsLike(model, document, pointed).length }))
    .filter(({ count }) => count > 1);
  const deepest = levels.find(({ model }) => !partsLookalikes(model, pointed)) ?? levels.at(0);
  // The widest element that is still one for each record leaves room for the fields that come next.
  const { model } = levels.findLast(({ count }) => count === deepest?.count) ?? {};
  if (!model) return undefined;
  const lists = [...new Set([...pointed.map((one) => one.document), ...others])]
    .map((one) => ({ document: one, records: recordsLike(model, one, pointed) }))
    .filter(({ records }) => records.length > 0);
  const css = selectorForRecords(lists.slice(0, LISTS_COMPARED));
  return css ? narrowed(css, model, pointed) : undefined;
}
