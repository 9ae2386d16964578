// Files and folders that last as long as a command. Each has its owner in its name, so that a later command clears up after a killed one.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf } from './errors.ts';
import { hashText } from './hash.ts';

export interface Temporary {
  readonly path: string;
  /** Also happens when the process exits. It never fails. */
  remove(): void;
}

/** Process ids mean something only on one machine, and within one container. */
function machineTag(): string {
  const namespace = fs.existsSync('/proc/self/ns/pid') ? fs.readlinkSync('/proc/self/ns/pid') : '';
  return hashText(`${os.hostname()} ${namespace}`).toString(36);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

function discard(file: string): void {
  try {
    fs.rmSync(file, { recursive: true, force: true });
  } catch {
    // Windows keeps a file that is open, and libsql closes late. A later command takes it.
  }
}

function discardOrphans(dir: string, start: string): void {
  let names: string[];
  try {
    names = fs.readdirSync(dir);
  } catch {
    // A folder may take files and yet not be listed.
    return;
  }
  for (const name of names) {
    const pid = name.startsWith(start) && /^(\d+)-[\da-f]{8}$/.exec(name.slice(start.length))?.[1];
    if (pid && !isRunning(Number(pid))) discard(path.join(dir, name));
  }
}

/** A path in `dir` that nobody else uses. The caller makes the file. */
export function temporaryPath(dir: string, prefix: string): Temporary {
  const start = `${prefix}-${machineTag()}-`;
  discardOrphans(dir, start);
  const file = path.join(dir, `${start}${process.pid}-${randomBytes(4).toString('hex')}`);
  const remove = (): void => {
    process.off('exit', remove);
    discard(file);
  };
  process.once('exit', remove);
  return { path: file, remove };
}

/** An empty folder among the system's temporary files, which only this user can read. */
export function temporaryFolder(): Temporary {
  const folder = temporaryPath(os.tmpdir(), 'dragline');
  fs.mkdirSync(folder.path, { mode: 0o700 });
  return folder;
}
