import type { Archive } from './open.ts';
import type { RecordPlace } from './place.ts';
import { SMALLEST_FILLER } from './records.ts';
import type { ArchiveFile } from './volume.ts';
import { walkFile } from './walk.ts';

export interface MendedFile {
  /** Less than before if the damage reached the end. */
  length: number;
  /** What was wrong, for each stretch that is gone. */
  faults: string[];
}

/**
 * Makes a file valid again for any reader. Each damaged stretch is copied aside, and then gives way to a record of the same
 * length, so that all others stay where the store has them. One at the end is cut off.
 */
export async function mendFile(archive: Archive, file: ArchiveFile): Promise<MendedFile> {
  const faults: string[] = [];
  let gap: RecordPlace | undefined;
  for await (const stretch of walkFile(archive, file)) {
    if ('damage' in stretch) faults.push(stretch.damage);
    // A gap too small for a record of its own takes the next one with it.
    if (gap && ('damage' in stretch || gap.length < SMALLEST_FILLER)) gap.length += stretch.place.length;
    else if ('damage' in stretch) gap = { ...stretch.place };
    else if (gap) {
      await archive.blankOut(gap);
      gap = undefined;
    }
  }
  if (gap) await archive.cutOff(gap);
  return { length: gap?.offset ?? file.length, faults };
}
