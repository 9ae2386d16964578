// Builds dist/. The code is bundled because Node takes about a millisecond to load each module, and `crawl` must start fast.
// One CommonJS bundle would start only 11 ms sooner, and a code cache 35 ms.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const workers = fs
  .readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.worker.ts'))
  .map((name) => ({ in: path.join('src', name), out: path.basename(name, '.ts') }));

fs.rmSync('dist', { recursive: true, force: true });
fs.mkdirSync('dist');

// Each file in scripts/build/ makes one more part of dist/ when it is imported.
for (const step of fs.readdirSync('scripts/build')) await import(`./build/${step}`);

await build({
  entryPoints: [{ in: 'src/cli/main.ts', out: 'dragline' }, { in: 'src/index.ts', out: 'index' }, ...workers],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
});
fs.chmodSync('dist/dragline.js', 0o755);
