// What `parse` does, for a body that is in a file or unpacks to too much. Only a document is ever whole in memory.
import { packLongExchange } from '../../archive/long-records.ts';
import { packExchange, streamedDigest } from '../../archive/records.ts';
import { firstBytes } from '../../base/byte-reader.ts';
import { decompressChunks } from '../../scan/decompress.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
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

const chunksIn = ({ exchange }: ParseJob): AsyncIterable<Buffer> | Buffer[] => exchange.file?.chunks() ?? [exchange.body];

/** Whether the body unpacks to more than the size limit, or breaks off within. */
async function isCutWhenUnpacked(job: ParseJob, opening: Buffer): Promise<boolean> {
  const { headers } = job.exchange;
  const unpacked = decompressChunks(chunksIn(job), opening, headers['content-encoding'], headers['content-type']);
  if (!unpacked) return false;
  let size = 0;
  for await (const chunk of unpacked.chunks) {
    size += chunk.length;
    if (size > job.maxSize) return true;
  }
  return unpacked.truncated;
}

async function scan(job: ParseJob, opening: Buffer): Promise<{ facts: Facts; body: Buffer }> {
  const { url, headers } = job.exchange;
  const glance = scanDocument({ ...job, url, headers, body: opening, maxSize: Math.min(job.maxSize, OPENING_SIZE) });
  if (glance.format === 'other') return { facts: { ...glance, truncated: await isCutWhenUnpacked(job, opening) }, body: opening };
  const body = await firstBytes(chunksIn(job), LARGEST_SCAN);
  return { facts: scanDocument({ ...job, url, headers, body, maxSize: Math.min(job.maxSize, LARGEST_SCAN) }), body };
}

export async function parseLarge(job: ParseJob): Promise<ParseResult> {
  const { exchange, compress, chain } = job;
  const { url, status, headers, file } = exchange;
  if (!file) {
    const parsed = parse({ ...job, maxSize: LARGEST_BLIND_SCAN });
    if (!parsed.facts.truncated) return parsed;
  }
  const opening = await firstBytes(chunksIn(job), OPENING_SIZE);
  const { facts, body } = await scan(job, opening);
  const blockPage = blockPageOf({ url, status, headers, body, facts, redirectedFrom: chain });
  const packing = { digest: await streamedDigest(chunksIn(job)), compress };
  const records = file ? await packLongExchange(exchange, { file, opening }, packing) : packExchange(exchange, packing);
  return { bytes: (file ?? exchange.body).length, digest: packing.digest, facts, blockPage, records };
}
