// A WACZ file in ReplayWeb.page's engine, wabac.js, in a Chromium that can reach no other host.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { chromium } from 'playwright-core';
import { locateChromium } from '../../src/render/locate.ts';

const WORKER = new URL('../../node_modules/@webrecorder/wabac/dist/sw.js', import.meta.url);

/** Runs in the page. */
async function loadCollection() {
  await navigator.serviceWorker.register('/sw.js');
  const { active } = await navigator.serviceWorker.ready;
  await new Promise((resolve, reject) => {
    navigator.serviceWorker.onmessage = ({ data }) => (data.error ? reject(data.error) : data.msg_type === 'collAdded' && resolve());
    active.postMessage({ msg_type: 'addColl', name: 'site', file: { sourceUrl: `${location.origin}/site.wacz` } });
  });
}

/** `open` gives the frame that shows an archived URL. */
export async function replay(file) {
  const files = { '/sw.js': ['text/javascript', fs.readFileSync(WORKER)], '/site.wacz': ['application/zip', fs.readFileSync(file)] };
  const server = http.createServer((request, response) => {
    const [type, body] = files[request.url] ?? ['text/html', '<iframe name=replay width=1200 height=700></iframe>'];
    response.writeHead(200, { 'content-type': type, 'content-length': body.length }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({
    executablePath: locateChromium(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage();
  await page.goto(origin);
  await page.evaluate(loadCollection);
  return {
    page,
    async open(url) {
      await page.goto(origin);
      const frame = page.frames()[1];
      await frame.goto(`${origin}/w/site/mp_/${url}`);
      return frame;
    },
    async close() {
      await browser.close();
      server.close().closeAllConnections();
    },
  };
}
