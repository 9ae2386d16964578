// Main content on sites and engines that were held out, beside Readability. The model is trained here, without them, and is not saved.
import { createRequire } from 'node:module';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Forest } from '../../src/extract/content/choose/forest.ts';
import type { ChoiceOptions } from '../../src/extract/content/choose/index.ts';
import { mainContent, wholeContent } from '../../src/extract/content/index.ts';
import { parseBody, parseMarkup } from '../../src/extract/flat/parse.ts';
import { decodeText } from '../../src/scan/charset.ts';
import { examplesFrom, manualExamples } from '../content/examples.ts';
import { errorsOf, templateOf } from '../content/manual-scores.ts';
import { MANUALS, manualPages } from '../content/manuals.ts';
import { trainModel } from '../content/model.ts';
import { type Answer, type LabelledPage, loadSet, SETS, score } from '../content/sets.ts';
import { installPeers } from '../peers/install.ts';
import type { BenchOptions } from '../support/options.ts';
import { printTable } from '../support/table.ts';

type Extractor = (page: LabelledPage) => string;

const ADDRESS = 'http://page.invalid/';

function loadReadability(): Extractor {
  const folder = installPeers('readability', ['@mozilla/readability@0.6.0', 'jsdom@26.1.0']);
  const [{ Readability }, { JSDOM, VirtualConsole }] = ['@mozilla/readability', 'jsdom'].map(
    createRequire(path.join(folder, 'package.json')),
  );
  return ({ body, contentType }) => {
    const { window } = new JSDOM(decodeText(body, contentType), { url: ADDRESS, virtualConsole: new VirtualConsole() });
    const { content = '' } = new Readability(window.document).parse() ?? {};
    window.close();
    // Its own `textContent` runs the words of neighbouring blocks together, which would cost it points.
    return wholeContent(parseMarkup(content), ADDRESS).text();
  };
}

async function answersOf(extractor: Extractor, pages: LabelledPage[]): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const page of pages) {
    answers.push({ got: extractor(page), page });
    // jsdom frees a window only between turns of the event loop.
    await setImmediate();
  }
  return answers;
}

function printManuals(model: Forest, count: number): void {
  const rows = MANUALS.filter(({ heldOut }) => heldOut).map((manual) => {
    const pages = [...manualPages(manual, count)];
    const errors = (options: ChoiceOptions): string => {
      const { content, lost, stray } = errorsOf(pages, { model, ...options });
      return [lost, stray].map((length) => `${((100 * length) / content).toFixed(1)}%`).join(', ');
    };
    const template = templateOf(pages);
    return {
      engine: manual.engine,
      pages: pages.length,
      'lost, stray: in a crawl': errors({ template }),
      'single pages': errors({}),
      'in a crawl, with no engine known': errors({ template, ignoresEngines: true }),
    };
  });
  printTable(rows);
}

export default async function content({ quick, peers }: BenchOptions): Promise<void> {
  const all = SETS.flatMap(loadSet).filter((_, i) => !quick || i % 8 === 0);
  const model = new Forest(trainModel([...all.filter(({ heldOut }) => !heldOut).flatMap(examplesFrom), ...manualExamples()]));
  const extractors: Record<string, Extractor> = {
    Dragline: ({ body, contentType }) => mainContent(parseBody(body, contentType, false), ADDRESS, {}, { model }).text(),
    ...(peers && !peers.includes('readability') ? {} : { Readability: loadReadability() }),
  };
  const rows: Record<string, string | number>[] = [];
  for (const set of SETS) {
    const pages = all.filter((page) => page.set === set && page.heldOut);
    const row: (typeof rows)[number] = { 'F1 on held-out sites': set, pages: pages.length };
    for (const [name, extractor] of Object.entries(extractors)) row[name] = score(set, await answersOf(extractor, pages)).toFixed(3);
    rows.push(row);
  }
  printTable(rows);
  printManuals(model, quick ? 15 : 100);
}
