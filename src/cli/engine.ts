// Fits V8 to the work. Only commands do this: a program that uses the library keeps its own settings.
// Node has no other way to set these once it runs. They save 8% of a 5,000-page crawl's CPU time on Node 20, and 7% on Node 24.
// Maglev, no optimiser, no inlining, other heap sizes and collecting on one thread save nothing.
// test/cli/engine.test.ts fails when V8 drops a flag.
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const V8_VERSION = Number.parseFloat(process.versions.v8);
/** Flags come and go, and an unknown one prints an error. */
const KNOWS_FLAGS = V8_VERSION < 14;
/** How much garbage may pile up between two full collections. */
const HEADROOM = 60e6;

/** V8 lets the heap grow by a factor: a small one is then collected too often, and a large one swells to four times what is live. */
function keepHeadroom(): void {
  const used = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space')?.space_used_size ?? HEADROOM;
  setFlagsFromString(`--heap-growing-percent=${Math.round(Math.min(500, Math.max(50, (100 * HEADROOM) / used)))}`);
}

/** Left to itself, V8 spends a third of a short export's CPU time on compiling. */
function tuneCompiler(): void {
  // The work is many small functions and no hot one, so inlining them into each other costs more compile time than it saves.
  setFlagsFromString('--max-inlined-bytecode-size=100 --max-inlined-bytecode-size-cumulative=150');
  // Optimising a function that runs once a page takes tens of thousands of pages to pay off.
  if (V8_VERSION === 11.3) setFlagsFromString('--interrupt-budget=400000');
  // From Node 24 a quick compiler comes first, so the thorough one can wait for what is really hot. That saves another 4%.
  if (V8_VERSION >= 13) setFlagsFromString('--invocation-count-for-turbofan=30000');
}

export function tuneForViews(): void {
  if (!KNOWS_FLAGS) return;
  tuneEngine();
  // The young generation then takes its full size in one step, which saves 3% of a short export.
  setFlagsFromString('--semi-space-growth-factor=16');
}

export function tuneEngine(): void {
  if (!KNOWS_FLAGS) return;
  tuneCompiler();
  keepHeadroom();
  setInterval(keepHeadroom, 100).unref();
}
