// The stored pages that lessons read, kept parsed, since each click reads them all again.
import { UsageError } from '../../../base/errors.ts';
import { formatSize } from '../../../base/units.ts';
import type { Corpus } from '../../../corpus/corpus.ts';
import { isSuccess } from '../../../export/selection.ts';
import type { AnyNode } from '../../../extract/dom.ts';
import type { Page } from '../../../extract/learn/from-examples.ts';
import { spread } from '../../../extract/learn/from-pages.ts';
import { PageView } from '../../../extract/page-view.ts';
import { mayBeHtml } from '../../../scan/kinds.ts';
import type { StoredPage } from '../../../store/reader.ts';

const LARGEST_PAGE = 4_000_000;
/** In bytes of HTML. A tree takes about ten times as much. */
const SAMPLE_SIZE = 6_000_000;
const SHELF_SIZE = 20_000_000;
const PAGES_LISTED = 20_000;
const LISTING_LIFE = 10_000;

export interface ShelvedPage extends Page {
  version: number;
  bytes: number;
}

export interface Listing {
  pages: StoredPage[];
  /** The hosts have more pages than these. */
  isCut: boolean;
}

const isTeachable = (page: StoredPage): boolean => isSuccess(page) && (page.rendered !== null || mayBeHtml(page.contentType));

/** Every node of a page, in the order that numbers them. */
export function nodesOf(root: AnyNode, nodes: AnyNode[] = []): AnyNode[] {
  nodes.push(root);
  if ('children' in root) for (const child of root.children) nodesOf(child, nodes);
  return nodes;
}

/** Pages whose URLs have one shape are mostly of one kind, so a sample takes from each shape in turn. */
export function varied(pages: StoredPage[], count: number): StoredPage[] {
  const shapes = new Map<string, StoredPage[]>();
  for (const page of pages) {
    const { origin, pathname, searchParams } = new URL(page.url);
    const folders = pathname.split('/').slice(1);
    const start = folders.length > 1 ? folders[0].replace(/\d+/g, '0') : /\d/.test(pathname);
    const shape = [origin, start, folders.length, ...searchParams.keys()].join(' ');
    shapes.get(shape)?.push(page) ?? shapes.set(shape, [page]);
  }
  const groups = spread(
    [...shapes.values()].sort((a, b) => b.length - a.length),
    count / 2,
  );
  const fromEach = groups.flatMap((group) => spread(group, Math.ceil(count / 2 / groups.length)));
  return [...new Set([...fromEach, ...spread(pages, count / 2)])];
}

export class Shelf {
  /** By version, the longest unused first. */
  private readonly parsed = new Map<number, ShelvedPage>();
  private listed: { origins: string; until: number; listing: Listing } | undefined;

  constructor(private readonly corpus: Corpus) {}

  /** The newest version, unless another is named. */
  async open(url: string, version?: number): Promise<ShelvedPage> {
    const { store } = this.corpus;
    const page = version === undefined ? (await store.versions(url, 1)).at(0) : (await store.pagesById([version])).get(version);
    if (!page || (version !== undefined && page.url !== url)) throw new UsageError(`The crawl does not hold ${url}.`);
    if (!isTeachable(page)) throw new UsageError(`${url} is not an HTML page that was fetched, so there is nothing to point at.`);
    return this.parse(page);
  }

  /** The latest HTML pages of these hosts, in the order in which they were stored. */
  async list(origins: string[]): Promise<Listing> {
    if (this.listed?.origins === String(origins) && Date.now() < this.listed.until) return this.listed.listing;
    const byHost = await Promise.all(origins.map((origin) => this.corpus.store.browse({ urlContains: `${origin}/`, limit: PAGES_LISTED })));
    const pages = byHost.flatMap((found, i) =>
      found.filter((page) => page.url.startsWith(`${origins[i]}/`) && isTeachable(page)).reverse(),
    );
    const listing = { pages, isCut: byHost.some(({ length }) => length === PAGES_LISTED) };
    this.listed = { origins: String(origins), until: Date.now() + LISTING_LIFE, listing };
    return listing;
  }

  forgetListing(): void {
    this.listed = undefined;
  }

  /** As many of these as there is room for. One that cannot be read is no part of a sample. */
  async sample(pages: StoredPage[]): Promise<ShelvedPage[]> {
    const sample: ShelvedPage[] = [];
    let room = SAMPLE_SIZE;
    for (const page of pages) {
      const parsed = room > 0 ? await this.parse(page).catch(() => null) : null;
      if (parsed) sample.push(parsed);
      room -= parsed?.bytes ?? 0;
    }
    return sample;
  }

  private async parse(page: StoredPage): Promise<ShelvedPage> {
    const parsed = this.parsed.get(page.id) ?? (await this.read(page));
    this.parsed.delete(page.id);
    this.parsed.set(page.id, parsed);
    let size = [...this.parsed.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [version, { bytes }] of this.parsed) {
      if (size <= SHELF_SIZE) break;
      this.parsed.delete(version);
      size -= bytes;
    }
    return parsed;
  }

  private async read(page: StoredPage): Promise<ShelvedPage> {
    const { url, id } = page;
    const content = await this.corpus.content(page);
    if (!content) throw new UsageError(`The archive does not hold ${url}.`);
    const bytes = content.body.length;
    if (bytes > LARGEST_PAGE) throw new UsageError(`${url} is over ${formatSize(LARGEST_PAGE)}, which is too large to point at.`);
    return { source: url, url, version: id, bytes, document: new PageView({ url, ...content }).document() };
  }
}
