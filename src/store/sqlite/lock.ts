import path from 'node:path';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { openSqlite } from './driver.ts';

/**
 * Keeps other crawlers out of a folder, and returns the function that lets them in again. Node has no file locks,
 * but SQLite has, and the system releases them when their process dies: there is never a stale lock to clear.
 */
export function lockFolder(dir: string): () => void {
  const lock = openSqlite(path.join(dir, 'lock'), 0);
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!/locked|busy/i.test(messageOf(error))) throw new DraglineError(`Cannot lock ${dir}: ${messageOf(error)}`);
    throw new DraglineError(
      `${dir} is in use by another crawl. Stop that one, use "dragline add" to give it URLs, or choose another --dir.`,
    );
  }
  return () => {
    lock.exec('COMMIT');
    lock.close();
  };
}
