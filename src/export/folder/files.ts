// Writes a folder's files and finds the way between them, on any thread.
import fs from 'node:fs';
import path from 'node:path';
import { RecentMap } from '../../base/recent-map.ts';
import { routeIn, splitHeading, withoutRoute } from '../../url/route.ts';
import { Scratch } from '../scratch.ts';
import { Catalogue } from './catalogue.ts';
import { relativeLink } from './file-names.ts';
import { slugFor, unpackSections } from './sections.ts';

/** The way from the file being written to the file of a URL, which may have a fragment; null if the folder has none. */
export type LocalLink = (url: string) => string | null;

/** A file that is linked to. Pages come folder by folder, so the last link to it mostly serves again. */
interface Target {
  name: string;
  from: string | null;
  link: string;
}

const TARGETS_IN_MEMORY = 20_000;
const IDS_IN_MEMORY = 300_000;

function isSame(file: string, bytes: Buffer): boolean {
  return fs.statSync(file, { throwIfNoEntry: false })?.size === bytes.length && fs.readFileSync(file).equals(bytes);
}

/** A slice would keep its whole page alive in a cache. */
const copyOf = (text: string): string => Buffer.from(text).toString();

export class Files {
  private readonly scratch: Scratch;
  private readonly catalogue: Catalogue;
  private readonly targets = new RecentMap<string, Target | null>(TARGETS_IN_MEMORY);
  private readonly sections = new Map<string, Map<string, string>>();
  private idsHeld = 0;
  private lastFolder = '';

  constructor(
    private readonly out: string,
    catalogueFile: string,
  ) {
    this.scratch = new Scratch(catalogueFile);
    // One long read spares each look-up the taking of a lock.
    this.scratch.exec('BEGIN');
    this.catalogue = new Catalogue(this.scratch, out);
  }

  nameOf(url: string): string {
    const name = this.catalogue.nameOf(url);
    if (name === null) throw new Error('it was given no file');
    return name;
  }

  /** False for a file that would not change, which is left untouched. */
  write(name: string, content: string | Buffer): boolean {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const file = path.join(this.out, name);
    if (isSame(file, bytes)) return false;
    const folder = path.dirname(file);
    if (folder !== this.lastFolder) fs.mkdirSync(folder, { recursive: true });
    this.lastFolder = folder;
    fs.writeFileSync(file, bytes);
    return true;
  }

  /** A mirrored page keeps its `ids`. Markdown has none, so there a link leads to the heading of the id's section, or else to the file. */
  linksFrom(name: string, anchors: 'ids' | 'sections'): LocalLink {
    const folder = path.posix.dirname(name);
    return (url) => {
      const { target, hash } = this.placeOf(url);
      if (target === null) return null;
      const fragment = hash === '' || anchors === 'ids' ? hash : this.headingFragment(target.name, hash.slice(1));
      if (target.name === name && fragment) return fragment;
      if (target.from !== folder) Object.assign(target, { from: folder, link: relativeLink(name, target.name) });
      return target.link + fragment;
    };
  }

  close(): void {
    this.scratch.close();
  }

  /** A route that was rendered has a file of its own. */
  private placeOf(url: string): { target: Target | null; hash: string } {
    const page = withoutRoute(url);
    const hash = url.slice(page.length);
    const route = routeIn(hash);
    if (route !== '') {
      const whole = this.targetOf(page + route);
      if (whole) return { target: whole, hash: /(?<=.)#.*/.exec(hash)?.[0] ?? '' };
      const { view, heading } = splitHeading(route);
      const around = view === '' ? null : this.targetOf(page + view);
      if (around) return { target: around, hash: `#${heading}` };
    }
    return { target: this.targetOf(page), hash };
  }

  private targetOf(url: string): Target | null {
    let target = this.targets.get(url);
    if (target === undefined) {
      const own = copyOf(url);
      const name = this.catalogue.find(own);
      target = name === null ? null : { name, from: null, link: '' };
      this.targets.set(own, target);
    }
    return target;
  }

  private headingFragment(name: string, fragment: string): string {
    let sections = this.sections.get(name);
    if (!sections) {
      if (this.idsHeld > IDS_IN_MEMORY) this.forgetSections();
      sections = unpackSections(this.catalogue.sectionsOf(name));
      this.sections.set(name, sections);
      // An empty map takes the room of a few ids.
      this.idsHeld += sections.size + 4;
    }
    const slug = slugFor(sections, fragment) ?? slugFor(sections, splitHeading(`#${fragment}`).heading);
    return slug ? `#${slug}` : '';
  }

  private forgetSections(): void {
    this.sections.clear();
    this.idsHeld = 0;
  }
}
