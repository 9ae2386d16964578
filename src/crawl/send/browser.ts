import { packConversion } from '../../archive/records.ts';
import { messageOf } from '../../base/errors.ts';
import type { Exchange } from '../../net/client.ts';
import type { Fetch } from '../../render/fetching.ts';
import { NoBrowser, needsBrowser } from '../../render/needs-browser.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import { unpackBody } from '../../scan/unpack.ts';
import { StoreUnavailable } from '../../store/database.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import type { Context } from '../context.ts';
import type { Answer, Errands } from '../hosts/errands.ts';
import type { Preparer } from '../hosts/preparer.ts';
import { Abandoned, type Errand } from '../hosts/site.ts';
import type { Sites } from '../hosts/sites.ts';
import type { Reading } from '../read/reading.ts';

export type Rendering = { facts: Facts; record: Uint8Array[] } | { error: string };

/** Joins the browser to the loop: a page's own requests pass the same rules, robots.txt and politeness as the crawl's. */
export class Browser {
  /** Pages that are in the browser, or wait for a tab. */
  busy = 0;

  constructor(
    private readonly context: Context,
    private readonly parts: { sites: Sites; errands: Errands; preparer: Preparer },
  ) {}

  /** Null for a page that needs no browser. */
  async render(exchange: Exchange, { facts, wall }: Reading): Promise<Rendering | null> {
    const { renderer, settings } = this.context;
    const { url, status, headers, startedAt } = exchange;
    if (!renderer || status !== 200 || wall || facts.format !== 'html' || (settings.render === 'auto' && !needsBrowser(facts))) return null;
    const { maxSize, assets, userAgent: agent } = settings;
    const { origin } = toLink(url);
    let cutShort = false;
    const fetch: Fetch = async (request) => {
      try {
        // Asking the address's next owner would wait for ever: it takes over only when this page is done.
        if (this.hasLeft(origin)) throw new Abandoned();
        return await this.fetch({ ...request, maxSize }, origin);
      } catch (error) {
        cutShort ||= this.hasLeft(origin) || error instanceof StoreUnavailable;
        throw error;
      }
    };
    this.busy++;
    try {
      if (this.parts.errands.closed) throw new Abandoned();
      const { body } = unpackBody(exchange.body, headers['content-encoding'], maxSize, headers['content-type']);
      const html = await renderer.render({ url, status, headers, body }, fetch);
      const drawn = { 'content-type': 'text/html; charset=utf-8', 'x-robots-tag': headers['x-robots-tag'] ?? '' };
      // What was drawn is not the page, which stays due.
      if (cutShort) throw new Abandoned();
      return {
        facts: scanDocument({ url, headers: drawn, body: html, maxSize, assets, agent }),
        record: packConversion({ url, date: startedAt, html }, { compress: settings.compress === 'gzip' }),
      };
    } catch (error) {
      if (error instanceof NoBrowser) this.context.abort(error);
      if (error instanceof NoBrowser || cutShort || this.parts.errands.closed) throw new Abandoned();
      return { error: messageOf(error) };
    } finally {
      this.busy--;
    }
  }

  /** The crawl is stopping, or the host has been paused or is on its way to another node. */
  private hasLeft(origin: string): boolean {
    const { rules, tenure } = this.context;
    const { sites, errands } = this.parts;
    return errands.closed || rules.paused.has(origin) || !tenure.holds(sites.obtain(origin).part);
  }

  private async fetch(request: Errand['request'], pageOrigin: string): Promise<Answer> {
    const { rules, settings, clock, tenure, network } = this.context;
    const { sites, errands, preparer } = this.parts;
    const url = resolveUrl(request.url);
    if (url === null) throw new Error('not an HTTP URL');
    const link = toLink(url);
    const refusal = rules.refusal(link, 'resource', 0);
    if (refusal || rules.paused.has(link.origin)) throw new Error(refusal?.detail ?? 'the host is paused');
    const site = sites.obtain(link.origin);
    const usable = (): boolean => site.parkedUntil <= clock.now() && !(site.verdict && site.verdict.until > clock.now());
    if (!site.isOpen(clock.now()) && usable()) await preparer.prepare(site);
    // Another node's host is judged by that node.
    if (tenure.holds(site.part) || (site.addresses.length === 0 && !network.proxied(url))) {
      if (site.robotsUntil <= clock.now()) throw new Error(site.verdict?.detail ?? `${site.origin} cannot be reached`);
      if (!settings.ignoreRobots && site.robots?.matcher.check(url).allowed === false) throw new Error('robots.txt forbids it');
    }
    return errands.run({ ...request, url }).catch((error) => {
      // The address was handed over while the request waited its turn.
      if (error instanceof Abandoned && !tenure.holds(site.part) && !this.hasLeft(pageOrigin)) return errands.run({ ...request, url });
      throw error;
    });
  }
}
