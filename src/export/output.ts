// Where an export's bytes go: standard output, or a file that appears whole or not at all.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { codeOf, DraglineError, messageOf, UsageError } from '../base/errors.ts';
import { temporaryPath } from '../base/temporary.ts';

export type Chunks = AsyncIterable<string | Uint8Array>;

/** Escapes, as JSON does, what a terminal would obey and what some readers take for the end of a line. */
export function escapeControls(text: string): string {
  const controls = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\r(?!\n)/g;
  return text.replace(controls, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const isDiskFull = (error: unknown): boolean => ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '');

/** Puts the system's refusal to write `out` in words. Any other error is returned as it is. */
export function writeFailure(error: unknown, out: string): unknown {
  if (isDiskFull(error)) return new DraglineError(`The disk that holds ${out} is full. Make room and export again.`, { cause: error });
  const refused = error instanceof Error && 'path' in error;
  return refused ? new DraglineError(`Cannot write ${out}: ${messageOf(error)}. Name another place with --out.`, { cause: error }) : error;
}

async function print(chunks: Chunks): Promise<void> {
  const { stdout } = process;
  for await (const chunk of chunks) {
    if (!stdout.write(stdout.isTTY && typeof chunk === 'string' ? escapeControls(chunk) : chunk)) await once(stdout, 'drain');
  }
}

async function* gzipped(chunks: Chunks): AsyncGenerator<Buffer> {
  yield zlib.gzipSync('');
  for await (const chunk of chunks) yield zlib.gzipSync(chunk);
}

async function save(chunks: Chunks, out: string): Promise<void> {
  const existing = fs.statSync(out, { throwIfNoEntry: false });
  if (existing?.isDirectory() || /[/\\]$/.test(out))
    throw new UsageError(`${out} is a folder. This export is one file: name it with --out.`);
  // A pipe or a device cannot be replaced.
  if (existing && (!existing.isFile() || out.startsWith('/dev/'))) return fs.promises.writeFile(out, chunks, { flag: 'a' });
  const target = existing ? fs.realpathSync(out) : out;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  // Each export has a file of its own, so of two to one place the later wins whole.
  const partial = temporaryPath(path.dirname(target), '.dragline-partial');
  try {
    await fs.promises.writeFile(partial.path, chunks, { mode: existing?.mode, flag: 'wx' });
    fs.renameSync(partial.path, target);
  } finally {
    partial.remove();
  }
}

export async function writeOutput(chunks: Chunks, out: string | undefined): Promise<void> {
  if (out === undefined) return print(chunks);
  try {
    await save(out.endsWith('.gz') ? gzipped(chunks) : chunks, out);
  } catch (error) {
    throw writeFailure(error, out);
  }
}
