import { chromium } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { locateChromium } from '../../src/render/locate.ts';
import { haveChromium } from '../support/chromium.ts';
import { eventually } from '../support/crawl.ts';
import { html } from '../support/web.ts';
import { crawled, faultySite, HOSTILE, served } from './support.ts';

/** A tab that notes every sign that something ran, broke or left the server. */
async function openTab(url) {
  const browser = await chromium.launch({ executablePath: locateChromium(), args: ['--disable-gpu'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1300, height: 700 }, colorScheme: 'light', reducedMotion: 'reduce' });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`alert ${dialog.message()}`) && dialog.dismiss());
  page.on('console', (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  const sees = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  return { page, faults, sees, press: (key) => page.keyboard.press(key) };
}

// One crawl and one browser serve for the whole tour, because starting them is most of its cost.
describe.runIf(haveChromium())('the dashboard', { timeout: 180_000 }, () => {
  it('can be toured and steered from the keyboard, and shows hostile text as text', async () => {
    const site = faultySite(250);
    const { web, crawl } = await crawled(site);
    site['/deep'] = html('Deep', ['/'], '<p>Numbat habits, newly written.</p>');
    await crawl.crawl('--refresh');
    const server = await served({ dir: crawl.dir }, { token: 'sesame', allowPrivate: true });
    const { page, faults, sees, press } = await openTab(server.url);
    const enter = async (label, text) => {
      await page.getByLabel(label, { exact: true }).fill(text);
      await press('Control+Enter');
    };

    await page.getByLabel('Token').fill('wrong');
    await press('Enter');
    await sees('[role=alert]', 'not accepted');
    await page.getByLabel('Token').fill('sesame');
    await press('Enter');
    await sees('.figure', 'Fetched258');
    await eventually(async () => (await page.locator('.chart canvas').count()) === 3);
    await press('t');
    expect(await page.getAttribute('html', 'data-theme')).toBe('dark');

    await press('3');
    await sees('footer', '100 of 259');
    await eventually(async () => {
      await page.locator('.scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
      return (await page.textContent('.table footer')).startsWith('259 listed');
    });
    expect(await page.locator('[data-row]').count()).toBeLessThan(50);

    await press('/');
    await page.keyboard.type('wombat');
    await sees('mark', 'wombat');
    await press('Enter');
    await press('Enter');
    await sees('.prose', HOSTILE);
    expect(await page.textContent('.drawer > header h2')).toBe(HOSTILE);
    for (const [selector, text] of [
      ['.trail', '/hostile'],
      ['.neighbours', 'Home'],
      ['.drawer .table', 'no-description'],
      ['.fields', HOSTILE],
      ['.versions', HOSTILE],
    ]) {
      expect(await page.locator(':is(main, .drawer) :is(img, script, iframe, [href^=javascript])').count()).toBe(0);
      await press(']');
      await sees(selector, text);
    }

    await page.goto(`${server.url}#/pages?view=versions&page=${encodeURIComponent(web.url('a.test', '/deep'))}`);
    await sees('.versions', 'changed');
    await page.locator('.versions li').last().locator('a').click();
    await sees('.prose', 'Quokka habits');
    await press('Escape');
    await page.locator('.drawer').waitFor({ state: 'detached' });

    await press('4');
    await sees('.tally', 'Not found');
    for (const text of [
      'Broken links',
      '/missing',
      'robots',
      'no-description',
      '/a/b/a/b',
      '/copy',
      '/older',
      'No unlinked pages',
      'robots',
    ]) {
      await press(']');
      await sees('.table', text);
    }

    await press('2');
    await sees('[data-row]', 'a.test');
    await press('a');
    await enter('URLs', 'ftp://b.test/');
    await sees('dialog [role=alert]', 'only http and https');
    await enter('URLs', `${web.url('b.test')}\n\n${web.url('b.test', '/two')}\n`);
    await sees('[data-row]', 'b.test');
    await press('j');
    await press('j');
    await press('p');
    await sees('[data-row]', /b\.test.*Paused/);
    await press('p');
    await sees('[data-row]', /b\.test.*Stopped/);
    await press('x');
    await press('Enter');
    await sees('.notice', 'Removed 2 URLs');

    await server.close();
    await sees('.run', 'does not answer');
    expect(faults).toEqual([]);
  });
});
