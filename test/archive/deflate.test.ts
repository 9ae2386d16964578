import zlib from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { deflatedMember } from '../../src/archive/gzip.ts';
import { html } from '../support/web.ts';
import { noise } from './samples.ts';

const BLOCK = 256 * 1024;
const survives = (...pieces) => zlib.gunzipSync(Buffer.concat(deflatedMember(pieces))).equals(Buffer.concat(pieces));

it('is undone by zlib, whatever the alphabet, the repeats and the pieces', () => {
  const piece = fc
    .tuple(fc.nat(600), fc.integer({ min: 1, max: 1e6 }), fc.constantFrom(1, 2, 5, 40, 256), fc.nat(4))
    .map(([length, seed, alphabet, copies]) => Buffer.concat(Array(copies).fill(noise(length, seed).map((byte) => byte % alphabet))));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      expect(survives(...pieces)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK + 3])('takes %i bytes, of noise or of zeros', (size) => {
  expect([survives(noise(size)), survives(Buffer.alloc(size))]).toEqual([true, true]);
});

it.each([32_767, 32_768, 32_769, 65_535, 65_536, 65_537])('takes a repeat at a distance of %i', (distance) => {
  expect(survives(noise(300), Buffer.alloc(distance - 300), noise(300))).toBe(true);
});

it('keeps codes short enough where counts grow as Fibonacci numbers', () => {
  const bytes = [];
  for (let byte = 200, [count, next] = [1, 2]; count < 20_000; byte++, [count, next] = [next, count + next]) {
    for (let i = 0; i < count; i++) bytes.push(byte);
  }
  const between = noise(4 * bytes.length);
  expect(survives(between.map((byte, i) => (i % 4 ? byte % 128 : bytes[i / 4])))).toBe(true);
});

it("compresses a page about as well as zlib's level 1", () => {
  const page = Buffer.from(Array.from({ length: 40 }, (_, i) => html(`page ${i % 25}`, ['/a', `/b/${i}`])).join('\n'));
  expect(Buffer.concat(deflatedMember([page])).length).toBeLessThan(1.05 * zlib.gzipSync(page, { level: 1 }).length);
});
