import net from 'node:net';
import { afterAll, describe, expect, it } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { listen } from '../net/support.ts';
import { haveChromium } from '../support/chromium.ts';

const items = (part, size = 3) =>
  Array.from({ length: size }, (_, i) => `<li><a href="/item/${part * size + i}">item ${part * size + i}</a> <b>In stock</b></li>`).join(
    '',
  );
const numbersIn = (dom) => [...dom.split('<script>')[0].matchAll(/>item (\d+)</g)].map((match) => Number(match[1]));
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const NEXT = `let n = 0; const next = async () => (await fetch('/part?' + ++n)).text();`;

describe.runIf(haveChromium()).concurrent('a page that needs a hand', () => {
  const renderer = new Renderer({ userAgent: 'dragline/test', maxSize: 1e6, tabs: 6 });
  afterAll(() => renderer.close());

  /** The site has `parts` parts of a list, the first of which is in the page. */
  async function show(body, { parts = 3, ...options } = {}) {
    const requests = [];
    const fetch = async ({ url }) => {
      requests.push(url);
      const part = Number(url.split('?')[1]);
      return { status: 200, headers: {}, body: Buffer.from(part < parts ? items(part) : ''), elapsed: 1 };
    };
    const page = { url: 'http://a.test/', status: 200, headers: {}, body: Buffer.from(`<!doctype html>${body}`) };
    const { html, shortfall } = await renderer.render(page, fetch, { timeout: 60_000, ...options });
    return { dom: html.toString(), shortfall, requests };
  }

  const feed = (
    box,
  ) => `<div style="${box}"><ul id=list>${items(0)}</ul><p id=end>more</div><style>li { height: 400px }</style><script>${NEXT}
    new IntersectionObserver(async ([seen]) => seen.isIntersecting && list.insertAdjacentHTML('beforeend', await next())).observe(end)</script>`;

  it.each(['', 'height: 300px; overflow: auto'])('is scrolled to its end: %s', async (box) => {
    const { dom, shortfall } = await show(feed(box));
    expect([numbersIn(dom), shortfall]).toEqual([upTo(9), undefined]);
  });

  it('is not scrolled if told so', async () => {
    expect(numbersIn((await show(feed(''), { scroll: false })).dom)).toEqual(upTo(3));
  });

  it('says so if it has no end', async () => {
    const html = `<ul id=list></ul><button onclick="list.insertAdjacentHTML('beforeend', '<li>one more')">More</button>`;
    expect((await show(html, { click: ['button'], scroll: false, timeout: 3000 })).shortfall).toBe('it was still growing at --timeout');
  });

  it('keeps the items that a pager replaces, once each and in order', async () => {
    const html = `<button>Next</button><ul id=list>${items(0)}</ul><button>Next</button><script>${NEXT}
      onclick = async () => { list.innerHTML = (await next()) || list.innerHTML }</script>`;
    const { dom, shortfall } = await show(html, { click: ['button'] });
    expect([numbersIn(dom), shortfall]).toEqual([upTo(9), undefined]);
  });

  it('does not repeat the items of a list that is drawn anew', async () => {
    const html = `<div id=app></div><script>${NEXT} let all = '${items(0)}';
      const draw = () => { app.innerHTML = '<div><p>Part ' + n + '<ul>' + all + '</ul><button>More</button></div>' };
      draw(); onclick = async () => { all += await next(); draw() }</script>`;
    expect(numbersIn((await show(html, { click: ['button'] })).dom)).toEqual(upTo(9));
  });

  it('opens each fold and leaves it open, and stays where it is when a click leads away', async () => {
    const fold = (n) => `<p><button onclick="this.nextSibling.hidden ^= 1">More</button><span hidden>fold ${n}</span>`;
    const { dom, requests } = await show(`${fold(1)}${fold(2)}<button onclick="location = '/else'">Go</button>`, { click: ['button'] });
    expect(dom).toMatch(/<span>fold 1.*<span>fold 2.*<nav hidden=""><a href="http:\/\/a.test\/else">/);
    expect([dom.includes('refresh'), requests]).toEqual([false, []]);
  });

  it('is waited for, or says what never came', async () => {
    const html = `<p>Loading<script>setTimeout(() => document.body.innerHTML = '<p class=late>here', 3100)</script>`;
    const [patient, vain] = await Promise.all([show(html, { waitFor: '.late' }), show(html, { waitFor: '.never', timeout: 3000 })]);
    expect([patient.dom.includes('>here</p></body>'), patient.shortfall]).toEqual([true, undefined]);
    expect(vain.shortfall).toBe('".never" did not appear within --timeout');
    await expect(show('text', { click: ['a['] })).rejects.toThrow(new UsageError('--click: "a[" is not a CSS selector.'));
  });

  it('is handed to plugins, whose requests have no way out but the crawl', async () => {
    const { port, sockets } = await listen(net.createServer());
    const html = `<input id=q><ul id=list></ul><script>${NEXT} q.oninput = async () => { list.innerHTML = await next() }</script>`;
    const hook = async (tab) => {
      await tab.fill('#q', 'kettle');
      await expect(tab.request.get(`http://127.0.0.1:${port}/`)).rejects.toThrow();
    };
    expect(numbersIn((await show(html, { hooks: [hook] })).dom)).toEqual([3, 4, 5]);
    expect(sockets).toEqual([]);
    await expect(show('text', { hooks: [() => Promise.reject(new Error('oops'))] })).rejects.toThrow("a plugin's render() failed: oops");
  });
});
