// Which nodes live and which partitions they hold. One lease, with one epoch, covers all of a node's partitions.
// Expiry goes by the database's clock alone, so the nodes' clocks need not agree.
import { systemClock } from '../../base/clock.ts';
import type { Writer } from '../batch.ts';
import { batchOf, type Database, LeaseLost, type Sql, StoreUnavailable } from '../database.ts';
import { readMeta, writeMeta } from '../meta.ts';
import type { NodeStatus } from '../reader.ts';
import { PARTITIONS } from '../rows.ts';
import { claimWriter } from '../writers.ts';

const NOW = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
/** A node that was killed loses its connections at once, long before its lease. */
const IS_CONNECTED = 'EXISTS (SELECT 1 FROM pg_stat_activity a WHERE a.application_name = n.session)';
const TIMELINE = 'left(pg_walfile_name(pg_current_wal_lsn()), 8)';
const KNOWN_TIMELINE = "(SELECT value::jsonb->>'name' FROM meta WHERE name = 'timeline')";
/** More versions than a standby can have lacked. Skipping this many ids keeps older cursors from hiding new pages. */
const LOST_VERSIONS = 2 ** 24;

export interface NodeRow {
  writer: number;
  name: string;
  epoch: number;
  /** Milliseconds until its lease ends, negative after that; null once it is fenced and only its files are left to seal. */
  left: number | null;
}

export interface Lease {
  part: number;
  /** Who holds it, and who is meant to. */
  writer: number | null;
  target: number | null;
}

interface Timeline {
  name: string;
  promotions: number;
  /** No lease is given before this time. */
  quietUntil: number;
}

export function readNodes(sql: Sql): Promise<NodeStatus[]> {
  return sql.all(
    `SELECT n.name, coalesce(n.expires > ${NOW}, false) AND ${IS_CONNECTED} AS alive,
       (SELECT count(*) FROM leases l WHERE l.writer = n.writer) AS partitions,
       coalesce((SELECT value FROM counters c WHERE c.writer = n.writer AND c.name = 'page fetched'), 0) AS fetched
     FROM nodes n ORDER BY n.name`,
  );
}

/** How many milliseconds ago a connected node last renewed its lease, which is `lease` long. Null if no node is connected. */
export async function silenceOfNodes(sql: Sql, lease: number): Promise<number | null> {
  const [{ left }] = await sql.all<{ left: number | null }>(`SELECT max(n.expires) - ${NOW} AS left FROM nodes n WHERE ${IS_CONNECTED}`);
  return left === null ? null : lease - left;
}

/** Notes that a partition's last owner may have had a response as late as `ahead` ms from now. */
function markFreed(sql: Sql, ahead = 0): Promise<void> {
  return sql.run(
    `INSERT INTO meta VALUES ('freed', (${NOW} + $1)::text)
     ON CONFLICT (name) DO UPDATE SET value = greatest(meta.value::bigint, excluded.value::bigint)::text`,
    ahead,
  );
}

async function fence(sql: Sql, condition: string): Promise<void> {
  const fenced = await sql.all<{ writer: number }>(`UPDATE nodes SET expires = NULL WHERE ${condition} RETURNING writer`);
  for (const { writer } of fenced) {
    // This waits for a commit that is under way, and fails every later one.
    await sql.run('UPDATE writers SET epoch = epoch + 1, granted = 0 WHERE id = $1', writer);
    await sql.run('UPDATE leases SET writer = NULL WHERE writer = $1', writer);
  }
  if (fenced.length > 0) await markFreed(sql);
}

export class Roster {
  /** The expression that names the server's timeline. */
  private timeline = TIMELINE;

  constructor(
    private readonly database: Database,
    private readonly session: string,
    private readonly lease: number,
  ) {}

  /** Changes to the roster are rare and short, so they simply take turns. Waiting for a frozen node must not cost this one its lease. */
  private change<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (sql) => {
      await sql.run("SELECT set_config('lock_timeout', $1, true)", String(Math.ceil(this.lease / 3)));
      await sql.run("SELECT 1 FROM meta WHERE name = 'format' FOR NO KEY UPDATE");
      return work(sql);
    });
  }

  /** Ends the connections of nodes whose leases have run out. The server's own timeout misses one that froze in the middle of a statement. */
  private disconnectExpired(): Promise<void> {
    return this.database.run(
      `SELECT pg_terminate_backend(a.pid) FROM nodes n, pg_stat_activity a
       WHERE n.expires < ${NOW} AND a.application_name = n.session AND a.usename = current_user AND n.session <> $1`,
      this.session,
    );
  }

  /** Aurora will not name its log, and need not: its standbys share the primary's storage, so a promotion loses no commit. */
  private async probeTimeline(): Promise<void> {
    try {
      await this.database.all(`SELECT ${TIMELINE}`);
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      this.timeline = `coalesce(${KNOWN_TIMELINE}, '00000001')`;
    }
  }

  /** A promoted standby may lack the last commits, hand-overs among them. So every lease ends, and is waited out. */
  private async followTimeline(sql: Sql, now: number): Promise<Timeline> {
    const [{ name }] = await sql.all<{ name: string }>(`SELECT ${this.timeline} AS name`);
    const known = await readMeta<Timeline>(sql, 'timeline');
    if (known?.name === name) return known;
    const timeline = { name, promotions: known ? known.promotions + 1 : 0, quietUntil: known ? now + this.lease : 0 };
    await fence(sql, 'expires IS NOT NULL');
    await sql.run('UPDATE writers SET last_visit = last_visit + $1', known ? LOST_VERSIONS : 0);
    if (known) await markFreed(sql, this.lease);
    await writeMeta(sql, 'timeline', timeline);
    return timeline;
  }

  /** Returns the node's writer, and how long it must wait before it sends anything. */
  async join(name: string): Promise<{ writer: Writer; wait: number }> {
    await this.probeTimeline();
    await this.disconnectExpired();
    return this.change(async (sql) => {
      const [{ now }] = await sql.all<{ now: number }>(`SELECT ${NOW} AS now`);
      const { promotions, quietUntil } = await this.followTimeline(sql, now);
      await sql.run(`INSERT INTO leases (part) SELECT generate_series(0, ${PARTITIONS - 1}) WHERE NOT EXISTS (SELECT 1 FROM leases)`);
      // Numbers are used again, which keeps cursors short and lets undelivered pages find a consumer.
      const [{ id }] = await sql.all<{ id: number }>(
        'SELECT min(id)::int AS id FROM generate_series(0, (SELECT count(*) FROM nodes)) id WHERE id NOT IN (SELECT writer FROM nodes)',
      );
      const writer = await claimWriter(sql, id, now, promotions * LOST_VERSIONS);
      await sql.run('INSERT INTO nodes VALUES ($1, $2, $3, $4, $5)', id, name, writer.epoch, this.session, now + this.lease);
      return { writer, wait: Math.max(0, quietUntil - now) };
    });
  }

  /** Extends the lease, even one that has run out, as long as nobody has taken over. Returns all nodes. */
  async renew({ id, epoch }: Writer): Promise<NodeRow[]> {
    const renewed = await this.database.all(
      `UPDATE nodes SET expires = ${NOW} + $3 WHERE writer = $1 AND epoch = $2 AND expires IS NOT NULL
       AND ${this.timeline} = ${KNOWN_TIMELINE} RETURNING 1`,
      id,
      epoch,
      this.lease,
    );
    if (renewed.length === 0) throw new LeaseLost();
    return this.nodes();
  }

  nodes(): Promise<NodeRow[]> {
    return this.database.all(`SELECT writer, name, epoch, expires - ${NOW} AS left FROM nodes ORDER BY writer`);
  }

  /** Shuts out the nodes whose leases have run out, and frees their partitions. */
  async fenceExpired(): Promise<void> {
    await this.disconnectExpired();
    await this.change((sql) => fence(sql, `expires < ${NOW}`));
  }

  /** Ends the node's own lease. Its row stays until its files are sealed. */
  resign({ id, epoch }: Writer): Promise<void> {
    return this.change((sql) => fence(sql, `writer = ${id} AND epoch = ${epoch} AND expires IS NOT NULL`));
  }

  /** Forgets a fenced node, and records the new name of a file that was sealed. */
  bury({ writer, epoch }: Pick<NodeRow, 'writer' | 'epoch'>, renamed?: { from: string; to: string }): Promise<void> {
    return this.database.transaction(async (sql) => {
      if (renamed) await sql.run('UPDATE files SET name = $2 WHERE name = $1', renamed.from, renamed.to);
      await sql.run('DELETE FROM nodes WHERE writer = $1 AND epoch = $2 AND expires IS NULL', writer, epoch);
    });
  }

  /** The partitions that the node holds or is meant to. */
  leasesOf({ id }: Writer): Promise<Lease[]> {
    return this.database.all('SELECT part, writer, target FROM leases WHERE writer = $1 OR target = $1', id);
  }

  /** Takes the free partitions that are meant for the node, and gives up `released`. */
  exchange({ id, epoch }: Writer, released: number[]): Promise<void> {
    return this.change(async (sql) => {
      const live = await sql.all('SELECT 1 FROM nodes WHERE writer = $1 AND epoch = $2 AND expires IS NOT NULL', id, epoch);
      if (live.length === 0) throw new LeaseLost();
      await sql.run('UPDATE leases SET writer = NULL WHERE writer = $1 AND part = ANY ($2::text::int[])', id, `{${released}}`);
      if (released.length > 0) await markFreed(sql);
      await sql.run('UPDATE leases SET writer = $1 WHERE writer IS NULL AND target = $1', id);
    });
  }

  /** When a partition was last given up, by this machine's clock; 0 if none ever was. */
  async lastFreed(): Promise<number> {
    const [row] = await this.database.all<{ ago: number }>(`SELECT ${NOW} - value::bigint AS ago FROM meta WHERE name = 'freed'`);
    return row ? systemClock.now() - row.ago : 0;
  }

  /** For each partition, the number of its addresses that have work due within a minute. */
  async loads(): Promise<number[]> {
    const rows = await this.database.all<{ part: number; load: number }>(
      'SELECT part, count(DISTINCT coalesce(address, origin)) AS load FROM hosts WHERE due <= $1 AND paused = 0 GROUP BY part',
      systemClock.now() + 60_000,
    );
    const loads = new Array<number>(PARTITIONS).fill(0);
    for (const { part, load } of rows) loads[part] = load;
    return loads;
  }

  /** Lets `plan` turn the present targets into new ones, given the live writers. */
  retarget(plan: (targets: (number | null)[], writers: number[]) => number[]): Promise<void> {
    return this.change(async (sql) => {
      const nodes = await sql.all<{ writer: number }>('SELECT writer FROM nodes WHERE expires IS NOT NULL');
      if (nodes.length === 0) return;
      const before = (await sql.all<Lease>('SELECT target FROM leases ORDER BY part')).map(({ target }) => target);
      const after = plan(
        before,
        nodes.map(({ writer }) => writer),
      );
      const moves = after.flatMap((target, part) => (target === before[part] ? [] : [[part, target]]));
      if (moves.length === 0) return;
      const batch = batchOf(sql, '$1', { part: 'int', target: 'int' });
      await sql.run(`UPDATE leases l SET target = b.target FROM ${batch} b WHERE l.part = b.part`, JSON.stringify(moves));
    });
  }
}
