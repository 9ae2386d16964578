// A small machine of the test's own: its mounts are private, and its network is loopback alone. Linux only.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { builtFile } from '../../src/base/built.ts';

const UNSHARE = ['--map-root-user', '--mount', '--net'];

export const canIsolate = spawnSync('unshare', [...UNSHARE, 'ip', 'link', 'set', 'lo', 'up']).status === 0;
if (!canIsolate) console.warn('Some tests are skipped: they need "unshare" and "ip", and leave to make namespaces.');

/** Runs a shell script there, in `dir`, and gives its output. It has the commands `node` and `dragline`. */
export async function isolated(dir, script) {
  const prelude = 'set -e; ip link set lo up; exec 2>&1; node() { "$NODE" "$@"; }; dragline() { node "$DRAGLINE" "$@"; }';
  const env = { ...process.env, NODE: process.execPath, DRAGLINE: builtFile('dragline.js') };
  const { stdout } = await promisify(execFile)('unshare', [...UNSHARE, 'bash', '-c', `${prelude}\n${script}`], { cwd: dir, env }).catch(
    (error) => Promise.reject(new Error(error.stdout || error.message)),
  );
  return stdout;
}
