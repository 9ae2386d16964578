import { describe, expect, test } from 'vitest';
import { parseHtml } from '../../src/extract/dom.ts';
import { learnFromExamples } from '../../src/extract/learn/from-examples.ts';
import { learnFromPages } from '../../src/extract/learn/from-pages.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { compileSchema } from '../../src/extract/schema/index.ts';
import { JsonNode } from '../../src/extract/schema/json.ts';

const AT = 'https://shop.test/api/items';
const read = (schema, body, type = 'text/html') =>
  compileSchema(schema).read(new PageView({ url: AT, headers: { 'content-type': type }, body: Buffer.from(body) }), AT);

describe('a schema', () => {
  const item = {
    name: 'Blue  kettle',
    cost: 4.125,
    old: '4.500',
    sold: false,
    tags: ['a', 'b'],
    at: 1709649000,
    about: '<b>Hot</b>',
    to: '/k',
  };
  const HTML = `<html lang="de"><h1>Kettle</h1><script id="state" type="application/json">${JSON.stringify({ item })}</script>
    <script>if (a[0]) { b = [c] } window.DATA = {id: 12345678901234567891, 'shop': undefined, /* cm */ sizes: [{w: 1}, {w: 2},]}; run({n: 7})</script>
    <script>var text = JSON.parse('{"said":"it\\'s \\\\"hot\\\\""}'), code = {n: cents / 100}</script><div data-props='{"stock":3}'></div>`;

  test.each([
    [{ css: '#state', json: '$.item.name' }, 'Blue  kettle'],
    [{ xpath: '//script[@id]/text()', json: '$.item.cost', type: 'number' }, 4.125],
    [{ json: '$.item.old', type: 'number' }, 4.5],
    [{ json: '$.item.cost', type: 'text' }, '4.125'],
    ['$.item.sold', false],
    ['$.item.tags', ['a', 'b']],
    [{ json: '$.item.tags', list: true }, ['a', 'b']],
    [{ json: '$.item.tags[*]', nth: -1 }, 'b'],
    [{ json: '$.item', type: 'number' }, null],
    [{ json: '$.item.at', type: 'date' }, '2024-03-05T14:30:00Z'],
    [{ json: '$.item.to', type: 'url' }, 'https://shop.test/k'],
    [{ json: '$.item.about', type: 'markdown' }, expect.stringContaining('**Hot**')],
    [{ json: '$.item.about', fields: { bold: 'b' } }, { bold: 'Hot' }],
    [{ css: '#state', json: '$.item.name', regex: '(\\w+)$' }, 'kettle'],
    [{ css: 'script', regex: 'run\\((.*)\\)', json: '$.n' }, 7],
    [{ css: 'div', attr: 'data-props', json: '$.stock' }, 3],
    ['$.id', '12345678901234567891'],
    ['$.said', 'it\'s "hot"'],
    ['$.sizes[?@.w > 1].w', 2],
    [{ json: '$..n', list: true }, [7]],
    [{ json: '$.shop', or: 'h1' }, 'Kettle'],
    [{ json: '$.item.constructor', or: '$.item.tags.length' }, null],
  ])('reads %j in a page', (rule, value) => {
    expect(read({ fields: { value: rule, title: 'h1' } }, HTML)[0].value).toEqual(value);
  });

  test('has a record for each item of a list, from which selectors see the page', () => {
    expect(read({ each: { css: 'script', json: '$.sizes' }, fields: { w: '$.w', title: 'h1' } }, HTML)).toEqual([
      { w: 1, title: 'Kettle' },
      { w: 2, title: 'Kettle' },
    ]);
  });

  test('reads a response that is JSON, whatever it is served as, and only if it has paths', () => {
    const [schema, body] = [{ each: '$.rows[*]', fields: { id: '$[0]' } }, '{"rows": [[1, "a"], null, [2, "b"]]}'];
    for (const type of ['application/json', 'text/html', 'text/plain']) expect(read(schema, body, type)).toEqual([{ id: 1 }, { id: 2 }]);
    expect(read({ fields: { title: 'h1' } }, body, 'application/json')).toBeNull();
    expect(read({ fields: { id: '$.id' } }, '<h1>The API</h1>')).toBeNull();
    expect(() => read(schema, body.slice(0, -3), 'application/json')).toThrow('not valid JSON');
  });

  test.each([
    [{ json: 'item.name' }, 'a JSONPath starts with $'],
    [{ json: '$.items[?(process.exit(1))]' }, 'is not a JSONPath'],
    [{ jsonPath: '$.a' }, 'Did you mean "json"?'],
  ])('refuses %j', (rule, message) => expect(() => compileSchema({ fields: { a: rule } })).toThrow(message));
});

describe('learn', () => {
  const NAMES = ['Kettle', 'Teapot', 'Toaster', 'Whisk', 'Ladle', 'Sieve'];
  const item = (i) => ({
    name: NAMES[i],
    url: `/item/${i}`,
    price: { amount: 10.5 + i, currency: 'USD' },
    tags: ['steel', 'blue', 'new'].slice(i % 2),
    specs: [
      { name: 'Weight', value: `${i + 1} kg` },
      { name: 'Colour', value: `red ${i}` },
    ].slice(i % 2),
  });
  const shell = (i) => {
    const state = {
      buildId: `b${i}`,
      menu: [{ name: 'Home' }, { name: 'Sale' }],
      related: [item(0), item(1)],
      [`Item:${100 + i}`]: item(i),
    };
    const html = `<title>${NAMES[i]} | Shop</title><div id="app"></div><script id="state" type="application/json">${JSON.stringify(state)}</script>`;
    return { source: `${i}`, url: `https://shop.test/item/${i}`, document: parseHtml(html) };
  };
  const response = (value) => ({ source: AT, url: AT, document: parseHtml(''), json: new JsonNode(value, null) });
  const listing = (from) => response({ page: from, results: [0, 1, 2].map((i) => item(from + i)) });
  const records = ({ schema }, { document, json, url }) => compileSchema(schema).apply(json ?? document, url);

  test('finds examples in the state of a page that scripts draw, past ids and other items', () => {
    const learnt = learnFromExamples([
      { page: shell(0), values: { name: 'Kettle', price: '$10.50', colour: 'red 0', tags: ['steel', 'blue'] } },
      { page: shell(3), values: { name: 'Whisk', price: '13.5', colour: 'red 3', tags: ['blue', 'new'] } },
    ]);
    expect(learnt.misses).toEqual([]);
    expect(records(learnt, shell(5))).toEqual([{ name: 'Sieve', price: 15.5, colour: 'red 5', tags: ['blue', 'new'] }]);
  });

  test("takes one example in a response's list for a record of it", () => {
    const learnt = learnFromExamples([{ page: listing(0), values: { name: 'Teapot', link: 'https://shop.test/item/1', size: 'XL' } }]);
    expect(learnt.schema).toEqual({ each: '$.results[*]', fields: { name: '$.name', link: { json: '$.url', type: 'url' } } });
    expect(learnt.misses).toMatchObject([{ field: 'size', onPage: false }]);
  });

  const teapot = { name: 'Teapot', link: 'https://shop.test/item/1', price: 11.5, currency: 'USD', tags: ['blue', 'new'] };
  test('needs no examples for responses, be they lists or single things', () => {
    expect(records(learnFromPages([listing(0), listing(3)]), listing(0))[1]).toMatchObject(teapot);
    expect(records(learnFromPages([0, 2, 3].map((i) => response(item(i)))), response(item(1)))).toMatchObject([teapot]);
  });

  test('needs none for state either, of which it keeps what varies', () => {
    const [record] = records(learnFromPages([0, 2, 3, 4].map(shell)), shell(1));
    expect(record).toMatchObject({ name: 'Teapot', price: 11.5 });
    expect(Object.keys(record).join()).not.toMatch(/build|currency|menu/);
  });
});
