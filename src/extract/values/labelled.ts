// Values that a flat document gives beside a label: in the same text, in the next cell, in the cell below, or in what comes next.

import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { headingLevel, Tag, tagSet } from '../flat/names.ts';
import { BOLD_STYLE, type CellFacts, HEADER_NAME, headsColumns, ROWS_TO_JUDGE } from './header-row.ts';
import { endsInColon, labelKey, SEPARATOR, splitLabel, startsWithLabel } from './label.ts';
import { matchesOf } from './matches.ts';
import { isRun, nextSibling, rawText, runAt } from './nodes.ts';

/** The value is the text of `nodes`, unless it shares its run with the label. Then it is `rest`. */
export interface Labelled {
  label: Node;
  rest: string;
  nodes: Node[];
}

const MOST_TRIED = 50;
const CELLS = tagSet('td th');
const BOLD = tagSet('b strong th');
const TERMS = tagSet('dt label');
const NEXT_LINE = /^([ :：\xa0]*\n\s*)(\S.*)/;
const LONGEST_LINE = 100;

const hasText = (document: FlatDocument, node: Node): boolean => !SEPARATOR.test(rawText(document, node));
const endsAsLabel = (document: FlatDocument, node: Node): boolean => endsInColon(rawText(document, node).trimEnd());

function nextWithText(document: FlatDocument, node: Node): Node {
  let next = nextSibling(document, node);
  while (next !== NO_NODE && !hasText(document, next)) next = nextSibling(document, next);
  return next;
}

function factsOf(document: FlatDocument, row: Node): CellFacts[] {
  const isCalledHeader = (element: Node): boolean =>
    ['class', 'role', 'scope'].some((name) => HEADER_NAME.test(document.attribute(element, name) ?? ''));
  const isBold = (node: Node): boolean => BOLD[document.tag[node]] === 1 || BOLD_STYLE.test(document.attribute(node, 'style') ?? '');
  const isPlainRun = (node: Node): boolean => isRun(document, node) && document.closest(node, isBold) < row;
  return document.children(row).map((cell) => {
    const text = document.textOf(cell);
    return {
      text,
      isSetOff: text !== '' && (isCalledHeader(row) || isCalledHeader(cell) || !document.all(Tag.text, cell).some(isPlainRun)),
    };
  });
}

function isInHeader(document: FlatDocument, cell: Node, cells: Node[]): boolean {
  const { tag, parent } = document;
  const row = parent[cell];
  if (tag[parent[row]] === Tag.thead || cells.every((other) => tag[other] === Tag.th)) return true;
  const rows = document.children(parent[row]);
  const at = rows.findIndex((other) => document.children(other).length > 1);
  if (rows[at] !== row) return false;
  return headsColumns(
    rows.slice(at, at + ROWS_TO_JUDGE).map((other) => factsOf(document, other)),
    cells.indexOf(cell),
  );
}

function valueOfCell(document: FlatDocument, cell: Node): Node[] {
  const { parent } = document;
  const cells = document.children(parent[cell]);
  const headsColumn = cells.length > 1 && isInHeader(document, cell, cells);
  // A cell alone in its row is a heading for the next row.
  const below =
    headsColumn || cells.length === 1 ? document.all(Tag.tr, parent[parent[parent[cell]]]).find((row) => row > cell) : undefined;
  if (below !== undefined) return headsColumn ? document.children(below).slice(cells.indexOf(cell)).slice(0, 1) : [below];
  const next = headsColumn ? NO_NODE : nextWithText(document, cell);
  return next === NO_NODE || endsAsLabel(document, next) ? [] : [next];
}

/** The siblings after a label, up to the next one that looks like it. */
function untilNextLabel(document: FlatDocument, label: Node, first: Node): Node[] {
  const { tag, classKey } = document;
  const isAlike = (node: Node): boolean => tag[node] !== Tag.text && tag[node] === tag[label] && classKey[node] === classKey[label];
  const isNextTerm = isAlike(first) && (TERMS[tag[first]] === 1 || headingLevel(tag[first]) > 0);
  if (isNextTerm || endsAsLabel(document, first)) return [];
  const nodes = [first];
  for (let next = nextSibling(document, first); next !== NO_NODE && !isAlike(next); next = nextSibling(document, next)) {
    if (endsAsLabel(document, next) && hasText(document, next)) break;
    nodes.push(next);
  }
  return nodes;
}

/** Whether a label ends its line, and the next line starts with another in the same style. */
function isEmptyLabel(document: FlatDocument, run: Node): boolean {
  const { text, tag, classKey, parent, textEnd } = document;
  const [, gap, line] = NEXT_LINE.exec(text.slice(textEnd[run], textEnd[run] + LONGEST_LINE)) ?? [];
  if (line === undefined || !startsWithLabel(line)) return false;
  const [own, next] = [parent[run], parent[runAt(document, textEnd[run] + gap.length)]];
  return tag[own] === tag[next] && classKey[own] === classKey[next];
}

function nodesAfter(document: FlatDocument, run: Node): Node[] {
  for (let label = run; label !== NO_NODE; label = document.parent[label]) {
    if (CELLS[document.tag[label]]) return valueOfCell(document, label);
    const first = nextWithText(document, label);
    if (first !== NO_NODE) return isEmptyLabel(document, run) ? [] : untilNextLabel(document, label, first);
  }
  return [];
}

/**
 * Makes a search for the first value under each of these labels, in their order. A label with a colon is preferred, since menus and
 * tabs use the same words.
 */
export function labelSearch(labels: string[]): (document: FlatDocument) => Labelled[] {
  const anyLabel = new RegExp(labels.join('|'), 'gi');
  return (document) => {
    const runs = new Set(matchesOf(anyLabel, document.text).map(({ index }) => runAt(document, index)));
    const split = [...runs].map((run) => ({ run, ...splitLabel(rawText(document, run)) })).filter(({ label }) => label.length < 30);
    const rank = (run: Node): number => (/[:：]/.test(rawText(document, run)) ? 0 : document.tag[document.parent[run]] === Tag.a ? 2 : 1);
    return (split.length === 0 ? [] : labels).flatMap((wanted) => {
      const places = split.filter(({ label }) => labelKey(label) === labelKey(wanted)).slice(0, MOST_TRIED);
      for (const { run, rest } of places.sort((a, b) => rank(a.run) - rank(b.run))) {
        const nodes = rest ? [] : nodesAfter(document, run);
        if (rest || nodes.length > 0) return [{ label: run, rest, nodes }];
      }
      return [];
    });
  };
}
