// One connection, for as long as it lasts. The driver's own pool would replace a lost one unseen, and without its settings.
import postgres from 'postgres';
import { codeOf, UsageError } from '../../base/errors.ts';
import type { Sql, Value } from '../database.ts';
import type { Address } from './url.ts';

type Types = { bigint: number };

export type ServerSettings = Record<string, string | number>;

/** A server that has TLS may still admit this client only without it, or fail in the handshake. */
const TLS_REFUSED = /^(?:28000|SSL_NOT_SUPPORTED|ERR_SSL_.*)$/;

export class Connection implements Sql {
  readonly dialect = 'postgres';
  /** What `configure` last set. */
  settings: ServerSettings | undefined;

  private constructor(
    private readonly client: postgres.Sql<Types>,
    private readonly reserved: postgres.ReservedSql<Types>,
    private readonly link: { lost: boolean },
  ) {}

  /** `queryTimeout` is in seconds, and 0 for none. */
  static async open(address: Address, queryTimeout: number): Promise<Connection> {
    try {
      return await Connection.dial(address, { query_timeout: queryTimeout });
    } catch (error) {
      if (!address.mayBePlain || !TLS_REFUSED.test(codeOf(error) ?? '')) throw error;
      return Connection.dial(address, { query_timeout: queryTimeout, ssl: false }).catch((second) =>
        Promise.reject(codeOf(second) === '28000' ? error : second),
      );
    }
  }

  private static async dial(address: Address, options: Pick<postgres.Options<never>, 'query_timeout' | 'ssl'>): Promise<Connection> {
    const link = { lost: false };
    let client: postgres.Sql<Types>;
    try {
      client = postgres(address.url, {
        ...options,
        max: 1,
        max_lifetime: null,
        connect_timeout: address.connectTimeout,
        keep_alive: address.keepAlive,
        fetch_types: false,
        onnotice: () => {},
        onclose: () => Object.assign(link, { lost: true }),
        // With "read-write" the client may pick a standby.
        target_session_attrs: 'primary',
        types: { bigint: { to: 20, from: [20], serialize: String, parse: Number } },
        connection: { application_name: address.applicationName },
      });
    } catch (error) {
      if (error instanceof Error && / is not supported$/.test(error.message)) throw new UsageError(`In --db, ${error.message}.`);
      // The parser's message would repeat the URL, password and all.
      throw new UsageError('--db is not a valid URL. Characters such as "@" and "/" in a password must be percent-encoded.');
    }
    try {
      return new Connection(client, await client.reserve(), link);
    } catch (error) {
      await client.end({ timeout: 0 });
      throw error;
    }
  }

  get lost(): boolean {
    return this.link.lost;
  }

  async all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return [...(await this.reserved.unsafe<(Row & object)[]>(text, values, { prepare: true }))];
  }

  async run(text: string, ...values: Value[]): Promise<void> {
    await this.reserved.unsafe(text, values, { prepare: true });
  }

  /** By a statement, since a pooler refuses or drops what is asked for at start-up. Settings that this server lacks are left out. */
  async configure(settings: ServerSettings): Promise<void> {
    await this.run(
      'SELECT set_config(key, value, false) FROM json_each_text($1::text::json) WHERE current_setting(key, true) IS NOT NULL',
      JSON.stringify(settings),
    );
    this.settings = settings;
  }

  /** The server process that answers, and whether a pooler stands in between, which makes up the id that the client is told. */
  async backend(): Promise<{ pid: number; pooled: boolean }> {
    const result = await this.reserved.unsafe<{ pid: number }[]>('SELECT pg_backend_pid() AS pid');
    return { pid: result[0].pid, pooled: result[0].pid !== result.state.pid };
  }

  /** Without preparing it, which a pooler in transaction mode would carry over to other clients. */
  async command(text: 'BEGIN' | 'COMMIT' | 'ROLLBACK'): Promise<void> {
    await this.reserved.unsafe(text);
  }

  close(): Promise<void> {
    this.link.lost = true;
    this.reserved.release();
    return this.client.end({ timeout: 1 });
  }
}
