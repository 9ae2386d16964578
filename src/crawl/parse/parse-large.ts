// What `parse` does, for a body that is in a file or unpacks to too much. Only a document is ever whole in memory.
import { packLongExchange } from '../../archive/long-records.ts';
import { streamedDigest } from '../../archive/records.ts';
import { ByteReader, firstBytes } from '../../base/byte-reader.ts';
import { decompressChunks } from '../../scan/decompress.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import { isScript } from '../../scan/modules.ts';
import { blockPageOf } from './block-pages.ts';
import { type ParseJob, type ParseResult, parse } from './parse.ts';

/** Enough to tell what a body is. */
const OPENING_SIZE = 256 * 1024;
/** The most that is unpacked before it is known to be a document. */
const LARGEST_BLIND_SCAN = 64 * 2 ** 20;
const LARGEST_SCAN = 256 * 2 ** 20;

/** Whether `parse` could need more memory than is wise. A small body that is compressed may stand for a thousand times its size. */
export function mayBeLarge({ exchange: { file, headers, body }, maxSize }: ParseJob): boolean {
  return file !== undefined || (maxSize > LARGEST_BLIND_SCAN && ('content-encoding' in headers || body[0] === 0x1f));
}

/** Gives a body from its start, each time that it is called. */
export type BodyReading = () => AsyncIterable<Buffer> | Buffer[];

/** Whether the body unpacks to more than the size limit, or breaks off within. */
async function isCutWhenUnpacked({ exchange: { headers }, maxSize }: ParseJob, read: BodyReading, opening: Buffer): Promise<boolean> {
  const unpacked = decompressChunks(read(), opening, headers['content-encoding'], headers['content-type']);
  if (!unpacked) return false;
  let size = 0;
  for await (const chunk of unpacked.chunks) {
    size += chunk.length;
    if (size > maxSize) return true;
  }
  return unpacked.truncated;
}

async function scan(job: ParseJob, read: BodyReading, opening: Buffer): Promise<{ facts: Facts; body: Buffer }> {
  const { url, headers } = job.exchange;
  const glance = scanDocument({ ...job, url, headers, body: opening, maxSize: Math.min(job.maxSize, OPENING_SIZE) });
  const mayImport = job.assets && isScript(glance.mediaType);
  if (glance.format === 'other' && !mayImport)
    return { facts: { ...glance, truncated: await isCutWhenUnpacked(job, read, opening) }, body: opening };
  const body = await firstBytes(read(), LARGEST_SCAN);
  return { facts: scanDocument({ ...job, url, headers, body, maxSize: Math.min(job.maxSize, LARGEST_SCAN) }), body };
}

/** All but the records, for a body that `read` gives in place of the exchange's. */
export async function examineLarge(job: ParseJob, read: BodyReading): Promise<Omit<ParseResult, 'records'>> {
  const { url, status, headers } = job.exchange;
  const { facts, body } = await scan(job, read, await firstBytes(read(), OPENING_SIZE));
  const blockPage = blockPageOf({ url, status, headers, body, facts, redirectedFrom: job.chain });
  const reader = new ByteReader(read());
  const digest = await streamedDigest(reader.take());
  return { bytes: reader.position, digest, facts, blockPage };
}

export async function parseLarge(job: ParseJob): Promise<ParseResult> {
  const { exchange, compress } = job;
  const { file, body } = exchange;
  if (!file) {
    const parsed = parse({ ...job, maxSize: LARGEST_BLIND_SCAN });
    return parsed.facts.truncated ? { ...parsed, ...(await examineLarge(job, () => [body])) } : parsed;
  }
  const examined = await examineLarge(job, () => file.chunks());
  return { ...examined, records: await packLongExchange(exchange, file, { digest: examined.digest, compress }) };
}
