// Real manuals from Debian's packages, as a site for nginx to serve.
import fs from 'node:fs';
import path from 'node:path';
import { unpackDebian } from '../peers/install.ts';
import { writeIndex } from './nginx.ts';
import { inScratch } from './process.ts';

export type Manual = [name: string, folder: string];

const INSTALLED = {
  'python3.11-doc': '/usr/share/doc/python3.11/html',
  'postgresql-doc-15': '/usr/share/doc/postgresql-doc-15/html',
  'debian-handbook': '/usr/share/doc/debian-handbook/html',
};
const UNPACKED = { 'rust-doc': 'usr/share/doc/rust-doc/html', 'libeigen3-doc': 'usr/share/doc/libeigen3-dev/html' };

/** About 5,000 pages. */
export function installedManuals(): Manual[] {
  const missing = Object.values(INSTALLED).find((folder) => !fs.existsSync(folder));
  if (missing) throw new Error(`${missing} is missing: apt-get install nginx time ${Object.keys(INSTALLED).join(' ')}`);
  return Object.entries(INSTALLED);
}

/** About 22,700 more, which are downloaded on first use. */
export function largeManuals(): Manual[] {
  return Object.entries(UNPACKED).map(([name, folder]) => [name, path.join(unpackDebian(name), folder)]);
}

/** Links the manuals into `root`. One without a front page has a folder for each language. */
function layOutManuals(root: string, manuals: Manual[]): void {
  const homes = manuals.flatMap(([name, folder]) => {
    fs.symlinkSync(folder, path.join(root, name));
    const hasHome = (part: string): boolean => fs.existsSync(path.join(folder, part, 'index.html'));
    return (hasHome('.') ? ['.'] : fs.readdirSync(folder).filter(hasHome)).map((part) => path.join('/', name, part, 'index.html'));
  });
  writeIndex(root, homes);
}

/** Runs `work` on a folder that holds these manuals. */
export function withManuals<Result>(manuals: Manual[], work: (root: string) => Promise<Result>): Promise<Result> {
  return inScratch((root) => {
    layOutManuals(root, manuals);
    return work(root);
  });
}
