import { messageOf } from '../../base/errors.ts';
import { backoffAfter } from '../../frontier/backoff.ts';
import type { Exchange } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import type { Entry, Refusal } from '../../store/batch.ts';
import type { Context } from '../context.ts';
import { Abandoned, type Errand, type Site } from '../hosts/site.ts';
import type { Sites } from '../hosts/sites.ts';
import type { Troubles } from '../hosts/troubles.ts';
import { PluginError } from '../plugins.ts';
import type { Outbox } from '../record/outbox.ts';
import type { Browser } from './browser.ts';

const SITEMAP_SIZE = 50 * 2 ** 20;
/** After this many pages in a row have failed, the host itself is in doubt. */
const LOST_BEFORE_DOUBT = 3;
const ERRORS_BEFORE_DOUBT = 8;

/** One URL's request, from the answer or the failure to its place in the outbox. */
export class Visitor {
  /** Visits under way, and the bytes of those that are being read. */
  busy = 0;
  bytes = 0;

  constructor(
    private readonly context: Context,
    private readonly parts: { sites: Sites; outbox: Outbox; troubles: Troubles; browser: Browser; done(): void },
  ) {}

  async visit(site: Site, entry: Entry, send: (request: Errand['request']) => Promise<Exchange>): Promise<void> {
    const { clock, settings } = this.context;
    const startedAt = clock.now();
    // A seed may turn out to be a sitemap, and only its name can tell before it is fetched.
    const maybeSitemap = entry.kind === 'sitemap' || (entry.notes.seed !== undefined && /sitemap|\.xml(\.gz)?$/i.test(entry.key));
    const maxSize = maybeSitemap ? SITEMAP_SIZE : settings.maxSize;
    this.busy++;
    try {
      const exchange = await send({ url: entry.url, headers: this.conditions(entry), maxSize, anonymous: entry.notes.anonymous });
      if (site.failures > 0) this.parts.troubles.recovered(site);
      if (!this.retries(site, entry, exchange)) await this.read(site, entry, exchange, maxSize);
    } catch (error) {
      await this.failed(site, entry, error, startedAt).catch((fault) => fault instanceof Abandoned || this.context.abort(fault));
    } finally {
      this.busy--;
      this.parts.done();
    }
  }

  private conditions({ previous, state }: Entry): Record<string, string> | undefined {
    // What a browser draws can change while the page's own bytes do not.
    if (state !== 'fetched' || previous?.status !== 200 || previous.truncated || previous.rendered) return undefined;
    // It may have been stored before --render was given, and a 304 would leave it so.
    if (this.context.renderer && this.context.settings.refresh && previous.contentType?.includes('html')) return undefined;
    const { etag, lastModified } = previous;
    return { ...(etag ? { 'If-None-Match': etag } : {}), ...(lastModified ? { 'If-Modified-Since': lastModified } : {}) };
  }

  /** True if the answer is worth another try, and one is left. */
  private retries(site: Site, entry: Entry, { status, truncated }: Exchange): boolean {
    const cut = truncated === 'time' || truncated === 'disconnect';
    if (status < 500 && status !== 429 && !cut) return false;
    site.suspect ||= site.strain.errors >= ERRORS_BEFORE_DOUBT;
    const detail = cut ? 'the response broke off' : `status ${status}`;
    return this.tryAgain(site, entry, { reason: cut ? (truncated === 'time' ? 'timeout' : 'reset') : 'http', detail });
  }

  private tryAgain(site: Site, entry: Entry, refusal: Refusal): boolean {
    const { clock, settings } = this.context;
    if (entry.tries >= settings.retries) return false;
    this.parts.outbox.postpone(site, entry, clock.now() + backoffAfter(entry.tries + 1), refusal, true);
    return true;
  }

  private async read(site: Site, entry: Entry, exchange: Exchange, maxSize: number): Promise<void> {
    const { settings, readers, renderer } = this.context;
    const { assets, userAgent: agent } = settings;
    const size = exchange.wire.length;
    const job = { exchange, maxSize, assets, agent, compress: settings.compress === 'gzip', chain: entry.notes.chain ?? [] };
    this.bytes += size;
    try {
      const reading = await readers.read(job, renderer !== null);
      const rendering = renderer && entry.kind === 'page' ? await this.parts.browser.render(exchange, reading) : null;
      this.parts.outbox.fetched({ site, entry, exchange, reading, rendering }, size);
    } finally {
      this.bytes -= size;
    }
  }

  private async failed(site: Site, entry: Entry, error: unknown, startedAt: number): Promise<void> {
    const { outbox, troubles, sites } = this.parts;
    if (error instanceof Abandoned) return outbox.postpone(site, entry, this.context.clock.now(), undefined, false);
    if (!(error instanceof FetchError)) {
      return outbox.fail(site, entry, { reason: error instanceof PluginError ? 'plugin' : 'scan', detail: messageOf(error) }, true);
    }
    if (!error.connected && error.reason !== 'protocol') {
      // The request never left, so it is the host that failed, and the URL keeps its tries.
      outbox.postpone(site, entry, startedAt, undefined, false);
      await troubles.hostFailed(site, error, startedAt);
      return sites.update(site);
    }
    // The end of the run has cut it off.
    if (error.reason === 'local') return outbox.postpone(site, entry, startedAt, undefined, true);
    troubles.lastFailure = `${entry.url}: ${error.message}`;
    site.suspect ||= site.strain.errors >= LOST_BEFORE_DOUBT;
    const refusal = { reason: error.reason, detail: error.message };
    if (error.retryable && this.tryAgain(site, entry, refusal)) return;
    if (!error.retryable || (await troubles.isPageAtFault(site, startedAt))) return outbox.fail(site, entry, refusal, true);
    site.suspect = true;
    outbox.postpone(site, entry, startedAt, refusal, true);
  }
}
