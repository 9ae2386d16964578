#!/usr/bin/env node
// The rest is loaded after the check, since an old Node would fail in the middle of loading it.
import { messageOf } from '../base/errors.ts';
import { checkNodeVersion } from '../base/node-version.ts';

try {
  checkNodeVersion();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
await import('./program.ts');
