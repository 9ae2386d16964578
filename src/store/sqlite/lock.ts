import fs from 'node:fs';
import path from 'node:path';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { openSqlite } from './driver.ts';

const PULSE = 1000;
/** Whoever asks if the lock is held takes it for an instant, which must not turn a crawl away. */
const TIME_FOR_A_LOOK = 200;

const lockFile = (dir: string): string => path.join(dir, 'lock');
const isBusy = (error: unknown): boolean => /locked|busy/i.test(messageOf(error));

/** This opens no descriptor, whose closing would release the lock. */
function touch(file: string): void {
  try {
    fs.utimesSync(file, new Date(), new Date());
  } catch {
    // The crawl then only looks frozen.
  }
}

/**
 * Keeps other crawlers out of a folder, and returns the function that lets them in again. Node has no file locks,
 * but SQLite has, and the system releases them when their process dies: there is never a stale lock to clear.
 * The file's time is the holder's pulse.
 */
export function lockFolder(dir: string): () => void {
  const file = lockFile(dir);
  const lock = openSqlite(file, TIME_FOR_A_LOOK);
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw new DraglineError(`Cannot lock ${dir}: ${messageOf(error)}`);
    throw new DraglineError(
      `${dir} is in use by another crawl. Stop that one, use "dragline add" to give it URLs, or choose another --dir.`,
    );
  }
  touch(file);
  const pulse = setInterval(touch, PULSE, file).unref();
  return () => {
    clearInterval(pulse);
    lock.exec('COMMIT');
    lock.close();
  };
}

/** For how many milliseconds the holder of a folder's lock has shown no pulse. Null if nobody holds it. */
export function silenceOfLockHolder(dir: string): number | null {
  const file = lockFile(dir);
  if (!fs.existsSync(file)) return null;
  const lock = openSqlite(file, 0);
  try {
    lock.exec('PRAGMA schema_version');
    return null;
  } catch (error) {
    if (!isBusy(error)) throw error;
    return Date.now() - fs.statSync(file).mtimeMs;
  } finally {
    lock.close();
  }
}
