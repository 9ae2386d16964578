import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSeed } from '../../src/corpus/seed-list.ts';
import { plainUrl } from '../../src/url/plain.ts';

const among = (...texts: string[]): fc.Arbitrary<string> => fc.constantFrom(...texts);
const label = among(
  'a',
  'www',
  'org',
  'b-c',
  '-',
  'ab--c',
  '1',
  '0x7f',
  'a1',
  'xn--a',
  'xn--bcher-kva',
  'A',
  'a_b',
  '',
  'http',
  'l'.repeat(63),
);
const segment = among('', 'a', 'B_c', '.', '..', '.a', 'a.', '%2e', '~', 'a b', 'a:b', '@', '?q', '#f', '\\', 'é', '\n');
const address = fc
  .tuple(
    among('', 'http://', 'https://', 'HTTP://', 'http:/', '//', 'ftp://'),
    fc.array(label, { minLength: 1, maxLength: 5 }).map((labels) => labels.join('.')),
    fc.oneof(among(''), among(':', ':0', ':80', ':080', ':443', ':800', ':4430', ':64999', ':65535', ':65536')),
    fc.array(segment, { maxLength: 3 }).map((segments) => segments.map((one) => `/${one}`).join('')),
  )
  .map((parts) => parts.join(''));

it('reads a plain seed as the URL parser would', () => {
  const plain = fc.sample(address, 100_000).filter((text) => plainUrl(text) !== null);
  expect(plain.length).toBeGreaterThan(500);
  // The blank takes it the long way.
  expect(plain.map(parseSeed)).toEqual(plain.map((text) => parseSeed(` ${text}`)));
});

it.each(['example.org', 'www.example.co.uk/a/b.html', 'http://example.org:8080', 'https://example.org/'])('takes %s for plain', (text) => {
  expect(plainUrl(text)).toBe(parseSeed(` ${text}`).url);
});
