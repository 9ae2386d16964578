// O_DIRECT needs memory that starts on a page, which of all that Node offers only WebAssembly's does.
import fs from 'node:fs';

// Node's type declarations leave WebAssembly to the browser's.
declare const WebAssembly: { Memory: new (size: { initial: number }) => { buffer: ArrayBuffer } };

/** Of 64 KiB each. */
const WASM_PAGES = 64;

const spare: Uint8Array[] = [];
let mayAllocate: boolean | undefined;

/** Each WebAssembly memory reserves some 10 GB of addresses. Under `ulimit -v` those are left to the parts that cannot do without. */
function hasAddressLimit(): boolean {
  try {
    return /^Max address space\s+\d/m.test(fs.readFileSync('/proc/self/limits', 'latin1'));
  } catch {
    // Only Linux has the file.
    return false;
  }
}

/** Null if the process cannot afford one. */
export function takeAlignedBuffer(): Uint8Array | null {
  mayAllocate ??= !hasAddressLimit();
  if (spare.length > 0 || !mayAllocate) return spare.pop() ?? null;
  try {
    return new Uint8Array(new WebAssembly.Memory({ initial: WASM_PAGES }).buffer);
  } catch {
    // V8 collects all garbage before it gives up, so asking at every commit would be slow.
    mayAllocate = false;
    return null;
  }
}

export function giveBack(buffer: Uint8Array): void {
  spare.push(buffer);
}
