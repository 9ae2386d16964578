// Puts each response of another tool's file together with the records that belong to it.
import { resolveUrl } from '../../url/parse.ts';
import type { ForeignRecord } from './records.ts';

export interface ForeignCapture {
  url: string;
  date: number;
  /** A `response`, a `revisit` or a `resource`. */
  record: ForeignRecord;
  request?: ForeignRecord;
  /** The page as a browser drew it. */
  conversion?: ForeignRecord;
}

const CAPTURE_TYPES = ['response', 'revisit', 'resource'];

/** Null unless it is an HTTP URL: tools also keep DNS answers, logs and screenshots. WARC 1.0's grammar put it in angle brackets. */
export function httpUrlIn(header = ''): string | null {
  const text = header.replace(/^<(.*)>$/, '$1');
  return /^https?:\/\//i.test(text) ? resolveUrl(text) : null;
}

/** Tools write the request before its response or after it, and either may name the other. */
function belongsTo({ record, request }: ForeignCapture, { headers }: ForeignRecord): boolean {
  const named = headers['warc-concurrent-to'];
  const isNamed = record.headers['warc-concurrent-to'] === headers['warc-record-id'];
  return !request && (named === undefined || named === record.headers['warc-record-id'] || isNamed);
}

/** `passOver` hears of each record that is part of no capture. */
export async function* capturesIn(
  records: AsyncIterable<ForeignRecord>,
  passOver: (record: ForeignRecord) => void = () => {},
): AsyncGenerator<ForeignCapture, void> {
  let open: ForeignCapture | undefined;
  let early: { url: string; request: ForeignRecord } | undefined;
  let lastDate = 0;
  for await (const record of records) {
    const { type, headers } = record;
    const url = httpUrlIn(headers['warc-target-uri']);
    // A date that is missing or far ahead would keep every later version out.
    const date = Date.parse(headers['warc-date']);
    if (date > 0 && date < Date.now() + 86_400_000) lastDate = date;
    const isOfOpen = open?.url === url;
    if (url !== null && CAPTURE_TYPES.includes(type)) {
      if (open) yield open;
      open = { url, date: lastDate, record, request: early?.url === url ? early.request : undefined };
      early = undefined;
      continue;
    }
    if (url !== null && type === 'request') {
      if (open && isOfOpen && belongsTo(open, record)) open.request = record;
      else early = { url, request: record };
    } else if (open && isOfOpen && type === 'conversion' && /^text\/html/i.test(headers['content-type'] ?? '')) {
      open.conversion = { ...record, block: record.file?.readWhole() ?? record.block, file: undefined };
    } else passOver(record);
    record.file?.release();
  }
  if (open) yield open;
}
