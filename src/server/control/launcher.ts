// The crawl that the dashboard starts has a process of its own, so that neither can hold up or bring down the other.
import { type ChildProcess, fork } from 'node:child_process';
import type { CrawlOptions } from '../../api/options.ts';
import { builtFile } from '../../base/built.ts';
import { DraglineError, UsageError } from '../../base/errors.ts';
import type { Place } from '../../corpus/corpus.ts';

/** It is sent as a message, since a command line would show the database's password to every user of the machine. */
export interface Order {
  urls: string[];
  options: CrawlOptions & Place;
  namesSeeds: boolean;
}

export type Report = 'started' | { fault: string; usage: boolean };

export class Launcher {
  private run: { child: ChildProcess; ended: Promise<void> } | undefined;

  get isRunning(): boolean {
    return this.run !== undefined;
  }

  /** Resolves once the seeds and options are stored. */
  start(order: Order): Promise<void> {
    if (this.run) throw new UsageError('The crawl is already running.');
    // In a group of its own, it does not hear the terminal's Ctrl-C. It stops when its channel closes, however this process ends.
    const child = fork(builtFile('launched.worker.js'), { execArgv: [], detached: true, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const ended = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve())).then(() => {
      this.run = undefined;
    });
    this.run = { child, ended };
    child.send(order);
    return new Promise((resolve, reject) => {
      let failure = new DraglineError('The crawl ended before it had started.');
      child.on('message', (report: Report) => {
        if (report === 'started') resolve();
        else failure = new (report.usage ? UsageError : DraglineError)(report.fault);
      });
      void ended.then(() => reject(failure));
    });
  }

  stop(): void {
    if (this.run?.child.connected) this.run.child.disconnect();
  }

  async close(): Promise<void> {
    this.stop();
    await this.run?.ended;
  }
}
