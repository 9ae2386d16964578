import { readFileSync } from 'node:fs';
import { builtFile } from '../base/built.ts';

// Node's type declarations leave WebAssembly to the browser's.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const compiled = new Map<string, object>();

/** A new instance, with its own memory, of a module in dist/. `host` holds the functions of assembly/host.ts that it calls. */
export function instantiate<Exports>(file: string, host: object): Exports {
  const module = compiled.get(file) ?? new WebAssembly.Module(readFileSync(builtFile(file)));
  compiled.set(file, module);
  return new WebAssembly.Instance(module, { host }).exports as Exports;
}
