// node readability-markdown.mjs INSTALLED ROOT URLS.json OUT: the usual way from pages to Markdown in Node.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';

const [installed, root, list, out] = process.argv.slice(2);
const require = createRequire(path.join(installed, 'package.json'));
const { Readability } = require('@mozilla/readability');
const { JSDOM, VirtualConsole } = require('jsdom');
const turndown = new (require('turndown'))({ headingStyle: 'atx', codeBlockStyle: 'fenced' });

fs.mkdirSync(out);
for (const [i, url] of JSON.parse(fs.readFileSync(list, 'utf8')).entries()) {
  const file = path.join(root, decodeURIComponent(new URL(url).pathname).replace(/\/$/, '/index.html'));
  const { window } = new JSDOM(fs.readFileSync(file), { url, virtualConsole: new VirtualConsole() });
  // Handing turndown the element spares it parsing the article a second time.
  const article = new Readability(window.document, { serializer: (element) => element }).parse();
  fs.writeFileSync(path.join(out, `${i}.md`), article ? turndown.turndown(article.content) : '');
  window.close();
  // jsdom frees a window only after a turn of the event loop.
  await setImmediate();
}
