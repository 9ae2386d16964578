// Fits V8 to a crawl. Only the command does this: a program that uses the library keeps its own settings.
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** How much garbage may pile up between two full collections. */
const HEADROOM = 60e6;

/** V8 lets the heap grow by a factor: a small one is then collected too often, and a large one swells to four times what is live. */
function keepHeadroom(): void {
  const used = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space')?.space_used_size ?? HEADROOM;
  setFlagsFromString(`--heap-growing-percent=${Math.round(Math.min(500, Math.max(50, (100 * HEADROOM) / used)))}`);
}

export function tuneEngine(): void {
  // Flags come and go, and an unknown one prints an error.
  const version = Number.parseFloat(process.versions.v8);
  if (version >= 14) return;
  // The loop is many small functions and no hot one, so inlining them into each other costs more compile time than it saves.
  setFlagsFromString('--max-inlined-bytecode-size=100 --max-inlined-bytecode-size-cumulative=150');
  // Optimising a function that runs once a page takes tens of thousands of pages to pay off.
  if (version === 11.3) setFlagsFromString('--interrupt-budget=400000');
  keepHeadroom();
  setInterval(keepHeadroom, 100).unref();
}
