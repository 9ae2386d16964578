import { spawnSync } from 'node:child_process';
import { setFlagsFromString } from 'node:v8';
import { expect, it, vi } from 'vitest';
import { tuneEngine, tuneForViews } from '../../src/cli/engine.ts';

vi.mock('node:v8', async (original) => ({ ...(await original()), setFlagsFromString: vi.fn() }));

// On its command line, Node refuses a flag that V8 does not know. From a later V8 on, none is set.
it.skipIf(Number.parseFloat(process.versions.v8) >= 14)('sets only flags that this V8 knows', () => {
  tuneEngine();
  tuneForViews();
  const flags = setFlagsFromString.mock.calls.flatMap(([text]) => text.split(' '));
  const { status, stderr } = spawnSync(process.execPath, [...flags, '--eval', ''], { encoding: 'utf8' });
  expect([flags.length > 0, status, stderr]).toEqual([true, 0, '']);
});
