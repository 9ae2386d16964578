import { packConversion } from '../../archive/records.ts';
import { messageOf, UsageError } from '../../base/errors.ts';
import type { Exchange } from '../../net/client.ts';
import type { Fetch } from '../../render/fetching.ts';
import { NoBrowser, needsBrowser } from '../../render/needs-browser.ts';
import type { Renderer } from '../../render/renderer.ts';
import { decompressBody } from '../../scan/decompress.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import { StoreUnavailable } from '../../store/database.ts';
import { hasRoute } from '../../url/route.ts';
import type { Subresources } from '../frontier/frontier.ts';
import type { Download, LoopHandle } from '../frontier/task.ts';
import type { Settings } from '../options/table.ts';
import type { ParseResult } from '../parse/parse.ts';
import { Abandoned } from '../policy/failures.ts';

export type Rendering = { facts: Facts; record: Uint8Array[]; shortfall?: string } | { error: string };

const SHORTFALLS_TOLD = 5;

interface Needs {
  settings: Settings;
  renderer: Renderer;
  subresources: Subresources;
  loop: LoopHandle;
  notify(topic: string, message: string): void;
}

/** Runs fetched pages in Chromium, whose own requests all go through the frontier. */
export class Browser {
  /** Pages that are in the browser, or wait for a tab. */
  pending = 0;
  private shortfalls = 0;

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
      if (error instanceof NoBrowser || error instanceof UsageError) loop.abort(error);
      if (!starved && !loop.isStopping()) return { error: messageOf(error) };
    } finally {
      this.pending--;
    }
    throw new Abandoned();
  }

  private isWanted({ entry, exchange }: Download, { facts, blockPage }: ParseResult): boolean {
    const isHtmlPage = entry.kind === 'page' && exchange.status === 200 && facts.format === 'html' && !blockPage;
    if (!isHtmlPage) return false;
    const { render, click } = this.needs.settings;
    // A page full of text may still have a button for more, and the server knows nothing of a route.
    const scriptsMatter = click.length > 0 || hasRoute(entry.url);
    return render === 'always' || needsBrowser(facts) || (scriptsMatter && facts.scripts > 0);
  }

  private async runPage({ url, status, headers, body: sent, file, startedAt }: Exchange, fetch: Fetch): Promise<Rendering> {
    const { maxSize, assets, userAgent: agent, compress } = this.needs.settings;
    const { body } = decompressBody(file?.readWhole() ?? sent, headers['content-encoding'], maxSize, headers['content-type']);
    const { html, shortfall } = await this.needs.renderer.render({ url, status, headers, body }, fetch);
    if (shortfall) this.tell(url, shortfall);
    const renderedHeaders = { 'content-type': 'text/html; charset=utf-8', 'x-robots-tag': headers['x-robots-tag'] ?? '' };
    return {
      facts: scanDocument({
        url,
        headers: renderedHeaders,
        body: html,
        maxSize,
        assets,
        routes: true,
        agent,
        linkTexts: this.needs.settings.lookFor.length > 0,
      }),
      record: packConversion({ url, date: startedAt, html }, { compress: compress === 'gzip' }),
      shortfall,
    };
  }

  private tell(url: string, shortfall: string): void {
    const topic = `rendering ${Math.min(this.shortfalls++, SHORTFALLS_TOLD)}`;
    const others = 'More rendered pages may lack something. "export pages --fields url,detail" says which, and why.';
    this.needs.notify(topic, this.shortfalls > SHORTFALLS_TOLD ? others : `${url} is stored as it stood: ${shortfall}.`);
  }
}
