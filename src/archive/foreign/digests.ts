// The digests that other tools state: SHA-1, SHA-256 or MD5, in base 32, hex or base 64.
import crypto from 'node:crypto';
import { labelledDigest } from '../records.ts';

export interface StatedDigest {
  algorithm: string;
  sum: Buffer;
}

const SIZES: Record<string, number> = { md5: 16, sha1: 20, sha256: 32, sha512: 64 };
const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function fromBase32(text: string): Buffer {
  const bits = Array.from(text.toUpperCase(), (digit) => BASE32.indexOf(digit).toString(2).padStart(5, '0')).join('');
  return Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
}

/** Null for none, and for one of an unknown kind. The length tells the encodings apart. */
export function parseDigest(header = ''): StatedDigest | null {
  const [, label = '', text = ''] = /^([\w-]+):([\w+/-]+)=*$/.exec(header) ?? [];
  const algorithm = label.toLowerCase().replace('-', '');
  if (!Object.hasOwn(SIZES, algorithm)) return null;
  const size = SIZES[algorithm];
  const isBase32 = text.length === Math.ceil((size * 8) / 5);
  const sum = isBase32 ? fromBase32(text) : Buffer.from(text, text.length === 2 * size ? 'hex' : 'base64');
  return sum.length === size ? { algorithm, sum } : null;
}

/** As Dragline would write it, if it is of the kind that Dragline works out. */
export function asOwnDigest(stated: StatedDigest | null): string | null {
  return stated?.algorithm === 'sha1' ? labelledDigest(stated.sum.toString('latin1')) : null;
}

export async function hasDigest(chunks: AsyncIterable<Buffer> | Iterable<Buffer>, { algorithm, sum }: StatedDigest): Promise<boolean> {
  const hash = crypto.createHash(algorithm);
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest().equals(sum);
}
