// The template of each site in a crawl, learnt from a sample of its pages.
import { hashText } from '../base/hash.ts';
import type { Content, Corpus } from '../corpus/corpus.ts';
import { mayBeHtml } from '../scan/kinds.ts';
import { isBlockPage } from '../store/change.ts';
import type { StoredPage, StoreReader } from '../store/reader.ts';
import { LEAST_PAGES, type Sample, SiteTemplate, sampleOf } from './content/choose/template.ts';
import { PageView } from './page-view.ts';

const SAMPLE_SIZE = 12;
const LARGEST_SAMPLE_PAGE = 2_000_000;
/** The pages of further sites are read one by one, as single pages are. */
const MAX_SITES = 5000;

/** Sample pages by origin. It survives structured cloning, so one thread can choose for all. */
export type Samples = Map<string, StoredPage[]>;

export interface SampleReader {
  samples(): Samples | Promise<Samples>;
  content(page: StoredPage): Promise<Content | null>;
}

const NO_TEMPLATE = new SiteTemplate([]);

const originOf = (url: string): string => URL.parse(url)?.origin ?? url;

function isWorthSampling({ status, contentType, duplicateOf, bytes, error }: StoredPage): boolean {
  const isPage = (status === 200 || status === 304) && !isBlockPage({ error });
  return isPage && mayBeHtml(contentType) && duplicateOf === null && (bytes ?? 0) <= LARGEST_SAMPLE_PAGE;
}

function dropSmallSites(samples: Samples): void {
  for (const [origin, pages] of samples) if (pages.length < LEAST_PAGES) samples.delete(origin);
}

/** Takes the pages whose URLs hash lowest: they are spread over the site, and seldom change as the crawl grows. Reads no archive. */
export async function chooseSamples(store: Pick<StoreReader, 'pages'>): Promise<Samples> {
  const samples: Samples = new Map();
  // Every part of an export needs the same samples, so this reads as little as it can of the pages that cannot be one.
  const wantsUrl = (url: string): boolean => {
    const highest = samples.get(originOf(url))?.[SAMPLE_SIZE - 1];
    return highest === undefined || hashText(url) < hashText(highest.url);
  };
  for await (const batch of store.pages({ kinds: ['page'], wantsUrl })) {
    if (samples.size >= MAX_SITES) dropSmallSites(samples);
    for (const page of batch.filter(isWorthSampling)) {
      const origin = originOf(page.url);
      if (!samples.has(origin) && samples.size >= MAX_SITES) continue;
      const pages = samples.get(origin) ?? [];
      const hash = hashText(page.url);
      const place = pages.findLastIndex((other) => hashText(other.url) <= hash) + 1;
      if (place < SAMPLE_SIZE) samples.set(origin, pages.toSpliced(place, 0, page).slice(0, SAMPLE_SIZE));
    }
  }
  dropSmallSites(samples);
  return samples;
}

/** Given the same samples, it gives the same answer on every thread. */
export class Templates {
  private readonly learnt = new Map<string, Promise<SiteTemplate>>();
  private samples: Samples | Promise<Samples> | undefined;

  constructor(private readonly reader: SampleReader) {}

  static of(corpus: Corpus): Templates {
    return new Templates({ samples: () => chooseSamples(corpus.store), content: (page) => corpus.content(page) });
  }

  async for(url: string): Promise<SiteTemplate> {
    this.samples ??= this.reader.samples();
    const origin = originOf(url);
    const pages = (await this.samples).get(origin);
    if (!pages) return NO_TEMPLATE;
    const template = this.learnt.get(origin) ?? this.learn(pages);
    this.learnt.set(origin, template);
    return template;
  }

  private async learn(pages: StoredPage[]): Promise<SiteTemplate> {
    const samples: Sample[] = [];
    for (const page of pages) {
      try {
        const content = await this.reader.content(page);
        if (content) samples.push(sampleOf(new PageView({ ...content, url: page.url }).flat()));
      } catch {
        // A damaged record is reported when its own page is read. It must not fail the site's other pages.
      }
    }
    return new SiteTemplate(samples);
  }
}
