import type { HostChange, Receipt, TouchedHost } from './batch.ts';
import { batchOf, type Sql } from './database.ts';
import { type LockedHosts, lockHosts, writeHosts } from './host-locks.ts';
import { firstDue } from './queue.ts';
import { type HostRow, URLS, type UrlRow } from './rows.ts';

interface Account {
  host: TouchedHost;
  isNew: boolean;
  changed: boolean;
  stored: ReadonlyMap<string, UrlRow>;
  edited: Map<string, UrlRow>;
}

/** The counters of changes that come from no crawling node, such as `add`. */
export const OUTSIDER = -1;

const NO_ROWS: Account['stored'] = new Map();

/**
 * The one way in which URLs change: lock their hosts, read their rows, edit those in memory, and write back what differs.
 * Counters and each host's due time follow from the difference, so they cannot drift. A URL is only ever written under
 * its host's lock, and hosts are locked in order, so overlapping batches neither race nor deadlock.
 */
export class Ledger {
  private readonly accounts = new Map<string, Account>();
  private readonly counts = new Map<string, number>();

  private constructor(private readonly sql: Sql) {}

  /** `keys` holds, for each origin, the keys that may be edited. Origins that are new get their rows. */
  static async open(sql: Sql, keys: Map<string, string[]>): Promise<Ledger> {
    const ledger = new Ledger(sql);
    if (keys.size > 0) await ledger.read(keys);
    return ledger;
  }

  private async read(keys: Map<string, string[]>): Promise<void> {
    const { sql } = this;
    const { stored, created } = await lockHosts(sql, [...keys.keys()]);
    this.count('hosts', created.length);
    for (const host of created) this.openAccount(host, NO_ROWS, true);

    const rowsOfHost = new Map<number, Map<string, UrlRow>>();
    const wanted: [number, string][] = [];
    for (const host of stored) {
      const rows = new Map<string, UrlRow>();
      rowsOfHost.set(host.id, rows);
      this.openAccount(host, rows, false);
      for (const key of new Set(keys.get(host.origin))) wanted.push([host.id, key]);
    }
    if (wanted.length === 0) return;
    const rows = await URLS.read(
      sql,
      'u',
      `FROM ${batchOf(sql, '$1', { host: 'bigint', key: 'text' })} b CROSS JOIN urls u
       WHERE u.host = b.host AND u.key = b.key`,
      JSON.stringify(wanted),
    );
    for (const row of rows) rowsOfHost.get(row.host)?.set(row.key, row);
  }

  private openAccount(host: HostRow, stored: Account['stored'], isNew: boolean): void {
    this.accounts.set(host.origin, { host: Object.assign(host, { gained: 0 }), isNew, changed: isNew, stored, edited: new Map() });
  }

  private account(origin: string): Account {
    const account = this.accounts.get(origin);
    if (!account) throw new Error(`The ledger was not opened for ${origin}.`);
    return account;
  }

  hostId(origin: string): number {
    return this.account(origin).host.id;
  }

  get(origin: string, key: string): UrlRow | undefined {
    const { edited, stored } = this.account(origin);
    return edited.get(key) ?? stored.get(key);
  }

  put(origin: string, row: UrlRow): void {
    const { edited, stored } = this.account(origin);
    if (row !== stored.get(row.key)) edited.set(row.key, row);
  }

  count(name: string, amount: number): void {
    if (amount !== 0) this.counts.set(name, (this.counts.get(name) ?? 0) + amount);
  }

  private tally(host: HostRow, row: UrlRow, sign: number): void {
    if (row.state === 'queued') host.queued += sign;
    if (row.state === 'fetched') host.fetched += sign;
    if (row.kind === 'page' && row.asked) this.count('asked', sign);
    // The first case is nearly every row, and building its name would cost more than the rest of this function.
    if (row.kind === 'page' && row.state === 'queued') this.count('page queued', sign);
    else this.count(`${row.kind} ${row.state}${row.state === 'failed' || row.state === 'skipped' ? ` ${row.reason}` : ''}`, sign);
  }

  /** Writes everything. Counters are kept by `writer`, so that nodes do not wait for each other's. */
  async close(writer: number, hostChanges: Map<string, HostChange> = new Map()): Promise<Receipt> {
    const added: UrlRow[] = [];
    const altered: UrlRow[] = [];
    for (const account of this.accounts.values()) {
      const { host, stored, edited } = account;
      for (const row of edited.values()) {
        const before = stored.get(row.key);
        if (before) this.tally(host, before, -1);
        this.tally(host, row, 1);
        if (row.due !== null && (row.due !== before?.due || row.lane !== before.lane)) {
          host.due = Math.min(host.due ?? row.due, row.due);
          host.gained = Math.max(host.gained, row.lane);
        }
        account.changed = true;
        (before ? altered : added).push(row);
      }
    }
    await URLS.upsert(this.sql, altered);
    await URLS.insert(this.sql, added);
    await this.settleHosts(hostChanges);
    if (this.counts.size > 0) {
      await this.sql.run(
        `INSERT INTO counters SELECT * FROM ${batchOf(this.sql, '$1', { writer: 'int', name: 'text', value: 'bigint' })} b WHERE true
         ORDER BY b.name ON CONFLICT (writer, name) DO UPDATE SET value = counters.value + excluded.value`,
        JSON.stringify([...this.counts].map(([name, amount]) => [writer, name, amount])),
      );
    }
    return { hosts: [...this.accounts.values()].map(({ host }) => host), replays: altered.some((row) => row.replay === 1) };
  }

  private async settleHosts(changes: Map<string, HostChange>): Promise<void> {
    const settling: [HostRow, number][] = [];
    for (const [origin, { settleFrom, ...fields }] of changes) {
      const account = this.account(origin);
      Object.assign(account.host, fields);
      account.changed = true;
      if (settleFrom !== undefined) settling.push([account.host, settleFrom]);
    }
    const dues = await firstDue(
      this.sql,
      settling.map(([host, lane]) => [host.id, lane]),
    );
    for (const [host] of settling) host.due = dues.get(host.id) ?? null;

    const hosts: LockedHosts = { stored: [], created: [] };
    for (const { host, isNew, changed } of this.accounts.values()) {
      if (!changed) continue;
      if (host.due !== null) host.due = Math.max(host.due, host.notBefore);
      (isNew ? hosts.created : hosts.stored).push(host);
    }
    await writeHosts(this.sql, hosts);
  }
}
