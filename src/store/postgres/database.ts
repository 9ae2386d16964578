import { randomBytes } from 'node:crypto';
import postgres from 'postgres';
import { sleep, systemClock } from '../../base/clock.ts';
import { codeOf, DraglineError, messageOf, UsageError } from '../../base/errors.ts';
import { hashText } from '../../base/hash.ts';
import { type Database, type Sql, StoreUnavailable, type Value } from '../database.ts';
import { Connection, type ServerSettings } from './connection.ts';
import { Pool } from './pool.ts';
import { type Address, readAddress } from './url.ts';

const DEADLOCK = '40P01';
/** A process that holds the crawl's lock loses it after this much silence, or after its lease if that is longer. */
const SILENT_HOLDER = 10_000;
/** Lost connections, a server that is stopping, starting or out of connections, a standby, and our own timeouts. */
const PASSING =
  /^(08...|57P0.|57014|53300|25006|25P0[34]|55P03|CONNECT(ION)?_.*|.*_TIMEOUT|TARGET_SESSION.*|E(CONN.*|PIPE|TIMEDOUT|.*UNREACH|NOTFOUND|AI_AGAIN))$/;
const TLS_FAULT = /^(?:ERR_)?(?:SSL|TLS|OSSL)_|CERT|^UNABLE_TO_/;

function explained(error: unknown): unknown {
  const code = codeOf(error) ?? '';
  if (PASSING.test(code))
    return new StoreUnavailable(`Cannot reach PostgreSQL (${messageOf(error)}). Check --db, and that the server runs.`);
  if (code === '53100') return new DraglineError("PostgreSQL's disk is full. Make room there, and run the command again.");
  if (error instanceof postgres.PostgresError) return new DraglineError(`PostgreSQL refused: ${error.message}.`, { cause: error });
  if (!TLS_FAULT.test(code)) return error;
  return new DraglineError(`TLS to PostgreSQL failed (${messageOf(error)}). Check sslmode and sslrootcert in --db.`, { cause: error });
}

function settingsFor(schema: string, session: string, lease = 60_000): ServerSettings {
  return {
    application_name: session,
    search_path: `"${schema}"`,
    // A node that freezes inside a transaction must let go of its locks before its lease ends.
    idle_in_transaction_session_timeout: Math.round(lease * 0.6),
    // Each query is a few index probes for each row of a batch. A plan made while the tables were small would scan them for good.
    ...{ enable_seqscan: 'off', enable_hashjoin: 'off', enable_mergejoin: 'off', enable_bitmapscan: 'off', jit: 'off' },
    ...{ plan_cache_mode: 'force_generic_plan', enable_memoize: 'off', enable_material: 'off', join_collapse_limit: 1 },
  };
}

/** The server keeps 63 bytes of ASCII, and the part that tells processes apart must be among them. */
function sessionName({ applicationName }: Address): string {
  return `${applicationName.replace(/[^ -~]/g, '?').slice(0, 46)} ${randomBytes(8).toString('hex')}`;
}

export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  private readonly pool: Pool;
  private settings: ServerSettings;

  constructor(
    private readonly address: Address,
    private readonly schema: string,
    private lease: number | undefined,
    /** Names this process's connections, so that a node that takes over can end them. */
    readonly session: string = sessionName(address),
  ) {
    this.settings = settingsFor(schema, session, lease);
    // A primary that vanishes sends no reset, and TCP would take a quarter of an hour to notice.
    this.pool = new Pool(() => Connection.open(address, lease === undefined ? 0 : 120));
  }

  /** Fits the timeouts to the crawl's own lease, which is known only once its settings have been read. */
  setLease(lease: number): void {
    this.lease = lease;
    this.settings = settingsFor(this.schema, this.session, lease);
  }

  /** Connections of their own to the same place, which no busy commit can hold up. */
  sibling(): PostgresDatabase {
    return new PostgresDatabase(this.address, this.schema, this.lease, this.session);
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return this.connected((connection) => connection.all<Row>(text, ...values));
  }

  run(text: string, ...values: Value[]): Promise<void> {
    return this.connected((connection) => connection.run(text, ...values));
  }

  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.connected(async (connection) => {
      for (;;) {
        try {
          await connection.command('BEGIN');
          const result = await work(connection);
          await connection.command('COMMIT');
          return result;
        } catch (error) {
          await connection.command('ROLLBACK').catch(() => connection.close());
          if (codeOf(error) !== DEADLOCK) throw error;
        }
      }
    });
  }

  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    // The lock lives as long as its connection, so closing that is the one sure way to release it.
    const holder = this.sibling();
    let pulse: NodeJS.Timeout | undefined;
    try {
      return await holder.connected(async (connection) => {
        const lock = hashText(`dragline ${this.schema}`);
        // A holder that freezes or loses its network would keep every other node from starting and from ending.
        await connection.configure({ idle_session_timeout: Math.round(Math.max(SILENT_HOLDER, this.lease ?? 0)) });
        while ((await connection.all('SELECT 1 WHERE pg_try_advisory_lock($1)', lock)).length === 0) await sleep(systemClock, 50);
        const beat = (): void =>
          void connection.run('SELECT 1').then(
            () => pulse?.refresh(),
            () => {},
          );
        pulse = setTimeout(beat, 1000);
        return work();
      });
    } finally {
      clearTimeout(pulse);
      pulse = undefined;
      await holder.close();
    }
  }

  /**
   * A pooler in transaction mode lends one server process to many clients, which would then share a schema and a lock.
   * It shows when a second client, in a transaction, takes the first one's process. Nothing is set before this is known.
   */
  async refuseTransactionPooler(): Promise<void> {
    const sharesProcesses = this.pool.use(async (first) => {
      const before = await first.backend();
      if (!before.pooled) return false;
      return this.pool.use(async (second) => {
        await second.command('BEGIN');
        const shared = (await second.backend()).pid === before.pid || (await first.backend()).pid !== before.pid;
        await second.command('ROLLBACK');
        return shared;
      });
    });
    if (await sharesProcesses.catch((error) => Promise.reject(explained(error)))) {
      throw new UsageError('--db leads to a pooler in transaction mode. Connect directly, or through a pool in session mode.');
    }
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async connected<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    try {
      return await this.pool.use(async (connection) => {
        if (connection.settings !== this.settings) await connection.configure(this.settings);
        return work(connection);
      });
    } catch (error) {
      throw explained(error);
    }
  }
}

/** SQL_ASCII keeps whatever bytes it is given. Any other encoding lacks characters that pages have. */
async function requireUnicode(database: Database): Promise<void> {
  const [{ encoding }] = await database.all<{ encoding: string }>("SELECT current_setting('server_encoding') AS encoding");
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return;
  throw new UsageError(
    `The database's encoding is ${encoding}, which cannot hold every page's title. ` +
      'Make one with "createdb --encoding UTF8 --template template0", and move a crawl there with pg_dump.',
  );
}

/** `lease` is given by a node that will crawl. */
export async function connect(url: string, { name, create, lease }: { name?: string; create: boolean; lease?: number }): Promise<Database> {
  const address = readAddress(url);
  const schema = name ?? address.schema ?? 'dragline';
  if (!/^[a-z][\w-]{0,62}$/i.test(schema)) throw new UsageError(`--name takes up to 63 letters, digits, "_" and "-", not "${schema}".`);
  const database = new PostgresDatabase(address, schema, lease);
  try {
    await database.refuseTransactionPooler();
    if (create || lease !== undefined) await requireUnicode(database);
    const exists = async (): Promise<boolean> => (await database.all('SELECT 1 FROM pg_namespace WHERE nspname = $1', schema)).length > 0;
    if (create && !(await exists())) await database.exclusively(() => database.run(`CREATE SCHEMA IF NOT EXISTS "${schema}"`));
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
