import { expect, it } from 'vitest';
import { mix } from '../../src/base/hash.ts';
import { LossyTable } from '../../src/crawl/fingerprint/lossy-table.ts';
import { bloomBytes, SeenFilter } from '../../src/crawl/record/seen-filter.ts';

function countNew(filter, from, to, prefix = '/page/') {
  let added = 0;
  for (let n = from; n < to; n++) if (filter.add(`https://site${n % 7}.test`, prefix + n, 0)) added++;
  return added;
}

it('tells URLs apart by origin, key and salt, until it is cleared', () => {
  const filter = new SeenFilter();
  const urls = [
    ['http://a.test', '/', 0],
    ['http://b.test', '/', 0],
    ['http://a.test', '/a', 0],
    ['http://a.test', '/', 1],
  ];
  expect(urls.map((url) => filter.add(...url))).toEqual([true, true, true, true]);
  expect(urls.map((url) => filter.add(...url))).toEqual([false, false, false, false]);
  expect(filter.bytes).toBe(65_536);
  filter.clear();
  expect(filter.add(...urls[0])).toBe(true);
});

it('mistakes none of 150,000 similar URLs, and remembers them across generations', () => {
  const filter = new SeenFilter();
  expect(countNew(filter, 0, 150_000)).toBe(150_000);
  expect(countNew(filter, 0, 20_000)).toBe(0);
});

it('keeps to its rate of false positives when full, at a rate that can be measured', () => {
  const filter = new SeenFilter(2 ** 16, 6e-3);
  countNew(filter, 0, 50_000);
  const rate = 1 - countNew(filter, 50_000, 200_000) / 150_000;
  // Two full generations and one that is filling, each allowed a sixth of the rate.
  expect(rate).toBeGreaterThan(1.7e-3);
  expect(rate).toBeLessThan(2.6e-3);
});

it('forgets the oldest at its cap', () => {
  const filter = new SeenFilter(100_000);
  countNew(filter, 0, 60_000);
  expect(filter.bytes).toBeLessThanOrEqual(100_000);
  expect(countNew(filter, 50_000, 60_000)).toBe(0);
  expect(countNew(filter, 0, 1000)).toBe(1000);
});

it('needs 457 MiB for 100 million URLs at one false positive in 10^8', () => {
  expect(Math.round(bloomBytes(1e8, 1e-8) / 2 ** 20)).toBe(457);
});

it('has a lossy table that keeps nearly all entries as it grows, and those in use when it is full', () => {
  const table = new LossyTable(2 ** 16);
  const keys = Array.from({ length: 10_000 }, (_, n) => mix(n));
  for (const [n, key] of keys.entries()) table.set(key, n + 1);
  expect(keys.filter((key, n) => table.get(key) === n + 1).length).toBeGreaterThan(9800);
  const inUse = keys.slice(0, 100).filter((key) => table.get(key) !== 0);
  for (let n = 10_000; n < 250_000; n++) table.add(mix(n));
  expect(inUse.filter((key) => table.get(key) !== 0).length).toBeGreaterThan(90);
  expect(table.add(mix(20_000))).toBe(true);
});
