// Tells a label that has no value from one whose value is on the next line.
import { type AnyNode, BLOCKS, holdsFewTexts, isTag, isText, parentElement, squeeze, type Text, textNodes, UNSEEN } from '../dom.ts';
import { endsInColon, SEPARATOR, splitLabel, startsWithLabel } from '../values/label.ts';

/** The runs of text between two breaks. */
type Line = Text[];

const SIBLINGS_AROUND = 16;
const MOST_TEXTS = 30;
const BOLD = /(?:^| )(?:b|strong|label)\./;
const INDENT = /^(?:[ \t\r\n]*\xa0){2}/;
const STARTS_REMARK = /^\s*[(,]/;

const wordsOf = (line: Line): string => squeeze(line.map(({ data }) => data).join(''));
const isBareLabel = (line: Line | undefined): boolean => line !== undefined && endsInColon(wordsOf(line));
const isLabelled = (line: Line): boolean => startsWithLabel(line.map(({ data }) => data).join(' '));

function linesOf(nodes: AnyNode[]): Line[] {
  const lines: Line[] = [[]];
  const add = (node: AnyNode): void => {
    if (isText(node) && /\S/.test(node.data)) lines[lines.length - 1].push(node);
    if (!isTag(node) || UNSEEN.has(node.name)) return;
    const breaks = node.name === 'br' || BLOCKS.has(node.name);
    if (breaks) lines.push([]);
    node.children.forEach(add);
    if (breaks) lines.push([]);
  };
  nodes.forEach(add);
  return lines.filter((line) => line.length > 0);
}

/** In document order, and only up to the first large one. */
function siblingsOf(node: AnyNode | null, direction: 'prev' | 'next'): AnyNode[] {
  const siblings: AnyNode[] = [];
  for (let next = node?.[direction]; next && siblings.length < SIBLINGS_AROUND; next = next[direction]) {
    if (isTag(next) && !holdsFewTexts(next, MOST_TEXTS)) break;
    siblings.push(next);
  }
  return direction === 'prev' ? siblings.reverse() : siblings;
}

/** The tags and classes around a text, up to the parent of `label`. The items of a list are alike whatever their classes. */
function styleOf(text: Text, label: AnyNode): string {
  const steps: string[] = [];
  for (let element = parentElement(text); element && element !== label.parent; element = parentElement(element)) {
    steps.push(`${element.name}.${element.name === 'li' ? '' : (element.attribs.class ?? '')}`);
  }
  return steps.join(' ');
}

/** Whether the other labels nearby have their values beside them or below them. */
function layoutAround(label: AnyNode, text: Text): 'beside' | 'below' | null {
  const near = [...siblingsOf(label, 'prev'), label, ...siblingsOf(label, 'next')];
  const hasValueBeside = (line: Line, i: number, lines: Line[]): boolean =>
    isLabelled(line) && !isBareLabel(line) && !isBareLabel(lines[i - 1]);
  const hasValueBelow = (line: Line, i: number, lines: Line[]): boolean =>
    isBareLabel(line) && !line.includes(text) && i + 1 < lines.length && !isLabelled(lines[i + 1]);
  if (linesOf(near).some(hasValueBeside)) return 'beside';
  const groups = [near, siblingsOf(label.parent, 'prev'), siblingsOf(label.parent, 'next')];
  return groups.some((nodes) => linesOf(nodes).some(hasValueBelow)) ? 'below' : null;
}

/** Whether the label in `text` ends its line, and the next line starts with a label of the same style. `label` is the text or its wrapper. */
export function isEmptyLabel(text: Text, label: AnyNode): boolean {
  if (isTag(label) && !holdsFewTexts(label, MOST_TEXTS)) return false;
  const following = siblingsOf(label, 'next');
  const lines = linesOf([label, ...following]);
  const at = lines.findIndex((line) => line.includes(text));
  const [own, next] = [lines[at], lines[at + 1]];
  if (!own || !next || !own.slice(own.indexOf(text) + 1).every(({ data }) => SEPARATOR.test(data))) return false;
  const style = styleOf(text, label);
  if (style !== styleOf(next[0], label)) return false;
  if (!isBareLabel(own)) {
    // With no colon to go by, only bold words with a plain value after them make a label.
    const [lead, value] = next;
    const hasValue = value !== undefined && styleOf(value, label) !== style && !STARTS_REMARK.test(value.data);
    return BOLD.test(style) && !/\d/.test(lead.data) && hasValue;
  }
  const isIndented = INDENT.test(next[0].data) && !INDENT.test(own[0].data);
  if (!isLabelled(next) || isIndented) return false;
  const isSetOff = splitLabel(next[0].data).rest === '';
  if (isSetOff) return true;
  // "Dune: Part Two" reads like a label and its value. Two blocks are often a label's and its value's.
  const mayBePair = isTag(label) && BLOCKS.has(label.name) && label.name !== 'li';
  // A block of several labelled lines is what the label heads, and no item in one list with it.
  const block = following.filter((node) => isTag(node) && textNodes(node).includes(next[0]));
  if (mayBePair && linesOf(block).filter(isLabelled).length > 1) return false;
  const layout = layoutAround(label, text);
  return layout === 'beside' || (layout === null && !mayBePair);
}
