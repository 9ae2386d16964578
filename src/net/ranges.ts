// When the rest of a body may be asked for, and whether an answer is that rest (RFC 9110, 13.1.5 and 14).
import type { Head } from './head.ts';

type Response = Pick<Head, 'status' | 'headers'>;

const CONTENT_RANGE = /^bytes[ =](\d{1,15})-\d{1,15}\/(\d{1,15}|\*)$/i;

/** A server that compresses as it sends need not make the same bytes twice. */
const isEncoded = ({ headers }: Response): boolean => (headers['content-encoding'] ?? 'identity').toLowerCase() !== 'identity';

/** The value for `If-Range`. Null where a change of the file would go unnoticed, so that two parts could be of two files. */
export function rangeValidatorOf(response: Response): string | null {
  const { etag, date, 'last-modified': modified, 'accept-ranges': ranges } = response.headers;
  if (response.status !== 200 || ranges?.toLowerCase() === 'none' || isEncoded(response)) return null;
  if (etag && !etag.startsWith('W/')) return etag;
  // A file may change twice within the second in which it was sent.
  const isSettled = Date.parse(modified) < (Date.parse(date) || Date.now() - 1000);
  return isSettled ? modified : null;
}

/** The size of the whole body, if `part` continues the body of `first` at `offset`. Otherwise null. */
export function sizeIfContinued(first: Head, offset: number, part: Response): number | null {
  const [, start, stated] = CONTENT_RANGE.exec(part.headers['content-range'] ?? '') ?? [];
  const size = stated === '*' ? first.length : Number(stated);
  // Some servers heed Range, and not If-Range.
  const hasChanged = ['etag', 'last-modified'].some(
    (name) => name in first.headers && name in part.headers && first.headers[name] !== part.headers[name],
  );
  const fits = part.status === 206 && Number(start) === offset && size === (first.length ?? size);
  return fits && !hasChanged && !isEncoded(part) ? size : null;
}
