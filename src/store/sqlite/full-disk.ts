import fs from 'node:fs';
import path from 'node:path';
import { DraglineError, messageOf } from '../../base/errors.ts';

/** SQLite gives back what it could not finish writing, so a disk that it has just filled may show some room again. */
const NEARLY_FULL = 2 ** 20;

export class DiskFull extends DraglineError {}

function isNearlyFull(dir: string): boolean {
  if (!fs.existsSync(dir)) return false;
  const { bavail, bsize, files, ffree } = fs.statfsSync(dir);
  return bavail * bsize < NEARLY_FULL || (files > 0 && ffree === 0);
}

/** SQLite has three ways to report a full disk, and only one of them says so. Any other error is returned as it is. */
export function explainDiskError(error: unknown, file: string): unknown {
  const message = messageOf(error);
  const dir = path.dirname(file);
  if (/disk is full/i.test(message) || (/disk I\/O error|unable to open/i.test(message) && isNearlyFull(dir))) {
    return new DiskFull(`The disk that holds ${dir} is full. Make room and run the command again: nothing is lost.`, { cause: error });
  }
  if (!/disk I\/O error/i.test(message)) return error;
  const remedy = 'Check the disk, and any quota or limit on the size of files, and run the command again';
  return new DraglineError(`Cannot write or read ${file} (${message}). ${remedy}.`, { cause: error });
}
