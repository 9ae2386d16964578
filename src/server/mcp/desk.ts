// What the tools work with. It is opened at the first call that finds a crawl, since an agent may start one later.
import { DraglineError } from '../../base/errors.ts';
import type { Place } from '../../corpus/corpus.ts';
import { corpusOver, type OpenCrawl } from '../../corpus/open.ts';
import type { Store } from '../../store/store.ts';
import { ServedCrawl } from '../served-crawl.ts';
import { Searcher } from './search.ts';
import { Shelf } from './shelf.ts';

interface Opened {
  crawl: OpenCrawl;
  shelf: Shelf;
  searcher: Searcher;
}

export class Desk {
  readonly served: ServedCrawl;
  private opened: Promise<Opened> | undefined;

  constructor(
    readonly place: Place,
    private readonly warn: (message: string) => void,
  ) {
    this.served = new ServedCrawl(place);
  }

  async ifAny(): Promise<Opened | null> {
    const store = await this.served.storeIfAny();
    if (store) this.opened ??= this.over(store);
    return this.opened ?? null;
  }

  async open(): Promise<Opened> {
    return (await this.ifAny()) ?? Promise.reject(new DraglineError('Nothing has been crawled yet. The tool "crawl" starts a crawl.'));
  }

  private async over(store: Store): Promise<Opened> {
    const crawl = await corpusOver(store, this.place, this.warn);
    const shelf = new Shelf(crawl);
    return { crawl, shelf, searcher: new Searcher(crawl, shelf) };
  }
}
