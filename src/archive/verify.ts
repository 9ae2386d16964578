import { ByteReader } from '../base/byte-reader.ts';
import { LONGEST_HEAD, parseResponse, streamBody } from '../net/message.ts';
import type { Archive } from './open.ts';
import type { RecordPlace } from './place.ts';
import { DamagedRecord } from './reader.ts';
import { blockOf } from './record-stream.ts';
import { payloadDigest, streamedDigest } from './records.ts';

/** What the store says that the archive holds for one version of a URL. */
export interface Expected {
  url: string;
  digest: string | null;
  record: RecordPlace | null;
  original: RecordPlace | null;
  rendered: RecordPlace | null;
}

/** What is wrong with a version's records, or null. An archive that cannot be reached is an error, and not damage. */
export async function damageOf(archive: Archive, { url, digest, record, original, rendered }: Expected): Promise<string | null> {
  if (!record) return null;
  try {
    const response = await archive.read(record);
    const at = `byte ${record.offset} of ${record.file}`;
    if (response.headers['warc-target-uri'] !== url) return `the record at ${at} is for another URL`;
    const holder = original ? await archive.read(original) : response;
    const found = holder.largeSize ? await digestOfLong(blockOf(archive, original ?? record, holder)) : digestOf(holder.block);
    if (found === null || found !== digest) return `the body in the record at ${at} does not match its digest`;
    return rendered && (await archive.read(rendered)).type !== 'conversion' ? 'the rendered page is missing' : null;
  } catch (error) {
    if (error instanceof DamagedRecord) return error.message;
    throw error;
  }
}

/** Of the body in an archived HTTP response. Null if `message` is none. */
export function digestOf(message: Buffer): string | null {
  try {
    return payloadDigest(parseResponse(message).body);
  } catch {
    return null;
  }
}

/** The same for a long one. A failure to read `message` is passed on. */
export async function digestOfLong(message: AsyncIterable<Buffer>): Promise<string | null> {
  const reader = new ByteReader(message);
  try {
    const isResponse = digestOf(await reader.peek(LONGEST_HEAD)) !== null;
    return isResponse ? await streamedDigest(streamBody(reader.take())) : null;
  } finally {
    await reader.close();
  }
}
