import fc from 'fast-check';
import GithubSlugger from 'github-slugger';
import { expect, it } from 'vitest';
import { slugsOf } from '../../src/extract/content/write/slugs.ts';

it('gives the slugs of github-slugger, repeats included', () => {
  const heading = fc.oneof(
    fc.string(),
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('', 'a', 'A', 'a-1', 'a 1', 'a-2', 'a-1-1', '-1', '__proto__', 'constructor', 'İ', 'a\tb'),
  );
  fc.assert(
    fc.property(fc.array(heading, { maxLength: 30 }), (headings) => {
      const slugger = new GithubSlugger();
      expect(slugsOf(headings)).toEqual(headings.map((text) => slugger.slug(text)));
    }),
    { numRuns: 2000, seed: 1 },
  );
});
