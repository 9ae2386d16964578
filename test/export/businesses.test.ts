import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { crawlOf } from '../support/crawl.ts';
import { html, serveWeb } from '../support/web.ts';

const titled = (title, links, body) => html(title, links, body).replace(/<h1>.*<\/h1>/, '');

it('gives a row for each row of the seeds, merged from the pages of its site', async () => {
  const footer = '<footer><a href="tel:02079460000">020 7946 0000</a></footer>';
  const branch = (town, number) => titled(town, ['/help'], `<p>Phone: 01632 96000${number}`);
  const web = await serveWeb({
    'bun.test': {
      '/': titled('Fresh bread - Bun &amp; Co', ['/contact', '/hours', '/news'], '') + footer,
      '/contact': titled('Contact | Bun &amp; Co', [], '<p>Visit us at 5 Mill Lane, Bath, BA1 1AA.<p>Phone: 01632 960001') + footer,
      '/hours': titled('When to come | Bun &amp; Co', [], '<p>Open Saturday and Sunday 9am-1pm') + footer,
      '/news': titled('Our new oven | Bun &amp; Co', [], '') + footer,
    },
    'old.test': () => ({ status: 301, headers: { location: web.url('bun.test') } }),
    'chain.test': { '/york': branch('York', 2), '/hull': titled('Hull', ['/york', '/help'], ''), '/help': branch('Help', 3) },
  });
  const { dir, crawl, run } = crawlOf(web);
  const sites = [web.url('bun.test'), 'N/A', web.url('old.test'), web.url('chain.test', '/york'), web.url('chain.test', '/hull')];
  const seeds = path.join(dir, 'sites.csv');
  fs.writeFileSync(seeds, `id,website\n${[...sites, web.url('gone.test')].map((site, i) => `C${i},${site}\n`).join('')}`);
  await crawl('--seeds', seeds, '--retries', 0);
  const rows = async (...flags) => {
    const out = path.join(dir, 'out.jsonl');
    await run('export', 'businesses', '--fields', 'input.id,name,phone,address,openingHours.sunday,error', '--out', out, ...flags);
    return fs
      .readFileSync(out, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => Object.values(JSON.parse(line)));
  };

  const bun = ['Bun & Co', '01632 960001', '5 Mill Lane, Bath, BA1 1AA', [{ opens: '09:00', closes: '13:00' }], null];
  const all = await rows();
  expect(all).toEqual([
    ['C0', ...bun],
    ['C1', null, null, null, null, 'no-url'],
    ['C2', ...bun],
    ['C3', 'York', '01632 960002', null, null, null],
    ['C4', 'Hull', null, null, null, null],
    ['C5', null, null, null, null, 'dns'],
  ]);
  expect([...(await rows('--part', '1/2')), ...(await rows('--part', '2/2'))].sort()).toEqual(all);
});
