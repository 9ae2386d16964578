import type { Clock } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import type { ArchivedRecords } from '../../corpus/content.ts';
import type { Content } from '../../corpus/corpus.ts';
import { scanDocument } from '../../scan/document.ts';
import { placesOf, type VisitRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { Settings } from '../options/table.ts';
import { nextHop } from '../policy/redirects.ts';
import type { Rules } from '../policy/rules.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { Batch } from './batch.ts';
import type { LinkFollower, Source } from './link-follower.ts';

const REPLAYS_AT_ONCE = 200;
/** Other processes mark pages too, and tell nobody. */
const LOOK_EVERY = 250;
const MEDIA = /^(image|video|audio|font)\//;
const TEXT = /^text\/|xml$|script$|gzip$/;
const LARGE_BODY = 50e6;

interface Needs {
  settings: Settings;
  clock: Clock;
  store: Store;
  rules: Rules;
  frontier: Pick<Frontier, 'dueReplays'>;
  traps: Pick<TrapDetector, 'revived'>;
  links: LinkFollower;
  readBack(records: ArchivedRecords): Promise<Content | null>;
  notify(topic: string, message: string): void;
}

/** Follows the links of archived pages again, with no request, when a page's depth has fallen or the rules have widened. */
export class Replayer {
  private lookAt = 0;

  constructor(private readonly needs: Needs) {}

  /** Some page has been marked in the store. */
  expectWork(): void {
    this.lookAt = 0;
  }

  /** Pages stay marked until their replay is committed, so it does nothing while the batch holds any. */
  async replayInto(batch: Batch): Promise<void> {
    const { store, clock, rules, frontier, links, traps } = this.needs;
    for (const origin of traps.revived) {
      await store.rework({ task: 'reconsider', reasons: ['trap'], origin }, clock.now());
      traps.revived.delete(origin);
    }
    if (batch.hasReplays || (clock.now() < this.lookAt && links.widened.size === 0)) return;
    for (const origin of links.widened) {
      await store.rework({ task: 'replay', origin }, clock.now());
      links.widened.delete(origin);
    }
    const entries = await frontier.dueReplays(REPLAYS_AT_ONCE);
    this.lookAt = entries.length > 0 ? 0 : clock.now() + LOOK_EVERY;
    // The rules that widened were stored before these marks.
    if (entries.length > 0) await rules.catchUp(store);
    for (const entry of entries) {
      if (batch.fullness >= 1) break;
      const findings = { discoveries: [], rules: [] };
      const { previous } = entry;
      if (previous) await this.follow({ entry, id: previous.id, duplicate: previous.copyOf !== null, findings }, previous);
      batch.addReplay(entry, findings);
    }
  }

  private async follow(source: Source, version: VisitRow): Promise<void> {
    const { settings, links } = this.needs;
    const hop =
      version.redirect === null || version.error === 'login' ? null : nextHop(source.entry, version.redirect, Number(version.status));
    if (hop && 'link' in hop && !hop.returns) links.followRedirect(source, hop);
    if (version.status === null || version.status >= 300 || MEDIA.test(version.contentType ?? '')) return;
    const isLargeDownload = Number(version.bytes) > LARGE_BODY && !TEXT.test(version.contentType ?? '');
    if (isLargeDownload) return;
    const content = await this.contentOf(version);
    if (!content) return;
    const { 'content-encoding': _decompressed, ...headers } = content.headers;
    const { assets, userAgent: agent } = settings;
    const maxSize = Math.max(settings.maxSize, content.body.length);
    const linkTexts = settings.lookFor.length > 0;
    const wanted = { maxSize, assets, linkTexts, routes: settings.render !== 'never', agent };
    links.followLinks(source, scanDocument({ url: source.entry.url, headers, body: content.body, ...wanted }));
  }

  private async contentOf(version: VisitRow): Promise<Content | null> {
    const { readBack, notify } = this.needs;
    try {
      const content = await readBack({ ...placesOf(version), truncated: version.truncated === 1 });
      return content && { ...content };
    } catch (error) {
      notify('replay', `The links of ${version.url} cannot be followed again. ${messageOf(error)}`);
      return null;
    }
  }
}
