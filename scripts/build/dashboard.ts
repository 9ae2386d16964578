// The dashboard as five files that need no network, with the licences of the libraries in them.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['main.tsx', 'index.html', 'icon.svg', 'frame/picker.ts'].map((name) => `src/server/ui/${name}`),
  entryNames: '[name]',
  outdir: 'dist/dashboard',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  metafile: true,
  logLevel: 'warning',
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
const licences = [...packages].sort().map((folder) => {
  const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} is bundled into the dashboard, and has no licence file.`);
  return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, file), 'utf8')}`;
});
fs.writeFileSync('dist/dashboard/LICENSES.txt', licences.join('\n\n'));
