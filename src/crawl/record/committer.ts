import type { Batch, Receipt } from '../../store/batch.ts';
import type { Context } from '../context.ts';
import type { Gate } from '../hosts/gate.ts';
import type { Sites } from '../hosts/sites.ts';
import type { Budget } from '../send/budget.ts';
import { Copies } from './copies.ts';
import type { Draft, Outbox } from './outbox.ts';
import type { Scribe } from './scribe.ts';

/**
 * A commit: append to the archive, sync it, then record the outcomes, the new URLs and the archive's length in one transaction.
 * Whatever stops it part of the way, the store still describes a prefix of the archive. If the database is away,
 * calling `commit` again goes on from the step that failed.
 */
export class Committer {
  /** The id of the last version that has been committed. */
  lastVisit: number;
  private number: number;
  private taken: Draft | null = null;
  private written: Batch | null = null;

  constructor(
    private readonly context: Context,
    private readonly parts: { outbox: Outbox; scribe: Scribe; sites: Sites; gate: Gate; budget: Budget },
  ) {
    this.number = context.tenure.writer.batch;
    this.lastVisit = context.tenure.writer.lastVisit;
  }

  get isUnfinished(): boolean {
    return this.taken !== null || this.written !== null;
  }

  async commit(): Promise<Receipt> {
    const { store, clock } = this.context;
    const { sites, budget } = this.parts;
    this.written ??= await this.write();
    const batch = this.written;
    const receipt = await store.commit(batch, clock.now());
    this.written = null;
    this.number = batch.number;
    this.lastVisit = batch.lastVisit;
    for (const { entry } of batch.outcomes ?? []) {
      sites.get(entry.origin)?.out.delete(entry.key);
      budget.committed(entry);
    }
    return receipt;
  }

  private async write(): Promise<Batch> {
    const { store, archive, tenure } = this.context;
    const { outbox, scribe, gate, budget } = this.parts;
    this.taken ??= outbox.take();
    const draft = this.taken;
    const copies = new Copies(await store.versionsByBand(draft.fetched.flatMap(({ bands }) => bands)));
    // Another node may have the lease by now, and may have sealed our files.
    tenure.check();
    this.taken = null;
    scribe.write(draft, copies);

    const { outcomes, discoveries, replayed, hosts, lessons, rules } = draft;
    for (const site of draft.settling) {
      if (site.head.length === 0) hosts.set(site.origin, { ...hosts.get(site.origin), settleFrom: budget.firstLane });
      const lesson = site.yield.save();
      if (lesson !== null) lessons.push({ subject: site.origin, topic: 'yield', lesson });
    }
    for (const { domain, saved } of gate.domains.takeChanges()) lessons.push({ subject: domain, topic: 'domain', lesson: saved });
    const position = { writer: tenure.writer, number: this.number + 1, lastVisit: scribe.lastVisit, files: await archive.sync() };
    return { ...position, outcomes, discoveries, replayed, hosts, lessons, rules, bands: copies.taken };
  }
}
