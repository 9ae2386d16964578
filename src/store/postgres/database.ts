import { randomUUID } from 'node:crypto';
import postgres from 'postgres';
import { sleep, systemClock } from '../../base/clock.ts';
import { codeOf, DraglineError, messageOf, UsageError } from '../../base/errors.ts';
import { hashText } from '../../base/hash.ts';
import { type Database, type Sql, StoreUnavailable, type Value } from '../database.ts';

type Pool = postgres.Sql<{ bigint: number }>;

const DEADLOCK = '40P01';
/** A process that holds the crawl's lock loses it after this much silence, or after its lease if that is longer. */
const SILENT_HOLDER = 10_000;
/** Lost connections, a server that is stopping, starting or out of connections, a standby, and our own timeouts. */
const PASSING =
  /^(08...|57P0.|57014|53300|25006|25P0[34]|55P03|CONNECT(ION)?_.*|.*_TIMEOUT|TARGET_SESSION.*|E(CONN.*|PIPE|TIMEDOUT|.*UNREACH|NOTFOUND|AI_AGAIN))$/;

function explained(error: unknown): unknown {
  const code = codeOf(error) ?? '';
  if (PASSING.test(code))
    return new StoreUnavailable(`Cannot reach PostgreSQL (${messageOf(error)}). Check --db, and that the server runs.`);
  if (code === '53100') return new DraglineError("PostgreSQL's disk is full. Make room there, and run the command again.");
  return error instanceof postgres.PostgresError ? new DraglineError(`PostgreSQL refused: ${error.message}.`, { cause: error }) : error;
}

function sqlOver(connection: Pick<Pool, 'unsafe'>): Sql {
  const all = async <Row>(text: string, ...values: Value[]): Promise<Row[]> => [
    ...(await connection.unsafe<(Row & object)[]>(text, values, { prepare: true })),
  ];
  return { dialect: 'postgres', all, run: async (text, ...values) => void (await all(text, ...values)) };
}

export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  private readonly pool: Pool;

  constructor(
    private readonly url: string,
    private readonly schema: string,
    private readonly lease: number | undefined,
    /** Names this process's connections, so that a node that takes over can end them. */
    readonly session: string = `dragline ${randomUUID()}`,
  ) {
    this.pool = postgres(url, {
      max: 4,
      connect_timeout: 5,
      keep_alive: 10,
      // A primary that vanishes sends no reset, and TCP would take a quarter of an hour to notice.
      query_timeout: lease === undefined ? 0 : 120,
      backoff: () => 0.2,
      fetch_types: false,
      onnotice: () => {},
      // With "read-write" the client may pick a standby.
      target_session_attrs: 'primary',
      types: { bigint: { to: 20, from: [20], serialize: String, parse: Number } },
      connection: {
        application_name: session,
        search_path: `"${schema}"`,
        // A node that freezes inside a transaction must let go of its locks before its lease ends.
        idle_in_transaction_session_timeout: Math.round((lease ?? 60_000) * 0.6),
        // Each query is a few index probes for each row of a batch. A plan made while the tables were small would scan them for good.
        ...{ enable_seqscan: 'off', enable_hashjoin: 'off', enable_mergejoin: 'off', enable_bitmapscan: 'off', jit: 'off' },
        ...{ plan_cache_mode: 'force_generic_plan', enable_memoize: 'off', enable_material: 'off', join_collapse_limit: 1 },
      },
    });
  }

  /** Connections of their own to the same place, which no busy commit can hold up. */
  sibling(): PostgresDatabase {
    return new PostgresDatabase(this.url, this.schema, this.lease, this.session);
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return sqlOver(this.pool)
      .all<Row>(text, ...values)
      .catch((error) => Promise.reject(explained(error)));
  }

  async run(text: string, ...values: Value[]): Promise<void> {
    await this.all(text, ...values);
  }

  async transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        const { result } = await this.pool.begin(async (connection) => ({ result: await work(sqlOver(connection)) }));
        return result;
      } catch (error) {
        if (codeOf(error) !== DEADLOCK) throw explained(error);
      }
    }
  }

  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    // The lock lives as long as its connection, so closing that is the one sure way to release it.
    const holder = this.sibling();
    let pulse: NodeJS.Timeout | undefined;
    try {
      const lock = hashText(`dragline ${this.schema}`);
      // A holder that freezes or loses its network would keep every other node from starting and from ending.
      const silence = Math.round(Math.max(SILENT_HOLDER, this.lease ?? 0));
      await holder.run("SELECT set_config(name, $1, false) FROM pg_settings WHERE name = 'idle_session_timeout'", String(silence));
      while ((await holder.all('SELECT 1 WHERE pg_try_advisory_lock($1)', lock)).length === 0) await sleep(systemClock, 50);
      const beat = (): void =>
        void holder.run('SELECT 1').then(
          () => pulse?.refresh(),
          () => {},
        );
      pulse = setTimeout(beat, 1000);
      return await work();
    } finally {
      clearTimeout(pulse);
      pulse = undefined;
      await holder.close();
    }
  }

  close(): Promise<void> {
    return this.pool.end({ timeout: 1 });
  }
}

export async function connect(
  url: string,
  { schema, create, lease }: { schema: string; create: boolean; lease?: number },
): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new UsageError('--db takes a URL such as postgres://user@host/database.');
  if (!/^[a-z][\w-]{0,62}$/i.test(schema)) throw new UsageError(`--name takes up to 63 letters, digits, "_" and "-", not "${schema}".`);
  let database: PostgresDatabase;
  try {
    database = new PostgresDatabase(url, schema, lease);
  } catch {
    // The parser's message would repeat the URL, password and all.
    throw new UsageError('--db is not a valid URL. Characters such as "@" and "/" in a password must be percent-encoded.');
  }
  try {
    const exists = async (): Promise<boolean> => (await database.all('SELECT 1 FROM pg_namespace WHERE nspname = $1', schema)).length > 0;
    if (!(await exists()) && create) await database.exclusively(() => database.run(`CREATE SCHEMA IF NOT EXISTS "${schema}"`));
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
