import { expect, it } from 'vitest';
import { paragraphs, range, templated } from '../frontier/pages.ts';
import { dragline, draglineRows } from '../support/command.ts';
import { crawlOf } from '../support/crawl.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

/** Crawls `pages` one at a time, and returns the groups of two or more paths that are copies of each other. */
async function groupsOf(pages) {
  const web = await serveWeb({ 'a.test': { '/': templated('Home', paragraphs('home', 1), Object.keys(pages)), ...pages } });
  const dir = scratch();
  await dragline('crawl', web.url('a.test'), '--dir', dir, '--dns', web.dns, '--delay', 0);
  const rows = await draglineRows('export', 'pages', '--dir', dir);
  const groups = {};
  for (const { url, duplicateOf } of rows) {
    groups[duplicateOf ?? url] ??= [];
    groups[duplicateOf ?? url].push(new URL(url).pathname);
  }
  expect(await draglineRows('export', 'pages', '--dir', dir, '--unique')).toHaveLength(Object.keys(groups).length);
  return Object.values(groups)
    .filter((paths) => paths.length > 1)
    .map((paths) => paths.sort().join(' '))
    .sort();
}

it('groups exact copies, near copies and canonical variants', async () => {
  const story = (name, extra = '', title = name) => templated(title, paragraphs(name, 8) + extra);
  const groups = await groupsOf({
    '/bread': story('Bread'),
    '/bread/again': story('Bread'),
    '/cake': story('Cake'),
    '/cake/print': story('Cake', '<p>Printed on Tuesday', 'Cake (print)'),
    '/pie': story('Pie'),
    '/pie/reader': `<link rel="canonical" href="/pie">${story('Pie', '', 'Reader')}`,
    '/tart': `<link rel="canonical" href="/pie">${story('Tart')}`,
  });
  expect(groups).toEqual(['/bread /bread/again', '/cake /cake/print', '/pie /pie/reader']);
});

it('keeps apart short notes in a heavy template, and products that differ in name and price', async () => {
  const notes = range(10).map((n) => [`/note/${n}`, templated('Notes', paragraphs(`note ${n}`, 1, 30))]);
  const products = range(10).map((n) => [`/bolt/${n}`, templated(`Bolt M${n}`, `<p>$${n}.99</p>${paragraphs('terms', 5)}`)]);
  expect(await groupsOf(Object.fromEntries([...notes, ...products]))).toEqual([]);
});

it('keeps apart numbered records that differ in a name or a time, and groups their copies', async () => {
  const record = (title, own) => templated(title, own + paragraphs(title, 8));
  const jobs = ['Leeds', 'Leeds', 'York', 'Hull'].map((town, n) => [`/job/${n}`, `${record('Nurse', `<p>${town}</p>`)}<!-- ${n} -->`]);
  const times = range(4).map((n) => [`/runner/${n}.html`, record('Result', `<p>02:41:1${n}</p>`)]);
  const groups = await groupsOf({
    ...Object.fromEntries([...jobs, ...times]),
    '/story/1': record('Story', '<p>7 views</p>'),
    '/print/1': record('Story', '<p>8 views</p>'),
    '/story/2': `<link rel="canonical" href="/story/1">${record('Story', '<p>9 views</p>')}`,
  });
  expect(groups).toEqual(['/job/0 /job/1', '/print/1 /story/1 /story/2']);
});

it('keeps copies together when their original changes', async () => {
  let first = 'same';
  const web = await serveWeb({
    'a.test': { '/': html('home', ['/a', '/b', '/c']), '/a': () => html(first), '/b': html('same'), '/c': html('same') },
  });
  const { crawl, pages } = crawlOf(web);
  await crawl(web.url('a.test'), '--connections', 1);
  first = 'other';
  await crawl('--refresh');
  expect(await pages()).toMatchObject({
    '/a': { duplicateOf: null },
    '/b': { duplicateOf: null },
    '/c': { duplicateOf: web.url('a.test', '/b') },
  });
});
