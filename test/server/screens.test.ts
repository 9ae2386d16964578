// Teaching, taking away and reading lists and pages, as a person does it in a browser.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { locateChromium } from '../../src/render/locate.ts';
import { haveChromium } from '../support/chromium.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';
import { GOODS, shopSite } from './shop.ts';
import { behindTls, served } from './support.ts';

const numbered = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);
const robots = (rules) => ({ headers: { 'content-type': 'text/plain' }, body: `User-agent: *\n${rules}` });
const paragraphs = (key) =>
  numbered(key, 12)
    .map((one) => `<p>${words(one)}</p>`)
    .join('');

const cutOff = (elements) => elements.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);

describe.runIf(haveChromium())('the screens', { timeout: 180_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: locateChromium(), args: ['--disable-gpu'] });
  });
  afterAll(() => browser.close());

  async function openTab(url) {
    const page = await browser.newPage({ viewport: { width: 1300, height: 800 }, reducedMotion: 'reduce', ignoreHTTPSErrors: true });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`alert ${dialog.message()}`) && dialog.dismiss());
    page.on('request', (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(() => page.close().then(() => expect(faults).toEqual([])));
    await page.goto(url);
    const within = (selector, text) => page.locator(selector).filter({ hasText: text }).first();
    const click = (name, parent = 'main') => page.locator(parent).getByRole('button', { name, exact: true }).click();
    async function saved(name, parent = undefined) {
      const [download] = await Promise.all([page.waitForEvent('download'), click(name, parent)]);
      return { name: download.suggestedFilename(), file: await download.path() };
    }
    return {
      page,
      click,
      saved,
      sees: (selector, text) => within(selector, text).waitFor(),
      follow: (selector, text) => within(selector, text).click(),
      table: async (name, parent = undefined) => parse(fs.readFileSync((await saved(name, parent)).file), { columns: true, bom: true }),
    };
  }

  it('lead from an empty folder to a CSV of a shop, by pointing at pages that can neither run nor load anything', async () => {
    const site = {};
    const web = await serveWeb({ '127.0.0.1': site });
    const at = (to) => web.url('127.0.0.1', to);
    const lures = `<script>document.querySelector('h1').textContent = 'ran'</script><img src="${at('/lure')}" onerror="alert(1)">
      <iframe src="${at('/about')}"></iframe><link rel="prefetch" href="${at('/lure')}"><svg onload="alert(2)"><script>alert(3)</script></svg>
      <p style="background: url(${at('/lure')})">Fine print</p><aside style="position: fixed; inset: 0">Cookies?</aside><form action="${at('/lure')}"><button name="append">Buy</button> now</form>
      <x:script>alert(4)</x:script><x:iframe></x:iframe><img name="head" alt="">`;
    Object.assign(site, shopSite(lures));
    const dir = path.join(scratch(), 'shop');
    const { page, sees, follow, click, saved, table } = await openTab((await served({ dir }, { allowPrivate: true })).url);
    await page.getByLabel('Start from').fill(at('/'));
    await page.getByLabel('Pause between requests').selectOption('0');
    await page.getByLabel(/styles/i).check();
    await click('Start the crawl', '.start');
    await sees('.run', 'Finished');
    const requests = web.requests.length;

    await follow('.sidebar a', 'Teach');
    await follow('[data-row] a', 'Kettle');
    const stored = page.frameLocator('iframe');
    const point = (text) => stored.getByText(text, { exact: true }).click({ position: { x: 6, y: 10 } });
    const card = (name) => `.field[aria-label="${name}"]`;
    await point('Kettle');
    await page.locator(`${card('title')} .name:focus`).waitFor();
    await page.keyboard.type('name\n');
    await point('$10.50');
    await sees('.records th', /price\s*75%/);
    await point('Code: K-0');
    await sees('.records', /8 records from the 8 pages.*K-7/);
    expect(await page.getByLabel('Pages to read').inputValue()).toBe(at('/item/*'));
    // Above its value, this label would cover the price.
    await stored.locator('.beside', { hasText: 'code' }).waitFor();
    await page.setViewportSize({ width: 500, height: 800 });
    expect(await page.locator('.fill bdi').evaluateAll(cutOff)).toEqual([]);
    await page.setViewportSize({ width: 1300, height: 800 });

    const seen = await stored.locator('h1').evaluate(async (heading, lure) => {
      const fetched = await fetch(lure).catch(() => 'refused');
      const active = document.querySelectorAll('script, iframe, link, [onerror], [onload], [action]').length;
      return [origin, fetched, active, getComputedStyle(heading).color, document.querySelector('img').naturalWidth];
    }, at('/lure'));
    expect(seen).toEqual(['null', 'refused', 0, 'rgb(1, 2, 3)', 40]);

    await click('2 empty');
    await follow('.records td a', '/item/ladle');
    await page.locator(card('price')).getByPlaceholder('Nothing found').waitFor();
    await click('Correct', card('price'));
    await point('$13.50');
    await sees('.records th', /price\s*100%/);
    const expected = GOODS.map(({ name, path, price }, i) => ({ url: at(path), name, price: String(price), code: `K-${i}` }));
    const byPrice = (rows) => rows.sort((a, b) => a.price - b.price);
    expect(byPrice(await table('Download the table'))).toEqual(expected);
    await sees('.tray', /records\.csv.*8 records/);
    const { stdout } = await crawlOf(web, ['--dir', dir]).run(
      'export',
      'records',
      '--format',
      'csv',
      '--schema',
      (await saved('Save the schema')).file,
    );
    expect(byPrice(parse(stdout, { columns: true, bom: true }))).toEqual(expected);

    await click('Clear');
    await follow('.stage .url', '/item/ladle');
    await follow('[data-row] a', '/page/2');
    await point('Sieve');
    await click('Take them all');
    await point('$16.50');
    await sees('.records', /8 records.*Kettle\s*10\.5/);
    await page.reload();
    await sees('.records', '8 records');
    expect(byPrice(await table('Download the table')).map(({ title, price }) => [title, price])).toEqual(
      expected.map(({ name, price }) => [name, price]),
    );
    expect(web.requests.length).toBe(requests);
  });

  it('show all that is broken, changed or left out, in any script, keep their place, and let it be taken away', async () => {
    const [holders, plain] = [numbered('/holder/', 20), numbered('/plain/', 40)];
    const priced = (price) =>
      html(
        'Kettle',
        [],
        `<script type="application/ld+json">{"@type": "Product", "name": "Kettle", "offers": {"price": ${price}}}</script><p>It costs ${price} euros today.</p>${paragraphs('kettle')}`,
      );
    const site = {
      '/robots.txt': robots('Disallow: /admin'),
      '/': html('Home', ['/café', '/日本語', '/مقال', '/admin/users', '/kettle', '/guide', '/copy', '/original', ...holders, ...plain]),
      [encodeURI('/café')]: html('Coffee'),
      [encodeURI('/日本語')]: html('Japanese'),
      [encodeURI('/مقال')]: html('مقال', [], `<p>${'هذه فقرة طويلة باللغة العربية للاختبار. '.repeat(9)}</p>`),
      '/kettle': priced(49.5),
      '/guide': html(
        'Guide',
        [],
        `<p>See <a href="#end">the end</a> or <a href="/manual#s2">the manual</a>.</p>${paragraphs('a')}<h2 id="end">Last words</h2><p>Or <a href="/kettle">a kettle</a>.</p>${paragraphs('b')}`,
      ),
      '/manual': html('Manual', [], `${paragraphs('c')}<div id="s2"><h2>Second part</h2>${paragraphs('d')}</div>`),
      '/original': html('Twin'),
      '/copy': html('Twin'),
      ...Object.fromEntries(holders.map((to) => [to, html(to, ['/missing'])])),
      ...Object.fromEntries(plain.map((to) => [to, html(to)])),
    };
    const web = await serveWeb({ 'a.test': site });
    const at = (to) => web.url('a.test', to);
    const crawl = crawlOf(web);
    await crawl.crawl(at('/'));
    const server = await served({ dir: crawl.dir }, { token: 'sesame' });
    const { page, sees, follow, click, saved, table } = await openTab(server.url);
    await page.getByLabel('Token').fill('sesame');
    await page.keyboard.press('Enter');
    const open = (route) => page.goto(`${server.url}#/${route}`);
    const isInView = async (selector, text) => {
      const box = await page.locator(selector).filter({ hasText: text }).boundingBox();
      return box.y > 0 && box.y < 400;
    };

    await follow('.sidebar a', 'Problems');
    await sees('.tabs a', /^Duplicates1$/);
    await sees('.tabs a', /^Traps0$/);
    expect((await page.locator('main .tabs a').allTextContents()).filter((tab) => !/\d$/.test(tab))).toEqual([]);
    await follow('.tabs a', 'Audit');
    await sees('.audit li', /error.*Broken links.*1$/);
    expect(fs.readFileSync((await saved('Report')).file, 'utf8')).toContain(at('/holder/19'));
    await follow('.audit a', 'Broken links');
    await page.setViewportSize({ width: 960, height: 800 });
    await sees('[data-row] a:visible', '/holder/0');
    expect((await table('Download')).map((row) => [row.problem, row.page, row.href]).sort()).toEqual(
      holders.map((to) => ['404', at(to), '/missing']).sort(),
    );
    await follow('[data-row] a', 'and 18 more');
    await sees('.table footer', '20 listed');
    await page.setViewportSize({ width: 1300, height: 800 });
    await open(`pages?view=links&page=${at('/missing')}`);
    await follow('.neighbours a', 'and 6 more');
    await sees('.drawer footer', '20 listed');

    for (const [typed, shown] of [
      ['CAFÉ', '/café'],
      ['日本語', '/日本語'],
      ['caf%C3%A9', '/café'],
    ]) {
      await open(`pages?mode=url&q=${encodeURIComponent(typed)}`);
      await sees('.table', new RegExp(`${shown}.*1 listed`));
    }
    expect((await table('Download')).map(({ url, title }) => [url, title])).toEqual([[at('/caf%C3%A9'), 'Coffee']]);
    await open(`pages?page=${at('/مقال')}`);
    expect(await page.locator('.prose p').evaluate((text) => getComputedStyle(text).direction)).toBe('rtl');

    await open(`pages?page=${at('/guide')}`);
    await follow('.prose a', 'the manual');
    await eventually(() => isInView('.prose h2', 'Second part'));
    await page.goBack();
    await follow('.prose a', 'the end');
    await eventually(() => isInView('.prose h2', 'Last words'));
    await page.locator('.drawer .body').evaluate((pane) => pane.scrollBy(0, -77));
    const place = (selector) => page.locator(selector).evaluate((pane) => pane.scrollTop);
    const left = await place('.drawer .body');
    await follow('.prose a', 'a kettle');
    await sees('.prose', '49.5 euros');
    await page.goBack();
    await eventually(async () => (await place('.drawer .body')) === left);
    await page.locator('main .scroller').evaluate(
      (pane) =>
        new Promise((resolve) => {
          pane.addEventListener('scroll', resolve);
          pane.scrollTo(0, 1500);
        }),
    );
    await follow('.sidebar a', 'Hosts');
    await sees('h1', 'Hosts');
    await page.goBack();
    await eventually(async () => (await place('main .scroller')) === 1500);

    await open(`pages?page=${at('/kettle')}`);
    await sees('.prose', '49.5 euros');
    Object.assign(site, {
      '/kettle': priced(39.5),
      '/plain/1': html('Renamed', ['/fresh']),
      '/fresh': html('Fresh'),
      '/plain/2': undefined,
      '/copy': undefined,
    });
    await crawl.crawl('--refresh');
    await page.keyboard.press('r');
    await sees('.prose', '39.5 euros');
    await page.keyboard.press('Escape');
    await follow('.segments a', 'Changed');
    await sees('.table footer', '5 listed');
    await sees('.segments a', /^gone2$/);
    await sees('.segments a', /^new1$/);
    await follow('.segments a', 'product.price');
    await sees('.table', /49\.5 → 39\.5.*1 listed/);
    await page.setViewportSize({ width: 500, height: 800 });
    expect(await page.locator('.brief > span').evaluateAll(cutOff)).toEqual([]);
    await page.setViewportSize({ width: 1300, height: 800 });
    expect(await table('Download')).toMatchObject([{ url: at('/kettle'), field: 'product.price', old: '49.5', new: '39.5' }]);
    await follow('[data-row] a', 'Kettle');
    await sees('.values tr', 'product.price49.539.5');
    expect(await page.locator('.diff :is(del, ins)').allTextContents()).toEqual(['49', '39']);
    await open('problems?tab=duplicates');
    await sees('.tabs a', /^Duplicates0$/);
    await sees('.empty', 'No duplicates');

    await click('Why not fetched? w', '.sidebar');
    await page.keyboard.type('admin');
    await sees('.fates li', /a\.test:\d+\/admin.*robots\.txt forbids it/);
    await follow('.fates a', '/admin/users');
    await sees('.verdict', 'Disallow: /admin');

    // An index falls behind only once it takes a second to make, which `Kept`'s own test covers.
    await page.route(/ui\/findings/, async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, staleSince: route.request().url().includes('fresh=1') ? undefined : Date.now() } });
    });
    await open('problems?tab=markup');
    await sees('.stale', 'the crawl has moved on');
    await click('Catch up');
    await sees('.table:not(:has(.stale))', 'no-description');

    await open('download?what=markdown');
    await page.getByLabel('Only these pages').fill('/kettle /nowhere');
    const zip = await saved('Download');
    expect([zip.name, fs.readFileSync(zip.file, 'latin1')]).toEqual(['markdown.zip', expect.stringMatching(/^PK.*kettle\.md/s)]);
    await sees('.tray', /1 page, .*"\/nowhere" matched no page/);
    await follow('.exports nav a', 'Pages');
    await page.getByLabel('Columns').fill('url, colour');
    await click('Download');
    await sees('.tray [role=alert]', 'no field "colour"');

    // These downloads are made too fast to be seen at it.
    const slow = { id: 99, name: 'pages.csv', state: 'working', detail: '1,200 pages read', share: 0.25, warnings: [] };
    await page.route(/ui\/downloads$/, (route) => route.fulfill({ json: [slow] }));
    await click('Download');
    await sees('.tray li:has(progress[value="0.25"])', '1,200 pages read, 25%Cancel');
  });

  it.runIf(havePostgres())('do the whole job on two nodes of a database, behind a TLS proxy', async () => {
    const database = await startPostgres({ settings: '-F' });
    onTestFinished(database.remove);
    const [shop, blog, slow] = ['127.0.0.1', '127.0.0.2', '127.0.0.3'];
    const sites = { [shop]: {}, [blog]: { '/blog/': html('Blog') }, [slow]: { '/robots.txt': robots('Crawl-delay: 200') } };
    const web = await serveWeb(sites, { [blog]: blog, [slow]: slow });
    const shopAt = (postage) =>
      shopSite(`<p>Postage: <b>${postage} <i>€</i></b></p><img src="/lost.png" alt=""><a href="${web.url(blog, '/gone')}">Press</a>`);
    Object.assign(sites[shop], shopAt('4,90'));
    const place = { dir: scratch(), db: database.url, archive: scratch() };
    const server = await served(place, { token: 'sesame', allowPrivate: true });
    const { page, sees, follow, click, table } = await openTab(await behindTls(server));
    await page.getByLabel('Token').fill('sesame');
    await page.keyboard.press('Enter');

    await page.getByLabel('Start from').fill([web.url(shop), web.url(blog, '/blog/'), web.url(slow)].join('\n'));
    await page.getByLabel('Pause between requests').selectOption('0');
    await page.getByLabel('Keep images').check();
    await page.getByLabel('Check links').check();
    await click('Start the crawl', '.start');
    await sees('.run', /Waiting.*Crawl-delay.*12 pages fetched/);
    const second = crawlOf(web, ['--db', place.db, '--archive', place.archive]).start('--node', 'second');
    await follow('.sidebar a', 'Hosts');
    for (const host of [shop, blog]) await sees(`[data-row]:has-text("${host}")`, 'Done');
    await follow('.sidebar a', 'Overview');
    await sees('.card', /2 of 2 up.*second/);
    await click('Stop');
    await sees('.run', 'Stopped');
    await second.ended;
    await follow('.sidebar a', 'Hosts');
    await click('Remove', `[data-row]:has-text("${slow}")`);
    await sees('.preview', 'It matches');
    await page.keyboard.press('Enter');
    await sees('.run', 'Finished');

    await follow('.sidebar a', 'Problems');
    await follow('.tabs a', 'Broken links');
    await sees('[data-row]', /127\.0\.0\.2:\d+\/gone.*and 6 more/);
    await sees('[data-row]', /lost\.png.*and 6 more/);

    await follow('.sidebar a', 'Teach');
    await follow('[data-row] a', 'Kettle');
    await page
      .frameLocator('iframe')
      .getByText('4,90')
      .click({ position: { x: 6, y: 10 } });
    await sees('.records', /8 records.*kettle4\.9/);
    Object.assign(sites[shop], shopAt('5,90'), { '/about': html('About them') });
    const requests = web.requests.length;
    await click('Refresh');
    await eventually(() => web.requests.length > requests && !server.isCrawling());
    await page.keyboard.press('r');
    await sees('.records', /8 records.*kettle(5\.9[^.]*){8}$/);
    expect((await table('Download the table')).map(({ postage }) => postage)).toEqual(GOODS.map(() => '5.9'));
    await follow('.sidebar a', 'Pages');
    await follow('.segments a', 'Changed');
    await follow('[data-row] a', 'About them');
    await sees('.values tr', /About us.*About them/);
  });
});
