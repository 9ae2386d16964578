import { describe, expect, test } from 'vitest';
import { parseHtml } from '../../src/extract/dom.ts';
import { parseExamples } from '../../src/extract/learn/examples-file.ts';
import { learnFromExamples } from '../../src/extract/learn/from-examples.ts';
import { learnFromPages } from '../../src/extract/learn/from-pages.ts';
import { formatSchema, patternFor } from '../../src/extract/learn/schema-file.ts';
import { compileSchema } from '../../src/extract/schema/index.ts';

const NAMES = ['Kettle', 'Teapot', 'Toaster', 'Whisk', 'Ladle', 'Sieve', 'Grater', 'Skillet', 'Colander', 'Peeler', 'Mortar', 'Funnel'];
const range = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

function page(path, body) {
  const html = `<title>Shop</title><nav><a href="/">Home</a> <a href="${path}">You are at ${path}</a></nav>${body}<footer>Thanks for coming</footer>`;
  return { source: path, url: `https://shop.test${path}`, document: parseHtml(html) };
}

const item = (i) =>
  page(
    `/item/${i}`,
    `<div id="item-${1000 + i}">${i % 3 ? '' : '<p>On sale!</p>'}<h1>${NAMES[i]}</h1><img class="photo" src="/${i}.jpg">
    <table>${i > 3 ? '<tr><th>Colour<td>red' : ''}<tr><th>Weight<td>${i + 1} kg<tr><th>Price<td>$${10 + i}.50</table>
    <p class="note">Sold by Maker ${NAMES[i + 1]} since ${1990 + i}.</p><p>Added: May ${i + 1}, 2024</p>
    <ul class="tags">${range(1 + (i % 3), i)
      .map((tag) => `<li><a href="/tag/${tag}">tag ${tag}</a>`)
      .join('')}</ul></div>`,
  );
const card = (i) =>
  `<div class="card ${i % 2 ? 'odd' : 'even'}"><h3><a href="/item/${i}">${NAMES[i]}</a></h3>${i % 3 ? '' : '<span class="badge">New</span>'}
  <span class="cost">£${i + 1}.25</span><p>Stock: ${i * 2}</p><button>Buy</button></div>`;
const list = (n) =>
  page(
    `/list/${n}`,
    `<h1>Page ${n}</h1>${[0, 2]
      .map(
        (row) =>
          `<div class="row">${range(2, n * 4 + row)
            .map(card)
            .join('')}</div>`,
      )
      .join('')}`,
  );
const recordsOf = (schema, { document, url }) => compileSchema(JSON.parse(formatSchema(schema))).apply(document, url);

describe('from examples', () => {
  const amount = (text) => `<span class="amount">${text}</span>`;
  const offer = (i, price) => page(`/offer/${i}`, `<h1>${NAMES[i]}</h1><p class="price">${price}</p><p>Delivery: $3.00</p>`);

  test.each([
    ['struck out, which no page showed', amount, `<del>${amount('$20.00')}</del> <ins>${amount('$15.00')}</ins>`, false],
    ['struck out within the value', String, '<s>$20.00</s> $15.00', false],
    ['in a style', String, '<b style="text-decoration: line-through">$20.00</b> $15.00', true],
    ['in a class', amount, `<span class="oldPrice">${amount('$20.00')}</span>${amount('$15.00')}`, true],
    ['said again in words', String, '<del>$20.00</del><span class="aloud">Original price was: $20.00.</span><ins>$15.00</ins>', true],
  ])('a price that is taught on normal pages passes over a former one that is %s', (_, written, onSale, isSeen) => {
    const examples = [1, 2].map((i) => ({ page: offer(i, written(`$${i}.50`)), values: { price: `$${i}.50` } }));
    const { schema } = learnFromExamples(examples, isSeen ? [offer(3, onSale)] : []);
    expect(recordsOf(schema, offer(4, onSale))).toEqual([{ price: '$15.00' }]);
  });

  test('a struck-out price can be taught too', () => {
    const onSale = (i) => offer(i, `<del>$${i}9.00</del> <ins>$${i}5.00</ins>`);
    const { schema } = learnFromExamples([1, 2].map((i) => ({ page: onSale(i), values: { full: `$${i}9.00`, price: `$${i}5.00` } })));
    expect(recordsOf(schema, onSale(3))).toEqual([{ full: '$39.00', price: '$35.00' }]);
  });

  test('the commas between the items after a label are no items', () => {
    const tagged = page('/tagged', '<p><b>Tags:</b> <a>summer</a>, <a>winter</a></p>');
    expect(recordsOf({ fields: { tags: { label: 'Tags', list: true } } }, tagged)).toEqual([{ tags: ['summer', 'winter'] }]);
  });

  test('labels hold where positions shift, and values stay text', () => {
    const { schema, misses } = learnFromExamples([1, 2].map((i) => ({ page: item(i), values: { name: NAMES[i], cost: `$${10 + i}.50` } })));
    expect(schema).toEqual({ fields: { name: 'h1', cost: { label: 'Price', omit: 'del, s' } } });
    expect(recordsOf(schema, item(6))).toEqual([{ name: 'Grater', cost: '$16.50' }]);
    expect(misses).toEqual([]);
  });

  test('one example teaches parts of a text, links and lists', () => {
    const values = {
      name: 'TEAPOT',
      price: '11.50',
      maker: 'Maker Toaster',
      year: '1991',
      photo: 'https://shop.test/1.jpg',
      tags: ['tag 1', 'tag 2'],
    };
    const { schema } = learnFromExamples([{ page: item(1), values }]);
    expect(recordsOf(schema, item(5))).toEqual([
      {
        name: 'Sieve',
        price: '15.50',
        maker: 'Maker Grater',
        year: '1995',
        photo: 'https://shop.test/5.jpg',
        tags: ['tag 5', 'tag 6', 'tag 7'],
      },
    ]);
  });

  test('a price written as a JSON number is found, though the page ends it with a zero', () => {
    const { schema } = learnFromExamples([{ page: item(1), values: { price: '11.5' } }]);
    expect(recordsOf(schema, item(5))).toEqual([{ price: '15.50' }]);
  });

  test('a value may be copied from the source, with its label and its entities', () => {
    const facts = (...lines) => page('/1', `<p>${lines.join('<br>')}</p>`);
    const { schema } = learnFromExamples([{ page: facts('Pages: 10', 'Author: René'), values: { by: 'Author: Ren&eacute;' } }]);
    expect(recordsOf(schema, facts('Author: Ann', 'Year: 1999', 'Pages: 5'))).toEqual([{ by: 'Author: Ann' }]);
  });

  test('a value that is not on its page is reported, and the other examples still count', () => {
    const { schema, misses } = learnFromExamples([
      { page: item(1), values: { name: 'Tea pot', isbn: '978' } },
      { page: item(2), values: { name: 'Toaster' } },
    ]);
    expect(schema).toEqual({ fields: { name: 'h1' } });
    expect(misses.map(({ field, onPage }) => [field, onPage])).toEqual([
      ['name', false],
      ['isbn', false],
    ]);
  });

  test('two layouts give a rule and a fallback', () => {
    const examples = [
      { page: page('/1', '<p class="usual">$5</p>'), values: { cost: '$5' } },
      { page: page('/2', '<div>$9</div><div><b class="offer">$4</b></div>'), values: { cost: '$4' } },
    ];
    expect(learnFromExamples(examples).schema.fields.cost).toMatchObject({ css: 'p.usual', or: { css: 'b.offer' } });
  });

  test('two examples from one page are the records of a list', () => {
    const first = list(0);
    const { schema } = learnFromExamples([0, 3].map((i) => ({ page: first, values: { name: NAMES[i], cost: `£${i + 1}.25` } })));
    expect(schema.each).toBe('div.card');
    expect(recordsOf(schema, list(1))).toEqual(range(4, 4).map((i) => ({ name: NAMES[i], cost: `£${i + 1}.25` })));
  });
});

describe('from pages alone', () => {
  test('what varies becomes a named, typed field, and pages of another template are set aside', () => {
    const { schema, pages } = learnFromPages([list(0), ...range(7).map(item)]);
    expect(pages).toHaveLength(7);
    expect(recordsOf(schema, item(10))).toEqual([
      {
        ...{ title: 'Mortar', image: 'https://shop.test/10.jpg', weight: '11 kg', price: 20.5 },
        ...{ note: 'Sold by Maker Funnel since 2000.', added: '2024-05-11', tags: ['tag 10', 'tag 11'] },
      },
    ]);
  });

  test.each([1, 2])('repeated records are found on %i list pages', (count) => {
    const { schema } = learnFromPages(range(count).map(list));
    expect(recordsOf(schema, list(2))).toEqual(
      range(4, 8).map((i) => ({ title: NAMES[i], price: i + 1.25, stock: i * 2, link: `https://shop.test/item/${i}` })),
    );
  });

  test("a table's columns are named by their headings", () => {
    const table = (from) =>
      page(
        '/t',
        `<table><tr><th>Item name<th>In stock${range(4, from)
          .map((i) => `<tr><td>${NAMES[i]}<td>${i}`)
          .join('')}</table>`,
      );
    const { schema } = learnFromPages([table(0)]);
    expect(recordsOf(schema, table(4))).toEqual(range(4, 4).map((i) => ({ item_name: NAMES[i], in_stock: i })));
  });

  test('one page gives its heading and labelled values', () => {
    expect(recordsOf(learnFromPages([item(1)]).schema, item(2))).toEqual([
      { title: 'Toaster', weight: '3 kg', price: 12.5, added: '2024-05-03' },
    ]);
  });

  test("a page's columns are not records, and its utility classes are not names", () => {
    const columns = (i) =>
      page(
        `/${i}`,
        `<div><h2 class="leading-tight">${NAMES[i]}</h2><p>a${i}</div><div><b>b${i}</b><i>c${i}</i></div><div><u>d${i}</u><s>e${i}</s></div>`,
      );
    const { schema } = learnFromPages(range(3).map(columns));
    expect(schema.each).toBeUndefined();
    expect(recordsOf(schema, columns(5))[0].title).toBe('Sieve');
  });

  test('pages that say the same have no fields', () => {
    expect(learnFromPages([item(1), item(1)]).schema).toBeNull();
  });
});

test('the pattern is the folder that the pages share', () => {
  const pattern = (...paths) => patternFor(paths.map((path) => `https://shop.test${path}`));
  expect([pattern('/item/1', '/item/2/'), pattern('/blog/2024/a'), pattern('/a/1', '/b/2'), pattern('/1')]).toEqual([
    '*/item/*',
    '*/blog/*',
    undefined,
    undefined,
  ]);
  expect(patternFor(['file:///item/1'])).toBeUndefined();
});

test('examples are JSON Lines, an array, or spread over lines', () => {
  const examples = [
    { source: 'http://a.test/{1}', values: { a: 'x', b: null } },
    { source: 'b.html', values: { a: ['y'] } },
  ];
  const lines = examples.map((example) => JSON.stringify(example));
  for (const text of [lines.join('\n\n'), `// mine\n${lines.join(',\n')},`, JSON.stringify(examples, null, 2)]) {
    expect(parseExamples(text, 'e.jsonl')).toEqual(examples);
  }
});

test.each([
  ['', /no examples/],
  ['source,name', /line 1 is not an example/],
  ['\n{"source": "a", "name": "b"}', /line 2: "values" must/],
  ['\n\n{"source": "a", "values": {"a": x}}', /line 3 is not valid JSON/],
  ['{"source": "a", "values": {"a": "b"}', /never ends/],
  ['{"source": "a", "values": {"a": {}}}', /"a" takes text/],
])('the examples %j are refused with %s', (text, message) => {
  expect(() => parseExamples(text, 'e.jsonl')).toThrow(message);
});

describe('a field is named for what it is', () => {
  test.each([
    ['<button>Add to cart</button><span>$PRICE</span>', 'price'],
    ['<div class="btn"><strong>Buy now</strong></div><p>$PRICE</p>', 'price'],
    ['<b>Free delivery</b><p>$PRICE</p>', 'price'],
    ['<p><b>Deposit:</b> $PRICE</p>', 'deposit'],
    ['<p>List price</p><p>$PRICE</p>', 'list_price'],
    ['<button>Add to cart</button><p class="stock">NAME left</p>', 'stock'],
    ['<span role="button">Share</span><p>All about the NAME</p>', 'text'],
    ['<p>In your basket</p><p class="brand">NAME Ltd</p>', 'brand'],
    ['<button aria-expanded="true">Care</button><p>Wash the NAME</p>', 'care'],
  ])('%s', (markup, name) => {
    const pages = range(4).map((i) =>
      page(`/item/${i}`, `<h1>${NAMES[i]}</h1>${markup.replace('PRICE', `${10 + i}.50`).replace('NAME', NAMES[i + 4])}`),
    );
    expect(Object.keys(learnFromPages(pages).schema.fields)).toEqual(['title', name]);
  });
});

describe("a value's main place is preferred to a mention further down", () => {
  const filler = `<section>${'<p>It boils.</p>'.repeat(12)}</section>`;
  test.each([
    '<div class="recent"><span class="name">NAME</span> <span class="price">$PRICE</span></div>',
    '<h4>Last seen</h4><p id="seen">NAME</p><h4>Bundle from</h4><p id="bundle-price">$PRICE</p>',
    '<div class="review"><p>Bought: NAME</p><p>Price paid: $PRICE</p></div>',
    '<footer><b>Price:</b> <i>$PRICE</i> <b>Name:</b> <i>NAME</i></footer>',
  ])('%s', (mention) => {
    const main = (i) => `<div class="top"><h2>${NAMES[i]}</h2><div><strong>$${10 + i}.50</strong></div></div>`;
    const item = (i, other = i) =>
      page(`/item/${i}`, main(i) + filler + mention.replace('PRICE', `${10 + other}.50`).replace('NAME', NAMES[other]));
    const { document, url } = item(7, 9);
    const examples = [0, 1].map((i) => ({ page: item(i), values: { name: NAMES[i], price: `$${10 + i}.50` } }));
    expect(compileSchema(learnFromExamples(examples).schema).apply(document, url)).toEqual([{ name: NAMES[7], price: '$17.50' }]);
    const [record] = compileSchema(learnFromPages(range(4).map((i) => item(i))).schema).apply(document, url);
    expect(Object.values(record).slice(0, 2)).toEqual([NAMES[7], 17.5]);
  });
});
