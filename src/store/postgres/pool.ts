import { StoreUnavailable } from '../database.ts';
import type { Connection } from './connection.ts';

const MOST_CONNECTIONS = 4;

/** Lends each connection to one user at a time, and opens them as they are needed. */
export class Pool {
  private readonly all = new Set<Connection>();
  private readonly idle: Connection[] = [];
  private readonly waiting: (() => void)[] = [];
  private lent = 0;
  private closed = false;

  constructor(private readonly open: () => Promise<Connection>) {}

  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    if (this.lent < MOST_CONNECTIONS) this.lent++;
    else await new Promise<void>((resume) => this.waiting.push(resume));
    let connection: Connection | undefined;
    try {
      connection = await this.take();
      return await work(connection);
    } finally {
      if (connection) this.idle.push(connection);
      const next = this.waiting.shift();
      if (next) next();
      else this.lent--;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.all].map((connection) => this.discard(connection)));
  }

  private async take(): Promise<Connection> {
    for (let connection = this.idle.pop(); connection; connection = this.idle.pop()) {
      if (!connection.lost) return connection;
      await this.discard(connection);
    }
    const connection = this.closed ? null : await this.open();
    if (!connection || this.closed) {
      await connection?.close();
      throw new StoreUnavailable('The connection to PostgreSQL has been closed.');
    }
    this.all.add(connection);
    return connection;
  }

  private async discard(connection: Connection): Promise<void> {
    if (this.all.delete(connection)) await connection.close();
  }
}
