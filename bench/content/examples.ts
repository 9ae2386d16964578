// Turns labelled pages into weighted rows for training.
import { hashText } from '../../src/base/hash.ts';
import { describeLines, type Features } from '../../src/extract/content/features.ts';
import { ASIDES, FURNITURE } from '../../src/extract/content/hints.ts';
import { layOut } from '../../src/extract/content/layout.ts';
import { type Survey, survey } from '../../src/extract/content/survey.ts';
import { type Document, findElements, parseHtml } from '../../src/extract/dom.ts';
import type { Examples } from './boost.ts';
import { doubtfulLines, labelLines } from './label.ts';
import { labelManual, MANUALS, manualPages } from './manuals.ts';
import { type LabelledPage, type SetName, words } from './sets.ts';

export interface Lesson {
  features: Features;
  labels: number[];
  /** 0 for a line to leave out. */
  weights: number[];
}

const PAGE_WEIGHT = { articles: 20, 'page-types': 10, manuals: 4 };
const PAGES_PER_MANUAL = 30;

// With so few pages, trees learn accidents unless they are told which way a feature must point.
const AGAINST = new Set([
  ...[...FURNITURE, ...ASIDES, 'mobile'].map((hint) => `hint.${hint}`),
  ...'furniture aside inUserText underExtras legal appeal pointer teaser counter credit repeated copies linkShare peerLinks'.split(' '),
]);
const FOR = new Set([
  ...'length inMain likeCore peerProse peerText onTopic inDescription sentenceEnd inlineCode'.split(' '),
  ...'hint.body hint.main hint.post hint.summary'.split(' '),
]);

function direction(feature: string): number {
  if (AGAINST.has(feature) || /\.(links|branchLinks)$/.test(feature)) return -1;
  return Number(FOR.has(feature) || /\.(prose|branchProse)$/.test(feature));
}

export function surveyOf(document: Document): Survey {
  const layout = layOut(document);
  if (!layout) throw new Error('A training page has no body.');
  return survey(document, layout);
}

/** Scores are averages over pages, so each page weighs the same, and within it a line weighs by its words. */
function weigh(page: Survey, labels: number[], pageWeight: number): number[] {
  const sizes = page.lines.map((line) => line.length / 6);
  const size = sizes.reduce((sum, lineSize, i) => sum + lineSize * (0.15 + 0.85 * labels[i]), 50);
  return sizes.map((lineSize) => (lineSize === 0 ? 0 : (pageWeight * (lineSize + 2)) / size));
}

function lessonFrom(set: SetName, document: Document, text: string, importance: number): Lesson {
  const page = surveyOf(document);
  const [features, labels] = [describeLines(page), labelLines(page, text)];
  const found = page.lines.reduce((sum, line) => sum + labels[line.index] * words(line.text).length, 0);
  const isUsable = found >= words(text).length / 2;
  const weights = weigh(page, labels, isUsable ? importance * PAGE_WEIGHT[set] : 0);
  if (set === 'page-types') for (const line of doubtfulLines(page, labels, features.repeated)) weights[line.index] = 0;
  return { features, labels, weights };
}

/** Makes two thirds of the class names and ids meaningless, as a build tool does. */
function scrambleNames(document: Document, seed: string): void {
  for (const { attribs } of findElements(document, () => true)) {
    for (const key of ['class', 'id']) {
      if (attribs[key] && hashText(seed + attribs[key]) % 3 > 0)
        attribs[key] = `c${hashText(attribs[key]).toString(26).replace(/\d/g, 'q')}`;
    }
  }
}

/** A page is taught twice, the second time with scrambled names, so that the model does not lean on names alone. */
export function lessonsFrom(set: SetName, { id, html, text }: LabelledPage): Lesson[] {
  const document = parseHtml(html);
  const asItIs = lessonFrom(set, document, text, 1);
  scrambleNames(document, id);
  return [asItIs, lessonFrom(set, document, text, 0.7)];
}

export function manualLessons(): Lesson[] {
  return MANUALS.filter((manual) => !manual.heldOut).flatMap((manual) => {
    const pages = manualPages(manual, PAGES_PER_MANUAL);
    if (pages.length === 0) throw new Error(`Training needs the manual in /usr/share/doc/${manual.folder}.`);
    return pages.map(({ html }) => {
      const document = parseHtml(html);
      const page = surveyOf(document);
      const labels = labelManual(manual, document, page);
      return { features: describeLines(page), labels, weights: weigh(page, labels, PAGE_WEIGHT.manuals) };
    });
  });
}

export function examplesFrom(lessons: Lesson[]): Examples {
  const gather = (column: (lesson: Lesson) => ArrayLike<number>): number[] =>
    lessons.flatMap((lesson) => Array.from(column(lesson)).filter((_, row) => lesson.weights[row] > 0));
  const columns = Object.keys(lessons[0].features).map((name) => [name, Float32Array.from(gather((lesson) => lesson.features[name]))]);
  const [labels, weights] = [gather((lesson) => lesson.labels), gather((lesson) => lesson.weights)];
  return { columns: Object.fromEntries(columns), labels, weights, direction };
}
