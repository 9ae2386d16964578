// Compiles the WebAssembly modules. That takes seconds, so the results are kept until their sources or the compiler change.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';

const SOURCES = ['src/scan/assembly', 'src/search/assembly'];
const MODULES = { scanner: 'src/scan/assembly/index.ts', tree: 'src/scan/assembly/tree/index.ts', pieces: 'src/search/assembly/index.ts' };
const CACHE = 'node_modules/.cache/dragline';

const sourcesIn = (folder: string): string[] =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => path.join(folder, name));

const inputs = [...SOURCES.flatMap(sourcesIn), 'scripts/build/assembly.ts', 'node_modules/assemblyscript/package.json'];
const version = inputs.reduce((hash, file) => hash.update(fs.readFileSync(file)), createHash('sha1')).digest('hex');

async function compile(entry: string): Promise<Uint8Array> {
  // The optimiser is itself WebAssembly, and optimising it takes longer than its whole job.
  v8.setFlagsFromString('--liftoff-only');
  const { default: asc } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  let code: Uint8Array = new Uint8Array();
  const flags = '--outFile module.wasm -O3 --noAssert --runtime stub --enable simd --use abort= --disableWarning 112';
  const { error } = await asc.main([entry, ...flags.split(' ')], {
    stderr: process.stderr,
    writeFile(_name, contents) {
      if (typeof contents !== 'string') code = contents;
    },
  });
  if (error) throw error;

  // Node 20 inlines no WebAssembly, and the compiler only tiny functions, so the helpers of the inner loops are inlined here.
  const module = binaryen.readBinary(code);
  module.setFeatures(
    binaryen.Features.SIMD128 |
      binaryen.Features.BulkMemory |
      binaryen.Features.BulkMemoryOpt |
      binaryen.Features.SignExt |
      binaryen.Features.MutableGlobals,
  );
  binaryen.setFlexibleInlineMaxSize(250);
  binaryen.setOneCallerInlineMaxSize(5000);
  module.runPasses(['inlining-optimizing', 'remove-unused-module-elements']);
  return module.emitBinary();
}

for (const [name, entry] of Object.entries(MODULES)) {
  const compiled = path.join(CACHE, `${name}-${version}.wasm`);
  if (!fs.existsSync(compiled)) {
    fs.mkdirSync(CACHE, { recursive: true });
    fs.writeFileSync(compiled, await compile(entry));
  }
  fs.copyFileSync(compiled, `dist/${name}.wasm`);
}
