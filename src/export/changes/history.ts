// A page's past. The store keeps every response whose bytes differ, and here it is judged which of them are changes.

import type { Corpus } from '../../corpus/corpus.ts';
import { inParallel } from '../../corpus/work/pool.ts';
import type { Step } from '../../corpus/work/runner.ts';
import { changeFrom, isFailure } from '../../store/change.ts';
import { breathe } from '../../store/database.ts';
import { isUpTo, type Position } from '../../store/pages.ts';
import type { StoredPage } from '../../store/reader.ts';
import { identityOf } from '../../url/request-tag.ts';
import { type Criteria, comparisonStep, type Pair, verdictOfStore, weightOfPair } from './comparison.ts';
import type { Since } from './since.ts';

/** Where a walk into a page's past has ended. `before` is null if it went past the first version. */
export interface Boundary {
  before: StoredPage | null;
  /** The version that followed it, or the one at which the walk began. */
  after: StoredPage;
}

/** A failure, or a version whose record is lost, does not say what its page held. */
export const isSilent = (version: StoredPage): boolean => isFailure(version) || version.record === null;

export class History {
  private step: Promise<Step<Pair, boolean>> | undefined;

  constructor(
    private readonly corpus: Corpus,
    private readonly criteria: Criteria = {},
  ) {}

  /** For each pair, whether the page has changed. One that cannot be read has, so that no change is ever missed. */
  async differ(pairs: Pair[]): Promise<boolean[]> {
    const { corpus, criteria } = this;
    const verdicts = new Map(pairs.map((pair) => [pair, verdictOfStore(pair, criteria)]));
    const doubtful = pairs.filter((pair) => verdicts.get(pair) === undefined);
    const results = inParallel([doubtful], {
      start: () => {
        this.step ??= comparisonStep(corpus, criteria);
        return this.step;
      },
      worker: { file: 'comparison.worker.js', data: { archive: corpus.archive, job: criteria } },
      weightOf: weightOfPair,
    });
    for await (const batch of results) for (const { item, value } of batch) verdicts.set(item, value);
    return pairs.map((pair) => verdicts.get(pair) ?? true);
  }

  /** For each page, the newest of its versions that `isWanted`, which may be the one given. */
  async versionsWhere(pages: StoredPage[], isWanted: (version: StoredPage) => boolean): Promise<(StoredPage | null)[]> {
    const unwanted = pages.filter((page) => !isWanted(page));
    const found = await this.walkBack(unwanted, (pairs) => pairs.map(({ before }) => isWanted(before)));
    const earlier = new Map(unwanted.map((page, i) => [page, found[i].before]));
    return pages.map((page) => (earlier.has(page) ? (earlier.get(page) ?? null) : page));
  }

  /** For each page, its last change. Silent versions are passed over, so none of `pages` may be one. */
  lastChanges(pages: StoredPage[]): Promise<Boundary[]> {
    return this.walkBack(pages, (pairs) => this.differ(pairs), isSilent);
  }

  /** Leaves out the replaced versions that were not their page's newest at `position`. */
  async newestAt(pages: StoredPage[], position: Position): Promise<StoredPage[]> {
    const urls = new Set(pages.filter(({ replaced }) => replaced).map(identityOf));
    const newest = (await this.corpus.store.lookup([...urls])).flatMap((status) => status?.page ?? []);
    const ids = new Set((await this.versionsWhere(newest, ({ id }) => isUpTo(position, id))).map((version) => version?.id));
    return pages.filter(({ id, replaced }) => !replaced || ids.has(id));
  }

  /** Leaves out the pages that are as they were at `since`, and says of the others how they have changed. */
  async changedSince(pages: StoredPage[], since: Since): Promise<StoredPage[]> {
    const known = await this.versionsWhere(pages, since.isWithinHorizon);
    const pairs = pages.flatMap((after, i) => {
      const before = known[i];
      return before && since.isBefore(before) ? [{ before, after }] : [];
    });
    const differ = await this.differ(pairs);
    const changes = new Map(pairs.map(({ before, after }, i) => [after, differ[i] ? changeFrom(before, after) : null]));
    return pages.flatMap((page, i) => {
      const unjudged = known[i] || page.change === 'gone' ? page.change : 'new';
      const change = changes.has(page) ? changes.get(page) : unjudged;
      return change ? [{ ...page, change }] : [];
    });
  }

  /** The store calls a page new until its text changes. This also looks at its links and its data. */
  async withTrueChange(pages: StoredPage[]): Promise<StoredPage[]> {
    const doubtful = pages.filter(({ change, previous }) => change === 'new' && previous !== null);
    const firsts = await this.walkBack(doubtful, (pairs) => pairs.map(({ before, after }) => before.contentHash !== after.contentHash));
    const pairs = doubtful.map((after, i) => ({ before: firsts[i].after, after }));
    const differ = await this.differ(pairs);
    const changed = new Set(doubtful.filter((_, i) => differ[i]));
    const unchanged = await this.steadyRedirects(pages);
    return pages.map((page) => {
      if (unchanged.has(page)) return { ...page, change: 'new' };
      return changed.has(page) ? { ...page, change: 'changed' } : page;
    });
  }

  /** The page as a consumer of the crawl is to get it, or null if it is no change from the version before. */
  async ifChanged(after: StoredPage): Promise<StoredPage | null> {
    const before = (await this.corpus.store.pagesById([after.previous ?? 0])).get(after.previous);
    if (!before || before.contentHash !== after.contentHash) return after;
    const [differs] = await this.differ([{ before, after }]);
    return differs ? { ...after, change: changeFrom(before, after) } : null;
  }

  /** Each state that a page has been in, as it was first seen among its last `limit` responses. The newest comes first. */
  async versionsOf(url: string, limit?: number): Promise<StoredPage[]> {
    const captures = await this.corpus.store.versions(url, limit);
    const pairs = captures.slice(1).map((before, i) => ({ before, after: captures[i] }));
    const differ = await this.differ(pairs);
    const changes = pairs.filter((_, i) => differ[i]).map(({ before, after }) => ({ ...after, change: changeFrom(before, after) }));
    return [...changes, ...captures.slice(-1)];
  }

  /** Those that have always redirected as they do now. Each round of a loop is stored, the last with an error, which the store takes for a change. */
  private async steadyRedirects(pages: StoredPage[]): Promise<Set<StoredPage>> {
    const redirects = pages.filter(({ change, redirect }) => change === 'changed' && redirect !== null);
    const answersOtherwise = ({ before, after }: Pair): boolean => before.status !== after.status || before.redirect !== after.redirect;
    const boundaries = await this.walkBack(redirects, (pairs) => pairs.map(answersOtherwise));
    return new Set(redirects.filter((_, i) => boundaries[i].before === null && boundaries[i].after.previous === null));
  }

  /** Goes back from all the pages together, a version at a time, each until `stopsAt` says so of it and the version before. */
  private async walkBack(
    pages: StoredPage[],
    stopsAt: (pairs: Pair[]) => boolean[] | Promise<boolean[]>,
    passesOver: (version: StoredPage) => boolean = () => false,
  ): Promise<Boundary[]> {
    const walks = pages.map((after) => ({ before: null as StoredPage | null, after, next: after.previous }));
    for (let open = walks.filter(({ next }) => next !== null); open.length > 0; open = open.filter(({ next }) => next !== null)) {
      const versions = await this.corpus.store.pagesById(open.map(({ next }) => next as number));
      const pairs: (Pair & { walk: (typeof walks)[number] })[] = [];
      for (const walk of open) {
        const before = versions.get(walk.next);
        walk.next = before?.previous ?? null;
        if (before && !passesOver(before)) pairs.push({ before, after: walk.after, walk });
      }
      const stops = await stopsAt(pairs.map(({ before, after }) => ({ before, after })));
      for (const [i, { before, walk }] of pairs.entries()) Object.assign(walk, stops[i] ? { before, next: null } : { after: before });
      await breathe();
    }
    return walks;
  }
}
