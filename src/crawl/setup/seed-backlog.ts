import type { Seed } from '../../corpus/seed-list.ts';
import type { Discovery } from '../../store/batch.ts';
import type { Store } from '../../store/store.ts';
import { OriginRanges } from '../../url/origin-ranges.ts';

const FEWEST_AT_ONCE = 16_000;
const MOST_AT_ONCE = 256_000;
/** Long URLs fill the backlog sooner. */
const MOST_CHARACTERS = 24e6;
const SEEDS_PER_RANGE = 500;

interface WaitingBatch {
  foundAt: number;
  /** The seeds of each range. */
  packed: string[];
}

/** Seeds wait as text. As objects they would lie scattered over the heap, and burden every collection. */
function pack(seeds: Seed[]): string {
  const cells: unknown[] = [];
  for (const { typed, url, httpFallback } of seeds) cells.push(typed, url === typed ? 0 : url, httpFallback);
  return JSON.stringify(cells);
}

function unpack(text: string): Seed[] {
  const cells = JSON.parse(text);
  const seeds: Seed[] = [];
  for (let at = 0; at < cells.length; at += 3)
    seeds.push({ typed: cells[at], url: cells[at + 1] || cells[at], httpFallback: cells[at + 2] });
  return seeds;
}

/**
 * The seeds of a list that wait to be queued. Each round rewrites much of the index of hosts, so a long list goes in few, and each
 * passes through that index once. A batch is due from when it was read, so a ranked list's top comes first however a round is sorted.
 * The first rounds are small, which gives running nodes their work soon.
 */
export class SeedBacklog {
  private ranges: OriginRanges | null = null;
  private batches: WaitingBatch[] = [];
  private lastFoundAt = 0;
  private waiting = 0;
  private characters = 0;
  private queued = 0;

  constructor(
    private readonly store: Store,
    private readonly discoveryOf: (seed: Seed, foundAt: number) => Discovery,
  ) {}

  async add(seeds: Seed[]): Promise<void> {
    if (seeds.length === 0) return;
    const roundSize = Math.min(MOST_AT_ONCE, Math.max(FEWEST_AT_ONCE, this.queued));
    this.ranges ??= new OriginRanges(seeds, Math.min(roundSize, this.queued + seeds.length) / SEEDS_PER_RANGE);
    const packed = this.ranges.deal(seeds).map(pack);
    this.lastFoundAt = Math.max(Date.now(), this.lastFoundAt + 1);
    this.batches.push({ foundAt: this.lastFoundAt, packed });
    this.waiting += seeds.length;
    for (const text of packed) this.characters += text.length;
    if (this.waiting >= roundSize || this.characters >= MOST_CHARACTERS) await this.flush();
  }

  async flush(): Promise<void> {
    if (this.waiting === 0) return;
    await this.store.queueInBulk(this.byRange(), Date.now());
    this.queued += this.waiting;
    this.ranges = null;
    this.batches = [];
    this.waiting = this.characters = 0;
  }

  private *byRange(): Generator<Discovery> {
    for (const range of this.batches[0].packed.keys()) {
      for (const { foundAt, packed } of this.batches) yield* unpack(packed[range]).map((seed) => this.discoveryOf(seed, foundAt));
    }
  }
}
