// An object with typed arrays in it, as a file: a checksum, then V8's serialisation, which copies such arrays as they are.
import fs from 'node:fs/promises';
import v8 from 'node:v8';
import zlib from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** Readers see the old file or the new one, never a part. The caller holds the file's lock. */
export async function savePacked(file: string, value: object): Promise<void> {
  const body = v8.serialize(value);
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(zlib.crc32(body));
  await fs.writeFile(`${file}.part`, [checksum, body]);
  await fs.rename(`${file}.part`, file);
}

/** Null for a file that is missing, damaged or from a later Node. */
export async function loadPacked<Value>(file: string): Promise<Value | null> {
  try {
    const bytes = await fs.readFile(file);
    const body = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readUInt32LE() === zlib.crc32(body) ? v8.deserialize(body) : null;
  } catch {
    return null;
  }
}
