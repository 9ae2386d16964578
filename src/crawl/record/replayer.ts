import { scanDocument } from '../../scan/document.ts';
import type { Entry } from '../../store/batch.ts';
import { unpackPlace } from '../../store/rows.ts';
import type { Context } from '../context.ts';
import { nextHop } from '../redirects.ts';
import type { Links, Source } from './links.ts';
import type { Outbox } from './outbox.ts';

const REPLAYS_AT_ONCE = 200;

/** Follows the links of archived pages again, with no request, when a page's depth has fallen or the rules have widened. */
export class Replayer {
  /** The store may have pages that wait for this. */
  wanted = true;

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly outbox: Outbox,
  ) {}

  /** The marks are cleared by the next commit, which must come before the next call. Returns whether there were any. */
  async replay(): Promise<boolean> {
    const { store, tenure, rules, clock } = this.context;
    for (const origin of this.links.widened) {
      await store.rework({ task: 'replay', origin }, clock.now());
      this.links.widened.delete(origin);
    }
    const entries = await store.dueReplays(REPLAYS_AT_ONCE, tenure.partitions());
    this.wanted = entries.length > 0;
    // The rules that widened were stored before these marks.
    if (this.wanted) await rules.catchUp(store);
    for (const entry of entries) {
      if (this.outbox.fullness >= 1) break;
      const { id = 0, copyOf = null } = entry.previous ?? {};
      const source: Source = { entry, id, duplicate: copyOf !== null, discoveries: [], rules: [] };
      await this.follow(source);
      this.outbox.replayed(entry, source.discoveries, source.rules);
    }
    return this.wanted;
  }

  private async follow(source: Source): Promise<void> {
    const { url, previous }: Entry = source.entry;
    const { settings, readBack, notify } = this.context;
    if (previous?.redirect) {
      const hop = nextHop(source.entry, previous.redirect);
      if ('link' in hop && !hop.returns) this.links.followRedirect(source, hop);
    }
    if (!previous?.status || previous.status >= 300 || /^(image|video|audio|font)\//.test(previous.contentType ?? '')) return;
    const [record, original, rendered] = [previous.record, previous.original, previous.rendered].map(unpackPlace);
    const content = await readBack({ record, original, rendered }).catch(() => {
      notify('replay', `The archive lacks ${url}, so its links cannot be followed again. "dragline check" names the damage.`);
      return null;
    });
    if (!content) return;
    const { 'content-encoding': _unpacked, ...headers } = content.headers;
    const { assets, userAgent: agent } = settings;
    const maxSize = Math.max(settings.maxSize, content.body.length);
    this.links.followAll(source, scanDocument({ url, headers, body: content.body, maxSize, assets, agent }));
  }
}
