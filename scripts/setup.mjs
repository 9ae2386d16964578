// Plain JavaScript, since it runs before anything is installed: installs and builds whatever is missing or out of date.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** @param {string} file @returns {number} */
function changedAt(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...fs.readdirSync(file).map((name) => changedAt(path.join(file, name))));
}

/** @param {string} command */
function run(command) {
  // Standard output is kept for the results of the command that follows.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm install --include=dev --ignore-scripts --no-audit --no-fund');
}
if (changedAt('dist/dragline.js') < Math.max(changedAt('src'), changedAt('package.json'))) run('npm run --silent build');
