import type { Clock } from '../../base/clock.ts';
import type { FetchError } from '../../net/errors.ts';
import type { Entry } from '../../store/batch.ts';
import type { Settings } from '../options/table.ts';
import { Abandoned, type Failure, type Remedy, withoutRepeat } from '../policy/failures.ts';
import type { Refusal } from '../policy/reasons.ts';
import { isSentOnce } from '../policy/requests.ts';
import { backoffAfter } from './backoff.ts';
import type { Host } from './host.ts';
import type { HostHealth } from './host-health.ts';
import type { Journal } from './journal.ts';
import type { OutageDetector } from './outage-detector.ts';
import type { LoopHandle } from './task.ts';

/** One try at a queued URL. */
export interface Attempt {
  host: Host;
  entry: Entry;
  startedAt: number;
}

interface Needs {
  settings: Settings;
  clock: Clock;
  loop: LoopHandle;
  journal: Journal;
  health: HostHealth;
  outages: OutageDetector;
}

/** Carries out what the table in policy/failures.ts prescribes for a failed attempt. */
export class Retrier {
  /** Failures whose remedy waits for a probe. */
  pending = 0;

  constructor(private readonly needs: Needs) {}

  /** `error` is what was thrown, if there was no response. With the remedy `record`, the URL is still the caller's to deal with. */
  treat(attempt: Attempt, usual: Failure, error?: unknown): Remedy {
    const { settings, clock, journal, health, outages } = this.needs;
    const { host, entry, startedAt } = attempt;
    const failure = isSentOnce(entry) ? withoutRepeat(usual) : usual;
    const { refusal, doubtHostAfter } = failure;
    if (doubtHostAfter !== undefined) {
      host.health.suspect ||= host.health.backoff.errors >= doubtHostAfter;
      if (error) outages.lastFailure = `${entry.url}: ${refusal.detail}`;
    }
    if (failure.countsAgainstHost && entry.tries === 0) health.pageFailed(host, entry.key, refusal);

    const remedy = entry.tries < settings.retries ? failure.withTriesLeft : failure.onLastTry;
    switch (remedy) {
      case 'retry':
        journal.postpone(entry, clock.now() + backoffAfter(entry.tries + 1), { refusal, asked: true });
        break;
      case 'requeue':
      case 'requeue as tried':
        journal.postpone(entry, (error instanceof Abandoned && error.until) || startedAt, { asked: remedy === 'requeue as tried' });
        break;
      case 'continue':
        journal.postpone(entry, clock.now(), { refusal, asked: true, usesTry: false });
        break;
      case 'end the run':
        this.needs.loop.abort(error);
        break;
      case 'fail':
        journal.fail(entry, refusal, { asked: true });
        break;
      case 'fail if host lives':
        this.track(this.failIfHostLives(attempt, refusal));
        break;
      case 'blame host':
        journal.postpone(entry, startedAt, { asked: false });
        this.track(health.hostFailed(host, error as FetchError, startedAt));
        break;
    }
    return remedy;
  }

  private async failIfHostLives({ host, entry, startedAt }: Attempt, refusal: Refusal): Promise<void> {
    const { journal, health } = this.needs;
    if (await health.livesDespiteLoss(host, startedAt)) return journal.fail(entry, refusal, { asked: true });
    host.health.suspect = true;
    journal.postpone(entry, startedAt, { refusal, asked: true });
  }

  private track(work: Promise<void>): void {
    const { loop } = this.needs;
    this.pending++;
    work
      .catch((error) => error instanceof Abandoned || loop.abort(error))
      .finally(() => {
        this.pending--;
        loop.wake();
      });
  }
}
