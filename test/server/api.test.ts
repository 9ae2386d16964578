import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { createApp } from '../../src/server/app.ts';
import { metricsOf } from '../../src/server/metrics.ts';
import { publicApi } from '../../src/server/public-api.ts';
import { launch } from '../support/command.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { html, serveWeb, tree } from '../support/web.ts';
import { addressOf, clientOf, crawled, faultySite, served } from './support.ts';

/** Calls every described operation, and holds each answer against its schema. */
async function expectAnswersAsDescribed(ask, web) {
  const { body: description } = await ask('/api/openapi.json');
  const examples = { url: web.url('a.test', '/deep'), q: 'quokka', in: 'true', limit: '5', offset: '0' };
  const described = [];
  for (const [path, methods] of Object.entries(description.paths)) {
    for (const [method, { parameters = [], requestBody, responses }] of Object.entries(methods)) {
      const query = new URLSearchParams(parameters.map(({ name }) => [name, examples[name]]));
      const answer = await ask(`${path}?${query}`, { body: requestBody && { urls: [web.url('a.test', '/added')] } });
      expect(answer.status, path).toBe(200);
      const [[type, { schema }]] = Object.entries(responses[200].content);
      expect(answer.headers['content-type']).toContain(type);
      z.fromJSONSchema(schema).parse(answer.body);
      const [item, { properties }] = schema.items ? [answer.body[0], schema.items] : [answer.body, schema];
      if (properties) expect(Object.keys(properties), path).toEqual(expect.arrayContaining(Object.keys(item)));
      if (requestBody || parameters.some(({ required }) => required)) {
        const refusal = await ask(path, { body: requestBody && {} });
        expect([refusal.status, Object.keys(refusal.body)]).toEqual([400, description.components.schemas.Fault.required]);
      }
      described.push(`${method.toUpperCase()} ${path}`);
    }
  }
  const { routes } = createApp(publicApi(null, null), undefined);
  const real = routes.filter(({ path }) => !/^\/(\*?$|ui\/)/.test(path)).map(({ method, path }) => `${method} ${path}`);
  expect(described.sort()).toEqual(real.sort());
}

describe('the HTTP API', () => {
  it('answers about a crawl, as its description says', async () => {
    const { web, crawl } = await crawled(faultySite(120));
    const { ask, get } = await served({ dir: crawl.dir });
    const at = (path) => web.url('a.test', path);
    const urls = (rows) => rows.map(({ url }) => url);

    expect(await get('/api/why', { url: at('/secret') })).toMatchObject({
      state: 'skipped',
      reason: 'robots',
      chain: [at('/'), at('/secret')],
    });
    expect(urls(await get('/api/links', { url: at('/guide') }))).toEqual([at('/deep'), at('/missing')]);
    expect(urls(await get('/api/links', { url: at('/missing'), in: '', offset: 1, limit: 1 }))).toEqual([at('/copy')]);
    expect(await get('/api/links', { url: at('/never') })).toEqual([]);
    expect(urls(await get('/api/search', { q: 'quokkas' }))).toEqual([at('/deep')]);
    expect(await get('/metrics')).toMatch(/^dragline_pages_by_status\{status="404"\} 1$/m);

    const first = await get('/ui/pages');
    const second = await get('/ui/pages', { after: first.next });
    expect([new Set(urls([...first.rows, ...second.rows])).size, second.next]).toEqual([129, null]);
    expect(urls((await get('/ui/pages', { error: 'http' })).rows)).toEqual([at('/down')]);
    expect((await get('/ui/findings', { kind: 'broken' })).rows[0]).toMatchObject({ url: at('/missing'), related: { total: 3 } });
    expect((await get('/ui/traps')).rows).toMatchObject([{ reason: 'trap', count: 2 }]);
    expect((await get('/ui/replay')).at(-1).outcomes).toEqual([125, 2, 1, 1, 0]);

    const refused = async (path, options = {}) => {
      const { status, body } = await ask(path, options);
      return `${status} ${body.error}`;
    };
    const add = (body, headers = {}) => refused('/api/urls', { body, headers });
    expect(await add('urls=x')).toBe('400 The body is not JSON.');
    expect(await add({ urls: [at('/fine'), 'ftp://a.test/'] })).toMatch(/^400 URL 2: .*only http.*Nothing was added/);
    expect(await add({ urls: ['http://me:s3cret@a.test/'] })).toMatch(/^400 (?!.*s3cret).*password/);
    expect(await add({ urls: [`${at('/a')} ${at('/b')}`] })).toMatch(/^400 .*more than one URL/);
    expect(await add({ urls: Array(10_001).fill('a.test') })).toMatch(/^400 urls: .*10000/);
    expect(await add('', { 'content-length': '2000001' })).toMatch(/^413 /);
    expect(await refused('/api/search?q=a&limit=101')).toMatch(/^400 limit: .*1 to 100/);
    expect(await refused('/api/why?url=mailto:me')).toMatch(/^400 .*cannot be crawled/);
    expect(await refused('/ui/pages?urlContains=%00')).toMatch(/^400 .*NUL/);
    expect(await refused('/ui/remove', { body: { pattern: 're:(' } })).toMatch(/^400 The pattern/);
    expect(await refused('/api/urls')).toBe('405 Use POST here.');
    expect(await refused('/ui/..%2f..%2fpackage.json')).toMatch(/^404 /);
    expect((await get('/api/status')).queued).toBe(0);

    await expectAnswersAsDescribed(ask, web);
  });

  it('steers a running crawl, and gives the hosts that it adds no trust', async () => {
    const slow = tree('a', 100_000, { delay: 20 });
    const web = await serveWeb({ 'a.test': slow, 'b.test': { '/': html('private') } });
    const running = crawlOf(web).start(web.url('a.test'), '--port', 0, '--connections', 1);
    const ask = clientOf(await addressOf(running));

    expect((await ask('/api/urls', { body: { urls: [web.url('b.test'), web.url('a.test', '/added')] } })).body).toEqual({ accepted: 2 });
    await eventually(async () => (await ask(`/api/why?url=${web.url('b.test')}`)).body.reason === 'private');
    await eventually(() => web.paths('a.test').includes('/added'));
    expect(web.requests.filter(({ host }) => host === 'b.test')).toEqual([]);

    await ask('/ui/remove', { body: { pattern: web.url('a.test', '/*') } });
    expect((await running.ended).code).toBe(0);
  });

  it.runIf(havePostgres())('serves a crawl in PostgreSQL, with its nodes', async () => {
    const database = await startPostgres();
    onTestFinished(() => database.remove());
    const web = await serveWeb({ 'a.test': faultySite() });
    const crawl = crawlOf(web, ['--db', database.url, '--name', 'seen']);
    const node = crawl.start(web.url('a.test'), '--retries', 0, '--node', 'one', '--continuous', '--port', 0);
    const ask = clientOf(await addressOf(node));
    await eventually(async () => (await ask('/api/status')).body.fetched === 8);

    await expectAnswersAsDescribed(ask, web);
    expect((await ask('/metrics')).body).toMatch(/^dragline_node_pages\{node="one"\} [89]$/m);
    const page = `url=${web.url('a.test')}`;
    const ofPage = ['content', 'neighbours', 'links', 'teach/page'].map((view) => `${view}?${page}`);
    for (const view of [
      'overview',
      'hosts',
      'pages',
      'traps',
      'skipped',
      'changed',
      'whereabouts?q=secret',
      'findings?kind=broken',
      ...ofPage,
    ]) {
      expect((await ask(`/ui/${view}`)).status, view).toBe(200);
    }

    const server = launch(['serve', ...crawl.where, '--port', 0]);
    const beside = clientOf(await addressOf(server));
    expect((await beside('/ui/hosts')).body.rows).toMatchObject([{ origin: web.url('a.test', '') }]);
    const state = async () => (await beside('/api/status')).body.state;
    node.child.kill('SIGKILL');
    await node.ended;
    await expect.poll(state, { timeout: 5000 }).toBe('stopped');
    expect((await beside('/api/status')).body.nodes).toMatchObject([{ name: 'one', alive: false }]);
    expect((await beside('/ui/resume', { body: {} })).status).toBe(200);
    await eventually(async () => /running|waiting/.test(await state()));
    server.child.kill('SIGINT');
    expect((await server.ended).code).toBe(130);
    expect(await crawl.status()).toMatchObject({ state: 'stopped', stateDetail: null });
  });

  it('keeps a hostile label inside its quotes', async () => {
    const counts = { fetched: 1, queued: 0, failed: 0, skipped: 0, bytes: 0, hosts: 1, assets: 0, duplicates: 0 };
    const nodes = [{ name: 'a"} 1\nforged 2', alive: true, partitions: 1, fetched: 1 }];
    const text = await metricsOf({ ...counts, statuses: {}, skippedBy: {}, failedBy: {}, nodes }).metrics();
    expect(text).toContain('dragline_node_up{node="a\\"} 1\\nforged 2"} 1');
  });
});
