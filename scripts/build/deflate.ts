// Compiles the archive's compressor, unless an earlier build has left it for these very sources.
import { execSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';

const sources = ['deflate', 'huffman'].map((name) => `src/archive/assembly/${name}.ts`);
const command = `asc ${sources[0]} -O3 --noAssert --runtime stub --use abort= --initialMemory 22`;
const kept = `node_modules/.cache/dragline/deflate-${hash('sha1', command + sources.map((file) => fs.readFileSync(file)))}.wasm`;

if (!fs.existsSync(kept)) execSync(`${command} --outFile ${kept}`, { stdio: 'inherit' });
fs.copyFileSync(kept, 'dist/deflate.wasm');
