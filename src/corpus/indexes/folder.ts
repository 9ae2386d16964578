// Indexes live in `index/` under the crawl's folder. One process at a time may update each, and any number may read.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { openSqlite, type Sqlite } from '../../store/sqlite/driver.ts';

const LOCK_RETRY_MILLISECONDS = 50;

export function indexFile(dir: string, name: string): string {
  return path.resolve(dir, 'index', name);
}

function tryLock(lock: Sqlite): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (/is locked/.test(messageOf(error))) return false;
    throw error;
  }
}

function openLock(file: string): Sqlite {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return openSqlite(`${file}.lock`, 0);
  } catch (error) {
    throw new DraglineError(
      `Cannot keep an index in ${path.dirname(file)}: ${messageOf(error)}. --dir must name a folder that you can write to.`,
    );
  }
}

/** Runs `work` once nobody else is at work on `file`. The lock is SQLite's, so the system releases it when its holder is killed. */
export async function exclusively<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const lock = openLock(file);
  try {
    while (!tryLock(lock)) await setTimeout(LOCK_RETRY_MILLISECONDS);
    return await work().finally(() => lock.exec('ROLLBACK'));
  } finally {
    lock.close();
  }
}

/** Lends the holder of `file`'s lock an empty folder. What a killed holder left there is removed. */
export async function withScratch<Result>(file: string, work: (scratch: string) => Promise<Result>): Promise<Result> {
  const scratch = `${file}.scratch`;
  const remove = (): void => fs.rmSync(scratch, { recursive: true, force: true });
  remove();
  fs.mkdirSync(scratch);
  return work(scratch).finally(remove);
}
