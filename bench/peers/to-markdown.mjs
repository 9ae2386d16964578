// node to-markdown.mjs INSTALLED ENGINE FILES OUT: reads each HTML file, and writes its Markdown to another. FILES is a JSON list, or a folder.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const [installed, engine, files, out] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(path.join(installed, 'node_modules', name)));
const origin = 'http://site.test';

const ENGINES = {
  async rust() {
    const { htmlToMarkdown } = await load('mdream/dist/index.mjs');
    return (html) => htmlToMarkdown(html, { minimal: true, origin });
  },
  async js() {
    const { htmlToMarkdown } = await load('@mdream/js/dist/index.mjs');
    const { withMinimalPreset } = await load('@mdream/js/dist/preset/minimal.mjs');
    return (html) => htmlToMarkdown(html, withMinimalPreset({ origin }));
  },
  async defuddle() {
    const { parseHTML } = createRequire(path.join(installed, 'package.json'))('linkedom');
    const { Defuddle } = await load('defuddle/dist/node.js');
    // Left to itself, it asks outside services about a page that it finds empty.
    return async (html) => (await Defuddle(parseHTML(html).document, origin, { markdown: true, useAsync: false })).content;
  },
};

function htmlFilesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.html'));
  return names.map((name) => path.join(folder, name));
}

const convert = await ENGINES[engine]();
fs.mkdirSync(out, { recursive: true });
for (const [i, file] of (files.endsWith('.json') ? JSON.parse(fs.readFileSync(files, 'utf8')) : htmlFilesIn(files)).entries()) {
  const html = fs.readFileSync(file, 'utf8');
  try {
    fs.writeFileSync(path.join(out, `${i}.md`), await convert(html));
  } catch (error) {
    // mdream's JavaScript engine throws on some real pages. They count as done, which can only flatter it.
    if (engine !== 'js') throw error;
  }
}
