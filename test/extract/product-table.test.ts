import { describe, expect, test } from 'vitest';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { findProduct } from '../../src/extract/product/index.ts';
import { findProductRows } from '../../src/extract/product/table.ts';

const AT = 'https://shop.test/socks';
const page = (html) => parseMarkup(`<title>Wool socks | Shop</title>${html}`);
const rows = (html, url = AT) => findProductRows(page(html), url);
const brief = (html) => rows(html).map(({ variant, sku, price }) => [variant, sku, price]);
const markup = (json) => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;
const next = (pageProps) => `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: { pageProps } })}</script>`;
const offer = (price, more = {}) => ({ '@type': 'Offer', price, priceCurrency: 'EUR', ...more });
const socks = (more, type = 'Product') => ({ '@type': type, name: 'Wool socks', ...more });
const size = (size, price, more = {}) => socks({ name: `Wool socks - ${size}`, sku: `007-${size}`, offers: offer(price), ...more });
const BOTH = [
  ['S', '007-S', 12.5],
  ['L', '007-L', 14.5],
];

describe('markup', () => {
  test("gives each variant its own values, and lends it only the product's", () => {
    const hasVariant = [
      size('S', '12.50', { gtin12: 36000291452, image: '/s.jpg', offers: offer('12.50', { availability: 'https://schema.org/InStock' }) }),
      socks({ name: 'Wool socks - L', offers: offer('14.50') }),
      { '@type': 'Product', url: '/socks-in-red' },
    ];
    const shared = { name: 'Wool socks', currency: 'EUR', brand: 'Ewe', rating: null };
    const [a, b, s] = ['a', 'b', 's'].map((name) => `https://shop.test/${name}.jpg`);
    expect(rows(markup(socks({ brand: 'Ewe', image: ['/a.jpg', '/b.jpg'], hasVariant }, 'ProductGroup')))).toEqual([
      { ...shared, variant: 'S', price: 12.5, sku: '007-S', gtin: '036000291452', availability: 'InStock', image: s, images: [s, a, b] },
      { ...shared, variant: 'L', price: 14.5, sku: null, gtin: null, availability: null, image: a, images: [a, b] },
    ]);
  });

  const sized = (make) => [make('S', 12.5), make('L', 14.5)];
  test.each([
    ['by their options', socks({ hasVariant: sized((s, p) => size(s, p, { name: 'Socks', size: s, color: 'Grey' })) }, 'ProductGroup')],
    ['as offers', socks({ offers: sized((name, price) => offer(price, { name, sku: `007-${name}` })) })],
    ['within one offer', socks({ offers: { '@type': 'AggregateOffer', offers: sized((s, p) => offer(p, { itemOffered: size(s) })) } })],
    ['beside their group', [socks({ '@id': '#g' }, 'ProductGroup'), ...sized((s, p) => size(s, p, { isVariantOf: { '@id': '#g' } }))]],
    [
      'by reference',
      [socks({ hasVariant: [{ '@id': 'S' }, { '@id': 'L' }] }, 'ProductGroup'), ...sized((s, p) => size(s, p, { '@id': s }))],
    ],
    ['as products of one name', sized((s, p) => size(s, p, { name: 'Wool socks', size: s }))],
  ])('has variants %s', (_, json) => expect(brief(markup(json))).toEqual(BOTH));

  test.each([
    ['sellers', { offers: [offer(9, { seller: 'A', name: 'At A' }), offer(11, { seller: 'B', name: 'At B' })] }],
    ['countries', { offers: [offer(9, { sku: '7' }), offer(11, { sku: '7', priceCurrency: 'USD' })] }],
  ])('has no variants for %s', (_, json) => expect(brief(markup(socks({ sku: '7', ...json })))).toEqual([[null, '7', 9]]));

  test('loses no variant of many, and refuses too many', () => {
    const many = (length) => markup(socks({ hasVariant: Array.from({ length }, (_, i) => size(i, i + 1)) }, 'ProductGroup'));
    expect(rows(many(300))).toHaveLength(300);
    expect(() => rows(many(5001))).toThrow('limit of 5,000 variants');
  });

  test('is corrected for every variant where the page shows that it is in cents', () => {
    const json = socks({ hasVariant: [size('S', 1250), size('L', 1450)] }, 'ProductGroup');
    expect(brief(`${markup(json)}<h1>Wool socks</h1><b class="price">12,50 €</b>`)).toEqual(BOTH);
  });
});

test('the page gives a barcode with a right check digit, and the whole gallery once', () => {
  const html = (ean) => `<img src="/logo.png"><div><img src="/a-600x600.jpg" alt="Wool socks"><a href="/a.jpg"><img src="/a-50x50.jpg"></a>
    <a href="/b.jpg"><img src="/b-50x50.jpg"></a><img src="/zoom-icon.png"><a href="/hat"><img src="/hat.jpg"></a></div>
    <h1>Wool socks</h1><p class="price">€12.50</p><p>EAN: ${ean}</p><button>Add to cart</button><img src="/visa.png">`;
  const images = ['https://shop.test/a-600x600.jpg', 'https://shop.test/b.jpg'];
  expect(rows(html('4006381333931'))).toMatchObject([{ gtin: '4006381333931', images, variant: null }]);
  expect(rows(html('4006381333932'))).toMatchObject([{ gtin: null }]);
});

test('pages that sell nothing give no row', () => {
  const cards = [3, 4, 5, 6, 7, 8].map((price) => `<p><a href="/${price}">Hat</a> <span class="price">$${price}.00</span>`).join('');
  const list = { '@type': 'ItemList', itemListElement: [1, 2, 3, 4, 5, 6].map((n) => ({ '@type': 'Product', name: `Hat ${n}` })) };
  for (const html of [
    markup(socks({ aggregateRating: { ratingValue: 4 } })),
    `${markup(socks())}<h1>Wool socks</h1>${'<p>A filter</p>'.repeat(40)}${cards}`,
    `${markup(list)}<h1>Wool socks</h1><p>SKU: H-1</p><p class="price">$3.00</p>`,
    '<meta property="og:type" content="article"><h1>Wool socks at $5</h1>',
    '<h1>Wool socks</h1><p>Reference: 3.3.7</p>',
  ])
    expect(rows(html)).toEqual([]);
});

describe('application state', () => {
  const variants = [
    { id: 11, title: 'S', sku: '007-S', price: 12.5, inStock: true },
    { id: 22, title: 'L', sku: '007-L', price: 14.5, inStock: false },
  ];
  const product = { name: 'Wool socks', brand: { name: 'Ewe' }, currency: 'EUR', images: [{ url: '/a.jpg' }], variants };
  const hat = { name: 'Wool hat', sku: 'H-1', price: 30 };

  test('gives a product where the page is an empty shell, and the variant that the address selects', () => {
    const html = next({ related: [hat], cart: { product: hat }, product });
    const first = { name: 'Wool socks', price: 12.5, currency: 'EUR', sku: '007-S', brand: 'Ewe', availability: 'InStock' };
    expect(findProduct(page(html), AT)).toEqual({ ...first, image: 'https://shop.test/a.jpg', rating: null });
    expect(findProduct(page(html), `${AT}?utm_source=x&variant=22`)).toMatchObject({
      price: 14.5,
      sku: '007-L',
      availability: 'OutOfStock',
    });
    expect(findProduct(parseMarkup(`<title>Shop</title>${html}`), AT)).toMatchObject(first);
    expect(findProduct(parseMarkup(`<title>Shop</title>${next({ item: hat })}`), AT)).toMatchObject(hat);
  });

  const json = JSON.stringify({ page: { item: product } });
  const flight = `1:T5,é\nab2:["$","div",null,{"children":["$","$L3",null,${json}]}]\n`;
  const pushed = (text) => `<script>self.__next_f.push([1,${JSON.stringify(text)}])</script>`;
  const nuxt = [['ShallowReactive', 1], { item: 2 }, { name: 3, variants: 4, self: 2 }, 'Wool socks', [5, 6]];
  const apollo = {
    'Product:1': { title: 'Wool socks', 'variants({"first":9})': { edges: [0, 1].map((i) => ({ node: { __ref: `Variant:${i}` } })) } },
    'Product:2': hat,
    ...Object.fromEntries(variants.map(({ price, ...rest }, i) => [`Variant:${i}`, { ...rest, price: { amount: `${price}` } }])),
  };
  const inCents = variants.map(({ title, price, ...rest }) => ({ ...rest, public_title: title, price: price * 100 }));
  const woo = variants.map(({ title, sku, price }) => ({ attributes: { attribute_pa_size: `${title}-slug` }, sku, display_price: price }));
  const jsonConfig = {
    attributes: { 9: { options: variants.map(({ id, title }) => ({ label: title, products: [String(id)] })) } },
    optionPrices: Object.fromEntries(variants.map(({ id, price }) => [id, { oldPrice: { amount: 20 }, finalPrice: { amount: price } }])),
    sku: { 11: '007-S', 22: '007-L' },
  };
  const lowest = markup(socks({ offers: { '@type': 'AggregateOffer', lowPrice: 12.5, highPrice: 14.5 } }));
  test.each([
    ['assigned', `<script>window.a = [b]; window.__INITIAL_STATE__ = ${json.replace('{', '{"user":undefined,')}; start()</script>`],
    ['in a string', `<script>window.__PRELOADED_STATE__ = JSON.parse(${JSON.stringify(json)})</script>`],
    ["in Next.js's stream", pushed(flight.slice(0, 90)) + pushed(flight.slice(90))],
    [
      "in Nuxt's list",
      `<script type="application/json" id="__NUXT_DATA__">${JSON.stringify([...nuxt, { title: 7, sku: 8, price: 9 }, { title: 10, sku: 11, price: 12 }, ...BOTH.flat()])}</script>`,
    ],
    ["in Apollo's cache", next({ apolloState: apollo })],
    ["for Shopify's theme", `${lowest}<script>var meta = ${JSON.stringify({ product: { variants: inCents } })};</script>`],
    [
      "for Shopify's theme, with the markup's offers",
      `${markup(socks({ offers: variants.map(({ id, price }) => offer(price, { url: `/socks?variant=${id}` })) }))}
      <script>var meta = ${JSON.stringify({ product: { variants: inCents } })};</script>`,
    ],
    [
      "in WooCommerce's form",
      `${lowest}<form class="variations_form cart" data-product_variations='${JSON.stringify(woo)}'>
      <select name="attribute_pa_size"><option value="S-slug">S - €12.50<option value="L-slug">L</select></form>`,
    ],
    [
      "in Magento's settings",
      `${lowest}<script type="text/x-magento-init">${JSON.stringify({ '#form': { swatch: { jsonConfig } } })}</script>`,
    ],
  ])('has variants %s', (_, html) => expect(brief(html)).toEqual(BOTH));

  test.each([
    [{ price: '19,99 €' }, 'EUR'],
    [{ price: 25, salePrice: 19.99, currency: 'usd' }, 'USD'],
    [{ price: 19.99, salePrice: 15, onSale: false }, null],
    [{ price: { regular: 25, current: { value: 19.99, currencyCode: 'GBP' } } }, 'GBP'],
    [{ price: { value: { centAmount: 1999, currencyCode: 'EUR' } } }, 'EUR'],
    [{ price_cents: 1999 }, null],
    [{ price: { amount: 1999, formatted: '£19.99' } }, 'GBP'],
    [{ priceRange: { minVariantPrice: { amount: '19.99', currencyCode: 'CAD' } } }, 'CAD'],
  ])('has the price 19.99 in %j', (prices, currency) => {
    expect(rows(next({ product: { title: 'Wool socks', ...prices } }))).toMatchObject([{ price: 19.99, currency }]);
  });

  test('yields to the price that the page shows', () => {
    const shown = (price) => `<h1>Wool socks</h1><p class="price">$19.99</p>${next({ product: { name: 'Wool socks', price } })}`;
    expect([1999, 16.66].map((price) => rows(shown(price))[0].price)).toEqual([19.99, 19.99]);
  });

  test.each([
    ['a category', next({ products: [{ ...hat, name: 'Wool socks in red' }, hat] })],
    ['a paid article', next({ post: { title: 'Wool socks', price: 2 } })],
    ['an article with an advertisement', `<meta property="og:type" content="article">${next({ product: hat })}`],
  ])('makes no product of %s', (_, html) => expect(findProduct(page(html), AT)).toBeNull());
});

test('makes no product of an article that is called one for its stars, unless it is for sale', () => {
  const rated = markup(socks({ aggregateRating: { '@type': 'AggregateRating', ratingValue: 4.5 } }));
  const article = `<meta property="og:type" content="article">${rated}<h1>Wool socks</h1>`;
  expect(findProduct(page(`${article}<p>How to darn them.</p>`), `${AT}/150029`)).toBeNull();
  expect(findProduct(page(`${article}<p>Out of stock</p>`), AT)).toMatchObject({ name: 'Wool socks', availability: 'OutOfStock' });
});
