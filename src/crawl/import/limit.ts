const LEAST = 64 * 2 ** 20;
const MOST_PACKING = 200;

/** `--max-size` does not apply to what is imported. Only a body of `size` bytes that unpacks to more than this is marked as cut. */
export function largestUnpacked(size: number): number {
  return Math.max(LEAST, MOST_PACKING * size);
}
