// One request for a queued URL: a large body goes to a file, and one that broke off is continued where it ended.
import type { Clock } from '../../base/clock.ts';
import type { BodyFile, Spool } from '../../net/body-file.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import { type Head, parseHead } from '../../net/head.ts';
import { rangeValidatorOf, sizeIfContinued } from '../../net/ranges.ts';
import { isRetryableStatus } from '../../net/status.ts';
import { Abandoned, brokeOff } from '../policy/failures.ts';
import type { DownloadFolder, PartialDownload } from './download-folder.ts';

export type Send = (request: HttpRequest) => Promise<Exchange>;

/** Less than this is fetched again as quickly as it is continued. */
const SMALLEST_PARTIAL = 16 * 1024;
/** A try that adds this much is not held against the URL. The size limit bounds how many there can be. */
const HEADWAY = 64 * 1024;
/** A page is parsed whole, so a file would only add four passes over it. The large pages that are under way share this much memory. */
const MEMORY_FOR_LARGE_PAGES = 24 * 2 ** 20;
/** Only a file is continued after a stop or a kill, so a page that takes longer than this goes to one after all. */
const LONGEST_IN_MEMORY = 1000;
const PAGE_TYPE = /^(?:text\/html|application\/xhtml)/i;
const NO_BYTES = Buffer.alloc(0);
const RANGE_LINES = /^(?:if-)?range:.*\r\n/gim;

function isRepeatable({ method = 'GET', body, headers = {} }: HttpRequest): boolean {
  return method === 'GET' && !body && !Object.keys(headers).some((name) => /^range$/i.test(name));
}

interface Allowance {
  /** In bytes. */
  left: number;
  clock: Pick<Clock, 'now'>;
}

/** A body from its first byte. */
class FreshDownload implements Spool {
  private file: BodyFile | undefined;
  private partial: PartialDownload | undefined;
  /** Its share of `memory`. */
  private held = 0;
  private heldSince: number | undefined;

  constructor(
    private readonly folder: DownloadFolder,
    private readonly request: HttpRequest,
    private readonly memory: Allowance,
  ) {}

  sizeBefore(): number {
    return 0;
  }

  mayHold({ headers }: Head, size: number): boolean {
    const now = this.memory.clock.now();
    this.heldSince ??= now;
    const isQuick = now - this.heldSince <= LONGEST_IN_MEMORY;
    const fits = isQuick && size <= this.held + this.memory.left && PAGE_TYPE.test(headers['content-type'] ?? '');
    this.hold(fits ? Math.max(size, this.held) : 0);
    return fits;
  }

  open(head: Head): BodyFile {
    this.file = this.folder.create();
    if (this.canContinue(head)) {
      this.partial = { url: this.request.url, head: head.text, file: this.file };
      this.folder.label(this.partial);
    }
    return this.file;
  }

  readonly answered = (exchange: Exchange): Exchange => {
    this.hold(0);
    if (!brokeOff(exchange)) return exchange;
    const isWorthAFile = !this.file && exchange.body.length >= SMALLEST_PARTIAL && this.canContinue(exchange);
    if (isWorthAFile) this.open(parseHead(exchange.head)).append(exchange.body);
    if (this.partial) this.folder.keep(this.partial);
    return exchange;
  };

  readonly failed = (error: unknown): never => {
    this.hold(0);
    if (this.partial) this.folder.keep(this.partial);
    this.file?.release();
    throw error;
  };

  private hold(size: number): void {
    this.memory.left += this.held - size;
    this.held = size;
  }

  private canContinue(response: Pick<Head, 'status' | 'headers'>): boolean {
    return isRepeatable(this.request) && rangeValidatorOf(response) !== null;
  }
}

/** The rest of a body. The server may send another answer instead, such as the whole of a file that has changed. */
class ContinuedDownload implements Spool {
  private readonly first: Head;
  private readonly offset: number;

  constructor(
    private readonly folder: DownloadFolder,
    private readonly request: HttpRequest,
    private readonly partial: PartialDownload,
    /** Takes any other answer. */
    private readonly fresh: FreshDownload,
  ) {
    this.first = parseHead(partial.head);
    // A kill may have come after the last byte, and an empty range cannot be asked for.
    partial.file.shorten(Math.min(this.first.length ?? request.maxSize, request.maxSize) - 1);
    this.offset = partial.file.length;
  }

  async run(send: Send): Promise<Exchange> {
    const { folder, request, partial } = this;
    const headers = { ...request.headers, Range: `bytes=${this.offset}-`, 'If-Range': rangeValidatorOf(this.first) ?? '' };
    const exchange = await send({ ...request, headers, spool: this }).catch((error) => {
      if (partial.file.length > 0) folder.keep(partial);
      return this.fresh.failed(error);
    });
    exchange.request = exchange.request.replace(RANGE_LINES, '');
    if (exchange.status === 206 || exchange.status === 416) return this.joined(exchange);
    if (isRetryableStatus(exchange.status)) folder.keep(partial);
    else partial.file.release();
    return this.fresh.answered(exchange);
  }

  /** A part that does not fit is not read at all. */
  sizeBefore(head: Head): number {
    return sizeIfContinued(this.first, this.offset, head) === null ? this.request.maxSize : this.offset;
  }

  open(head: Head): BodyFile {
    if (head.status === 206) return this.partial.file;
    if (head.status === 200) this.partial.file.release();
    return this.fresh.open(head);
  }

  /** The response as it would have been without the break. */
  private joined(part: Exchange): Exchange {
    const { first, offset, partial } = this;
    const { file } = partial;
    const size = sizeIfContinued(first, offset, part);
    if (size !== null) file.append(part.body);
    if (size === null || file.length > size) {
      file.release();
      part.file?.release();
      // The URL stays due, and is then asked for from its start.
      throw new Abandoned();
    }
    // A server may send less than it was asked for.
    const truncated = file.length === size ? null : (part.truncated ?? 'disconnect');
    if (brokeOff({ truncated })) this.folder.keep(partial);
    const whole = { status: first.status, headers: first.headers, head: first.text, wire: NO_BYTES, body: NO_BYTES, file, truncated };
    return { ...part, ...whole, madeHeadway: file.length - offset >= HEADWAY };
  }
}

export function withDownloads(folder: DownloadFolder, send: Send, clock: Allowance['clock']): Send {
  const memory = { left: MEMORY_FOR_LARGE_PAGES, clock };
  return (request) => {
    const download = new FreshDownload(folder, request, memory);
    const partial = folder.take(request.url);
    if (partial && isRepeatable(request)) return new ContinuedDownload(folder, request, partial, download).run(send);
    if (partial) folder.keep(partial);
    request.spool = download;
    return send(request).then(download.answered, download.failed);
  };
}
