import type { Truncation } from '../net/body.ts';

/** What the browser, or a login, asks of the crawl: one request, with no redirect followed. It may reject. */
export type Fetch = (request: FetchRequest) => Promise<FetchResponse>;

export interface FetchRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: Buffer;
  /** Asked for by a page of another site, which must not be able to act in the user's name. */
  anonymous?: boolean;
  /** The body is the page's own, and a replay needs it. What a plugin has typed may be a password. */
  archivesBody?: boolean;
}

export interface FetchResponse {
  status: number;
  headers: Record<string, string>;
  /** Unpacked. */
  body: Buffer;
  /** Why the body is only the start of what the server has. */
  truncated?: Truncation | null;
  /** Milliseconds on the wire. The rest of the call was a polite wait. */
  elapsed: number;
}

/** A page that the crawl has already fetched. */
export interface FetchedPage extends Omit<FetchResponse, 'elapsed'> {
  url: string;
}
