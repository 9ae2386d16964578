import { expect, it } from 'vitest';
import { crawl } from '../../src/index.ts';
import { range } from '../frontier/pages.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb } from '../support/web.ts';

const ORDERS = ['?C=N;O=D', '?C=M;O=A', '?C=S;O=A'];
const twoDigits = (count) => range(count).map((n) => `${String(n + 1).padStart(2, '0')}/`);

const apache = (path) => `<title>Index of ${path}</title>`;
const SERVERS = {
  Apache: apache,
  Tomcat: (path) => `<title>Directory Listing For [${path}]</title>`,
  IIS: (path) => `<title>a.test - ${path}</title>`,
  serve: (path) => `<title>Files within public${path}</title>`,
  Caddy: (path) => `<title>${path.split('/').at(-2) || '/'}</title><a href="?sort=namedirfirst&order=desc"></a>`,
};

/** `entriesOf` gives the names in a folder. The limit only ends a crawl that would not end by itself. */
async function pathsCrawled(entriesOf, { headOf = apache, ...options } = {}) {
  const serve = ({ url }) => {
    const [path] = url.split('?');
    if (path.endsWith('.json')) return { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ path }) };
    if (!path.endsWith('/')) return undefined;
    const links = entriesOf(path).map((name) => `<a href="${name}">${name}</a>`);
    return `${headOf(path)}<h1>${path}</h1><pre>${links.join('\n')}</pre>`;
  };
  const web = await serveWeb({ 'a.test': serve });
  const settings = { dir: scratch(), dns: web.dns, delay: 0, threads: 1, maxPages: 1500, ...options };
  for await (const _page of crawl(web.url('a.test'), settings));
  return web.paths();
}

it.each(Object.entries(SERVERS))('fetches every file of a tree with a folder for each day, as %s lists it', async (_server, headOf) => {
  const levels = [['2024/'], twoDigits(8), twoDigits(28), ['noon/'], ['readings.json']];
  const paths = await pathsCrawled((folder) => levels[folder.split('/').length - 2], { headOf });
  expect(paths.filter((path) => path.endsWith('.json'))).toHaveLength(8 * 28);
  expect(paths.filter((path) => path.includes('?'))).toEqual([]);
});

it('leaves listings that lead sideways without end', async () => {
  const next = (folder) => [`/${Number(folder.replaceAll('/', '')) + 1}/`];
  expect((await pathsCrawled(next)).length).toBeLessThan(1500);
});

it('fetches a listing in one order, unless traps are to be followed', async () => {
  const entriesOf = (folder) => [...ORDERS, folder === '/' ? 'data/' : 'readings.json'];
  const reordered = (paths) => paths.filter((path) => path.includes('?'));
  expect(reordered(await pathsCrawled(entriesOf))).toEqual([]);
  expect(reordered(await pathsCrawled(entriesOf, { trapDetection: false }))).toHaveLength(6);
});

it.each([[['here/', 'same/', 'again/']], [['1/', '2/', '3/']]])(
  'leaves a tree in which %s lead back to their own folder',
  async (names) => {
    expect((await pathsCrawled(() => names)).length).toBeLessThan(1500);
  },
);
