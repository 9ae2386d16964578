// The files that other tools leave: WARC, plain or gzipped, and WACZ, which is a ZIP of those.
import fs from 'node:fs';
import zlib from 'node:zlib';
import { codeOf, DraglineError, messageOf, UsageError } from '../../base/errors.ts';
import { isGzip } from '../gzip.ts';

/** One WARC file, which may lie within another file. */
export interface WarcFile {
  name: string;
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>;
}

const READ_SIZE = 2 ** 20;
const GLANCE = 4096;
const WARC_START = /^(?:\xef\xbb\xbf)?\s*WARC\/\d/;
const WARC_NAME = /\.warc(?:\.gz)?(?:\.open)?$/i;
const OTHER_FORMATS: [RegExp, string][] = [
  [/^filedesc:\/\//, 'an ARC file. Convert it first, as "warcio recompress" does'],
  [/^(?:\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18)/, 'compressed with zstd. Unpack it first'],
  [/^$/, 'empty'],
];

const isZip = (start: string): boolean => start.startsWith('PK\x03\x04');

export const isWarc = (bytes: Buffer): boolean => WARC_START.test(bytes.toString('latin1', 0, 64));

/** The first bytes of an ordinary file, gunzipped, one character each. Null for a pipe, which can be read only once. */
function openingOf(path: string): string | null {
  if (path === '-' || !fs.statSync(path).isFile()) return null;
  const descriptor = fs.openSync(path, 'r');
  const room = Buffer.alloc(GLANCE);
  const bytes = room.subarray(0, fs.readSync(descriptor, room));
  fs.closeSync(descriptor);
  try {
    return (isGzip(bytes) ? zlib.gunzipSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH }) : bytes).toString('latin1', 0, GLANCE);
  } catch {
    return bytes.toString('latin1');
  }
}

/** By its content, or by its name if the start is damaged. False for what cannot be read. */
export function isWebArchive(path: string): boolean {
  try {
    const start = openingOf(path) ?? '';
    return WARC_START.test(start) || WARC_NAME.test(path) || (isZip(start) && /\.wacz$/i.test(path));
  } catch {
    return false;
  }
}

/** Refuses what is surely no web archive. Gives the time of the first record, where a glance shows it. */
export function inspectWebArchive(path: string): number | null {
  let start: string | null;
  try {
    start = openingOf(path);
  } catch (error) {
    throw new UsageError(codeOf(error) === 'ENOENT' ? `There is no file ${path}.` : `Cannot read ${path}: ${messageOf(error)}.`);
  }
  if (start === null || isZip(start)) return null;
  const other = OTHER_FORMATS.find(([mark]) => mark.test(start))?.[1];
  if (other && (start !== '' || !WARC_NAME.test(path))) throw new UsageError(`${path} is ${other}.`);
  if (!WARC_START.test(start) && !WARC_NAME.test(path)) throw new UsageError(`${path} is neither a WARC nor a WACZ file.`);
  return Date.parse(/^WARC-Date: *(\S+)/im.exec(start)?.[1] ?? '') || null;
}

async function* warcFilesInZip(path: string): AsyncGenerator<WarcFile, void> {
  const { default: yauzl } = await import('yauzl');
  const unreadable = (error: unknown): DraglineError => new DraglineError(`Cannot read ${path} as a WACZ file: ${messageOf(error)}`);
  const zip = await yauzl.openPromise(path, { autoClose: false }).catch((error) => Promise.reject(unreadable(error)));
  try {
    const entries = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    const wanted = entries.filter(({ fileName }) => WARC_NAME.test(fileName) && !fileName.startsWith('__MACOSX/'));
    const holdsPackages = entries.some(({ fileName }) => /\.wacz$/i.test(fileName));
    if (holdsPackages) throw new UsageError(`${path} is a collection of other WACZ files. Unzip it, and name those.`);
    if (wanted.length === 0) throw new UsageError(`${path} is a ZIP file with no WARC file in it.`);
    for (const entry of wanted.sort((a, b) => (a.fileName < b.fileName ? -1 : 1))) {
      yield { name: `${path}/${entry.fileName}`, chunks: await zip.openReadStreamPromise(entry) };
    }
  } catch (error) {
    throw error instanceof DraglineError ? error : unreadable(error);
  } finally {
    zip.close();
  }
}

/** `-` is standard input. Each file must be read before the next is asked for. */
export async function* warcFilesAt(path: string): AsyncGenerator<WarcFile, void> {
  if (path === '-') return yield { name: 'standard input', chunks: process.stdin };
  const start = openingOf(path);
  if (start !== null && isZip(start)) return yield* warcFilesInZip(path);
  yield { name: path, chunks: fs.createReadStream(path, { highWaterMark: READ_SIZE }) };
}
