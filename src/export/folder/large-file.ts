// Writes a file that is too large for memory. It appears under its name whole or not at all.
import fs from 'node:fs';
import path from 'node:path';
import { ByteReader } from '../../base/byte-reader.ts';
import { temporaryPath } from '../../base/temporary.ts';

const READ_SIZE = 2 ** 20;

async function isSame(file: string, chunks: AsyncIterable<Buffer>): Promise<boolean> {
  const stored = new ByteReader(fs.createReadStream(file, { highWaterMark: READ_SIZE }));
  try {
    for await (const chunk of chunks) {
      if (!(await stored.peek(chunk.length)).subarray(0, chunk.length).equals(chunk)) return false;
      stored.skip(chunk.length);
    }
    return (await stored.peek(1)).length === 0;
  } finally {
    await stored.close();
  }
}

/** False for a file that would not change, which is left untouched. */
export async function writeLargeFile(out: string, name: string, chunks: () => AsyncIterable<Buffer>): Promise<boolean> {
  const file = path.join(out, name);
  if (fs.existsSync(file) && (await isSame(file, chunks()))) return false;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const unfinished = temporaryPath(out, '.dragline-unfinished');
  try {
    await fs.promises.writeFile(unfinished.path, chunks());
    fs.renameSync(unfinished.path, file);
    return true;
  } finally {
    unfinished.remove();
  }
}
