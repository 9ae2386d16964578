// The files that the dashboard has ordered. Each is made whole in a temporary folder before it is sent, so that a failure is
// told in words, and never arrives as a file that stops short.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HTTPException } from 'hono/http-exception';
import { messageOf } from '../../base/errors.ts';
import { type Temporary, temporaryFolder } from '../../base/temporary.ts';
import { formatSize } from '../../base/units.ts';
import { Gauge } from './gauge.ts';
import type { Download, Made } from './shapes.ts';

const MOST_AT_ONCE = 3;
const MOST_KEPT = 8;
const FILE_LIFE = 3_600_000;
const TICKET_LIFE = 60_000;
const TIME_TO_UNWIND = 1000;

interface Job {
  name: string;
  folder: Temporary;
  gauge: Gauge;
  ended: Promise<void>;
  outcome?: Pick<Download, 'state' | 'detail' | 'warnings'>;
}

const gone = (): HTTPException => new HTTPException(404, { message: 'That download is no longer kept. Order it again.' });

export class Downloads {
  private readonly jobs = new Map<number, Job>();
  private readonly tickets = new Map<string, number>();
  private lastId = 0;

  /** `make` writes the file that it is given. */
  start(name: string, make: (file: string, gauge: Gauge) => Promise<Made>): number {
    const finished = [...this.jobs].filter(([, { outcome }]) => outcome).map(([id]) => id);
    if (this.jobs.size - finished.length >= MOST_AT_ONCE) {
      throw new HTTPException(503, { message: `${MOST_AT_ONCE} downloads are being made. Wait for one, or cancel it.` });
    }
    if (this.jobs.size >= MOST_KEPT) void this.discard(finished[0]);
    const id = ++this.lastId;
    const [folder, gauge] = [temporaryFolder(), new Gauge()];
    const file = path.join(folder.path, name);
    async function outcome(): Promise<Job['outcome']> {
      try {
        const { contents, warnings } = await make(file, gauge);
        return { state: 'ready', detail: `${contents}, ${formatSize(fs.statSync(file).size)}`, warnings };
      } catch (error) {
        folder.remove();
        return { state: 'failed', detail: messageOf(error), warnings: [] };
      }
    }
    const ended = outcome().then((known) => {
      job.outcome = known;
      setTimeout(() => this.discard(id), FILE_LIFE).unref();
    });
    const job: Job = { name, folder, gauge, ended };
    this.jobs.set(id, job);
    return id;
  }

  list(): Download[] {
    return Array.from(this.jobs, ([id, { name, gauge, outcome }]) => ({
      id,
      name,
      ...(outcome ? { ...outcome, share: null } : { state: 'working', warnings: [], ...gauge.read() }),
    }));
  }

  /** Cancels it, or deletes its file. */
  async discard(id: number): Promise<void> {
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    job?.gauge.cancel();
    await job?.ended;
    job?.folder.remove();
  }

  /** A browser saves a file only by following a link, which cannot carry the token. A ticket stands in for it, once. */
  ticketFor(id: number): string {
    if (this.jobs.get(id)?.outcome?.state !== 'ready') throw gone();
    const ticket = randomUUID();
    this.tickets.set(ticket, id);
    setTimeout(() => this.tickets.delete(ticket), TICKET_LIFE).unref();
    return ticket;
  }

  redeem(ticket: string): { name: string; file: string } {
    const job = this.jobs.get(this.tickets.get(ticket) ?? 0);
    this.tickets.delete(ticket);
    if (!job) throw gone();
    return { name: job.name, file: path.join(job.folder.path, job.name) };
  }

  async close(): Promise<void> {
    const discarded = Promise.all([...this.jobs.keys()].map((id) => this.discard(id)));
    await Promise.race([discarded, sleep(TIME_TO_UNWIND, null, { ref: false })]);
  }
}
