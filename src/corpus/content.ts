import type { Archive } from '../archive/open.ts';
import { parseResponse } from '../net/message.ts';
import { decompressBody } from '../scan/decompress.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Content } from './corpus.ts';

export type ArchivedRecords = Pick<StoredPage, 'record' | 'original' | 'rendered'>;

/** The archive holds a packed body as it came, so one that was cut while it was crawled must be cut again when it is read. */
const LARGEST_UNPACKED = 64 * 2 ** 20;

/** The response as the server sent it, even for a page that was rendered. */
export async function readResponse(archive: Pick<Archive, 'read'>, { record, original }: ArchivedRecords): Promise<Content | null> {
  if (!record) return null;
  const { status, headers, body } = parseResponse((await archive.read(record)).block);
  const holder = original ? parseResponse((await archive.read(original)).block) : { headers, body };
  const limit = Math.max(LARGEST_UNPACKED, holder.body.length);
  return {
    status,
    headers,
    body: decompressBody(holder.body, holder.headers['content-encoding'], limit, holder.headers['content-type']).body,
  };
}

/** What views read: the response, or the page as the browser drew it. */
export async function readContent(archive: Pick<Archive, 'read'>, records: ArchivedRecords): Promise<Content | null> {
  const response = await readResponse(archive, records);
  if (!response || !records.rendered) return response;
  const { block } = await archive.read(records.rendered);
  return { status: response.status, headers: { ...response.headers, 'content-type': 'text/html; charset=utf-8' }, body: block };
}
