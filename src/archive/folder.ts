// An archive in a folder, local or shared.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, DraglineError, messageOf } from '../base/errors.ts';
import { DirectAppender, writeAll } from './file-writes.ts';
import { chunksOf, inRuns, isInMemory, type Piece, sizeOf } from './pieces.ts';
import type { RecordPlace } from './place.ts';
import type { ArchiveFile, Volume } from './volume.ts';

const MOST_OPEN_FILES = 32;
const COPY_SIZE = 4 << 20;
/** Smaller commits stay in the page cache, where the library and the views soon read them. */
const SMALLEST_UNCACHED = 2 << 20;

async function withFile(file: string, flags: string, use: (handle: fs.promises.FileHandle) => Promise<unknown>): Promise<void> {
  const handle = await fs.promises.open(file, flags);
  try {
    await use(handle);
  } finally {
    await handle.close();
  }
}

/** A new name survives a power cut only once its folder is synced. Some systems cannot do that, and need not. */
async function syncFolder(dir: string): Promise<void> {
  try {
    await withFile(dir, 'r', (handle) => handle.sync());
  } catch (error) {
    if (!['EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP', 'EACCES'].includes(codeOf(error) ?? '')) throw error;
  }
}

async function writePieces(pieces: Piece[], offset: number, write: (run: Uint8Array[], position: number) => Promise<void>): Promise<void> {
  if (pieces.every(isInMemory)) return write(pieces, offset);
  let position = offset;
  for await (const run of inRuns(chunksOf(pieces), COPY_SIZE)) {
    await write(run, position);
    position += sizeOf(run);
  }
}

async function appendPieces(file: string, handle: fs.promises.FileHandle, pieces: Piece[], offset: number): Promise<void> {
  const direct = sizeOf(pieces) >= SMALLEST_UNCACHED ? await DirectAppender.open(file, handle) : null;
  try {
    await writePieces(pieces, offset, (run, position) => direct?.append(run, position) ?? writeAll(handle, run, position));
  } finally {
    await direct?.close();
  }
}

export class Folder implements Volume {
  readonly appendable = true;
  readonly commitEvery = { ms: 100, bytes: 16e6 };
  readonly readSize: number = 2 ** 20;
  /** Descriptors for reading, by file name, the oldest first. */
  private readonly readers = new Map<string, number>();

  constructor(readonly location: string) {}

  async list(prefix: string): Promise<ArchiveFile[]> {
    if (!fs.existsSync(this.location)) return [];
    return fs
      .readdirSync(this.location)
      .filter((name) => name.startsWith(prefix))
      .flatMap((name) => {
        const found = fs.statSync(this.pathOf(name), { throwIfNoEntry: false });
        return found?.isFile() ? [{ name, length: found.size }] : [];
      });
  }

  /** Blocking, because a trip through the thread pool costs several times what reading a record does. */
  async read(place: RecordPlace): Promise<Buffer | null> {
    if (this.readers.has(place.file)) {
      // NFS shows what another machine has added to a file, or that it has replaced it, only once the file is opened again.
      try {
        const bytes = this.readFrom(place);
        if (bytes?.length === place.length) return bytes;
      } catch (error) {
        if (codeOf(error) !== 'ESTALE') throw error;
      }
      this.closeReader(place.file);
    }
    return this.readFrom(place);
  }

  write(name: string, offset: number, pieces: Piece[]): Promise<void> {
    return this.changing(async () => {
      const made = offset === 0 ? await fs.promises.mkdir(this.location, { recursive: true }) : undefined;
      await withFile(this.pathOf(name), offset === 0 ? 'wx' : 'r+', async (handle) => {
        try {
          await appendPieces(this.pathOf(name), handle, pieces, offset);
          await handle.datasync();
        } catch (error) {
          // Half a record would make the file unreadable until the next run recovers it.
          await handle.truncate(offset).catch(() => {});
          throw error;
        }
      });
      if (offset === 0) await syncFolder(this.location);
      if (made) await syncFolder(path.dirname(made));
    });
  }

  overwrite(name: string, offset: number, pieces: Piece[]): Promise<void> {
    return this.changing(() =>
      withFile(this.pathOf(name), 'r+', async (handle) => {
        await writePieces(pieces, offset, (run, position) => writeAll(handle, run, position));
        await handle.datasync();
      }),
    );
  }

  copy(from: RecordPlace, name: string): Promise<void> {
    const partial = this.pathOf(`${name}.partial`);
    return this.changing(async () => {
      try {
        await withFile(partial, 'w', async (handle) => {
          for (let done = 0; done < from.length; done += COPY_SIZE) {
            const length = Math.min(COPY_SIZE, from.length - done);
            const bytes = await this.read({ file: from.file, offset: from.offset + done, length });
            if (bytes?.length !== length) throw new Error(`${from.file} is ${bytes ? 'shorter than was committed' : 'missing'}`);
            await writeAll(handle, [bytes], done);
          }
          await handle.datasync();
        });
        await this.rename({ name: path.basename(partial), length: from.length }, name);
      } finally {
        await fs.promises.rm(partial, { force: true });
      }
    });
  }

  rename(file: ArchiveFile, name: string): Promise<void> {
    return this.changing(async () => {
      for (const stale of [file.name, name]) this.closeReader(stale);
      await fs.promises.rename(this.pathOf(file.name), this.pathOf(name));
      await syncFolder(this.location);
    });
  }

  truncate({ name, length }: ArchiveFile): Promise<void> {
    return this.changing(() => withFile(this.pathOf(name), 'r+', (handle) => handle.truncate(length).then(() => handle.datasync())));
  }

  remove(name: string): Promise<void> {
    return this.changing(async () => {
      this.closeReader(name);
      if (!fs.existsSync(this.pathOf(name))) return;
      await fs.promises.rm(this.pathOf(name), { force: true });
      await syncFolder(this.location);
    });
  }

  async dropUnfinished(prefix: string): Promise<void> {
    for (const { name } of await this.list(prefix)) if (name.endsWith('.partial')) await this.remove(name);
  }

  async close(): Promise<void> {
    for (const name of this.readers.keys()) this.closeReader(name);
  }

  private pathOf(name: string): string {
    if (path.basename(name) !== name) throw new DraglineError(`"${name}" cannot be the name of a file in the archive.`);
    return path.join(this.location, name);
  }

  private readFrom({ file, offset, length }: RecordPlace): Buffer | null {
    const descriptor = this.readers.get(file) ?? this.openReader(file);
    if (descriptor === null) return null;
    const bytes = Buffer.allocUnsafe(length);
    let filled = 0;
    for (let got = 1; got > 0 && filled < length; filled += got)
      got = fs.readSync(descriptor, bytes, filled, length - filled, offset + filled);
    return bytes.subarray(0, filled);
  }

  private openReader(name: string): number | null {
    const [oldest] = this.readers.keys();
    if (this.readers.size === MOST_OPEN_FILES) this.closeReader(oldest);
    try {
      const descriptor = fs.openSync(this.pathOf(name), 'r');
      this.readers.set(name, descriptor);
      return descriptor;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return null;
      throw error;
    }
  }

  private closeReader(name: string): void {
    const descriptor = this.readers.get(name);
    if (descriptor !== undefined) fs.closeSync(descriptor);
    this.readers.delete(name);
  }

  private async changing(change: () => Promise<void>): Promise<void> {
    try {
      await change();
    } catch (error) {
      if (error instanceof DraglineError) throw error;
      const message = ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '')
        ? `The disk that holds ${this.location} is full. Make room and run the command again: nothing is lost.`
        : `Cannot write to the archive in ${this.location}: ${messageOf(error)}. Put that right and run the command again.`;
      throw new DraglineError(message, { cause: error });
    }
  }
}
