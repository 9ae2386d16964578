import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that is removed after the test. */
export function scratch() {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'dragline-test-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

export function scratchFile(name, content) {
  const file = path.join(scratch(), name);
  fs.writeFileSync(file, content);
  return file;
}
