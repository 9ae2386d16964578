// What the frontier hands out, and what it takes back. Nothing else of a host is seen outside it.
import type { Exchange, HttpRequest } from '../../net/client.ts';
import type { Entry } from '../../store/batch.ts';

/** A request that is not for a queued URL: robots.txt, a probe, or one that a page in the browser makes. */
export type SideRequest = Pick<HttpRequest, 'url' | 'method' | 'headers' | 'body' | 'maxSize' | 'anonymous' | 'archivesBody' | 'once'> & {
  /** It is for a queued URL after all, so its body may go to a file, and be continued after a break. */
  isDownload?: boolean;
  /** Part of a login, which no plugin sees. */
  secret?: boolean;
  /** What the archive marks the exchange with. */
  label?: string;
};

/** Where a request goes, and how far its host is trusted. */
export type Route = Pick<HttpRequest, 'address' | 'named' | 'allowPrivate' | 'anonymous'>;

/** One request that may be sent now: it is polite, permitted and paid for. It holds a connection until it is released. */
export type Task = Readonly<{ route: Route; entry: Entry } | { route: Route; sideRequest: SideRequest }>;

export type FetchResult = { exchange: Exchange } | { error: unknown };

/** A queued URL with the response that is to be recorded for it. */
export interface Download {
  entry: Entry;
  exchange: Exchange;
}

/** The loop, as its parts see it. */
export interface LoopHandle {
  isStopping(): boolean;
  /** Something has changed, so the loop is to read the parts' times again. */
  wake(): void;
  /** Ends the run with an error that is no single page's. */
  abort(error: unknown): void;
}
