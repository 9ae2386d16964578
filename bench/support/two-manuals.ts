import fs from 'node:fs';
import path from 'node:path';
import { writeIndex } from './nginx.ts';

const MANUALS = {
  'postgresql-doc-15': '/usr/share/doc/postgresql-doc-15/html',
  'python3.11-doc': '/usr/share/doc/python3.11/html',
};

/** Makes `root` a site of the PostgreSQL and Python manuals or, if `quick`, of the first. */
export function linkManuals(root: string, quick: boolean): void {
  const manuals = Object.entries(MANUALS).slice(0, quick ? 1 : undefined);
  fs.mkdirSync(root, { recursive: true });
  for (const [name, folder] of manuals) {
    if (!fs.existsSync(folder)) throw new Error(`${folder} is missing: apt-get install nginx time ${name}`);
    fs.symlinkSync(folder, path.join(root, name));
  }
  writeIndex(
    root,
    manuals.map(([name]) => `/${name}/index.html`),
  );
}
