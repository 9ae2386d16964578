// The records of a list page, found from the nodes that someone pointed at in one or more of them.
import { type Document, type Element, findElement, findElements, holdsFewTexts, parentElement } from '../dom.ts';
import { isTwin, selectorForRecords } from './records.ts';
import { pathOf } from './units.ts';

export interface Pointed {
  field: string;
  document: Document;
  element: Element;
}

/** The element and those around it, outwards. */
export function lineOf(element: Element): Element[] {
  const parent = parentElement(element);
  return parent ? [element, ...lineOf(parent)] : [element];
}

/** A cell with a value or two is a field of its row, though it has twins beside it. */
function smallestRecordAround(element: Element): Element {
  const cell = lineOf(element).find(({ name }) => name === 'td' || name === 'th');
  return (cell && holdsFewTexts(cell, 2) && parentElement(cell)) || element;
}

/** The elements that stand as `model` does, and hold something that stands as a pointed one does. */
function recordsLike(model: Element, document: Document, paths: Set<string>): Element[] {
  const isPointedAt = (element: Element): boolean => paths.has(pathOf(element));
  return findElements(document, (element) => isTwin(element, model) && (isPointedAt(element) || !!findElement(element, isPointedAt)));
}

/** Null where no repeated element can hold all the fields. */
export function findMarkedRecords(pointed: Pointed[]): string | null {
  const [{ document, element: first }] = pointed;
  const paths = new Set(pointed.map(({ element }) => pathOf(element)));
  const lines = pointed.map(({ element }) => lineOf(smallestRecordAround(element)));
  const holderIn = (line: Element[], model: Element): Element | undefined => line.find((outer) => pathOf(outer) === pathOf(model));
  const levels = lineOf(smallestRecordAround(first))
    .filter((model) => lines.every((line) => holderIn(line, model)))
    .map((model) => ({ model, count: recordsLike(model, document, paths).length }))
    .filter(({ count }) => count > 1);

  // Two fields that stand alike can be told apart only within one record, so a level that parts them is too deep.
  const firsts = pointed.filter(({ field }, i) => pointed.findIndex((other) => other.field === field) === i);
  const partsLookalikes = (model: Element): boolean =>
    firsts.some((one) =>
      firsts.some(
        (other) =>
          pathOf(one.element) === pathOf(other.element) && holderIn(lineOf(one.element), model) !== holderIn(lineOf(other.element), model),
      ),
    );
  const deepest = levels.find(({ model }) => !partsLookalikes(model)) ?? levels.at(0);
  // The widest element that is still one for each record leaves room for the fields that come next.
  const widest = levels.findLast(({ count }) => count === deepest?.count);
  if (!widest) return null;
  const documents = [...new Set(pointed.map((one) => one.document))];
  return selectorForRecords(documents.map((one) => ({ document: one, records: recordsLike(widest.model, one, paths) })));
}
