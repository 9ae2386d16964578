import { packConversion } from '../../archive/records.ts';
import { messageOf } from '../../base/errors.ts';
import type { Exchange } from '../../net/client.ts';
import type { Fetch } from '../../render/fetching.ts';
import { NoBrowser, needsBrowser } from '../../render/needs-browser.ts';
import type { Renderer } from '../../render/renderer.ts';
import { decompressBody } from '../../scan/decompress.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import { StoreUnavailable } from '../../store/database.ts';
import type { Subresources } from '../frontier/frontier.ts';
import type { Download, LoopHandle } from '../frontier/task.ts';
import type { Settings } from '../options/table.ts';
import type { ParseResult } from '../parse/parse.ts';
import { Abandoned } from '../policy/failures.ts';

export type Rendering = { facts: Facts; record: Uint8Array[] } | { error: string };

interface Needs {
  settings: Settings;
  renderer: Renderer;
  subresources: Subresources;
  loop: LoopHandle;
}

/** Runs fetched pages in Chromium, whose own requests all go through the frontier. */
export class Browser {
  /** Pages that are in the browser, or wait for a tab. */
  pending = 0;

  constructor(private readonly needs: Needs) {}

  /** Null for a page that needs no browser. Throws `Abandoned` if the page is to stay due. */
  async render(download: Download, parsed: ParseResult): Promise<Rendering | null> {
    if (!this.isWanted(download, parsed)) return null;
    const { settings, subresources, loop } = this.needs;
    const { origin } = download.entry;
    // What is rendered without some of its requests, through no fault of the site's, is not the page.
    let starved = false;
    const fetch: Fetch = (request) =>
      subresources.fetch({ ...request, maxSize: settings.maxSize }, origin).catch((error) => {
        starved ||= subresources.hasLeft(origin) || error instanceof StoreUnavailable;
        throw error;
      });

    if (loop.isStopping()) throw new Abandoned();
    this.pending++;
    try {
      const rendering = await this.runPage(download.exchange, fetch);
      if (!starved) return rendering;
    } catch (error) {
      if (error instanceof NoBrowser) loop.abort(error);
      if (!starved && !loop.isStopping()) return { error: messageOf(error) };
    } finally {
      this.pending--;
    }
    throw new Abandoned();
  }

  private isWanted({ entry, exchange }: Download, { facts, blockPage }: ParseResult): boolean {
    const isHtmlPage = entry.kind === 'page' && exchange.status === 200 && facts.format === 'html' && !blockPage;
    return isHtmlPage && (this.needs.settings.render === 'always' || needsBrowser(facts));
  }

  private async runPage({ url, status, headers, body: sent, startedAt }: Exchange, fetch: Fetch): Promise<Rendering> {
    const { maxSize, assets, userAgent: agent, compress } = this.needs.settings;
    const { body } = decompressBody(sent, headers['content-encoding'], maxSize, headers['content-type']);
    const html = await this.needs.renderer.render({ url, status, headers, body }, fetch);
    const renderedHeaders = { 'content-type': 'text/html; charset=utf-8', 'x-robots-tag': headers['x-robots-tag'] ?? '' };
    return {
      facts: scanDocument({
        url,
        headers: renderedHeaders,
        body: html,
        maxSize,
        assets,
        agent,
        linkTexts: this.needs.settings.lookFor.length > 0,
      }),
      record: packConversion({ url, date: startedAt, html }, { compress: compress === 'gzip' }),
    };
  }
}
