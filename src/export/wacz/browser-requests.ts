// What pages fetched in the browser. The store has no rows for that, so it is looked for in the archive itself.
import type { Archive } from '../../archive/open.ts';
import type { RecordPlace } from '../../archive/place.ts';
import type { WarcRecord } from '../../archive/reader.ts';
import { walkFile } from '../../archive/walk.ts';
import { MASK } from '../../net/head.ts';
import { isRetryableStatus } from '../../net/status.ts';
import { requestOf } from './capture.ts';
import { lookupOf } from './index-line.ts';

export interface BrowserRequest {
  url: string;
  /** The URL, with the method and body of a request that is no GET. */
  lookup: string;
  date: number;
  place: RecordPlace;
}

/** The crawler's own requests ask for HTML and name no referrer, unless they are marked, or the user's headers, which are masked, say so. */
function isFromBrowser({ headers, block }: WarcRecord): boolean {
  const head = block.toString('latin1').split('\r\n\r\n', 1)[0];
  const headerOf = (name: string): string => new RegExp(`^${name}: (.*)`, 'im').exec(head)?.[1] ?? MASK;
  const asksForHtml = headerOf('accept') === MASK || headerOf('accept').startsWith('text/html');
  return headers['dragline-request'] === undefined && (headerOf('referer') !== MASK || !asksForHtml);
}

function isReplayable(response: WarcRecord, method: string): boolean {
  const status = Number(/^\S+ +(\d+)/.exec(response.block.toString('latin1', 0, 32))?.[1]);
  // The page was not given a cut body either.
  const isWhole = response.headers['warc-truncated'] === undefined;
  return method !== 'HEAD' && method !== 'OPTIONS' && status !== 304 && !isRetryableStatus(status) && isWhole;
}

export async function* browserRequests(archive: Archive): AsyncGenerator<BrowserRequest, void> {
  for (const file of await archive.list()) {
    let last: { place: RecordPlace; record: WarcRecord } | null = null;
    for await (const stretch of walkFile(archive, file)) {
      const response = last;
      last = 'record' in stretch ? stretch : null;
      if (response?.record.type !== 'response' || last?.record.type !== 'request' || !isFromBrowser(last.record)) continue;
      const { 'warc-target-uri': url, 'warc-date': date } = response.record.headers;
      const request = requestOf(last.record);
      if (!isReplayable(response.record, request.method)) continue;
      yield { url, lookup: lookupOf({ url, request }).url, date: Date.parse(date), place: response.place };
    }
  }
}
