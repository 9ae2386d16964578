// Views run on threads of their own, each with its own connection, so that no request holds up a crawl.
// There are several, so that lists stay quick while an index is being built.
import { setTimeout as sleep } from 'node:timers/promises';
import { HTTPException } from 'hono/http-exception';
import type { Piscina } from 'piscina';
import { DraglineError, UsageError } from '../../base/errors.ts';
import { startThreads } from '../../base/threads.ts';
import type { Place } from '../../corpus/corpus.ts';
import type { Steering } from '../control/steering.ts';
import type { Exporter } from '../downloads/exporter.ts';
import type { Indexes } from './indexes.ts';
import type { Records } from './records.ts';
import type { Lessons } from './teach/lessons.ts';

export type Department = 'records' | 'indexes' | 'steering' | 'lessons' | 'exporter';
export type Job = { method: string; args: unknown[] } | 'close';
export type Outcome = { value: unknown } | { fault: string; usage: boolean };

type Methods<Target> = { [Name in keyof Target]: Target[Name] extends (...args: never[]) => Promise<unknown> ? Target[Name] : never };
type Caller<Target> = <Name extends keyof Target & string>(
  method: Name,
  ...args: Parameters<Methods<Target>[Name]>
) => ReturnType<Methods<Target>[Name]>;

const MOST_WAITING = 64;
/** An index survives being stopped at any point, so one that is half built is not waited for. */
const TIME_TO_CLOSE = 1000;

class Thread {
  private pool: Promise<Piscina> | undefined;
  private waiting = 0;

  constructor(
    private readonly place: Place,
    private readonly department: Department,
  ) {}

  readonly call = async (method: string, ...args: unknown[]): Promise<unknown> => {
    if (this.waiting >= MOST_WAITING) throw new HTTPException(503, { message: 'Too many requests are waiting. Try again shortly.' });
    this.waiting++;
    try {
      this.pool ??= this.start();
      const outcome: Outcome = await (await this.pool).run({ method, args } satisfies Job);
      if ('value' in outcome) return outcome.value;
      throw new (outcome.usage ? UsageError : DraglineError)(outcome.fault);
    } finally {
      this.waiting--;
    }
  };

  async close(): Promise<void> {
    const pool = await this.pool;
    if (!pool) return;
    await Promise.race([pool.run('close' satisfies Job).catch(() => {}), sleep(TIME_TO_CLOSE, null, { ref: false })]);
    await pool.destroy();
  }

  private start(): Promise<Piscina> {
    return startThreads('views.worker.js', {
      threads: 1,
      tasksEach: MOST_WAITING + 1,
      workerData: { place: this.place, department: this.department },
      // The thread's sockets and timers must go on between jobs.
      atomics: 'disabled',
      niceIncrement: this.department === 'indexes' || this.department === 'exporter' ? 5 : 0,
    });
  }
}

/** Calls the methods of each department across threads. Each thread starts with its first call. */
export class Views {
  readonly records: Caller<Records>;
  readonly indexes: Caller<Indexes>;
  readonly steering: Caller<Steering>;
  readonly lessons: Caller<Lessons>;
  readonly exporter: Caller<Exporter>;
  private readonly threads: Thread[];

  constructor(place: Place) {
    this.threads = (['records', 'indexes', 'steering', 'lessons', 'exporter'] as const).map((department) => new Thread(place, department));
    this.records = this.threads[0].call as Caller<Records>;
    this.indexes = this.threads[1].call as Caller<Indexes>;
    this.steering = this.threads[2].call as Caller<Steering>;
    this.lessons = this.threads[3].call as Caller<Lessons>;
    this.exporter = this.threads[4].call as Caller<Exporter>;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }
}
