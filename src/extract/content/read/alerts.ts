// Notes and warnings, by the five kinds that GitHub's alerts have.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag, tagSet } from '../../flat/names.ts';
import { Mark } from './marks.ts';

export type AlertKind = 'NOTE' | 'TIP' | 'IMPORTANT' | 'WARNING' | 'CAUTION';

export interface Alert {
  kind: AlertKind;
  title: Node;
}

const WORDS_OF_KINDS: [AlertKind, RegExp][] = [
  ['CAUTION', /\b(?:caution|danger|error)\b/],
  ['WARNING', /\b(?:warning|warn|attention)\b/],
  ['IMPORTANT', /\bimportant\b/],
  ['TIP', /\b(?:tip|hint|success)\b/],
  ['NOTE', /\b(?:note|notice|info|seealso|admonition)\b/],
];
const MAY_BE_ALERT = tagSet('aside blockquote details div dl p section');
const TITLE_TAGS = tagSet('dt summary th');
const LONGEST_TITLE = 150;
const LONGEST_LABEL = 12;
/** Anything longer that is merely called a note or important is a part of the page. */
const LONGEST_PLAIN_ALERT = 5000;

/** The block that the alert's text starts with, if it is marked as a title. */
function titleOf(document: FlatDocument, alert: Node): Node {
  const { tag, textStart } = document;
  for (let node = alert + 1; node < document.end[alert] && textStart[node] <= textStart[alert] + 2; node++) {
    const length = document.lengthOf(node);
    if (!(document.flags[node] & Flag.block) || length === 0 || length > LONGEST_TITLE || length + 2 >= document.lengthOf(alert)) continue;
    const isTitle = headingLevel(tag[node]) > 0 || TITLE_TAGS[tag[node]] === 1;
    if (isTitle || /title|heading|header|label|icon/i.test(document.attribute(node, 'class') ?? '')) return node;
  }
  return NO_NODE;
}

/** Some themes give one class to all their alerts, which then start with "Warning:" or the like. */
function statedKind({ text, textStart }: FlatDocument, alert: Node): AlertKind | undefined {
  const label = /^\s*(caution|warning|important|tip|note):/i.exec(text.slice(textStart[alert], textStart[alert] + LONGEST_LABEL));
  return label?.[1].toUpperCase() as AlertKind | undefined;
}

export function alertOf(document: FlatDocument, element: Node, marks: number): Alert | null {
  const tag = document.tag[element];
  if (!MAY_BE_ALERT[tag]) return null;
  const names = (document.attribute(element, 'class') ?? '').toLowerCase().replaceAll('_', '-');
  if (/-(?:title|heading|header|content|body|icon)\b/.test(names) && !(marks & Mark.alertKind)) return null;
  const isFamily = (marks & Mark.alertFamily) !== 0;
  // Many things are called `info` or `error`. Alone, only these words make an alert.
  const isPlain = /(?:^|\s)(?:note|tip|important|warning|caution|danger|attention)(?:\s|$)/.test(names) && tag !== Tag.section;
  if (!isFamily && !(isPlain && document.lengthOf(element) <= LONGEST_PLAIN_ALERT)) return null;
  const named = `${names} ${document.attribute(element, 'data-type') ?? ''} ${document.attribute(element, 'data-callout') ?? ''}`;
  const kind = WORDS_OF_KINDS.find(([, words]) => words.test(named))?.[0];
  if (!kind) return null;
  const isMild = kind === 'NOTE' || kind === 'TIP';
  return { kind: (isMild && statedKind(document, element)) || kind, title: titleOf(document, element) };
}
