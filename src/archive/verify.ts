import { parseResponse } from '../net/message.ts';
import type { Archive } from './open.ts';
import type { RecordPlace } from './place.ts';
import { DamagedRecord } from './reader.ts';
import { payloadDigest } from './records.ts';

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
    const { headers, block } = await archive.read(record);
    const at = `byte ${record.offset} of ${record.file}`;
    if (headers['warc-target-uri'] !== url) return `the record at ${at} is for another URL`;
    const message = original ? (await archive.read(original)).block : block;
    if (!bodyHasDigest(message, digest)) return `the body in the record at ${at} does not match its digest`;
    return rendered && (await archive.read(rendered)).type !== 'conversion' ? 'the rendered page is missing' : null;
  } catch (error) {
    if (error instanceof DamagedRecord) return error.message;
    throw error;
  }
}

/** `message` is an archived HTTP response, or what is left of one. */
export function bodyHasDigest(message: Buffer, digest: string | null): boolean {
  try {
    return payloadDigest(parseResponse(message).body) === digest;
  } catch {
    return false;
  }
}
