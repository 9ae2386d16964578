// Starting, stopping and steering a crawl, as a person does it in a browser.
import fs from 'node:fs';
import path from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { locateChromium } from '../../src/render/locate.ts';
import { haveChromium } from '../support/chromium.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';
import { addressOf, behindTls, served } from './support.ts';

const robots = (rules) => ({ headers: { 'content-type': 'text/plain' }, body: `User-agent: *\n${rules}` });
const numbered = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

describe.runIf(haveChromium())('controlling a crawl', { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: locateChromium(), args: ['--disable-gpu'] });
  });
  afterAll(() => browser.close());

  async function openTab(url) {
    const page = await browser.newPage({ viewport: { width: 1300, height: 800 }, reducedMotion: 'reduce', ignoreHTTPSErrors: true });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    onTestFinished(() => page.close().then(() => expect(faults).toEqual([])));
    await page.goto(url);
    return {
      page,
      sees: (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor(),
      click: (name, within = 'main, .start') => page.locator(within).getByRole('button', { name, exact: true }).click(),
      async enter(label, text) {
        await page.getByLabel(label, { exact: false }).and(page.locator('input, textarea')).fill(text);
        await page.keyboard.press('Control+Enter');
      },
    };
  }

  it('starts in an empty folder, goes on past its limit, stops and resumes', async () => {
    const site = { '/': html('Home', ['/1', '/2', '/3']), '/1': html('One'), '/2': html('Two'), '/3': html('Three') };
    const web = await serveWeb({ '127.0.0.1': site });
    const [dir, url] = [path.join(scratch(), 'my shop'), web.url('127.0.0.1')];

    const guarded = await served({ dir });
    const { page, sees, click, enter } = await openTab(guarded.url);
    await enter('Start from', ' ');
    await sees('[role=alert]', 'Type a URL');
    await enter('Start from', url);
    await sees('[role=alert]', 'serve --allow-private');
    const foreign = await guarded.ask('/ui/start', { body: { urls: url }, headers: { origin: 'http://other.test' } });
    const unoffered = await guarded.ask('/ui/start', { body: { urls: url, choices: { allowPrivate: true } } });
    expect([foreign.status, unoffered.status, web.requests]).toEqual([403, 400, []]);

    await page.goto((await served({ dir }, { allowPrivate: true })).url);
    await page.getByLabel('Start from').fill(url);
    await page.getByLabel('Pages at most').fill('2');
    await page.getByLabel('Pause between requests').selectOption('0');
    await sees('.command', `dragline crawl ${url} --max-pages 2 --delay 0 --dir '${dir}'`);
    await click('Start the crawl');
    await sees('.run', /Finished.*limit of 2 pages/);
    await sees('.figure', '100% of the page limit');

    for (const page of ['/1', '/2', '/3']) site[page] = { status: 429, headers: { 'retry-after': '200' } };
    await click('Options');
    await enter('Pages at most', '');
    await sees('.run', /Waiting.*more for Retry-After/);
    await click('Stop');
    await sees('.run', 'Stopped');
    await click('Resume');
    await sees('.run', 'Waiting');
  });

  it('says how each host fares, how long the slowest needs, and that the crawl froze or was killed', async () => {
    const hang = { socket: () => {} };
    const names = ['fine.test', 'slow.test', 'hangs.test', 'shy.test', 'closed.test', 'inner.test'];
    const web = await serveWeb(
      {
        'fine.test': { '/': html('Fine', [], '<img src="/a.png">'), '/a.png': { headers: { 'content-type': 'image/png' }, body: 'png' } },
        'slow.test': { '/robots.txt': robots('Crawl-delay: 60') },
        'hangs.test': ({ url }) => (url === '/robots.txt' ? robots('') : hang),
        'shy.test': { '/robots.txt': robots('Disallow: /') },
        'closed.test': {},
        'inner.test': {},
      },
      Object.fromEntries(names.map((name, i) => [name, `127.0.0.${i + 1}`])),
    );
    web.down(['127.0.0.5']);
    const crawl = crawlOf(web);
    const seeds = [
      ...['fine.test', 'shy.test', 'closed.test', 'nameless.test'].map((name) => web.url(name)),
      ...numbered('/', 50).map((page) => web.url('slow.test', page)),
      ...numbered('/', 40).map((page) => web.url('hangs.test', page)),
    ];
    const running = crawl.start(...seeds, '--assets', '--timeout', '2s', '--retries', 0, '--connections', 1, '--no-sitemaps');
    await eventually(() => web.requests.length > 0);
    const server = await served({ dir: crawl.dir });
    await server.ask('/api/urls', { body: { urls: [web.url('inner.test')] } });
    const { page, sees } = await openTab(`${server.url}#/hosts`);

    await sees('[data-row]:has(.badge.bad)', /hangs\.test.*Fail.*No answer in time/);
    await sees('[data-row]:has(.badge.info)', /slow\.test.*Waiting.*for Crawl-delay/);
    await sees('[data-row]', /nameless\.test.*Failed The name did not resolve/);
    await sees('[data-row]', /closed\.test.*Failed The connection was refused/);
    await sees('[data-row]', /shy\.test.*Skipped robots\.txt forbids/);
    await sees('[data-row]', /inner\.test.*Skipped A private address/);
    await sees('[data-row]:has-text("fine.test") .fetched', /^1\+1 other$/);
    await sees('.run', '1 page fetched');

    const cutOff = (elements) => elements.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
    for (const width of [960, 500]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.locator('[data-row] bdi, .scroller').evaluateAll(cutOff)).toEqual([]);
    }

    await page.keyboard.press('1');
    await sees('.figure', /Time left(49|50|51)m/);
    running.child.kill('SIGSTOP');
    // The lock's time is the crawl's pulse, so setting it back saves waiting.
    await eventually(async () => {
      fs.utimesSync(path.join(crawl.dir, 'lock'), new Date(), new Date(Date.now() - 60_000));
      return /Frozen.*no sign of life/.test(await page.textContent('.run'));
    });
    running.child.kill('SIGKILL');
    await running.ended;
    expect(await crawl.status()).toMatchObject({ state: 'stopped', stateDetail: expect.stringContaining('killed') });
    await page.keyboard.press('2');
    await sees('.run', /Stopped.*killed/);
    await sees('[data-row]', /slow\.test.*Stopped/);
    expect(await page.locator('main .badge.good').count()).toBe(0);
  });

  it('keeps the page of `crawl --port` through a pause and past its end, and notices a freeze', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 100_000, { delay: 50 }) });
    const crawl = crawlOf(web);
    const running = crawl.start(web.url('a.test'), '--port', 0, '--connections', 1, '--max-wait', '100ms');
    const { page, sees, click } = await openTab(`${await addressOf(running)}#/hosts`);

    await click('Pause');
    await sees('.run', /Waiting.*a\.test:\d+ is paused/);
    await eventually(() => /is paused\. To lift that: dragline unpause --dir/.test(running.output.stderr));
    await crawl.run('unpause');
    await sees('.run', 'Running');

    await click('Remove');
    await page.keyboard.press('Enter');
    await sees('.run', 'Finished');
    await click('Undo', '.notice');
    await sees('[data-row]', 'Stopped');

    await page.clock.install();
    running.child.kill('SIGSTOP');
    await eventually(async () => {
      await page.clock.fastForward(1000);
      return /No answer.*may have frozen/.test(await page.textContent('.run'));
    });
    await sees('[data-row]', 'Unknown');
    running.child.kill('SIGCONT');
    await page.close();
    expect((await running.ended).code).toBe(0);
  });

  it('previews, lists and undoes removals, and says what adding did, behind a TLS proxy', async () => {
    const web = await serveWeb({ 'a.test': { '/': html('Home', [...numbered('/sql-', 6), '/café', '/other']) }, 'inner.test': {} });
    const at = (page) => web.url('a.test', page);
    const crawl = crawlOf(web);
    await crawl.crawl(at('/'), '--max-pages', 1, '--no-sitemaps');
    const server = await served({ dir: crawl.dir }, { token: 'sesame' });
    const { page, sees, click, enter } = await openTab(`${await behindTls(server)}#/hosts`);
    await page.getByLabel('Token').fill('sesame');
    await page.keyboard.press('Enter');
    const queued = async () => (await server.ask('/api/status', { headers: { authorization: 'Bearer sesame' } })).body.queued;
    async function remove(pattern, preview) {
      await click('Remove URLs');
      await page.getByLabel('Pattern').fill(pattern);
      await sees('.preview', preview);
      await page.keyboard.press('Enter');
      await page.locator('dialog').waitFor({ state: 'detached' });
    }
    async function add(urls, answer) {
      await click('Add URLs');
      await enter('URLs', urls);
      await sees('.notice, dialog [role=alert]', answer);
      await page.keyboard.press('Escape');
    }

    await click('Remove URLs');
    await page.getByLabel('Pattern').fill('sql');
    await click('Try *sql*', 'dialog');
    await sees('.preview', /matches 6 waiting URLs.*sql-0/);
    await page.keyboard.press('Escape');

    await remove(`a.test:${web.port}/café`, 'matches 1 waiting URL');
    await click('Rules in force');
    await click('Undo', 'dialog');
    await sees('dialog', 'No rule keeps any URL out');
    await page.keyboard.press('Escape');
    expect(await queued()).toBe(8);

    await remove('/sql-*', 'matches 6');
    await remove(at('/*'), 'matches 2');
    await add(at('/'), `Brought back 2 pages, removed by ${at('/*')}`);
    expect(await queued()).toBe(2);
    await add(at('/'), 'Brought back 6 pages, removed by /sql-*');

    await add(at('/other'), 'Nothing new was added. Queued already: 1.');
    await add(`${at('/x')} ${at('/y')}`, 'Added 2 seeds');
    await add(`${at('/z')}\nhello`, 'Line 2: "hello" is not a URL');
    await add(web.url('inner.test'), 'inner.test is on a private network');
    await add(' \n', 'Type a URL');
    expect(await queued()).toBe(10);

    await page.evaluate(() => sessionStorage.clear());
    await page.getByLabel('Token').fill('sesame');
    await server.close();
    await page.keyboard.press('Enter');
    await sees('[role=alert]', 'The server does not answer');
  });
});
