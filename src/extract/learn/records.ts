// The repeated records of list pages: rows, cards and results.
import { type AnyNode, childElements, type Document, type Element, findElements, textNodes, textOf } from '../dom.ts';
import { compileFinder } from '../schema/rule.ts';
import { endsInColon } from '../values/label.ts';
import { selectorsFor } from './selectors.ts';
import { isFurniture, kindOf, likeness, pathOf, unitsOf } from './units.ts';

export interface RecordsOnPage {
  document: Document;
  records: Element[];
}

export interface RecordList {
  pages: RecordsOnPage[];
  /** The share of the pages' varying text that lies in the records. */
  share: number;
  count: number;
}

const FEWEST_RECORDS = 3;
const SELECTORS_TRIED = 200;

const isHeadingRow = (element: Element): boolean => element.name === 'tr' && childElements(element).every(({ name }) => name === 'th');

/** The cheapest selector that matches the records and nothing else, or the nearest to that. */
export function selectorForRecords(pages: RecordsOnPage[]): string | null {
  const [{ document, records }] = pages;
  const selectors = selectorsFor(records[0], document)
    .filter(({ css }) => !/nth-of-type\(\d+\)$| \+ \S+$/.test(css))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, SELECTORS_TRIED)
    .flatMap(({ css, cost }) => [{ css, cost }, ...(records[0].name === 'tr' ? [{ css: `${css}:has(td)`, cost: cost + 0.5 }] : [])]);
  const trials = selectors.map(({ css, cost }) => {
    const find = compileFinder({ css });
    const errors = pages.map((page) => {
      const wanted = new Set<AnyNode>(page.records);
      const found = new Set(find(page.document));
      return [...found].filter((element) => !wanted.has(element)).length + [...wanted].filter((element) => !found.has(element)).length;
    });
    return { css, cost: cost + 5 * errors.reduce((sum, count) => sum + count) };
  });
  return trials.sort((a, b) => a.cost - b.cost)[0]?.css ?? null;
}

export function isTwin(element: Element, model: Element): boolean {
  return element.name === model.name && !isHeadingRow(element) && pathOf(element) === pathOf(model);
}

/** A row of a table of properties has a label for its first half, and is no record. */
function isRecord(element: Element, isFixed: (text: string) => boolean): boolean {
  const texts = unitsOf(element).map(({ node }) => textOf(node));
  const isProperty =
    texts.filter(Boolean).length === 2 && (isFixed(texts[0]) || endsInColon(texts[0]) || /^(th|dt)$/.test(childElements(element)[0]?.name));
  return texts.length >= 2 && texts.some(Boolean) && !isProperty && !isHeadingRow(element);
}

/** A page's columns and sections are siblings too, but each is built in its own way. */
function areBuiltAlike(records: Element[]): boolean {
  const shapes = records.slice(0, 10).map((record) => new Set(findElements(record, () => true).map(pathOf)));
  const alike = shapes.slice(1).filter((shape, i) => likeness(shape, shapes[i]) >= 0.5);
  return alike.length >= (shapes.length - 1) * 0.6;
}

/** The repeated elements that hold the most text of the pages' own. `isFixed` knows the text that every page has. */
export function findRecordList(documents: Document[], isFixed: (text: string) => boolean): RecordList | null {
  const weigh = (root: Element | Document): number =>
    textNodes(root).reduce((sum, text) => sum + (isFixed(textOf(text)) || isFurniture(text) ? 0 : Math.min(200, textOf(text).length)), 0);
  const paths = new Set<string>();
  const alike = documents.map((document) => {
    const byPath = new Map<string, Element[]>();
    for (const parent of findElements(document, (element) => element.children.length > 1 && !isFurniture(element))) {
      const kinds = new Map<string, Element[]>();
      for (const child of childElements(parent)) kinds.get(kindOf(child))?.push(child) ?? kinds.set(kindOf(child), [child]);
      for (const twins of kinds.values()) {
        const path = pathOf(twins[0]);
        const records = twins.length > 1 ? twins.filter((twin) => isRecord(twin, isFixed)) : [];
        if (records.length > twins.length / 2 && areBuiltAlike(records)) byPath.set(path, (byPath.get(path) ?? []).concat(records));
        if ((byPath.get(path)?.length ?? 0) >= FEWEST_RECORDS) paths.add(path);
      }
    }
    return byPath;
  });
  const total = documents.reduce((sum, document) => sum + weigh(document), 0);
  const lists = [...paths].map((path) => {
    const pages = documents.flatMap((document, i) => (alike[i].has(path) ? [{ document, records: alike[i].get(path) ?? [] }] : []));
    const records = pages.flatMap((page) => page.records);
    return { pages, count: records.length, share: records.reduce((sum, record) => sum + weigh(record), 0) / Math.max(1, total) };
  });
  // Many small records say more about a page's purpose than a few large ones.
  const merit = ({ share, count }: RecordList): number => share * Math.min(1, count / (8 * documents.length)) ** 0.5;
  const most = Math.max(0, ...lists.map(merit));
  // A grid's rows hold the same text as its cards. The cards are more, and unlike a card's parts they are records again.
  return lists.filter((list) => list.share > 0 && merit(list) >= 0.95 * most).sort((a, b) => b.count - a.count)[0] ?? null;
}
