// Describes each line of a page in numbers, for the model. None of them knows a site: they measure text, markup and position.
import { HINT_NAMES, Hint } from '../../flat/hints.ts';
import { Flag, Tag } from '../../flat/names.ts';
import { Style } from '../read/format.ts';
import { STYLE_OF_TAG } from '../read/inline.ts';
import { FEATURE_SCALE } from './forest.ts';
import { ASIDES } from './furniture.ts';
import { type Box, hintsOf, type Line } from './layout.ts';
import { groupOf, holdsLine, linkShare, PROSE_LENGTH, ratio, Sums, widen } from './measures.ts';
import { Ancestry, branchesFrom, findPeers, findRecords, inherit, type Peers, type Records } from './structure.ts';
import type { Survey } from './survey.ts';
import { WORD_KINDS, Word } from './wording.ts';

const MAX_FEATURES = 192;
const LARGEST_VALUE = 500_000;

/** The numbers that describe one line. Each is put with its name, which only training keeps. */
export class Row {
  readonly values = new Int32Array(MAX_FEATURES);
  count = 0;
  /** Says of what the next values tell. */
  subject = '';

  put(_name: string, value: number): void {
    this.values[this.count++] = Math.min(value, LARGEST_VALUE) * FEATURE_SCALE;
  }
}

const SENTENCE_END = /[.!?。！？]["'”“’«»)]?$/;
const LONGEST_HEADING_OF_EXTRAS = 60;
const bit = (test: boolean | number): number => (test ? 1 : 0);

/** For each line under a heading such as "Related" or "Comments": 2 in the heading's own group, and 1 just beyond. */
function findExtras({ lines, headline }: Survey): number[] {
  let heading: Line | undefined;
  let [groupEnd, limit] = [0, 0];
  return lines.map((line) => {
    const level = line.box.headingLevel;
    if (heading && (line.index >= limit || (level > 0 && level <= heading.box.headingLevel))) heading = undefined;
    if (level > 0 && line !== headline && line.length < LONGEST_HEADING_OF_EXTRAS && line.wording.kinds & Word.extras) {
      heading = line;
      [groupEnd, limit] = [groupOf(line).end, widen(groupOf(line)).end];
    }
    return heading ? 1 + bit(line.index < groupEnd) : 0;
  });
}

export class LineDescriber {
  private readonly lengths: Sums;
  private readonly links: Sums;
  private readonly prices: Sums;
  private readonly topical: Sums;
  private readonly headings: Sums;
  private readonly pictures: Sums;
  private readonly peers: Peers[];
  private readonly records: Records;
  private readonly extras: number[];
  private readonly copies = new Map<number, number>();
  private readonly headlineBox: Box;
  private readonly fromCore: (Box | null)[];
  private readonly fromHeadline: (Box | null)[];
  private readonly likeCore: boolean[];
  private readonly ancestry = new Ancestry();
  private readonly hinted = new Float32Array(HINT_NAMES.length);
  /** The hints of the inline elements that hold most of the last line. */
  private inlineHints = 0;

  constructor(private readonly page: Survey) {
    const { document, lines, core } = page;
    this.lengths = new Sums(lines, (line) => line.length);
    this.links = new Sums(lines, (line) => line.linkLength);
    this.prices = new Sums(lines, (line) => bit(line.wording.hasPrice));
    this.topical = new Sums(lines, ({ wording }) => wording.titleWords + wording.descriptionWords);
    this.headings = new Sums(lines, (line) => bit(line.box.headingLevel));
    this.pictures = new Sums(lines, (line) => bit(line.length === 0));
    this.peers = findPeers(page);
    this.records = findRecords(page);
    this.extras = findExtras(page);
    for (const { wording } of lines) this.copies.set(wording.key, (this.copies.get(wording.key) ?? 0) + 1);
    this.headlineBox = page.headline?.box ?? page.root;
    this.fromCore = branchesFrom(page, core);
    this.fromHeadline = branchesFrom(page, this.headlineBox);
    const coreHasClass = document.classKey[core.node] !== 0;
    this.likeCore = inherit(page, false, (box, outer) => outer || (coreHasClass && box.kind === core.kind));
  }

  describe(line: Line, row: Row): void {
    row.count = 0;
    row.subject = '';
    this.describeText(line, row);
    this.describeStyle(line, row);
    this.describeMarkup(line, row);
    this.describePosition(line, row);
    const group = groupOf(line);
    const parent = widen(group);
    const record = this.records.nearest[line.box.index];
    row.put('placeInGroup', (line.index - group.start) / (group.end - group.start));
    row.put('leftInGroup', group.end - line.index);
    row.put('records', this.records.alike[record.index]);
    this.describeBox('group', group, row);
    this.describeBox('parent', parent, row);
    this.describeBox('grandparent', widen(parent), row);
    this.describeBox('record', record, row);
    this.describeBox('list', record.parent ?? record, row);
    this.describeWay('core', line, this.page.core, this.fromCore[line.box.index], row);
    this.describeWay('headline', line, this.headlineBox, this.fromHeadline[line.box.index], row);
    this.describeRange('previous', line.index - 1, line.index, row);
    this.describeRange('next', line.index + 1, line.index + 2, row);
    this.describeRange('before', line.index - 5, line.index, row);
    this.describeRange('after', line.index + 1, line.index + 6, row);
  }

  private proseShare(start: number, end: number): number {
    return this.page.prose.between(start, end) / (this.page.prose.total || 1);
  }

  private describeText(line: Line, row: Row): void {
    const { wording } = line;
    const ending = this.page.document.text.slice(Math.max(line.textStart, line.textEnd - 4), line.textEnd);
    row.put('length', line.length);
    row.put('linkShare', linkShare(line));
    row.put('capitals', ratio(wording.capitals, wording.read));
    row.put('digits', ratio(wording.digits, wording.read));
    row.put('commas', wording.commas);
    row.put('stops', wording.stops);
    row.put('separators', wording.separators);
    row.put('commonWords', ratio(wording.commonWords, wording.words));
    row.put('onTopic', ratio(wording.titleWords, this.page.titleWords));
    row.put('inTitle', ratio(wording.titleWords, wording.longWords));
    row.put('inDescription', ratio(wording.descriptionWords, wording.longWords + 3));
    row.put('copies', this.copies.get(wording.key) ?? 0);
    row.put('repeated', this.page.repeated[line.index]);
    row.put('sentenceEnd', bit(SENTENCE_END.test(ending)));
    row.put('colonEnd', bit(ending.endsWith(':')));
    row.put('cutShort', bit(ending.includes('…') || ending.includes('...')));
    row.put('price', bit(wording.hasPrice));
    row.put('date', bit(wording.hasYear));
    row.put('startsPointer', bit(wording.firstKinds & Word.pointer));
    row.put('startsCredit', bit(wording.firstKinds & Word.credit));
    // A telling word says more of a short line.
    for (let kind = 1; kind < WORD_KINDS.length; kind++)
      row.put(WORD_KINDS[kind], wording.kinds & (1 << kind) ? 1 / (1 + wording.words) : 0);
  }

  private describeStyle(line: Line, row: Row): void {
    const { document, lines } = this.page;
    const half = (line.textEnd - line.textStart) / 2;
    let [styles, hints, code, linkCount, firstLink] = [0, 0, 0, 0, -1];
    let isPictured = line.index > 0 && lines[line.index - 1].length === 0;
    for (let node = line.first; node < line.limit; node++) {
      const tag = document.tag[node];
      if (tag === Tag.text) continue;
      if (document.flags[node] & Flag.href && linkCount++ === 0) firstLink = node;
      isPictured ||= tag === Tag.img;
      if (STYLE_OF_TAG[tag] & Style.code) code += document.lengthOf(node);
      if (document.lengthOf(node) <= half) continue;
      styles |= STYLE_OF_TAG[tag];
      hints |= hintsOf(document, node);
    }
    this.inlineHints = hints;
    const href = firstLink < 0 ? '' : (document.attribute(firstLink, 'href') ?? '');
    row.put('bold', bit(styles & Style.bold));
    row.put('italic', bit(styles & Style.italic));
    row.put('inlineCode', ratio(code, line.length));
    row.put('pictured', bit(isPictured));
    row.put('linkCount', linkCount);
    row.put('linksWithinPage', bit(href.startsWith('#')));
    row.put('linksAbsolute', bit(href.startsWith('http')));
  }

  /** A hint says most about a line when its box is small: over 1 for an inline element, near 0 for a wrapper of the whole page. */
  private describeMarkup(line: Line, row: Row): void {
    const { hinted, page } = this;
    for (let hint = 0; hint < hinted.length; hint++) hinted[hint] = this.inlineHints & (1 << hint) ? 1.1 : 0;
    let aside = this.inlineHints & ASIDES ? 1.1 : 0;
    for (let box: Box | null = line.box; box && box.hintsAround !== 0; box = box.parent) {
      const weight = 1.05 - box.length / (page.root.length || 1);
      for (let left = box.hints; left !== 0; left &= left - 1) hinted[31 - Math.clz32(left & -left)] ||= weight;
      if (box.hints & ASIDES) aside ||= weight;
    }
    row.subject = 'hint';
    for (let hint = 0; hint < hinted.length; hint++) row.put(HINT_NAMES[hint], hinted[hint]);
    const below = this.ancestry.of(line);
    row.subject = 'below';
    row.put('paragraph', below.paragraph);
    row.put('item', below.item);
    row.put('cell', below.cell);
    row.put('code', below.code);
    row.put('term', below.term);
    row.put('article', below.article);
    row.subject = '';
    row.put('aside', aside);
    row.put('inMain', page.main === page.root ? 0.5 : bit(holdsLine(page.main, line)));
    row.put('headingLevel', line.box.headingLevel || 7);
    row.put('inUserText', bit(page.kind !== 'forum' && line.box.hintsAround & (Hint.comments | Hint.review)));
    row.put('furniture', bit(line.box.isFurniture));
    row.put('underExtras', this.extras[line.index]);
    row.put('classed', bit(page.document.classKey[line.box.node]));
  }

  private describePosition(line: Line, row: Row): void {
    const { page } = this;
    const peers = this.peers[line.index];
    row.put('peers', peers.count);
    row.put('peerProse', peers.prose / (page.prose.total || 1));
    row.put('peerText', ratio(peers.length, page.root.length));
    row.put('peerLinks', ratio(peers.linkLength, peers.length));
    row.put('peerLength', peers.length / peers.count);
    row.put('belowCore', line.box.depth - page.core.depth);
    row.put('likeCore', bit(this.likeCore[line.box.index]));
    row.put('toCoreEnd', page.core.end - line.index);
    row.put('coreProse', this.proseShare(page.core.start, page.core.end));
    row.put('proseBefore', this.proseShare(0, line.index));
    row.put('proseAfter', this.proseShare(line.index + 1, page.lines.length));
    row.put('linesBefore', line.index);
    row.put('linesAfter', page.lines.length - line.index);
    row.put('pageProse', page.prose.total / PROSE_LENGTH);
    row.put('isArticle', bit(page.kind === 'article'));
    row.put('isForum', bit(page.kind === 'forum'));
    row.put('isProduct', bit(page.kind === 'product'));
    row.put('isManual', bit(page.kind === 'manual'));
  }

  private describeBox(subject: string, box: Box, row: Row): void {
    const lines = box.end - box.start;
    row.subject = subject;
    row.put('prose', this.proseShare(box.start, box.end));
    row.put('links', linkShare(box));
    row.put('length', box.length);
    row.put('lineLength', box.length / lines);
    row.put('prices', this.prices.in(box));
    row.put('topical', this.topical.in(box) / (this.topical.total || 1));
    row.put('headings', this.headings.in(box) / lines);
    row.put('pictures', this.pictures.in(box) / lines);
  }

  /** `branch` is the outermost box around the line that does not hold the anchor. */
  private describeWay(subject: string, line: Line, anchor: Box, branch: Box | null, row: Row): void {
    const { index } = line;
    const shared = branch?.parent ?? line.box;
    const isBefore = index < anchor.start;
    row.subject = subject;
    row.put('lines', isBefore ? index - anchor.start : Math.max(0, index - anchor.end + 1));
    row.put('proseBetween', isBefore ? -this.proseShare(index, anchor.start) : this.proseShare(Math.min(anchor.end, index), index));
    row.put('linksBetween', isBefore ? this.links.between(index, anchor.start) : this.links.between(Math.min(anchor.end, index), index));
    row.put('sharedText', ratio(shared.length, this.page.root.length));
    row.put('sharedProse', this.proseShare(shared.start, shared.end));
    row.put('branchProse', branch ? this.proseShare(branch.start, branch.end) : this.proseShare(index, index + 1));
    row.put('branchLinks', linkShare(branch ?? line));
  }

  private describeRange(subject: string, start: number, end: number, row: Row): void {
    const length = this.lengths.between(start, end);
    row.subject = subject;
    row.put('length', length);
    row.put('links', ratio(this.links.between(start, end), length));
  }
}
