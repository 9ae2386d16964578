/** Reads ahead until the chunks weigh `size` or the source ends, which `ended` tells. `all` still yields everything. */
export async function peek<Chunk extends { length: number }>(
  source: AsyncIterable<Chunk>,
  size: number,
  weightOf = (chunk: Chunk): number => chunk.length,
): Promise<{ start: Chunk[]; ended: boolean; all: AsyncGenerator<Chunk> }> {
  const iterator = source[Symbol.asyncIterator]();
  const start: Chunk[] = [];
  let held = 0;
  while (held < size) {
    const next = await iterator.next();
    if (next.done) break;
    start.push(next.value);
    held += weightOf(next.value);
  }
  async function* all(): AsyncGenerator<Chunk> {
    try {
      yield* start;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { start, ended: held < size, all: all() };
}
