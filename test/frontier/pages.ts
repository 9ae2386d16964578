import { scanDocument } from '../../src/scan/document.ts';
import { words } from '../support/web.ts';

export const range = (count) => Array.from({ length: count }, (_, n) => n);
export const paragraphs = (key, count, length = 40) =>
  range(count)
    .map((n) => `<p>${words(`${key} ${n}`, length)}</p>`)
    .join('');

const MENU = range(30)
  .map((n) => `<div>${words(`menu ${n}`, 20)}</div>`)
  .join('');

/** A page in a heavy template that no tag marks as one. Links are `href`, or `[href, text]`. */
export function templated(title, body, links = []) {
  const anchors = links.map((link) => (Array.isArray(link) ? link : [link, 'more'])).map(([to, text]) => `<li><a href="${to}">${text}</a>`);
  return `<!doctype html><title>${title}</title>${MENU}<div><h1>${title}</h1>${body}</div><ul>${anchors.join('')}</ul>`;
}

export function scan(html, url = 'http://a.test/') {
  return scanDocument({
    url,
    headers: { 'content-type': 'text/html' },
    body: Buffer.from(html),
    maxSize: 1e7,
    assets: false,
    agent: 'dragline',
  });
}
