import { formatSize } from '../base/units.ts';
import type { ArchiveFile, Volume } from './volume.ts';
import { fileNumber } from './writer.ts';

/** A longer tail may be more than a crash's last batch: the store may be an old backup, and the tail the only copy of the rest. */
const LONGEST_DROPPED_TAIL = 64 * 1024;

/**
 * Leaves a writer's files as the store last committed them. A tail is put aside before its file is cut, under a name that
 * depends only on what it is, so a run that is killed here is simply done again.
 */
export async function recoverFiles(volume: Volume, prefix: string, committed: ArchiveFile[]): Promise<string[]> {
  const isOwn = ({ name }: ArchiveFile): boolean => fileNumber(name, prefix) !== null;
  const expected = new Map(committed.filter(isOwn).map(({ name, length }) => [name, length]));
  const notes: string[] = [];
  const lost = (what: string): number => notes.push(`${what} Restore it from a backup; \`dragline check\` lists the pages that it held.`);

  await volume.dropUnfinished(`${prefix}-`);
  for (const file of (await volume.list(prefix)).filter(isOwn)) {
    const { name } = file;
    const length = expected.get(name) ?? 0;
    const tail = file.length - length;
    expected.delete(name);
    if (tail < 0) lost(`The archive's file ${name} is ${formatSize(-tail)} short.`);
    if (tail > LONGEST_DROPPED_TAIL) {
      const aside = `${name}.${length}-${file.length}.uncommitted`;
      await (length === 0 ? volume.rename(file, aside) : volume.copy({ file: name, offset: length, length: tail }, aside));
      notes.push(`${formatSize(tail)} of ${name} was never committed and is set aside as ${aside}. The crawl does not need it.`);
    }
    if (length === 0) await volume.remove(name);
    else if (tail > 0) await volume.truncate({ name, length });
  }
  for (const [name, length] of expected) if (length > 0) lost(`The archive's file ${name} is missing from ${volume.location}.`);
  return notes;
}
