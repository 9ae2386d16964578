import { expect, it } from 'vitest';
import { normalizeEscapes } from '../../src/url/escapes.ts';

it('spells every escape one way, whether or not anything else in the text needs respelling', () => {
  for (let byte = 0; byte < 256; byte++) {
    const [hex, character] = [byte.toString(16).padStart(2, '0'), String.fromCharCode(byte)];
    const right = /[\w.~-]/.test(character) ? character : `%${hex.toUpperCase()}`;
    for (const digits of [hex, hex.toUpperCase()]) {
      expect(normalizeEscapes(`/a%${digits}`)).toBe(`/a${right}`);
      expect(normalizeEscapes(`/|%${digits}`)).toBe(`/%7C${right}`);
    }
  }
  expect(normalizeEscapes('/100%')).toBe('/100%25');
});
