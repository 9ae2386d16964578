import { DraglineError } from './errors.ts';

/** Dragline loads ES modules with `require()`, which came in Node 20.19 and 22.12. package.json states the same range. */
export function checkNodeVersion(version: string = process.versions.node): void {
  const [major, minor] = version.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new DraglineError(`Dragline needs Node 22.12 or newer, or Node 20 from 20.19 on. This is Node ${version}.`);
}
