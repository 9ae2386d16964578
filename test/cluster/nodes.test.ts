import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readRecords } from '../../src/archive/reader.ts';
import { launch } from '../support/command.ts';
import { eventually } from '../support/crawl.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { html, tree } from '../support/web.ts';
import { cluster, codesOf, sharedDatabase } from './support.ts';

async function server(options = {}) {
  const started = await startPostgres({ settings: '-F', ...options });
  onTestFinished(started.remove);
  return started;
}

describe.skipIf(!havePostgres())('nodes on one database', { timeout: 120_000 }, () => {
  const database = sharedDatabase();

  it('hand over without fetching twice, keep one limit, and serve every command', async () => {
    const { web, node, sentBy, status, rows, run, why } = await cluster(database.place(), (name) => tree(name, 40));
    const first = node('a', '--max-pages', 700);
    await eventually(() => web.paths().length > 0);
    const second = node('b', '--max-pages', 700);
    await eventually(() => sentBy('b') > 0);
    expect((await status()).nodes.map(({ name, alive }) => [name, alive])).toEqual([
      ['a', true],
      ['b', true],
    ]);
    expect(await codesOf(first, second)).toEqual([0, 0]);
    expect(web.paths()).toHaveLength(700);
    expect(web.shortestPause()).toBeGreaterThan(95);
    expect(await status()).toMatchObject({ fetched: 700, nodes: [] });
    expect(await why(web.url('h1.test', '/1'))).toMatchObject({ state: 'fetched', via: web.url('h1.test') });
    expect(await rows('links', web.url('h1.test'))).toContainEqual({ url: web.url('h1.test', '/2') });
    expect((await rows('search', '"h3.test 2"'))[0].url).toBe(web.url('h3.test', '/2'));
    await run('check');
  });

  it("outlive a killed node and the primary, and seal the dead node's file", async () => {
    const primary = await server();
    const standby = await server({ primary });
    const url = `postgres://postgres@127.0.0.1:${primary.port},127.0.0.1:${standby.port}/postgres`;
    const { web, archive, node, sentBy, status, rows, run } = await cluster(['--db', url], (name) => tree(name, 40));
    const [a, b, c] = ['a', 'b', 'c'].map((name) => node(name));
    // Only a node that has committed something has a file to seal.
    await eventually(() => sentBy('a') > 0);
    await eventually(async () => (await status()).nodes.some(({ name, fetched }) => name === 'a' && fetched > 0));
    a.child.kill('SIGKILL');
    await eventually(() => fs.readdirSync(archive).some((name) => /sealed.*gz$/.test(name)));
    // The standby falls behind, so the last commits are lost with the primary.
    standby.crash();
    const before = web.requests.length;
    await eventually(() => web.requests.length > before + 30);
    primary.crash();
    standby.start();
    standby.promote();

    const ends = await Promise.all([b.ended, c.ended]);
    expect(
      ends.map(({ code }) => code),
      ends.map(({ stderr }) => stderr).join(),
    ).toEqual([0, 0]);
    const pages = await rows('export', 'pages', '--fields', 'url,html');
    expect(pages.filter((page) => page.html.includes('<h1>'))).toHaveLength(960);
    const records = fs
      .readdirSync(archive)
      .filter((name) => name.endsWith('.gz'))
      .flatMap((name) => [...readRecords(fs.readFileSync(path.join(archive, name)))]);
    expect(records.filter(({ type, headers }) => type === 'response' && !/\.(txt|xml)$/.test(headers['warc-target-uri']))).toHaveLength(
      960,
    );
    expect(web.shortestPause()).toBeGreaterThan(95);
    await run('check');
  });

  it("pass a robots.txt redirect through the queue of the address's owner", async () => {
    const rules = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /secret' };
    let redirecting = false;
    const { web, node, run, status } = await cluster(database.place(), (name) => ({
      '/robots.txt': () =>
        name === 'h0.test' || !redirecting ? rules : { status: 302, headers: { location: web.url('h0.test', '/robots.txt') } },
      '/': html(name, ['/secret', '/open']),
    }));
    const nodes = ['a', 'b'].map((name) => node(name, '--continuous'));
    await eventually(
      async () => web.paths().length >= 48 && (await status()).nodes.filter(({ partitions }) => partitions > 300).length === 2,
    );
    for (const { child } of nodes) child.kill('SIGINT');
    expect(await codesOf(...nodes)).toEqual([130, 130]);
    redirecting = true;
    expect(await codesOf(...['a', 'b'].map((name) => node(name, '--no-continuous', '--refresh')))).toEqual([0, 0]);
    expect(web.paths()).not.toContain('/secret');
    expect(web.paths().filter((path) => path === '/open').length).toBeGreaterThanOrEqual(48);
    rules.body = '';
    expect(await codesOf(...['a', 'b'].map((name) => node(name, '--refresh')))).toEqual([0, 0]);
    expect(new Set(web.requests.filter(({ path }) => path === '/secret').map(({ host }) => host)).size).toBe(24);
    expect(web.shortestPause()).toBeGreaterThan(95);
    await run('check');
  });

  it('say so when the database cannot be reached, without its password', async () => {
    const { code, stderr } = await launch(['status', '--db', 'postgres://me:hunter2@127.0.0.1:9/none']).ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot reach PostgreSQL')]);
    expect(stderr).not.toContain('hunter2');
  });
});
