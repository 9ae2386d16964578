import { isRetryableStatus } from '../net/status.ts';
import type { Fetch, FetchRequest, FetchResponse } from './fetching.ts';

const MAX_BYTES = 64 << 20;
/** Counted for each file, so that empty ones are bounded too. */
const OVERHEAD = 4096;
const LIFETIME = 3_600_000;

interface Entry {
  response: Promise<FetchResponse>;
  bytes: number;
  expires: number;
}

/** Asking again would bring no more. */
const isFinal = ({ status, truncated }: FetchResponse): boolean => !isRetryableStatus(status) && (!truncated || truncated === 'length');

/** The scripts and styles that a site's pages have in common, fetched once however many tabs ask. */
export class SharedFiles {
  /** The one used longest ago comes first. */
  private readonly entries = new Map<string, Entry>();
  private bytes = 0;

  constructor(private readonly maxBytes = MAX_BYTES) {}

  async get(request: FetchRequest, fetch: Fetch): Promise<FetchResponse> {
    // A server's leave to use a file across origins may name only the origin that asked.
    const key = `${request.headers.origin} ${request.anonymous} ${request.url}`;
    const known = this.entries.get(key);
    this.drop(key);
    if (known && known.expires > Date.now()) {
      this.keep(key, known);
      return { ...(await known.response), elapsed: 0 };
    }

    const entry = { response: fetch(request), bytes: OVERHEAD, expires: Date.now() + LIFETIME };
    this.keep(key, entry);
    let response: FetchResponse | undefined;
    try {
      response = await entry.response;
      return response;
    } finally {
      this.drop(key);
      if (response && isFinal(response)) this.keep(key, { ...entry, bytes: OVERHEAD + response.body.length });
    }
  }

  private keep(key: string, entry: Entry): void {
    this.entries.set(key, entry);
    this.bytes += entry.bytes;
    for (const oldest of this.entries.keys()) {
      if (this.bytes <= this.maxBytes) break;
      this.drop(oldest);
    }
  }

  private drop(key: string): void {
    this.bytes -= this.entries.get(key)?.bytes ?? 0;
    this.entries.delete(key);
  }
}
