// Turns labelled pages into weighted rows for training.
import { mix } from '../../src/base/hash.ts';
import { LineDescriber, Row } from '../../src/extract/content/choose/features.ts';
import { layOut } from '../../src/extract/content/choose/layout.ts';
import { type Survey, survey } from '../../src/extract/content/choose/survey.ts';
import type { FlatDocument } from '../../src/extract/flat/document.ts';
import { parseBody, parseMarkup } from '../../src/extract/flat/parse.ts';
import type { Example } from './boost.ts';
import { doubtfulLines, labelLines, labelPassages, textOf } from './label.ts';
import { MANUALS, manualPages } from './manuals.ts';
import { type LabelledPage, words } from './sets.ts';

const WEIGHT = { articles: 26, 'page-types': 10, languages: 0.8, manuals: 3, scrambled: 0.6 };
const PAGES_PER_MANUAL = 14;
/** Of a page's many light lines, a sample stands for all. */
const LEAST_WEIGHT = 0.02;

// With so few pages, trees learn accidents unless they are told which way a feature must point.
const AGAINST = new RegExp(
  `^(?:${[
    'hint.(?:navigation|trail|footer|sidebar|advert|sharing|related|signup|overlay|consent|filter)',
    'hint.(?:byline|tags|caption|control|profile|hidden|form|widget|comments|review)',
    'furniture|aside|inUserText|underExtras|legal|appeal|pointer|extras|startsPointer|startsCredit|counter|credit|repeated|copies',
    'linkShare|peerLinks|cutShort|separators|.*\\.links|.*\\.branchLinks|.*\\.linksBetween',
  ].join('|')})$`,
);
const FOR =
  /^(?:length|inMain|likeCore|peerProse|peerText|onTopic|inDescription|sentenceEnd|inlineCode|hint.(?:body|main|post|summary)|.*\.(?:prose|branchProse|topical))$/;

export const direction = (feature: string): number => (AGAINST.test(feature) ? -1 : Number(FOR.test(feature)));

const surveyOf = (document: FlatDocument): Survey => survey(layOut(document), false);

class NamingRow extends Row {
  readonly names: string[] = [];

  override put(name: string): void {
    this.names.push(this.subject ? `${this.subject}.${name}` : name);
  }
}

export function featureNames(): string[] {
  const [page, row] = [surveyOf(parseMarkup('a')), new NamingRow()];
  new LineDescriber(page).describe(page.lines[0], row);
  return row.names;
}

function examplesOf(page: Survey, labels: number[], weights: number[]): Example[] {
  const [describer, row] = [new LineDescriber(page), new Row()];
  return page.lines.flatMap((line) => {
    const weight = weights[line.index];
    if (weight / LEAST_WEIGHT <= mix(line.wording.key + line.index) / 2 ** 32) return [];
    describer.describe(line, row);
    return { values: row.values.slice(0, row.count), label: labels[line.index], weight: Math.max(weight, LEAST_WEIGHT) };
  });
}

/** Scores are averages over pages, so each page weighs the same, and within it a line weighs by its words. */
function weigh(page: Survey, labels: number[], pageWeight: number): number[] {
  const sizes = page.lines.map((line) => line.length / 6);
  const size = sizes.reduce((sum, lineSize, i) => sum + lineSize * (0.15 + 0.85 * labels[i]), 50);
  return sizes.map((lineSize) => (lineSize === 0 ? 0 : (pageWeight * (lineSize + 2)) / size));
}

function teach(labelled: LabelledPage, document: FlatDocument, importance: number): Example[] {
  const page = surveyOf(document);
  const pageWeight = importance * WEIGHT[labelled.set];
  if (labelled.set === 'languages') {
    const { labels, weights } = labelPassages(page, labelled);
    return examplesOf(
      page,
      labels,
      weights.map((weight) => weight * pageWeight),
    );
  }
  const labels = labelLines(page, labelled.text);
  const found = page.lines.reduce((sum, line) => sum + labels[line.index] * words(textOf(page, line)).length, 0);
  const weights = weigh(page, labels, found >= words(labelled.text).length / 2 ? pageWeight : 0);
  if (labelled.set === 'page-types') for (const line of doubtfulLines(page, labels)) weights[line.index] = 0;
  return examplesOf(page, labels, weights);
}

/** Makes two thirds of the class names and ids meaningless, as a build tool does. */
function scrambleNames({ size, hints, classKey }: FlatDocument, seed: number): void {
  for (let node = 0; node < size; node++) if (mix(seed + (classKey[node] || node)) % 3 > 0) hints[node] = 0;
}

/** A page is taught twice, the second time with scrambled names, so that the model does not lean on names alone. */
export function examplesFrom(page: LabelledPage): Example[] {
  const document = parseBody(page.body, page.contentType, false);
  const asItIs = teach(page, document, 1);
  scrambleNames(document, page.site);
  return [...asItIs, ...teach(page, document, WEIGHT.scrambled)];
}

export function manualExamples(): Example[] {
  const pages = MANUALS.filter((manual) => !manual.heldOut).flatMap((manual) => [...manualPages(manual, PAGES_PER_MANUAL)]);
  return pages.flatMap(({ document, isContent }, number) => {
    if (number % 3 === 0) scrambleNames(document, number);
    const page = surveyOf(document);
    const labels = page.lines.map((line) => isContent[line.first]);
    // A manual's frame is small beside its content, and is what there is to learn.
    const weights = weigh(page, labels, WEIGHT.manuals).map((weight, index) => weight * (labels[index] ? 1 : 2));
    return examplesOf(page, labels, weights);
  });
}
