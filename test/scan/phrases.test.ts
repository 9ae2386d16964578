import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PhraseFinder } from '../../src/scan/phrases.ts';

const PHRASES = { shortest: ['abcabcabcab'], long: ['aabbccaabbccaabbcc'] };

it('finds a phrase wherever a plain search does, and nowhere else', () => {
  const finder = new PhraseFinder(PHRASES);
  const piece = fc.constantFrom('a', 'b', 'c', 'é', 'abcabc', 'abcab', 'aabbccaab', 'bccaabbcc');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join('');
      const present = Object.keys(PHRASES).filter((name) => text.includes(PHRASES[name][0]));
      expect(present.length > 0 ? present : [null]).toContain(finder.find(Buffer.from(text)));
    }),
    { numRuns: 3000, seed: 1 },
  );
});

it('refuses a phrase that it could miss', () => {
  expect(() => new PhraseFinder({ short: ['0123456789'] })).toThrow(/shorter than 11/);
});
