import type { createLogUpdate } from 'log-update';
import { placeFlags } from '../../api/place-flags.ts';
import { describePauses } from '../../api/run-state.ts';
import type { Session } from '../../api/session.ts';
import { TimeLeft } from '../../api/time-left.ts';
import { formatCount, formatDuration, formatSize, plural } from '../../base/units.ts';
import type { Place } from '../../corpus/corpus.ts';
import { busyHosts } from '../../store/hosts.ts';
import type { Status } from '../../store/reader.ts';
import { readCounters } from '../../store/status.ts';
import { tell, warn, withBar } from '../output.ts';

const RATE_WINDOW = 15_000;
const LOOK_AT_HOSTS_EVERY = 1000;
/** The delay is worth a word when the crawl has taken this long, or will. */
const SLOW_CRAWL = 5000;

/** They are no pages, so the status does not count them, and they can take longer than all the pages. */
async function linksToCheck({ crawl, run }: Session): Promise<number> {
  return run.settings.checkLinks ? ((await readCounters(crawl.store.database)).get('check queued') ?? 0) : 0;
}

/** A live display on a terminal, and a line every few seconds elsewhere. */
export class Progress {
  private display: ReturnType<typeof createLogUpdate> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private samples: { at: number; done: number }[] = [];
  private hinted = false;
  private hostsTimer: NodeJS.Timeout | undefined;
  private readonly timeLeft = new TimeLeft();
  private pauses: string | null = null;

  constructor(private readonly place: Place) {}

  async start(session: Session): Promise<void> {
    if (process.stderr.isTTY) this.display = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
    const began = Date.now();
    // While the database is away there is nothing new to show, and the loop says why.
    const tick = (): Promise<void> =>
      Promise.all([session.crawl.store.status(), linksToCheck(session)]).then(
        ([status, links]) => this.show(session, status, links, began),
        () => {},
      );
    this.timer = setInterval(tick, this.display ? 250 : 5000);
    this.hostsTimer = setInterval(() => this.lookAtHosts(session).catch(() => {}), LOOK_AT_HOSTS_EVERY);
    await tick();
  }

  stop(): void {
    clearInterval(this.timer);
    clearInterval(this.hostsTimer);
    this.timer = undefined;
    this.display?.clear();
  }

  say(message: string): void {
    this.display?.clear();
    tell(message);
  }

  warn(message: string): void {
    this.display?.clear();
    warn(message);
  }

  /** Says once that the delay is what makes the crawl take `duration`, if that is long. */
  explainPace({ settings: { delay, concurrency }, activity }: Session['run'], duration: number): void {
    if (this.hinted || delay < 250 || duration < SLOW_CRAWL || activity.responses < 2 || activity.inFlight >= concurrency / 2) return;
    this.hinted = true;
    this.say(`The polite delay of ${formatDuration(delay)} sets this pace. For a site of your own, add --delay 0 --connections 8.`);
  }

  private async lookAtHosts({ crawl: { store }, run }: Session): Promise<void> {
    this.timeLeft.observe(await busyHosts(store.database), run.settings, Date.now());
    const pauses = run.rules?.paused.size ? await describePauses(store) : null;
    if (!this.timer || pauses === this.pauses) return;
    this.pauses = pauses;
    this.say(pauses ? `${pauses}. To lift that: dragline unpause${placeFlags(this.place)}` : 'No paused host holds the crawl up any more.');
  }

  private show({ run }: Session, status: Status, links: number, began: number): void {
    const { maxPages, maxTime, delay, continuous } = run.settings;
    const now = Date.now();
    const done = status.fetched + status.failed;
    this.samples = [...this.samples.filter(({ at }) => now - at < RATE_WINDOW + 2 * delay), { at: now, done }];
    const [first] = this.samples;
    if (!this.timer || (first.at === now && !this.display)) return;
    const rate = (1000 * (done - first.done)) / Math.max(1, now - first.at);
    const allowed = (maxPages ?? Number.POSITIVE_INFINITY) - done;
    const left = Math.max(0, Math.min(status.queued, allowed));
    const estimate = continuous ? null : this.timeLeft.estimate({ rate, queued: status.queued, allowed });
    const time = Math.min(estimate ?? Number.POSITIVE_INFINITY, began + (maxTime ?? Number.POSITIVE_INFINITY) - now);

    const errors = status.failed + Object.entries(status.statuses).reduce((sum, [code, n]) => sum + (/^4(?!29)/.test(code) ? n : 0), 0);
    const line = [
      `${formatCount(status.fetched)} fetched`,
      `${rate < 10 ? rate.toFixed(1) : formatCount(rate)} pages/s`,
      `${formatCount(status.queued)} queued`,
      ...(links > 0 ? [`${plural(links, 'outside link')} to check`] : []),
      ...(this.pauses ? [this.pauses] : []),
      `${formatCount(errors)} errors`,
      formatSize(status.bytes),
      ...(time > 0 && Number.isFinite(time) ? [`${formatDuration(Math.max(1000, time))} left`] : []),
    ].join(' · ');

    const isUndelayed = !run.settings.loopbackDelay && rate * delay > 1000;
    if (rate > 0 && left > 0 && !isUndelayed) this.explainPace(run, now - began + (1000 * left) / rate);
    if (this.display) this.display(withBar(line, done / Math.max(1, done + left)));
    else tell(line);
  }
}
