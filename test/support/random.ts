import { mix } from '../../src/base/hash.ts';

/** Numbers from 0 up to 1 that depend only on the seed. */
export function seeded(seed) {
  let count = mix(seed);
  const next = () => mix(count++) / 2 ** 32;
  return Object.assign(next, {
    below: (limit) => Math.floor(next() * limit),
    pick: (choices) => choices[Math.floor(next() * choices.length)],
  });
}
