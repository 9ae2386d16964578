// What a heading says, without its controls and without the kicker that newspapers set above a headline.
import type { FlatDocument, Node } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Flag, Tag } from '../flat/names.ts';

const CONTROL = /editsection|headerlink/;
const KICKER = /kicker|(?:roof|over|top|high|pre|super|sub)-?(?:line|title|head)|dach|spitzmarke|eyebrow|label|badge|categor|topic|rubri/i;
const MAIN = /headline|title/i;

function isControl(document: FlatDocument, node: Node): boolean {
  const flags = document.flags[node];
  if (flags & Flag.hidden || document.tag[node] === Tag.button) return true;
  if (flags & Flag.conventional && CONTROL.test(document.attribute(node, 'class') ?? '')) return true;
  return (flags & Flag.href) !== 0 && /^[#¶§🔗]+$|^\[.*\]$/u.test(document.textOf(node));
}

function textFrom(document: FlatDocument, heading: Node, first: Node): string {
  const { text, textStart, textEnd, end } = document;
  let [kept, at] = ['', textStart[first]];
  for (let node = first; node < end[heading]; node++) {
    if (!isControl(document, node)) continue;
    kept += text.slice(at, textStart[node]);
    at = textEnd[node];
    node = end[node] - 1;
  }
  return squeeze(kept + text.slice(at, textEnd[heading]));
}

/** The nodes with words among an element's children, or among those of its only such child. */
function partsOf(document: FlatDocument, element: Node): Node[] {
  const parts: Node[] = [];
  for (let child = element + 1; child < document.end[element]; child = document.end[child]) {
    if (/[^\s:|–—-]/.test(document.textOf(child)) && !isControl(document, child)) parts.push(child);
  }
  return parts.length === 1 && document.tag[parts[0]] !== Tag.text ? partsOf(document, parts[0]) : parts;
}

/** `isStated` tells whether a text is one of the page's stated titles. */
export function headingText(document: FlatDocument, heading: Node, isStated: (text: string) => boolean): string {
  if (document.end[heading] <= heading + 2) return document.textOf(heading);
  const whole = textFrom(document, heading, heading + 1);
  const [first, second] = partsOf(document, heading);
  if (second === undefined || document.tag[first] === Tag.text) return whole;
  const rest = textFrom(document, heading, second);
  const [firstNames, secondNames] = [first, second].map((part) => document.attribute(part, 'class') ?? '');
  const isKicker = KICKER.test(firstNames) || document.tag[first] === Tag.small || document.tag[first] === Tag.time;
  const isMain = document.tag[first] === Tag.span && MAIN.test(secondNames) && !KICKER.test(secondNames) && firstNames !== secondNames;
  const isSetApart = (isKicker || isMain) && rest.length > document.lengthOf(first) / 2;
  return isSetApart || (isStated(rest) && !isStated(whole)) ? rest : whole;
}
