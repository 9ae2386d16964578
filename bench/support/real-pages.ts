import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { CASES } from './options.ts';
import { madeUpWords } from './random.ts';

/** Captured pages of `least` to `most` bytes, as latin1 text. Their links are kept, and lead to a host outside any crawl's scope. */
export function realPages(least: number, most: number): string[] {
  const folders = ['articles', 'page-types', 'products'].map((set) => path.join(CASES, set, 'pages')).filter((dir) => fs.existsSync(dir));
  const pages = folders
    .flatMap((folder) => fs.readdirSync(folder).map((file) => path.join(folder, file)))
    .map((file) => (file.endsWith('.gz') ? gunzipSync(fs.readFileSync(file)) : fs.readFileSync(file)).toString('latin1'))
    .filter((html) => html.length >= least && html.length <= most);
  if (pages.length === 0) throw new Error(`there are no captured pages in ${CASES}: set CASES to the folder of the public data sets`);
  return pages;
}

/** The start of a page, to go before a captured one: it gives the page some text of its own, and the links that the crawl follows. */
export function preface(seed: number, links: string[]): string {
  const anchors = links.map((to) => `<a href="${to}">more</a>`).join(' ');
  return `<!doctype html><base href="http://elsewhere.invalid/"><title>Page ${seed}</title><p>${madeUpWords(seed, 120)}</p>${anchors}`;
}
