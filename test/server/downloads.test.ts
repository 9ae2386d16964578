import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../src/export/kinds.ts';
import { Downloads } from '../../src/server/downloads/downloads.ts';
import { eventually } from '../support/crawl.ts';
import { crawled, served } from './support.ts';

describe('downloads', () => {
  it('give every export, list and report, to a ticket that works once, and take no path', async () => {
    const { web, crawl } = await crawled();
    const server = await served({ dir: crawl.dir }, { token: 'sesame' });
    const ask = (path, body = undefined) => server.ask(`/ui/${path}`, { body, headers: { authorization: 'Bearer sesame' } });
    async function ticketFor(kind, order) {
      const { body: id } = await ask(`downloads/${kind}`, order);
      const ended = await eventually(async () => (await ask('downloads')).body.find((one) => one.id === id && one.state !== 'working'));
      expect(ended).toMatchObject({ state: 'ready' });
      return `/ui/download/${(await ask('downloads/ticket', { id })).body}`;
    }
    const fetched = async (kind, order) => (await server.ask(await ticketFor(kind, order))).body;

    const schema = '{"fields": {"heading": "h1"}} // by hand';
    const files = {};
    for (const what of Object.keys(EXPORTS))
      files[what] = await fetched('export', { export: what, options: what === 'records' ? { schema } : {} });
    expect(files.pages).toBe((await crawl.run('export', 'pages', '--format', 'csv')).stdout);
    expect(files.records).toContain(`${web.url('a.test', '/deep')},Deep`);
    for (const what of ['markdown', 'mirror', 'llms', 'wacz']) expect(files[what]).toMatch(/^PK.*deep|^PK.*pages\.jsonl/s);
    expect(files.markdown).not.toContain('.dragline');

    const lists = [
      ['hosts', {}, 'a.test'],
      ['search', { q: 'quokka' }, '/deep'],
      ['skipped', { reason: 'robots' }, '/secret'],
      ['traps', {}, '/a/b/a/b'],
      ['links', { url: web.url('a.test', '/missing'), incoming: '1' }, '/guide'],
    ];
    for (const [list, params, text] of lists) expect(await fetched('list', { list, params, format: 'jsonl' })).toContain(text);
    expect(await fetched('report', { report: 'csv' })).toBe((await crawl.run('report', '--format', 'csv')).stdout);

    const ticket = await ticketFor('report', { report: 'html' });
    expect((await server.ask(ticket, { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403);
    expect((await server.ask(ticket)).headers).toMatchObject({ 'content-disposition': 'attachment; filename="audit.html"' });
    expect((await server.ask(ticket)).status).toBe(404);
    expect((await server.ask('/ui/downloads/ticket', { body: { id: 1 } })).status).toBe(401);
    const named = await ask('downloads/export', { export: 'pages', options: { out: `${crawl.dir}/taken.csv` } });
    expect([named.status, named.body.error]).toEqual([400, 'A download takes no "out".']);
  });

  it('say how far they have come, stop when they are cancelled, and are few at a time', async () => {
    const downloads = new Downloads();
    let running = 0;
    async function endless(_file, gauge) {
      running++;
      try {
        for (;;) await setImmediate(gauge.report('pages', 1200, 0.25));
      } finally {
        running--;
      }
    }
    const [first] = [1, 2, 3].map(() => downloads.start('pages.csv', endless));
    expect(downloads.list()[0]).toMatchObject({ state: 'working', detail: '1,200 pages read', share: 0.25 });
    expect(() => downloads.start('pages.csv', endless)).toThrow('3 downloads are being made');
    await downloads.discard(first);
    expect([running, downloads.list().length]).toEqual([2, 2]);
    await downloads.close();
    expect(running).toBe(0);
  });
});
