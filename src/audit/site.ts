// The site as a new crawl would find it: what the roots lead to through the newest captures. A store also keeps every URL that was
// ever linked, and those that nothing leads to any more are no part of the report.
import { setImmediate } from 'node:timers/promises';
import { ROLES } from './findings.ts';
import { type FactsTable, NOWHERE, type PageRow } from './read/facts-table.ts';
import type { Survey } from './survey.ts';

const PAGES_AT_ONCE = 500;

/** What may be true of a URL. The last three pass through redirects. */
export const Mark = { reached: 1, stored: 2, root: 4, linked: 8, inSitemap: 16 } as const;

export class Site {
  private readonly marks: Uint8Array;
  /** By reference. */
  private readonly targets: Int32Array;
  private readonly roles: Uint8Array;
  private readonly used: Uint8Array;
  /** The URLs in the order that they were reached. */
  private readonly order: number[] = [];

  private constructor(
    readonly table: FactsTable,
    readonly survey: Survey,
  ) {
    const sizes = table.sizes();
    this.marks = new Uint8Array(sizes.urls);
    this.targets = new Int32Array(sizes.references);
    this.roles = new Uint8Array(sizes.references);
    this.used = new Uint8Array(sizes.references);
    for (const { position, target, role } of table.allReferences()) {
      this.targets[position] = target;
      this.roles[position] = role;
    }
  }

  static async walk(table: FactsTable, survey: Survey, { ignoreNofollow }: { ignoreNofollow: boolean }): Promise<Site> {
    const site = new Site(table, survey);
    for (const root of survey.roots) {
      site.reach(root);
      site.marks[site.destinationOf(root)] |= Mark.root;
    }
    for await (const page of site.pages()) site.visit(page, ignoreNofollow || !page.nofollow);
    return site;
  }

  is(id: number, mark: number): boolean {
    return (this.marks[id] & mark) !== 0;
  }

  /** The site leads to it, and the store has no version of it. */
  isUnanswered(id: number): boolean {
    return this.is(id, Mark.reached) && !this.is(id, Mark.stored);
  }

  /** Whether a page of the site has this reference. */
  holds(reference: number): boolean {
    return this.used[reference] === 1;
  }

  /** Where a URL's redirects end, or were given up. A loop ends at the URL that leads into it. */
  destinationOf(start: number): number {
    const { redirects } = this.survey;
    if (!redirects.has(start)) return start;
    const passed = new Set<number>();
    let givenUpAt: number | undefined;
    let id = start;
    for (let hop = redirects.get(id); hop; hop = redirects.get(id)) {
      if (passed.has(id)) return start;
      passed.add(id);
      if (hop.page.error) givenUpAt ??= id;
      id = hop.to;
    }
    return givenUpAt ?? id;
  }

  /** For a redirect: whether it never arrives, and if so whether it comes back to itself or only leads into a loop. */
  loopAt(start: number): 'circle' | 'entry' | null {
    const passed = new Set<number>();
    let id: number | undefined = start;
    for (; id !== undefined && !passed.has(id); id = this.survey.redirects.get(id)?.to) passed.add(id);
    if (id === undefined) return null;
    return id === start ? 'circle' : 'entry';
  }

  /** Every stored URL that has been reached, also those that are reached meanwhile. */
  async *pages(): AsyncGenerator<PageRow> {
    for (let at = 0; at < this.order.length; ) {
      const ids = this.order.slice(at, at + PAGES_AT_ONCE);
      at += ids.length;
      yield* this.table.pages(ids);
      // libsql frees what a query used only when the event loop turns.
      await setImmediate();
    }
  }

  private reach(id: number): void {
    if (this.is(id, Mark.reached)) return;
    this.marks[id] |= Mark.reached;
    this.order.push(id);
  }

  private visit(page: PageRow, followsLinks: boolean): void {
    this.marks[page.id] |= Mark.stored;
    const redirect = this.survey.redirects.get(page.id);
    if (redirect) this.reach(redirect.to);
    for (const reference of page.references) {
      const [target, role] = [this.targets[reference], ROLES[this.roles[reference]]];
      this.used[reference] = 1;
      if (target === NOWHERE) continue;
      const isFollowed = followsLinks || role === 'asset';
      if (isFollowed) this.reach(target);
      const destination = isFollowed ? this.destinationOf(target) : target;
      if (page.isSitemap) this.marks[destination] |= Mark.inSitemap;
      else if (role !== 'listing' && destination !== page.id) this.marks[destination] |= Mark.linked;
    }
  }
}
