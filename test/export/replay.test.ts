import zlib from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { haveChromium } from '../support/chromium.ts';
import { replay } from '../support/replay.ts';
import { words } from '../support/web.ts';
import { crawled, filesIn, typed } from './crawled.ts';

const SHELL = `<!doctype html><title>app</title><nav><a href="#/">Home</a> <a href="#/guide/install">Install</a>
  <a href="index.html">Index</a></nav><main></main><script type=module src=/app.js></script>`;
const APP = `const draw = async () => {
    const answer = await fetch('/api', { method: 'POST', body: new URLSearchParams({ view: location.hash.slice(2) || 'home' }) });
    document.querySelector('main').innerHTML = (await (await fetch('/heading')).text()) + (await answer.text());
  };
  addEventListener('hashchange', draw);
  draw();
  fetch('/rows').catch(() => {});`;

it.runIf(haveChromium())('an app is crawled by its routes, and its package replays in wabac.js', async () => {
  const view = async (request) => new URLSearchParams((await request.toArray()).join('')).get('view');
  const { exported, url, host } = await crawled(
    {
      '/': SHELL,
      '/index.html': SHELL,
      '/app.js': typed('text/javascript', APP),
      '/heading': typed('text/plain', zlib.deflateSync('<h1>Manual</h1>'), { 'content-encoding': 'deflate' }),
      '/rows': typed('text/csv', 'a,b\n'.repeat(5000)),
      '/api': async (request) => view(request).then((name) => typed('text/plain', `<p>About ${name}: ${words(name)} <a href="#/">Top</a>`)),
    },
    ...['--render', 'auto', '--no-scroll', '--max-size', '10KB', '--exclude', '/index.html#*'],
  );

  const pages = (await exported('pages', { fields: 'url,text' })).rows().map((row) => [row.url, /About ([^:]*)/.exec(row.text)[1]]);
  expect(Object.fromEntries(pages)).toEqual({ [url()]: 'home', [url('/index.html')]: 'home', [url('/#/guide/install')]: 'guide/install' });
  const markdown = await exported('markdown');
  expect(filesIn(markdown.out)).toContain(`${host}/guide/install.md`);
  expect(markdown.read(`${host}/guide/install.md`)).toContain('[Top](../index.md)');
  const mirrored = (await exported('mirror')).read(`${host}/guide/install.html`);
  expect(mirrored).toMatch(/<a href="install.html">Install.*About guide\/install.*<script><\/script>/s);

  const archive = await replay((await exported('wacz')).out);
  onTestFinished(() => archive.close());
  for (const twin of ['/', '/index.html']) {
    const frame = await archive.open(url(twin));
    await frame.getByText('About home').waitFor();
    await frame.getByText('Install').click();
    await frame.getByText('About guide/install').waitFor();
    expect(await frame.innerText('h1')).toBe('Manual');
    expect(await frame.evaluate(async () => (await fetch('/rows')).status)).toBe(404);
  }
});
