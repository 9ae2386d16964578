import type { Archive } from '../archive/open.ts';
import { Alarm, Signal, systemClock } from '../base/clock.ts';
import type { Writer } from '../store/batch.ts';
import { StoreUnavailable } from '../store/database.ts';
import type { PostgresDatabase } from '../store/postgres/database.ts';
import { type NodeRow, Roster } from '../store/postgres/roster.ts';
import type { Store } from '../store/store.ts';
import { archivePrefix, type Lease } from './lease.ts';
import { assignPartitions } from './ring.ts';
import { sealNode } from './sealing.ts';

/** A node sends only during this share of its lease. The rest covers requests on their way, and clocks that run apart. */
const SENDING_SHARE = 0.75;
const BALANCE_EVERY = 2000;

interface Terms {
  name: string;
  lease: number;
  /** When the node's login ended, which counts as a response; 0 if it made none. */
  loggedInAt: number;
}

/**
 * A node's place in the cluster: it renews its lease, and takes and gives up partitions. The live node with the lowest number
 * also fences the dead, seals their files and plans the shares. Any node can, so there is no master to lose.
 */
export class Membership implements Lease {
  readonly prefix: string;
  nodes = 1;
  revision = 0;
  private readonly held = new Map<number, number>();
  private readonly draining = new Set<number>();
  private readonly released = new Set<number>();
  /** By the monotonic clock, counted from before the renewal was sent. */
  private sendUntil = 0;
  /** Nodes that lost the database with us get a whole lease to come back. */
  private connectedSince = performance.now();
  private balanced = { nodes: '', nextAt: 0 };
  private sealing: Promise<void> | undefined;
  private failure: unknown;
  private ended = false;
  private readonly beat = new Signal();
  private readonly alarm = new Alarm(systemClock, () => this.beat.raise());
  private readonly heart: Promise<void>;

  private constructor(
    readonly writer: Writer,
    private readonly roster: Roster,
    private readonly parts: Terms & { store: Store; archive: Archive; connection: PostgresDatabase; notBefore: number },
  ) {
    this.prefix = archivePrefix(parts.store.crawlId, writer);
    this.heart = this.keepBeating();
  }

  static async join(store: Store, archive: Archive, terms: Terms): Promise<Membership> {
    const { name, lease } = terms;
    const database = store.database as PostgresDatabase;
    database.setLease(lease);
    const connection = database.sibling();
    try {
      const roster = new Roster(connection, connection.session, lease);
      const { writer, wait } = await roster.join(name);
      return new Membership(writer, roster, { ...terms, store, archive, connection, notBefore: systemClock.now() + wait });
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  partitions(): number[] {
    return [...this.held.keys()];
  }

  holds(partition: number): boolean {
    return this.held.has(partition);
  }

  heldSince(partition: number): number {
    return this.held.get(partition) ?? systemClock.now();
  }

  maySend(): boolean {
    return performance.now() < this.sendUntil;
  }

  leaving(): number[] {
    return [...this.draining];
  }

  release(partitions: number[]): void {
    for (const partition of partitions) if (this.draining.delete(partition)) this.released.add(partition);
    if (partitions.length > 0) this.beat.raise();
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  /** Gives up the lease, and seals the node's own files. Nothing may be in flight. What fails here is left to the survivors. */
  async leave(): Promise<void> {
    this.ended = true;
    this.beat.raise();
    await this.heart;
    await this.sealing;
    const { store, archive, connection } = this.parts;
    try {
      await connection.exclusively(async () => {
        await this.roster.resign(this.writer);
        await sealNode({ store, archive, roster: this.roster }, { writer: this.writer.id, epoch: this.writer.epoch }, 'stopped');
      });
      await this.sealFenced();
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) throw error;
    } finally {
      await connection.close();
    }
  }

  private sealFenced(): Promise<void> {
    const { store, archive, connection } = this.parts;
    return connection.exclusively(async () => {
      for (const node of await this.roster.nodes())
        if (node.left === null) await sealNode({ store, archive, roster: this.roster }, node, 'lost');
    });
  }

  private async keepBeating(): Promise<void> {
    const pace = Math.min(1000, this.parts.lease / 6);
    while (!this.ended && !this.failure) {
      let settled = false;
      try {
        settled = await this.renew();
      } catch (error) {
        if (!(error instanceof StoreUnavailable)) [this.failure, this.sendUntil] = [error, 0];
      }
      this.alarm.by(systemClock.now() + (settled ? pace : Math.min(pace, 150)));
      await this.beat.wait();
      this.alarm.cancel();
    }
  }

  /** False while partitions are still on their way here. */
  private async renew(): Promise<boolean> {
    const began = performance.now();
    const nodes = await this.roster.renew(this.writer).catch((error) => {
      this.connectedSince = performance.now();
      throw error;
    });
    this.sendUntil = began + this.parts.lease * SENDING_SHARE;
    const live = nodes.filter(({ left }) => left !== null && left > 0);
    this.nodes = Math.max(1, live.length);
    if (live[0]?.writer === this.writer.id) await this.lead(nodes);
    return systemClock.now() >= this.parts.notBefore && this.followTargets();
  }

  private async lead(nodes: NodeRow[]): Promise<void> {
    const { lease } = this.parts;
    const expired = nodes.filter(({ left }) => left !== null && left < 0);
    const overdue = performance.now() - this.connectedSince > lease || this.held.size === 0;
    if (expired.length > 0 && overdue) await this.roster.fenceExpired();

    // Copying a large file takes longer than a lease, so it goes on beside the renewals.
    if (!this.sealing && nodes.some(({ left }) => left === null)) {
      this.sealing = this.sealFenced()
        .catch((error) => {
          if (!(error instanceof StoreUnavailable)) this.failure = error;
        })
        .finally(() => {
          this.sealing = undefined;
        });
    }

    const members = nodes
      .filter((node) => node.left !== null && !(overdue && expired.includes(node)))
      .map(({ epoch }) => epoch)
      .join();
    const began = systemClock.now();
    if (members === this.balanced.nodes && began < this.balanced.nextAt) return;
    const loads = await this.roster.loads();
    await this.roster.retarget((targets, writers) => assignPartitions(targets, writers, loads));
    this.balanced = { nodes: members, nextAt: systemClock.now() + Math.max(BALANCE_EVERY, 50 * (systemClock.now() - began)) };
  }

  private async followTargets(): Promise<boolean> {
    const { id } = this.writer;
    let leases = await this.roster.leasesOf(this.writer);
    const released = [...this.released];
    if (released.length > 0 || leases.some(({ writer }) => writer === null)) {
      await this.roster.exchange(this.writer, released);
      for (const partition of released) this.released.delete(partition);
      leases = await this.roster.leasesOf(this.writer);
    }
    const gains = leases.some(({ part, writer, target }) => writer === id && target === id && !this.held.has(part));
    const freed = gains ? Math.max(this.parts.loggedInAt, await this.roster.lastFreed()) : systemClock.now();
    for (const { part, writer, target } of leases) {
      if (writer !== id || this.draining.has(part) || this.released.has(part) || (target === id && this.held.has(part))) continue;
      if (target === id) {
        this.held.set(part, freed);
      } else {
        this.held.delete(part);
        this.draining.add(part);
      }
      this.revision++;
    }
    return leases.length > 0 && leases.every(({ writer }) => writer === id);
  }
}
