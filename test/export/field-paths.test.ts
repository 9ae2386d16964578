import { describe, expect, it } from 'vitest';
import { fieldPaths, valuesAt, withParts } from '../../src/export/field-paths.ts';

const OWN = [
  { name: 'url', type: 'text' },
  { name: 'input', type: 'json' },
];

describe('--fields', () => {
  it('names parts in any case, with their types', () => {
    expect(fieldPaths(['URL Product.Price', 'business.opening_hours.monday,url']).map(({ name, type }) => [name, type])).toEqual([
      ['url', 'text'],
      ['product.price', 'number'],
      ['business.openingHours.monday', 'text'],
    ]);
  });

  it.each([
    ['prodcut.price', 'A page has no field "prodcut"'],
    ['product.prise', 'product has no part "prise". It has name, price'],
    ['title.x', 'a part of title, which has none'],
    ['meta.date.year', 'a part of meta.date, which has none'],
    [',', 'has no field ""'],
  ])('refuses %s', (asked, message) => expect(() => fieldPaths(asked)).toThrow(message));

  it('reaches into lists, and finds keys with spaces and dots', () => {
    const links = [{ to: 'a' }, { to: 'b' }];
    expect(
      valuesAt(fieldPaths('links.to,links.1.to,links.2.to,headers.ETag,headers.constructor'), { links, headers: { etag: 'e' } }),
    ).toEqual({
      'links.to': ['a', 'b'],
      'links.1.to': 'b',
      'headers.ETag': 'e',
    });
    const input = { 'Cust. No.': '007', 'Home url': 'x' };
    expect(Object.values(valuesAt(fieldPaths('input.Cust. No., input.Home url', OWN), { input }))).toEqual(['007', 'x']);
  });

  it('warns of a part that no row has', async () => {
    const warnings = [];
    const paths = fieldPaths('input.id,input.idd', OWN);
    for await (const _ of withParts([[{ input: null }], [{ input: { id: 1 } }]], paths, (text) => warnings.push(text)));
    expect(warnings).toEqual([expect.stringContaining('No row has "input.idd"')]);
  });
});
