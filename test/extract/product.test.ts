import { expect, test } from 'vitest';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { findProduct } from '../../src/extract/product/index.ts';

const product = (html, url = 'https://shop.test/kettle') => findProduct(parseMarkup(`<title>Blue kettle | Shop</title>${html}`), url);
const script = (json) => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;
const cards = (count) =>
  Array.from(
    { length: count },
    (_, i) => `<div class="tile"><a href="/p/${i}"><img src="${i}.jpg"></a><span class="price">$${i + 3}.00</span></div>`,
  ).join('');

test('markup gives every field', () => {
  const json = {
    '@type': 'Product',
    name: 'Blue kettle',
    sku: 4711,
    brand: { '@type': 'Brand', name: 'Boil &amp; Co' },
    image: [{ '@type': 'ImageObject', url: '/k.jpg' }],
    aggregateRating: { ratingValue: '9', bestRating: 10 },
    offers: [{ price: '1.299,50', priceCurrency: 'EUR', availability: 'http://schema.org/InStock' }],
    isRelatedTo: { '@type': 'Product', name: 'Cup', offers: { price: 3 } },
  };
  expect(product(script(json))).toEqual({
    ...{ name: 'Blue kettle', price: 1299.5, currency: 'EUR', sku: '4711' },
    ...{ brand: 'Boil & Co', image: 'https://shop.test/k.jpg', rating: 4.5, availability: 'InStock' },
  });
});

test('so does a page without markup', () => {
  const html = `<p>Free shipping over $50</p><h1>Blue kettle</h1><img src="/logo.png"><img src="k.jpg" alt="Blue kettle"><p>4.5 out of 5</p>
    <p class="price"><del>$39.99</del> <ins>$29.99</ins></p><p>You save $10.00</p><button>Add to cart</button>
    <table><tr><th>Brand<td>Boil<tr><th>Manufacturer part number<td>M-1<tr><th>Item no.<td>K-200</table><div>${cards(4)}</div>`;
  expect(product(html, 'https://shop.ca/kettle')).toEqual({
    ...{ name: 'Blue kettle', price: 29.99, currency: 'CAD', sku: 'K-200' },
    ...{ brand: 'Boil', image: 'https://shop.ca/k.jpg', rating: 4.5, availability: 'InStock' },
  });
});

test.each([
  ['<span class="price"><span>$</span><span>19</span><sup>99</sup></span>', 19.99],
  ['<span class="price">1.299<sup>95</sup> <span>€</span></span>', 1299.95],
  ['<span class="price"><b>19</b><i>,</i><b>90</b> zł</span>', 19.9],
  ['<span class="price">19€<sup>90</sup></span>', 19.9],
  ['<span class="price">¥1,280</span><span>20 reviews</span>', 1280],
  ['<p class="price">£9.99 per month</p><p class="price">£240</p>', 240],
  ['<p class="price-old">80,00 €</p><p class="price-new">60,00 €</p>', 60],
  ['<p>Цена: 1 290 руб.</p>', 1290],
])('the price in %s is %s', (html, price) => {
  expect(product(`<h1>Blue kettle</h1>${html}`)?.price).toBe(price);
});

test('the page corrects markup that gives the former price, or cents', () => {
  const page = (price) =>
    `${script({ '@type': 'Product', offers: { price } })}<h1>Blue kettle</h1><s class="price">$40.00</s><b class="price">$30.00</b>`;
  expect([40, 3000, 35].map((price) => product(page(price)).price)).toEqual([30, 30, 35]);
});

test('the variant that the address selects', () => {
  const variant = (size, price) => ({ '@type': 'Product', sku: `K-${size}`, offers: { price, url: `https://shop.test/k?size=${size}` } });
  const html = script({ '@type': 'ProductGroup', name: 'Blue kettle', hasVariant: [variant(1, 10), variant(2, 20)] });
  expect(product(html, 'https://shop.test/k?size=2')).toMatchObject({ price: 20, sku: 'K-2' });
});

test("a sold-out product does not borrow its neighbours' prices", () => {
  const html = `<h1>Blue kettle</h1><p>Currently unavailable</p><p>SKU: K-200</p><div>${cards(4)}</div>`;
  expect(product(html)).toMatchObject({ price: null, sku: 'K-200', availability: 'OutOfStock' });
});

test('articles and lists are not products', () => {
  expect(product('<h1>Blue kettle</h1><p>The firm, which lost $5 million last year, said that it would carry on.</p>')).toBeNull();
  expect(product(`<h1>Kettles</h1><div>${cards(8)}</div>`)).toBeNull();
  expect(product(script(['Cup', 'Pan', 'Pot'].map((name) => ({ '@type': 'Product', name, offers: { price: 3 } }))))).toBeNull();
});
