// Firefox's detector of encodings is published for bundlers, and imports its WebAssembly as a module, which Node 20 cannot.
// The detectors in JavaScript misread Russian, Greek or Polish amid English, where this one does as a browser does.
import fs from 'node:fs';
import { build, type Plugin } from 'esbuild';

const PACKAGE = 'node_modules/chardetng-wasm';

const INSTANCE = `
  const code = require('node:fs').readFileSync(require('node:path').join(__dirname, 'chardetng.wasm'));
  const fail = () => { throw new Error('The detector of encodings failed.'); };
  module.exports = new WebAssembly.Instance(new WebAssembly.Module(code), { './chardetng_wasm_bg.js': { __wbindgen_throw: fail } }).exports;`;

const instantiateWasm: Plugin = {
  name: 'wasm',
  setup: (bundler) => bundler.onLoad({ filter: /\.wasm$/ }, () => ({ contents: INSTANCE })),
};

await build({
  entryPoints: [`${PACKAGE}/dist/chardetng_wasm_bg.js`],
  outfile: 'dist/chardetng.cjs',
  bundle: true,
  platform: 'node',
  plugins: [instantiateWasm],
  logLevel: 'error',
});
fs.copyFileSync(`${PACKAGE}/dist/chardetng_wasm_bg.wasm`, 'dist/chardetng.wasm');
fs.copyFileSync(`${PACKAGE}/LICENSE`, 'dist/chardetng.LICENSE');
