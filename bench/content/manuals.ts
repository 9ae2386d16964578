// Manuals that Debian installs, where a selector says what is content. The public sets have almost no index pages or short pages.
import fs from 'node:fs';
import path from 'node:path';
import { selectAll } from 'css-select';
import { hashText } from '../../src/base/hash.ts';
import { closest, type Layout } from '../../src/extract/content/layout.ts';
import type { AnyNode, Document, Element } from '../../src/extract/dom.ts';
import { decodeText } from '../../src/scan/charset.ts';

export interface Manual {
  /** Under /usr/share/doc; the first part is the package's name. */
  folder: string;
  content: string;
  heldOut: boolean;
}

export const MANUALS: Manual[] = [
  { folder: 'python3.11/html', content: 'div.body', heldOut: false },
  { folder: 'postgresql-doc-15/html', content: 'body > div:not(.navheader, .navfooter)', heldOut: false },
  { folder: 'debian-handbook/html', content: 'body > div:not(#banner)', heldOut: false },
  { folder: 'nodejs/api', content: '#apicontent', heldOut: true },
  { folder: 'valgrind/html', content: 'body > div[class]', heldOut: true },
  { folder: 'libffi8/html', content: 'body > div > :not(.header, .nav-panel)', heldOut: true },
];

/** The same sample each time, or no pages if the manual is not installed. */
export function manualPages({ folder }: Manual, count: number): { name: string; html: string }[] {
  const root = path.join('/usr/share/doc', folder);
  const names = fs.existsSync(root) ? fs.readdirSync(root, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter((name) => name.endsWith('.html') && fs.statSync(path.join(root, name)).size < 300_000)
    .sort((a, b) => hashText(a) - hashText(b))
    .slice(0, count)
    .map((name) => ({ name, html: decodeText(fs.readFileSync(path.join(root, name))) }));
}

export function labelManual({ content }: Manual, document: Document, { lines }: Layout): number[] {
  const holders = new Set(selectAll<AnyNode, Element>(content, document));
  return lines.map((line) => Number(closest(line.box, (box) => holders.has(box.element)) !== null));
}
