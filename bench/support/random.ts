import { mix } from '../../src/base/hash.ts';

/** Numbers from 0 up to 1 that depend only on the seed. */
export function seededRandom(seed: number): () => number {
  let state = mix(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return mix(state) / 2 ** 32;
  };
}

export function madeUpWords(seed: number, count: number): string {
  const random = seededRandom(seed);
  const word = (): string =>
    Math.floor(26 ** 2 + random() ** 3 * 26 ** 6)
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);
  return Array.from({ length: count }, word).join(' ');
}

export function madeUpPage(seed: number, links: string[], paragraphs = 1): string {
  const text = Array.from({ length: paragraphs }, (_, i) => `<p>${madeUpWords(seed * 1000 + i, 80)}</p>`).join('\n');
  const anchors = links.map((to) => `<a href="${to}">more</a>`).join('\n');
  return `<!doctype html><html><head><title>Page ${seed}</title></head><body><main>${text}</main>${anchors}</body></html>`;
}
