// Files that the user names, however they were saved: gzipped or not, in UTF-8, UTF-16 or Windows' legacy encoding.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { pipeline } from 'node:stream';
import zlib from 'node:zlib';
import { isGzip } from '../archive/gzip.ts';
import { requireLazily } from '../base/built.ts';
import { codeOf, messageOf, UsageError } from '../base/errors.ts';
import { formatSize } from '../base/units.ts';
import { peek } from './peek.ts';

const LARGEST_INPUT = 500e6;
const LARGEST_AT_ONCE = 50e6;
const LONGEST_LINE = 16e6;

export const inputName = (path: string): string => (path === '-' ? 'standard input' : path);

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    const { start, all } = await peek<Buffer>(path === '-' ? process.stdin : fs.createReadStream(path), 2);
    yield* isGzip(Buffer.concat(start)) ? pipeline(all, zlib.createGunzip(), () => {}) : all;
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (code === 'ENOENT' || code === 'ENOTDIR') throw new UsageError(`There is no file ${path}.`);
    if (code === 'EISDIR') throw new UsageError(`${path} is a folder. Name a file.`);
    throw new UsageError(`Cannot ${code.startsWith('Z_') ? 'unpack' : 'read'} ${inputName(path)}: ${messageOf(error)}.`);
  }
}

/** Null unless it is an ordinary file of a size that is best read in one go. A stream costs several times as much. */
function readAtOnce(path: string): Buffer | null {
  try {
    const stats = path === '-' ? null : fs.statSync(path);
    const bytes = stats?.isFile() && stats.size <= LARGEST_AT_ONCE ? fs.readFileSync(path) : null;
    return bytes && isGzip(bytes) ? zlib.gunzipSync(bytes, { maxOutputLength: LARGEST_AT_ONCE }) : bytes;
  } catch {
    // The stream meets the same fault, and puts it in words.
    return null;
  }
}

/** A whole file, or standard input for `-`, gunzipped. */
export async function readInput(path: string): Promise<Buffer> {
  const whole = readAtOnce(path);
  if (whole) return whole;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(path)) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw new UsageError(`${inputName(path)} is over the limit of ${formatSize(LARGEST_INPUT)}. Split it.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** By the byte order mark, or else by the zeros beside a first character that is ASCII. */
function wideEncodingOf(start: Buffer): string | undefined {
  const first = start.toString('hex', 0, 4);
  if (/^(fffe0000|0000feff)/.test(first)) throw new UsageError('The file is in UTF-32. Save it as UTF-8.');
  if (/^(fffe|(?!00)..00)/.test(first)) return 'utf-16le';
  return /^(feff|00(?!00)..)/.test(first) ? 'utf-16be' : undefined;
}

/** Lists that were pasted together may change encoding from line to line. */
function decodeNarrow(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  // Node 20's own decoder for windows-1252 is wrong.
  const { windows1252toString }: typeof import('@exodus/bytes/single-byte.js') = requireLazily('@exodus/bytes/single-byte.js');
  return bytes.toString('latin1').replace(/[^\r\n]+/g, (line) => {
    const own = Buffer.from(line, 'latin1');
    return isUtf8(own) ? own.toString() : windows1252toString(own);
  });
}

async function* asNarrow(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { start, all } = await peek(chunks, 4);
  const wide = wideEncodingOf(Buffer.concat(start));
  if (!wide) return yield* all;
  const decoder = new TextDecoder(wide);
  for await (const chunk of all) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

const tidied = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/^\ufeff+/gm, '');

/** A file's text in pieces that hold whole lines, with `\n` for every kind of line end and no byte order marks. */
export async function* streamText(path: string): AsyncGenerator<string> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of asNarrow(chunksOf(path))) {
    rest = Buffer.concat([rest, chunk]);
    // A carriage return at the very end may be the first half of a line end.
    const end = Math.max(rest.lastIndexOf(0x0a), rest.subarray(0, -1).lastIndexOf(0x0d)) + 1;
    if (end > 0) yield tidied(decodeNarrow(rest.subarray(0, end)));
    rest = rest.subarray(end);
    if (rest.length > LONGEST_LINE) throw new UsageError(`${inputName(path)} has a line longer than ${formatSize(LONGEST_LINE)}.`);
  }
  if (rest.length > 0) yield tidied(decodeNarrow(rest));
}

export async function readText(path: string): Promise<string> {
  const bytes = await readInput(path);
  const wide = wideEncodingOf(bytes);
  return tidied(wide ? new TextDecoder(wide).decode(bytes) : decodeNarrow(bytes));
}
