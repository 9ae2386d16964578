import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NameMap } from '../../src/url/name-map.ts';

const sum = (one: number, other: number): number => one + other;

test('a map of names holds what a Map would, in the same order', () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'b', '.', '\u0161'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.nat(9)), { size: 'large' }), fc.array(name), (entries, others) => {
      const [map, model] = [new NameMap<number>(), new Map<string, number>()];
      for (const [key, value] of entries) {
        map.merge(key, value, sum);
        model.set(key, value + (model.get(key) ?? 0));
      }
      const asked = [...model.keys(), ...others];
      expect(asked.map((key) => map.get(key))).toEqual(asked.map((key) => model.get(key)));
      expect([...map.names()]).toEqual([...model.keys()]);
    }),
  );
});

test('names are told apart when there are so many that some share a hash', () => {
  const map = new NameMap<number>();
  const names = Array.from({ length: 400_000 }, (_, i) => `${(Math.imul(i, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0')}.test`);
  for (const [at, name] of names.entries()) map.merge(name, at, sum);
  expect(map.size).toBe(names.length);
  expect(names.filter((name, at) => map.get(name) !== at)).toEqual([]);
});
