import { execFileSync, spawn } from 'node:child_process';
import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { FetchError } from '../../src/net/errors.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { listen } from '../net/support.ts';
import { haveChromium } from '../support/chromium.ts';
import { scratch } from '../support/scratch.ts';

const OPTIONS = { userAgent: 'dragline/test', timeout: 30_000, maxSize: 1e6, tabs: 2 };

/** Renders `html` at `url`, with `files` as the whole web. A file is a body, a response, or a function that gives one. */
async function show(renderer, html, files = {}, { url = 'http://a.test/dir/page', headers = {}, requests = [] } = {}) {
  async function fetch(request) {
    requests.push(request);
    const entry = files[request.url.replace('http://a.test', '').split('?')[0]];
    const file = typeof entry === 'function' ? await entry(request) : entry;
    if (file === undefined) throw new Error('refused');
    const { body = '', ...rest } = typeof file === 'string' ? { body: file } : file;
    return { status: 200, headers: { 'content-type': 'text/javascript' }, body: Buffer.from(body), elapsed: 1, ...rest };
  }
  const { html: dom, shortfall } = await renderer.render(
    { url, status: 200, headers: { 'content-type': 'text/html', ...headers }, body: Buffer.from(html) },
    fetch,
  );
  return { dom: dom.toString(), shortfall, requests, urls: requests.map((request) => request.url.replace('http://a.test', '')) };
}

function own(options = {}) {
  const renderer = new Renderer({ ...OPTIONS, ...options });
  onTestFinished(() => renderer.close());
  return renderer;
}

/** The processes that have not ended, as `[id, parent, group, command]`. */
function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'stat=,pid=,ppid=,pgid=,args='], { encoding: 'utf8' }).trim().split('\n');
  return rows.filter((row) => !row.trim().startsWith('Z')).map((row) => [...row.trim().split(/\s+/).slice(1, 4).map(Number), row]);
}
const browsersOf = (parent) =>
  processes().flatMap(([id, ppid, , command]) => (ppid === parent && /debugging-pipe/.test(command) ? id : []));
const ended = (browser) => vi.waitUntil(() => !processes().some(([, , group]) => group === browser), { timeout: 20_000, interval: 200 });

it('says how to get a browser', () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('DRAGLINE_CHROMIUM', '/no/such/browser');
  expect(() => Renderer.locate()).toThrow(UsageError);
  expect(() => Renderer.locate()).toThrow(/\/no\/such\/browser.*Set it to/);
});

describe.runIf(haveChromium())('in Chromium', () => {
  describe('a page', () => {
    const renderer = new Renderer(OPTIONS);
    afterAll(() => renderer.close());

    it('is drawn from what its scripts fetch, by way of redirects, workers and timers, and nothing else is fetched', async () => {
      const html = `<link rel=icon href=/i.ico><img src=/i.png><video src=/v.mp4></video><iframe src=/frame></iframe><noscript>Turn it on</noscript>
        <style>@font-face { font-family: f; src: url(/f.woff) } p { font-family: f; background: url(/b.png) }</style>
        <p id=out>é</p><script src=/missing.js></script><script type=module src=/app.js></script>`;
      const { dom, urls, requests } = await show(renderer, html, {
        '/app.js': { status: 302, headers: { location: '/v2/app.js' } },
        '/v2/app.js': `import './part.js'; alert('hello'); navigator.sendBeacon('/beacon'); new EventSource('/events');
          new Worker('/worker.js').onmessage = ({ data }) => setTimeout(() => out.append(data), 700);`,
        '/v2/part.js': `fetch('/api', { method: 'POST', body: new Uint8Array([0, 255]) }).then((r) => { document.title = r.status })`,
        '/api': { status: 499 },
        '/worker.js': `fetch('/data').then((r) => r.text()).then(postMessage)`,
        '/data': ' drawn ☃',
      });
      expect(dom).toMatch(/^<!DOCTYPE html><html><head><meta charset="utf-8">.*<title>499<\/title>.*<p id="out">é drawn ☃<\/p>/s);
      expect(dom).not.toContain('Turn it on');
      expect(urls.sort()).toEqual(['/api', '/app.js', '/data', '/missing.js', '/v2/app.js', '/v2/part.js', '/worker.js']);
      expect(requests.find(({ method }) => method === 'POST')).toMatchObject({ anonymous: false, body: Buffer.from([0, 255]) });
    });

    it.each([
      ['was cut at --max-size', 'failed', { body: 'half', truncated: 'length' }],
      ['broke off', 'failed', { body: 'half', truncated: 'disconnect' }],
      ['got status 503', 'busy', { body: 'busy', status: 503 }],
      ['failed (no answer)', 'failed', () => Promise.reject(new FetchError('reset', 'no answer'))],
    ])('says so if its request %s', async (loss, shown, rows) => {
      const html = `<p id=out></p><script>fetch('/rows').then((r) => r.text(), () => 'failed').then((text) => out.append(text))</script>`;
      const { dom, shortfall } = await show(renderer, html, { '/rows': rows });
      expect(dom).toContain(`<p id="out">${shown}</p>`);
      expect(shortfall).toBe(`its request for http://a.test/rows ${loss}`);
    });

    it('lacks nothing if its second try is answered, or if only another site fails', async () => {
      const answers = [{ status: 503 }, 'rows'];
      const html = `<script src=http://b.test/ads.js></script><script>fetch('/rows').then(() => fetch('/rows'))</script>`;
      const files = { '/rows': () => answers.shift(), 'http://b.test/ads.js': { status: 503 } };
      expect((await show(renderer, html, files)).shortfall).toBeUndefined();
      expect(answers).toEqual([]);
    });

    it('is written out in UTF-8 with its shadow trees, and its links keep their meaning', async () => {
      const html = `<meta charset=windows-1251><div id=host><b slot=s>\xe4\xe0</b><i>unseen</i></div><script>history.pushState(0, '', '/else/where');
        host.attachShadow({ mode: 'open' }).innerHTML = '<a href=next><slot name=s></slot></a>'; Node.prototype.appendChild = null</script>`;
      const { dom } = await show(renderer, Buffer.from(html, 'latin1'));
      expect(dom).toContain('<head><meta charset="utf-8"><base href="http://a.test/else/where"></head>');
      expect(dom).toContain('<div id="host"><a href="next"><slot name="s"><b slot="s">да</b></slot></a></div>');
    });

    it('that goes elsewhere becomes a refresh to that place', async () => {
      const { dom, urls } = await show(renderer, `<script>location.replace('/new?a=1&b=2')</script>`);
      expect([dom.includes('<meta http-equiv="refresh" content="0; url=http://a.test/new?a=1&amp;b=2">'), urls]).toEqual([true, []]);
    });

    it('shares its scripts with other pages, but not its data or its storage', async () => {
      const files = {
        '/shared.js': `fetch('/data').then(() => document.body.append(localStorage.n = localStorage.n ? 'again' : 'first'))`,
        '/data': '',
      };
      const requests = [];
      const pages = await Promise.all([1, 2, 3].map(() => show(renderer, '<body><script src=/shared.js></script>', files, { requests })));
      expect(pages.map(({ dom }) => dom.includes('first'))).toEqual([true, true, true]);
      expect(requests.map(({ url }) => url.split('/').pop())).toEqual(['shared.js', 'data', 'data', 'data']);
    });

    it('can post to an API on another site that allows it', async () => {
      const html = `<body><script>fetch('http://b.test/api', { method: 'POST', headers: { 'x-app': '1' }, body: '{}' })
        .then((r) => r.text()).then((text) => document.body.append(text))</script>`;
      const headers = { 'access-control-allow-origin': 'http://a.test', 'access-control-allow-headers': 'x-app' };
      const { dom, requests } = await show(renderer, html, { 'http://b.test/api': { headers, body: 'answered' } });
      expect(dom).toContain('answered</body>');
      expect(requests.at(-1)).toMatchObject({ anonymous: true, headers: { 'x-app': '1', origin: 'http://a.test' } });
    });

    it('cannot read another site, and has no way out but the crawl', async () => {
      const { port, sockets } = await listen(net.createServer());
      const heard = vi.fn();
      const udp = dgram.createSocket('udp4').on('message', heard);
      await once(udp.bind(0, '127.0.0.1'), 'listening');
      onTestFinished(() => udp.close());
      const [here, udpHere] = [port, udp.address().port].map((number) => `127.0.0.1:${number}`);
      const html = `<link rel=preconnect href=http://${here}><body><script>
        fetch('http://b.test/private').then((r) => r.text(), () => 'shut out').then((text) => document.body.append(text));
        fetch('/bounce').catch(() => {}); new WebSocket('ws://${here}/'); open('http://${here}/popup');
        const script = (text) => URL.createObjectURL(new Blob([text]));
        new Worker(script('new WebSocket("ws://${here}/")')); new SharedWorker(script('fetch("http://${here}/")'));
        new WebTransport('https://${udpHere}/').ready.catch(() => {});
        const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${udpHere}' }, { urls: 'turn:${here}?transport=tcp', username: 'a', credential: 'b' }] });
        peer.createDataChannel('d'); peer.setLocalDescription().then(() => setTimeout(() => document.title = 'all tried', 1500));</script>`;
      const files = { 'http://b.test/private': 'SECRET', [`http://${here}/bounce`]: { status: 307, headers: { location: '/landing' } } };
      const { dom, urls } = await show(renderer, html, files, { url: `http://${here}/` });
      expect(dom).toMatch(/<title>all tried.*shut out<\/body>/s);
      expect(urls).toContain(`http://${here}/landing`);
      expect([sockets.length, heard.mock.calls.length]).toEqual([0, 0]);
    });

    it('gets a limited number of requests, and its polls are ignored', async () => {
      const html = `<p>text<script>setInterval(() => fetch('/poll').catch(() => { document.title = 'failed' }), 20);
        setTimeout(() => { for (let i = 0; i < 230; i++) fetch('/' + i).catch(() => {}) }, 1000)</script>`;
      const { urls } = await show(renderer, html, { '/poll': '' });
      expect([urls.length, urls.filter((url) => url === '/poll').length]).toEqual([200, 3]);
    });
  });

  it('leaves polite waits out of the deadline, cuts a long page, and fails alone one that never yields', async () => {
    const renderer = own({ timeout: 3000, maxSize: 1000 });
    const [patient, stuck] = await Promise.allSettled([
      show(renderer, '<meta charset=utf-8><body><script src=/slow.js></script>', {
        '/slow.js': () => sleep(3500, `document.write('é'.repeat(9999))`),
      }),
      show(renderer, '<script>for (;;);</script>', {}, { url: 'http://b.test/' }),
    ]);
    expect(patient.value.dom).toMatch(/é{400}/);
    expect(patient.value.dom.length).toBeLessThan(600);
    expect(stuck.reason.message).toMatch(/did not finish/);
  });

  it.each(['SIGKILL', 'SIGSTOP'])('replaces a browser that gets %s under a page, and leaves none behind', async (signal) => {
    const renderer = own({ timeout: 3000 });
    let victim = 0;
    const strike = () => {
      if (!victim) [victim] = browsersOf(process.pid).filter((id) => process.kill(id, signal));
      return 'survived';
    };
    const html = `<body><script>fetch('/data').then((r) => r.text()).then((text) => document.body.append(text))</script>`;
    expect((await show(renderer, html, { '/data': strike })).dom).toContain('survived</body>');
    const [successor] = browsersOf(process.pid);
    expect(successor).not.toBe(victim);
    await renderer.close();
    await Promise.all([victim, successor].map(ended));
    await expect(show(renderer, html)).rejects.toThrow(/stopped/);
  });

  it('takes its browser with it when the crawl is killed', async () => {
    const script = `import { Renderer } from '${new URL('../../src/render/renderer.ts', import.meta.url)}';
      const page = { url: 'http://a.test/', status: 200, headers: {}, body: Buffer.from('<script>fetch("/"); for (;;);</script>') };
      await new Renderer(${JSON.stringify(OPTIONS)}).render(page, () => new Promise(() => console.log('busy')));`;
    const env = { ...process.env, TMPDIR: scratch() };
    const crawl = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => crawl.kill('SIGKILL'));
    await once(crawl.stdout, 'data');
    const browsers = browsersOf(crawl.pid);
    expect(browsers).toHaveLength(1);
    crawl.kill('SIGKILL');
    await ended(browsers[0]);
  });
});
