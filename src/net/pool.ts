import { Connection } from './connection.ts';
import { mostIdleSockets } from './open-files.ts';

const IDLE_TIME = 15_000;
const MAX_IDLE = 1024;

/** Owns every connection, busy or idle, and keeps all their deadlines with one timer. */
export class Pool {
  closed = false;
  private readonly all = new Set<Connection>();
  /** By origin and address. The key that has waited longest comes first. */
  private readonly idle = new Map<string, Connection[]>();
  private idleCount = 0;
  private readonly maxIdle = Math.min(MAX_IDLE, mostIdleSockets());
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly timeout: number) {}

  /** A connection with no socket yet. */
  create(key: string, deadline: number): Connection {
    const connection = new Connection(key, this.timeout, this.forget);
    connection.deadline = deadline;
    this.all.add(connection);
    // The sweep waits for the poll phase: after a stall, responses that have already arrived are read before they are called late.
    this.timer ??= setInterval(() => setImmediate(this.sweep), Math.min(250, Math.max(5, this.timeout / 20))).unref();
    return connection;
  }

  take(key: string, deadline: number): Connection | undefined {
    const waiting = this.idle.get(key);
    const connection = waiting?.pop();
    if (!connection) return undefined;
    if (waiting?.length === 0) this.idle.delete(key);
    this.idleCount--;
    connection.deadline = deadline;
    return connection;
  }

  release(connection: Connection, now: number): void {
    if (connection.closed) return;
    connection.deadline = now + IDLE_TIME;
    const waiting = this.idle.get(connection.key);
    if (waiting) waiting.push(connection);
    else this.idle.set(connection.key, [connection]);
    if (++this.idleCount > this.maxIdle) this.idle.values().next().value?.[0].abandon();
  }

  close(): void {
    this.closed = true;
    for (const connection of this.all) connection.abandon();
  }

  private readonly sweep = (): void => {
    const now = performance.now();
    for (const connection of this.all) if (connection.deadline <= now) connection.expire();
  };

  private readonly forget = (connection: Connection): void => {
    this.all.delete(connection);
    if (this.all.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    }
    const waiting = this.idle.get(connection.key);
    const index = waiting?.indexOf(connection) ?? -1;
    if (!waiting || index < 0) return;
    waiting.splice(index, 1);
    if (waiting.length === 0) this.idle.delete(connection.key);
    this.idleCount--;
  };
}
