// What a run leaves in the store for those who watch it, and how they ask it to stop.
import { randomUUID } from 'node:crypto';
import { messageOf } from '../base/errors.ts';
import type { Ending } from '../crawl/loop.ts';
import { StoreUnavailable } from '../store/database.ts';
import type { Store } from '../store/store.ts';

const LOOK_EVERY = 500;

/** A run that was killed has neither an ending nor an error. In a cluster, it is that of the last node to start or end. */
export interface LastRun {
  ending?: Ending;
  error?: string;
}

export const lastRunOf = (store: Store): Promise<LastRun | null> => store.recall('last run');

/** Every process that is crawling now stops. One that starts later does not, since it heeds only a change of the value. */
export const requestStop = (store: Store): Promise<void> => store.remember('stop', randomUUID());

export class RunRecord {
  private constructor(
    private readonly store: Store,
    private readonly earlierRequest: string | null,
  ) {}

  static async open(store: Store): Promise<RunRecord> {
    return new RunRecord(store, await store.recall('stop'));
  }

  /** Notes how `run` ends, and meanwhile calls `stop` if that is requested. */
  async keep(run: () => Promise<Ending>, stop: () => void): Promise<Ending> {
    let timer: NodeJS.Timeout | undefined = setTimeout(async () => {
      const request = await this.store.recall('stop').catch(() => this.earlierRequest);
      if (request === this.earlierRequest) timer?.refresh();
      else if (timer) stop();
    }, LOOK_EVERY).unref();
    try {
      await this.note({});
      const ending = await run();
      await this.note({ ending });
      return ending;
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) await this.note({ error: messageOf(error) });
      throw error;
    } finally {
      clearTimeout(timer);
      timer = undefined;
    }
  }

  /** The loop deals with a store that is full or away, so a note that is lost must not end the run. */
  private note(run: LastRun): Promise<void> {
    return this.store.remember('last run', run).catch(() => {});
  }
}
