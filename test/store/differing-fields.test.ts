import fc from 'fast-check';
import { expect, it } from 'vitest';
import { differingFields } from '../../src/store/differing-fields.ts';

it('finds the fields that differ, whatever their order in each row and though some rows lack them', () => {
  const names = ['a', 'b', 'c'];
  const row = fc.array(fc.tuple(fc.constantFrom(...names), fc.constantFrom(0, 'x', null, undefined))).map(Object.fromEntries);
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
      expect([...differingFields(rows)].sort()).toEqual(names.filter((name) => rows.some((one) => one[name] !== rows[0][name])));
    }),
    { numRuns: 2000 },
  );
});
