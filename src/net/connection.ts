import type net from 'node:net';
import type { Interruption } from './body.ts';
import { SpoolFailure } from './body-file.ts';
import { explain, FetchError, type Stage, stopped } from './errors.ts';
import type { Reply, ResponseReader } from './response-reader.ts';

/** Every socket reads into this one buffer, and its reader copies out what it keeps before the next read. */
const READ_BUFFER = Buffer.allocUnsafeSlow(256 * 1024);

const TIMEOUTS: Record<Stage, string> = {
  connecting: 'the connection timed out',
  handshaking: 'the TLS handshake timed out',
  waiting: 'no response came within the timeout',
};

/** One socket, which does one thing at a time: connect, shake hands, or carry a request. */
export class Connection {
  /** When the pool ends this connection, on the clock of `performance.now()`: the request's deadline, or the end of its idle time. */
  deadline = 0;
  closed = false;
  readonly onread: net.OnReadOpts = { buffer: READ_BUFFER, callback: (length) => this.receive(READ_BUFFER, length) };
  private socket: net.Socket | null = null;
  private stage: Stage = 'connecting';
  private reader: ResponseReader | null = null;
  private resolve: ((reply: Reply) => void) | null = null;
  private reject: ((error: FetchError | SpoolFailure) => void) | null = null;

  constructor(
    readonly key: string,
    /** What a download that keeps a fair pace gains each time. */
    private readonly timeout: number,
    private readonly onClose: (connection: Connection) => void,
  ) {}

  /** Takes over a socket that is connecting, or a TLS socket laid over the one before, and waits until it is ready. */
  open(socket: net.Socket, secure: boolean): Promise<void> {
    const layered = this.socket !== null;
    this.socket = socket;
    this.stage = layered ? 'handshaking' : 'connecting';
    socket.on('error', (error) => this.interrupt('disconnect', error));
    socket.on('end', () => this.interrupt('end'));
    socket.on('close', () => this.interrupt('disconnect'));
    // Node has no `onread` for a socket that is laid over another.
    if (layered) socket.on('data', (data) => this.receive(data, data.length));
    else if (secure) {
      socket.on('connect', () => {
        this.stage = 'handshaking';
      });
    }
    return new Promise((resolve, reject) => {
      this.reject = reject;
      socket.on(secure ? 'secureConnect' : 'connect', resolve);
      if (this.closed) this.abandon();
    });
  }

  exchange(request: string | Buffer, reader: ResponseReader): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.stage = 'waiting';
      this.reader = reader;
      this.resolve = resolve;
      this.reject = reject;
      if (this.closed) this.interrupt('disconnect');
      else this.socket?.write(request, 'latin1');
    });
  }

  expire(): void {
    this.interrupt('time', new FetchError('timeout', TIMEOUTS[this.stage], { connected: this.stage === 'waiting' }));
  }

  /** Closes the socket, and fails what it was doing. */
  abandon(): void {
    this.fail(this.reject && stopped());
  }

  private receive(data: Buffer, length: number): boolean {
    // Bytes that nobody asked for would be taken for the next response.
    if (this.reader === null) this.interrupt('disconnect');
    else {
      try {
        const reply = this.reader.push(data, length);
        if (reply) this.deliver(reply);
        else if (this.reader.hasKeptPace(this.timeout)) this.deadline = performance.now() + this.timeout;
      } catch (error) {
        this.fail(error);
      }
    }
    return true;
  }

  private interrupt(cause: Interruption, error: unknown = { code: 'ECONNRESET' }): void {
    try {
      const partial = this.reader?.interrupt(cause);
      if (partial) this.deliver(partial);
      this.fail(error);
    } catch (malformed) {
      this.fail(malformed);
    }
  }

  private deliver(reply: Reply): void {
    this.resolve?.(reply);
    this.reader = this.resolve = this.reject = null;
  }

  private fail(error: unknown): void {
    this.reject?.(error instanceof SpoolFailure ? error : explain(error, this.stage));
    this.reader = this.resolve = this.reject = null;
    this.socket?.destroy();
    if (this.closed) return;
    this.closed = true;
    this.onClose(this);
  }
}
