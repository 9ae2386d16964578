// Turns one page into its file, on any thread.
import fs from 'node:fs';
import path from 'node:path';
import type { StoredPage } from '../../store/reader.ts';
import type { Row } from '../fields.ts';
import { Scratch } from '../scratch.ts';
import { Catalogue } from './catalogue.ts';
import { relativeLink } from './file-names.ts';

/** The way from the file being written to the file of a URL, which may have a fragment; null if the folder has none. */
export type LocalLink = (url: string) => string | null;

function isSame(file: string, bytes: Buffer): boolean {
  return fs.statSync(file, { throwIfNoEntry: false })?.size === bytes.length && fs.readFileSync(file).equals(bytes);
}

export class Files {
  private readonly scratch: Scratch;
  private readonly catalogue: Catalogue;

  constructor(
    private readonly out: string,
    catalogueFile: string,
  ) {
    this.scratch = new Scratch(catalogueFile);
    // One long read spares each look-up the taking of a lock.
    this.scratch.exec('BEGIN');
    this.catalogue = new Catalogue(this.scratch, out);
  }

  /** Leaves a file that would not change untouched. */
  write(page: StoredPage, render: (localLink: LocalLink) => string | Buffer): Row {
    const name = this.catalogue.nameOf(page.url);
    if (name === null) throw new Error('it was given no file');
    const rendered = render((url) => this.linkFrom(name, url));
    const bytes = typeof rendered === 'string' ? Buffer.from(rendered) : rendered;
    const file = path.join(this.out, name);
    if (isSame(file, bytes)) return { written: false };
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, bytes);
    return { written: true };
  }

  close(): void {
    this.scratch.close();
  }

  private linkFrom(name: string, url: string): string | null {
    const hash = url.indexOf('#');
    const target = this.catalogue.find(hash < 0 ? url : url.slice(0, hash));
    if (target === null) return null;
    const fragment = hash < 0 ? '' : url.slice(hash);
    return target === name && fragment ? fragment : relativeLink(name, target) + fragment;
  }
}
