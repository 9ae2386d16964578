// Main content: its scores on the public sets, and the speed of Markdown, beside Readability on jsdom with turndown.
import { createRequire } from 'node:module';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { contentLines } from '../../src/extract/content/index.ts';
import { parseHtml, textOf } from '../../src/extract/dom.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { surveyOf } from '../content/examples.ts';
import { labelManual, MANUALS, manualPages } from '../content/manuals.ts';
import { type LabelledPage, loadSet, SETS, type SetName, score } from '../content/sets.ts';
import { installPeers } from '../peers/install.ts';
import type { BenchOptions } from '../support/options.ts';
import { printTable } from '../support/table.ts';

/** Gives a page's text and its Markdown. Only the Markdown is timed. */
type Extractor = (html: string, url: string) => { text(): string; markdown(): string };

const dragline: Extractor = (html, url) =>
  new PageView({ url, headers: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from(html) });

function loadReadability(): Extractor {
  const folder = installPeers('readability', ['@mozilla/readability@0.6.0', 'jsdom@26.1.0', 'turndown@7.2.5']);
  const load = createRequire(path.join(folder, 'package.json'));
  const [{ Readability }, { JSDOM, VirtualConsole }, Turndown] = ['@mozilla/readability', 'jsdom', 'turndown'].map(load);
  const turndown = new Turndown({ codeBlockStyle: 'fenced' });
  return (html, url) => {
    const { window } = new JSDOM(html, { url, virtualConsole: new VirtualConsole() });
    const { content = '' } = new Readability(window.document).parse() ?? {};
    window.close();
    // Its own `textContent` runs the words of neighbouring blocks together, which would cost it points.
    return { text: () => textOf(parseHtml(content)), markdown: () => turndown.turndown(content) };
  };
}

async function measure(extractor: Extractor, pages: { html: string; url: string }[]): Promise<{ texts: string[]; rate: number }> {
  const texts: string[] = [];
  let seconds = 0;
  for (const { html, url } of pages) {
    const before = process.cpuUsage();
    const content = extractor(html, url || 'http://page.invalid/');
    content.markdown();
    const { user, system } = process.cpuUsage(before);
    seconds += (user + system) / 1e6;
    texts.push(content.text());
    // jsdom frees a window only between turns of the event loop.
    await setImmediate();
  }
  return { texts, rate: pages.length / seconds };
}

function scores(set: SetName, pages: LabelledPage[], texts: string[]): Record<string, string> {
  const answers = pages.map((page, i) => ({ got: texts[i], truth: page.text, heldOut: page.heldOut }));
  const [trained, heldOut] = [false, true].map((wanted) => answers.filter((answer) => answer.heldOut === wanted));
  return Object.fromEntries(
    Object.entries({ 'F1, all': answers, 'F1, tuned on': trained, 'F1, other third': heldOut }).map(([name, part]) => [
      name,
      `${score(set, part).toFixed(3)} (${part.length})`,
    ]),
  );
}

function printManuals(count: number): void {
  const rows = MANUALS.flatMap((manual) => {
    let [content, kept, right] = [0, 0, 0];
    for (const { html } of manualPages(manual, count)) {
      const document = parseHtml(html);
      const page = surveyOf(document);
      const labels = labelManual(manual, document, page);
      for (const line of page.lines) content += labels[line.index] * line.length;
      for (const line of contentLines(page)) [kept, right] = [kept + line.length, right + labels[line.index] * line.length];
    }
    const [recall, precision] = [right / content, right / kept].map((share) => share.toFixed(3));
    return content > 0 ? [{ manual: manual.folder, 'trained on': manual.heldOut ? 'no' : 'in part', recall, precision }] : [];
  });
  if (rows.length > 0) printTable(rows);
}

export default async function content({ quick, peers }: BenchOptions): Promise<void> {
  const extractors = { Dragline: dragline, ...(peers && !peers.includes('readability') ? {} : { Readability: loadReadability() }) };
  const rows: Record<string, string>[] = [];
  for (const set of SETS) {
    const pages = loadSet(set).filter((_, i) => !quick || i % 8 === 0);
    for (const [name, extractor] of Object.entries(extractors)) {
      const { texts, rate } = await measure(extractor, pages);
      rows.push({ set, extractor: name, ...scores(set, pages, texts), 'Markdown pages a CPU-second': rate.toFixed(1) });
    }
  }
  printTable(rows);
  console.log(
    'The other third is unseen only after "npx tsx bench/content/train.ts --hold-out": the shipped model has learnt from it too.\n',
  );
  printManuals(quick ? 10 : 100);
}
