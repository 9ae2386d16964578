// Search: how often the right page of two real manuals is in the top three, and how long a query takes in a large crawl.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { mix } from '../../src/base/hash.ts';
import { formatCount } from '../../src/base/units.ts';
import { openCorpus } from '../../src/corpus/open.ts';
import { openSearch, type SearchIndex } from '../../src/search/index.ts';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch, measure } from '../support/process.ts';
import { printTable } from '../support/table.ts';
import labelled from './search-queries.json' with { type: 'json' };

/** Debian's packages python3.11-doc and postgresql-doc-15. */
const MANUALS: Record<string, string> = { python: '/usr/share/doc/python3.11/html', postgresql: '/usr/share/doc/postgresql-doc-15/html' };
const VOCABULARY = 100_000;
const QUERIES_OF_A_KIND = 200;

/** Crawls a site from loopback, indexes it with the command, and lends the index. */
async function withIndex(
  pageAt: (path: string) => string | Buffer | null,
  seeds: string[],
  use: (index: SearchIndex) => Promise<void>,
): Promise<void> {
  const server = http.createServer((request, response) => {
    const body = pageAt(request.url ?? '');
    response.writeHead(body === null ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const urls = seeds.map((seed) => `http://127.0.0.1:${(server.address() as AddressInfo).port}${seed}`);
  await inScratch(async (dir) => {
    await launch(dragline('crawl', ...urls, '--dir', dir, '--delay', 0, '--connections', 16), dir).ended.finally(() => server.close());
    const { cpuSeconds, peakMiB } = await measure(dragline('search', 'anything', '--dir', dir), dir);
    const corpus = await openCorpus({ dir });
    const { fetched } = await corpus.store.status();
    console.log(`Indexed ${formatCount(fetched)} pages in ${formatCount(cpuSeconds)} CPU seconds and ${formatCount(peakMiB)} MiB`);
    const index = await openSearch(corpus);
    await use(index);
    index.close();
    await corpus.close();
  });
}

function manualPage(address: string): Buffer | null {
  const [, manual, ...rest] = new URL(address, 'http://manuals').pathname.split('/');
  const file = path.join(MANUALS[manual] ?? '', ...rest);
  return manual in MANUALS && file.endsWith('.html') && fs.existsSync(file) ? fs.readFileSync(file) : null;
}

async function measureRelevance(index: SearchIndex): Promise<void> {
  const places: number[] = [];
  for (const { manual, query, pages } of labelled.queries) {
    const results = await index.search(query);
    const place = results.findIndex(({ url }) => pages.some((page) => url.endsWith(`/${manual}/${page}`))) + 1;
    if (place === 0 || place > 3) console.log(`  missed "${query}": ${place > 0 ? `place ${place}` : 'not in the top ten'}`);
    places.push(place);
  }
  const within = (worst: number): string => `${places.filter((place) => place > 0 && place <= worst).length} of ${places.length}`;
  printTable([{ queries: 'model-labelled, both manuals in one index', first: within(1), 'top three': within(3), 'top ten': within(10) }]);
}

/** Made-up words whose frequencies follow Zipf's law, so that the commonest are on every page. None is a stop word. */
function prose(seed: number, count: number): string[] {
  return Array.from({ length: count }, (_, i) => `w${Math.floor(VOCABULARY ** (mix(mix(seed) + i) / 2 ** 32)).toString(36)}`);
}

function generatedPage(pages: number, address: string): string | null {
  const number = Number(address.slice(1));
  if (!(number < pages)) return null;
  const titleOf = (page: number): string => prose(page, 5).join(' ');
  const children = Array.from({ length: 8 }, (_, i) => 8 * number + i + 1).filter((child) => child < pages);
  const related = Array.from({ length: 4 }, (_, i) => Math.floor(pages * (mix(4 * number + i) / 2 ** 32) ** 3));
  const links = [...children, ...related].map((page) => `<a href="/${page}">${titleOf(page)}</a>`);
  const paragraphs = Array.from({ length: 4 }, (_, i) => `<p>${prose(pages + 4 * number + i, 75).join(' ')}.</p>`);
  return `<!doctype html><title>${titleOf(number)}</title><nav>${links.join(' ')}</nav><main>${paragraphs.join('')}</main>`;
}

async function measureLatency(index: SearchIndex): Promise<void> {
  const kinds: Record<string, (seed: number) => string> = {
    'one word': (seed) => prose(seed, 1).join(' '),
    'two words': (seed) => prose(seed, 2).join(' '),
    'three words': (seed) => prose(seed, 3).join(' '),
    'a phrase of two': (seed) => `"${prose(seed, 2).join(' ')}"`,
  };
  const times: Record<string, number[]> = {};
  let seed = 0;
  for (const [kind, queryFor] of Object.entries(kinds)) {
    times[kind] = [];
    for (let i = 0; i < QUERIES_OF_A_KIND; i++) {
      const before = process.cpuUsage();
      await index.search(queryFor(--seed));
      const { user, system } = process.cpuUsage(before);
      times[kind].push((user + system) / 1000);
    }
  }
  times.all = Object.values(times).flat();
  const percentiles = (values: number[]): Record<string, string> => {
    const at = (share: number): string => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1].toFixed(1);
    return { median: at(0.5), '95th percentile': at(0.95), slowest: at(1) };
  };
  console.log('Milliseconds of CPU time for ten results with snippets; query words are as common as the words of the pages');
  printTable(Object.entries(times).map(([query, values]) => ({ query, ...percentiles(values) })));
}

export default async function benchmarkSearch({ quick }: BenchOptions): Promise<void> {
  const seeds = Object.keys(MANUALS).map((manual) => `/${manual}/index.html`);
  if (seeds.every(manualPage)) await withIndex(manualPage, seeds, measureRelevance);
  else console.log('Relevance is left out: install the packages python3.11-doc and postgresql-doc-15.');
  await withIndex((address) => generatedPage(quick ? 5000 : 100_000, address), ['/0'], measureLatency);
}
