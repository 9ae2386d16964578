// O_DIRECT needs memory that starts on a page, which of all that Node offers only WebAssembly's does.
import { processLimit } from '../base/process-limit.ts';

// Node's type declarations leave WebAssembly to the browser's.
declare const WebAssembly: { Memory: new (size: { initial: number }) => { buffer: ArrayBuffer } };

/** Of 64 KiB each. */
const WASM_PAGES = 64;

const spare: Uint8Array[] = [];
let mayAllocate: boolean | undefined;

/** Null if the process cannot afford one. */
export function takeAlignedBuffer(): Uint8Array | null {
  // Each WebAssembly memory reserves some 10 GB of addresses. Under `ulimit -v` those are left to the parts that cannot do without.
  mayAllocate ??= processLimit('address space') === Number.POSITIVE_INFINITY;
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
