// Headlines, dates and authors on the sites that were held out of all tuning, and what `meta`, `product` and `business` cost a page.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { findBusiness } from '../../src/extract/business/index.ts';
import type { FlatDocument } from '../../src/extract/flat/document.ts';
import { parseBody } from '../../src/extract/flat/parse.ts';
import { pageMeta } from '../../src/extract/meta/index.ts';
import { findProduct } from '../../src/extract/product/index.ts';
import { parseDate } from '../../src/extract/values/date.ts';
import { loadSet, type SetName, words } from '../content/sets.ts';
import { type BenchOptions, CASES } from '../support/options.ts';
import { printTable } from '../support/table.ts';

const LABELS = { headline: 'title', date: 'date', author: 'author' } as const;
const MANUALS = ['/usr/share/doc/python3.11/html', '/usr/share/doc/postgresql-doc-15/html'];
const FIELDS = { meta: pageMeta, product: findProduct, business: findBusiness };
const QUICK_PAGES = 100;

const sortedWords = (text: string | null): string =>
  words(text?.toLowerCase() ?? '')
    .sort()
    .join(' ');

/** A value is right if it has the label's words. As with a saved file, the page's address is not given. */
function scoresOn(set: SetName): Record<string, string> {
  const pages = loadSet(set).filter(({ heldOut }) => heldOut);
  const found = pages.map(({ body, contentType }) => pageMeta(parseBody(body, contentType, false), ''));
  const scores = Object.entries(LABELS).map(([field, label]) => {
    const answers = pages.flatMap((page, i) => {
      const truth = label === 'date' ? (parseDate(page.date ?? '')?.slice(0, 10) ?? page.date) : page[label];
      return truth ? [sortedWords(found[i][field as keyof typeof LABELS]) === sortedWords(truth)] : [];
    });
    return [field, `${(answers.filter(Boolean).length / answers.length).toFixed(3)} of ${answers.length}`];
  });
  return { 'held out': set, ...Object.fromEntries(scores) };
}

function manualPages(): Buffer[] {
  return MANUALS.flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.html'))
      .map((name) => fs.readFileSync(path.join(folder, name))),
  );
}

function productPages(): Buffer[] {
  const folder = path.join(CASES, 'products', 'pages');
  return fs.readdirSync(folder).map((name) => gunzipSync(fs.readFileSync(path.join(folder, name))));
}

/** In one pass, so the time to compile the code counts, as it does in an export. */
function costsOn(name: string, bodies: Buffer[]): Record<string, string> {
  const timed = <Item, Result>(items: Item[], work: (item: Item) => Result): [Result[], string] => {
    const start = process.cpuUsage();
    const results = items.map(work);
    const { user, system } = process.cpuUsage(start);
    return [results, ((user + system) / 1000 / items.length).toFixed(2)];
  };
  const parse = (body: Buffer): FlatDocument => parseBody(body, undefined, false);
  const costs = Object.entries(FIELDS).map(([field, find]) => [field, timed(bodies.map(parse), (document) => find(document, ''))[1]]);
  return { 'CPU ms a page': name, parsing: timed(bodies, parse)[1], ...Object.fromEntries(costs) };
}

export default async function meta({ quick }: BenchOptions): Promise<void> {
  const some = (bodies: Buffer[]): Buffer[] => (quick ? bodies.slice(0, QUICK_PAGES) : bodies);
  const web = loadSet('languages').map(({ body }) => body);
  printTable([
    costsOn('Python and PostgreSQL manuals', some(manualPages())),
    costsOn('languages', some(web)),
    costsOn('products', productPages()),
  ]);
  console.log();
  printTable([scoresOn('languages'), scoresOn('page-types')]);
}
