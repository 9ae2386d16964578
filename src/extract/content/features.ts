// Describes each line of a page in numbers, for the model. None of them knows a site: they measure text, markup and position.
import { ASIDES, HINTS } from './hints.ts';
import { type Box, isBox, type Line } from './layout.ts';
import { groupOf, linkShare, rangeSums, ratio, widen, wordsOf } from './measures.ts';
import type { Survey } from './survey.ts';

/** One value for each line. */
export type Column = ArrayLike<number>;
export type Features = Record<string, Column>;

export const PHRASES = {
  sentenceEnd: /[.!?。！？]["'”’)]?$/,
  colonEnd: /[:：]$/,
  cutShort: /(\.\.\.|…)\W{0,2}( ?(read|continue|more)[\w ]{0,12}\W{0,2})?$/i,
  price: /[$€£¥₹] ?\d|\d ?([€£]|USD|EUR|kr|zł)/,
  date: /\b(19|20)\d\d\b|\d:\d\d|\bago\b/,
  legal: /©|\b(copyright|rights reserved|privacy|terms of|cookies?|affiliate|disclaimer|trademarks?)\b/i,
  appeal: /\b(subscribe|newsletter|sign (up|in)|log ?in|follow (us|me|him|her)|click here|contact us|e-?mail|twitter|facebook)\b|@\w/i,
  pointer: /^\W{0,3}(read|see|view|learn|show|load|related|also|more|watch|next|previous|back to|share|shop|add to|get|skip|tags?)\b/i,
  teaser: /^\W{0,3}(read (more|also|next)|see (more|also)|related|don.t miss|more|also|watch|trending)\b[\w ]{0,12}(:|$)/i,
  counter: /^\W{0,2}[\d.,]+k? ?(likes?|comments?|repl(y|ies)|views?|shares?|votes?|reviews?|posts?)?\W{0,2}$/i,
  credit: /\b(photo|image|credit|getty|source|reporting by|editing by|advertisement)s?\b|^(by|posted|published|updated|written)\b/i,
};
const EXTRAS = [
  'related|also (like|bought|read|viewed)|more (from|in|on|stories)|recommend|popular|trending|latest|recent|similar',
  'comments?|repl(y|ies)|about the author|reviews',
  'newsletter|share|read (next|more)',
];
const HEADING_OF_EXTRAS = new RegExp(`\\b(${EXTRAS.join('|')})`, 'i');
const TAGS = { p: /^p$/, item: /^li$/, cell: /^t[dh]$/, code: /^pre$/, term: /^d[dt]$/ };

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const kindOf = ({ element }: Box): string =>
  `${element.name}.${element.attribs.class?.slice(0, 60).replace(/\d+/g, '').slice(0, 40) ?? ''}`;

/** A value for each box, worked out from its parent's. */
function inherit<Value>(page: Survey, outermost: Value, next: (box: Box, outer: Value) => Value): (box: Box) => Value {
  const values: Value[] = [];
  for (const box of page.boxes) values.push(next(box, box.parent ? values[box.parent.index] : outermost));
  return (box) => values[box.index];
}

function textFeatures({ lines, title, description, repeated }: Survey): Features {
  const column = (measure: (line: Line) => number | boolean): number[] => lines.map((line) => Number(measure(line)));
  const styled = (key: 'bold' | 'italic' | 'code'): number[] =>
    column(({ runs, text }) =>
      ratio(
        runs.reduce((sum, run) => sum + (run.style[key] ? run.text.length : 0), 0),
        text.length,
      ),
    );
  const titleWords = new Set(wordsOf(`${title} ${description}`).filter((word) => word.length > 3));
  const openings = lines.map((line) => line.text.slice(0, 200));
  const copies = new Map<string, number>();
  for (const { text } of lines) copies.set(text, (copies.get(text) ?? 0) + 1);
  const ends = lines.map(({ text }) => (text.length > 300 ? `${text.slice(0, 150)} ${text.slice(-150)}` : text));
  return {
    length: column((line) => line.length),
    linkShare: column(linkShare),
    linksWithinPage: column((line) => line.runs.some((run) => run.style.href?.startsWith('#'))),
    linksAbsolute: column((line) => line.runs.some((run) => run.style.href?.startsWith('http'))),
    pictured: column((line) => line.runs.some((run) => run.image) || lines[line.index - 1]?.length === 0),
    bold: styled('bold'),
    italic: styled('italic'),
    inlineCode: styled('code'),
    capitals: openings.map((text) => ratio(count(text, /\p{Lu}/gu), text.length)),
    digits: openings.map((text) => ratio(count(text, /\d/g), text.length)),
    commas: openings.map((text) => count(text, /[,，、]/g)),
    onTopic: openings.map((text) => ratio(wordsOf(text).filter((word) => titleWords.has(word)).length, titleWords.size)),
    inTitle: column(({ text }) =>
      text.length <= title.length && title.includes(text.toLowerCase()) ? ratio(text.length, title.length) : 0,
    ),
    inDescription: column(({ text }) => text.length > 30 && description.includes(text.slice(0, 50).toLowerCase())),
    copies: column((line) => copies.get(line.text) ?? 0),
    repeated,
    ...Object.fromEntries(Object.entries(PHRASES).map(([name, pattern]) => [name, ends.map((text) => Number(pattern.test(text)))])),
  };
}

/** A hint says most about a line when its box is small: 1 for an inline element, near 0 for a wrapper of the whole page. */
function markupFeatures(page: Survey): Features {
  const { lines, boxes, root, main } = page;
  const hinted = Object.fromEntries(HINTS.map((hint) => [hint, new Float32Array(lines.length)]));
  for (const box of boxes) for (const hint of box.hints) hinted[hint].fill(1.05 - ratio(box.length, root.length), box.start, box.end);
  for (const { runs, text, index } of lines) {
    for (const run of runs) if (run.text.length > text.length / 2) for (const hint of run.style.hints) hinted[hint][index] = 1.1;
  }
  const within = (pattern: RegExp): number[] => {
    const steps = inherit(page, 99, (box, outer) => (pattern.test(box.element.name) ? 0 : Math.min(99, outer + 1)));
    return lines.map((line) => steps(line.box));
  };
  const level = inherit(page, 7, (box, outer) => Number(/^h([1-6])$/.exec(box.element.name)?.[1] ?? outer));
  let heading: Line | undefined;
  const underExtras = lines.map((line) => {
    if (level(line.box) < 7 && (!heading || level(line.box) <= level(heading.box) || line.index >= widen(groupOf(heading)).end))
      heading = undefined;
    if (level(line.box) < 7 && line !== page.headline && line.length < 40 && HEADING_OF_EXTRAS.test(line.text)) heading = line;
    return heading ? 1 + Number(line.index < groupOf(heading).end) : 0;
  });
  return {
    aside: lines.map(({ index }) => Math.max(...ASIDES.map((hint) => hinted[hint][index]))),
    ...Object.fromEntries(HINTS.map((hint) => [`hint.${hint}`, hinted[hint]])),
    ...Object.fromEntries(Object.entries(TAGS).map(([name, pattern]) => [`below.${name}`, within(pattern)])),
    inMain: lines.map(({ index }) => (main === root ? 0.5 : Number(index >= main.start && index < main.end))),
    'below.article': within(/^article$/),
    headingLevel: lines.map((line) => level(line.box)),
    inUserText: lines.map(({ index }) => (page.kind === 'forum' ? 0 : Math.max(hinted.comments[index], hinted.review[index]))),
    furniture: lines.map((line) => Number(page.furniture.has(line.box))),
    underExtras,
  };
}

/** Lines that are reached through the same tags and classes, such as an article's paragraphs or the names in a list of products. */
export function findPeers(page: Survey): Line[][] {
  const numbers = new Map<string, number>();
  const path = inherit(page, 0, (box, outer) => {
    const key = `${outer} ${box.end - box.start > 1 ? box.element.name : kindOf(box)}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    return numbers.get(key) ?? 0;
  });
  const groups = new Map<string, Line[]>();
  for (const line of page.lines) {
    const key = `${path(line.box)} ${kindOf(groupOf(line))}`;
    groups.get(key)?.push(line) ?? groups.set(key, [line]);
  }
  return [...groups.values()];
}

function peerFeatures(page: Survey): Features {
  const [peers, peerProse, peerText, peerLinks, peerLength] = Array.from({ length: 5 }, () => new Float32Array(page.lines.length));
  for (const group of findPeers(page)) {
    const sum = (measure: (line: Line) => number): number => group.reduce((total, line) => total + measure(line), 0);
    const [length, links] = [sum((line) => line.length), sum((line) => line.linkLength)];
    const prose = sum(({ index }) => page.proseShare(index, index + 1));
    for (const { index } of group) {
      [peers[index], peerProse[index], peerText[index]] = [group.length, prose, ratio(length, page.root.length)];
      [peerLinks[index], peerLength[index]] = [ratio(links, length), length / group.length];
    }
  }
  return { peers, peerProse, peerText, peerLinks, peerLength };
}

/** The three boxes around a line, and the nearest that is one of a row of like boxes: a card, a post, a comment. */
function surroundingFeatures(page: Survey, text: Features): Features {
  const { lines } = page;
  const features: Features = {};
  const prices = rangeSums(Array.from(text.price));
  const describe = (name: string, boxes: Box[]): void => {
    features[`${name}.prose`] = boxes.map((box) => page.proseShare(box.start, box.end));
    features[`${name}.links`] = boxes.map(linkShare);
    features[`${name}.length`] = boxes.map((box) => box.length);
    features[`${name}.lineLength`] = boxes.map((box) => ratio(box.length, box.end - box.start));
    features[`${name}.prices`] = boxes.map((box) => prices(box.start, box.end));
  };
  let boxes = lines.map(groupOf);
  features.placeInGroup = lines.map((line) => (line.index - boxes[line.index].start) / (boxes[line.index].end - boxes[line.index].start));
  for (const name of ['group', 'parent', 'grandparent']) {
    describe(name, boxes);
    boxes = boxes.map(widen);
  }
  const alike = new Map<Box, number>();
  for (const box of page.boxes) {
    const children = box.parts.filter(isBox).filter((child) => child.end - child.start > 1);
    const counts = new Map<string, number>();
    for (const child of children) counts.set(kindOf(child), (counts.get(kindOf(child)) ?? 0) + 1);
    for (const child of children) alike.set(child, counts.get(kindOf(child)) ?? 0);
  }
  const record = inherit(page, page.root, (box, outer) => ((alike.get(box) ?? 0) >= 3 ? box : outer));
  features.records = lines.map((line) => alike.get(record(line.box)) ?? 0);
  describe(
    'record',
    lines.map((line) => record(line.box)),
  );
  describe(
    'list',
    lines.map((line) => record(line.box).parent ?? page.root),
  );
  return features;
}

function positionFeatures(page: Survey): Features {
  const { lines, core, headline, proseShare } = page;
  const features: Features = {};
  const [length, links] = [rangeSums(lines.map((line) => line.length)), rangeSums(lines.map((line) => line.linkLength))];
  for (const [name, from, to] of [
    ['previous', -1, 0],
    ['next', 1, 2],
    ['before', -5, 0],
    ['after', 1, 6],
  ] as const) {
    features[`${name}.length`] = lines.map(({ index }) => length(index + from, index + to));
    features[`${name}.links`] = lines.map(({ index }) => ratio(links(index + from, index + to), length(index + from, index + to)));
  }
  const anchors = { core, headline: headline?.box ?? page.root };
  for (const [name, { start, end }] of Object.entries(anchors)) {
    const holds = (box: Box): boolean => box.start <= start && box.end >= end;
    const shared = inherit(page, page.root, (box, outer) => (holds(box) ? box : outer));
    const branch = inherit<Box | null>(page, null, (box, outer) => (holds(box) ? null : (outer ?? box)));
    const branches = lines.map((line) => branch(line.box) ?? { ...line, start: line.index, end: line.index + 1 });
    features[`${name}.lines`] = lines.map(({ index }) => (index < start ? index - start : Math.max(0, index - end + 1)));
    features[`${name}.proseBetween`] = lines.map(({ index }) =>
      index < start ? -proseShare(index, start) : proseShare(Math.min(end, index), index),
    );
    features[`${name}.sharedText`] = lines.map((line) => ratio(shared(line.box).length, page.root.length));
    features[`${name}.sharedProse`] = lines.map((line) => proseShare(shared(line.box).start, shared(line.box).end));
    features[`${name}.branchProse`] = branches.map((part) => proseShare(part.start, part.end));
    features[`${name}.branchLinks`] = branches.map((part) => ratio(part.linkLength, part.length));
  }
  const depth = inherit(page, 0, (_, outer) => outer + 1);
  const coreKind = kindOf(core);
  const likeCore = inherit(page, false, (box, outer) => outer || (box.element.attribs.class !== undefined && kindOf(box) === coreKind));
  return {
    ...features,
    belowCore: lines.map((line) => depth(line.box) - depth(core)),
    likeCore: lines.map((line) => Number(likeCore(line.box))),
    toCoreEnd: lines.map((line) => core.end - line.index),
    proseBefore: lines.map((line) => proseShare(0, line.index)),
    proseAfter: lines.map((line) => proseShare(line.index + 1, lines.length)),
  };
}

export function describeLines(page: Survey): Features {
  const text = textFeatures(page);
  const features = {
    ...text,
    ...markupFeatures(page),
    ...peerFeatures(page),
    ...surroundingFeatures(page, text),
    ...positionFeatures(page),
  };
  const kinds = ['article', 'forum', 'product'].map((kind) => [`page.${kind}`, page.lines.map(() => Number(page.kind === kind))]);
  return { ...features, ...Object.fromEntries(kinds) };
}
