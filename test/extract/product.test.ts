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
  ['<span class="price">449<sup>€99</sup></span>', 449.99],
  ['<span class="price">¥1,280</span><span>20 reviews</span>', 1280],
  ['<p class="price">£9.99 per month</p><p class="price">£240</p>', 240],
  ['<p class="price-old">80,00 €</p><p class="price-new">60,00 €</p>', 60],
  ['<p>Цена: 1 290 руб.</p>', 1290],
  ['<p class="price">129,00 €</p><p class="low-price">Niedrigster Preis der letzten 30 Tage: <b>99,00 €</b></p>', 129],
  ['<p>Lowest price in 30 days</p><p class="price">$49.00</p><p class="price">Typical price: $59.00</p>', 49],
  ['<p class="price">£24.99 / m²</p><p class="sample-price">Sample £1.50</p>', 24.99],
  ['<p class="price">59,80 €</p><p class="base-price">29,90 € / m²</p>', 59.8],
  ['<p>Become a member</p><p><b>$49.00</b></p><button>Add to cart</button>', 49],
  ['<p class="price">14,90 €</p><p class="base-price">7,45 € / Liter</p>', 14.9],
  ['<p class="price">$100.00</p><p class="club-price">Members: $90.00</p>', 100],
  ['<p class="price">49,90 € inkl. MwSt., zzgl. Versandkosten</p>', 49.9],
  ['<p class="price">1 299:-</p><button>Add to cart</button>', 1299],
])('the price in %s is %s', (html, price) => {
  expect(product(`<h1>Blue kettle</h1>${html}`)?.price).toBe(price);
});

test('the page corrects markup that gives the former price, or cents', () => {
  const page = (price) =>
    `${script({ '@type': 'Product', offers: { price } })}<h1>Blue kettle</h1><s class="price">$40.00</s><b class="price">$30.00</b>`;
  expect([40, 3000, 35].map((price) => product(page(price)).price)).toEqual([30, 30, 35]);
});

test('a price with tax wins over markup without it, and the price of the whole over one by weight', () => {
  const shown = '<h1>Blue kettle</h1><p class="price">£120.00 inc VAT</p><p class="price">£100.00 ex VAT</p>';
  expect(product(script({ '@type': 'Product', offers: { price: 100 } }) + shown).price).toBe(120);
  const priceSpecification = [{ price: 29.8, referenceQuantity: { value: 1, unitCode: 'KGM' } }, { price: 14.9 }];
  expect(product(script({ '@type': 'Product', offers: { priceSpecification } })).price).toBe(14.9);
});

const offered = (html) => product(`<h1>Blue kettle</h1><p class="price">$20.00</p>${html}`);

test.each([
  ['<p>Not in stock', 'OutOfStock'],
  ['<p>Niet op voorraad', 'OutOfStock'],
  ['<p>Slut i lager', 'OutOfStock'],
  ['<p>Nicht vorrätig</p><button>Add to cart</button>', 'OutOfStock'],
  ['<p>Email me when back in stock', 'OutOfStock'],
  ['<p>Email me when back in stock</p><button>Add to cart</button>', 'InStock'],
  ['<p>Pickup currently unavailable</p><button>Add to cart</button>', 'InStock'],
  ['<p>Out of stock. Email me when back in stock</p><button>Add to cart</button>', 'OutOfStock'],
  ['<p>Size not in stock? Contact us<p>In stock', 'InStock'],
  ['<p>Back in stock!', 'InStock'],
  ['<p>Available on backorder', 'BackOrder'],
])('%s means %s', (html, availability) => expect(offered(html).availability).toBe(availability));

test.each([
  ['<p>Bild 1 von 5', null],
  ['<p>Size: 3.5/5 cm', null],
  ['<p>Avis : 4 sur 5', 4],
  ['<p>4.5 out of 5 in 120 reviews', 4.5],
  ['<p class="rating">1 sur 5', 1],
])('the rating in %s is %s', (html, rating) => expect(offered(html).rating).toBe(rating));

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

const variant = (id, price) => ({ '@type': 'Offer', sku: `K-${id}`, price, priceCurrency: 'USD', url: `/kettle?variant=${id}` });

test.each([
  ['variants', { hasVariant: [11, 22].map((id) => ({ '@type': 'Product', sku: `K-${id}`, offers: variant(id, id + 0.5) })) }],
  ['offers', { sku: 'K-11', offers: [variant(11, 11.5), variant(22, 22.5)] }],
])('the address selects among %s, whatever other parameters it has', (_, parts) => {
  const page = `${script({ '@type': 'Product', name: 'Blue kettle', ...parts })}<h1>Blue kettle</h1><p>SKU: K-11`;
  const at = (query) => product(page, `https://shop.test/all/kettle?${query}`);
  expect(at('utm_source=mail&variant=22&from=home')).toMatchObject({ price: 22.5, sku: 'K-22' });
  expect(at('variant=2')).toMatchObject({ price: 11.5, sku: 'K-11' });
});

test.each([
  ['<p class="price">,75 €</p>', 0.75],
  ['<p class="price">Was $30.00, now $20.00</p>', 20],
  ['<p class="price">$20.00 (RRP $30.00)</p>', 20],
  ['<p>M.R.P.: <span class="price">₹1,999</span></p><p><span class="price">₹1,499</span></p>', 1499],
  ['<style>.x1{color:grey;text-decoration:line-through}</style><p class="price"><b class="x1">$30</b> <b class="x2">$5</b></p>', 5],
  ['<p><span class="price-a">$30.00</span> <span class="price-b">$20.00</span></p>', 20],
  ['<p class="price"><b>£100.00</b> ex VAT<p class="price"><b>£120.00</b> inc VAT', 120],
  ['<p class="price">inc VAT <b>£120.00</b> ex VAT <b>£100.00</b>', 120],
  ['<p class="price"><b>100,00 €</b> HT<p class="price"><b>120,00 €</b> TTC', 120],
  ['<p class="price">£100.00 ex VAT (£120.00 inc VAT)', 120],
  ['<p class="price">£100.00 inc VAT (£120.00 in store)', 100],
  ['<p class="price"><del>£120.00</del> <b>£100.00</b> inc VAT', 100],
  ['<p>販売価格 3,000円（税込3,300円）', 3300],
  ['<p>De R$ 249,90<p>Por R$ 189,90<p>em até 10x de R$ 18,99', 189.9],
  ['<p>A partir de R$ 249,90', 249.9],
])('the price to pay in %s', (html, price) => {
  expect(product(`<h1>Blue kettle</h1>${html}<button>Add to cart</button>`).price).toBe(price);
});

test.each([
  ['$25.00 CAD', 'CAD'],
  ['25,00 $ CAD', 'CAD'],
  ['<span>$25.00</span> <small>AUD</small>', 'AUD'],
  ['$25.00 CAD 34.00', 'USD'],
])('the currency of %s', (html, currency) => {
  expect(product(`<h1>Blue kettle</h1><p class="price">${html}</p><button>Add to cart</button>`)).toMatchObject({ price: 25, currency });
});

test.each([
  ['<li>市场价：<span>￥299.00</span><li>本店售价：<b>￥199.00元</b><li>运费：￥10', 'cn', 'CNY'],
  ['<li>原价¥299 现价¥199<li>满300元减20元', 'com', 'CNY'],
  ['<li>定價：299元<li>優惠價：<b>199</b>元', 'tw', 'TWD'],
  ['<li>专柜价：299<li>促销价：199', 'com', null],
])('a shop in Chinese with no markup: %s', (prices, domain, currency) => {
  const page = `<title>蓝色不锈钢电热水壶家用_厨房电器_好物商城</title><p>全场满99元包邮<h2>蓝色不锈钢电热水壶 家用</h2><ul>${prices}</ul><a href="#">立即购买</a>`;
  expect(findProduct(parseMarkup(page), `https://shop.${domain}/1`)).toMatchObject({
    name: '蓝色不锈钢电热水壶 家用',
    price: 199,
    currency,
  });
});

test.each([
  ['<p>Brand:<br>Colour: blue', null],
  ['<p><b>Brand</b>:<br><b>Colour</b>: blue', null],
  ['<p>Brand:<br>Boil<br>Colour: blue', 'Boil'],
  ['<table><tr><td><b>Brand</b><td><b>Colour</b><tr><td>Boil<td>blue</table>', 'Boil'],
  ['<table><tr><td><b>Brand</b><td>Boil<tr><td><b>Colour</b><td>blue</table>', 'Boil'],
])('the brand in %s', (html, brand) => expect(offered(`${html}<p><button>Add to cart</button>`)?.brand).toBe(brand));

test.each([
  ['LE 1,250.00', 'com', 'EGP'],
  ['1250 LE', 'com.eg', 'EGP'],
  ['<span>LE</span> <span>1,250</span>', 'com', 'EGP'],
  ['Was LE 1,300 Now LE 1,250', 'com', 'EGP'],
  ['Was R1300, now R1250', 'co.za', 'ZAR'],
  ['LE 1,250', 'sl', null],
  ['R 1 250,00', 'co.za', 'ZAR'],
  ['<b>R1250</b>', 'co.za', 'ZAR'],
  ['R1,250 - R1,500', 'co.za', 'ZAR'],
  ['<span>R</span>1,250.00', 'co.za', 'ZAR'],
  ['R1,250.00</p><p>All prices are in ZAR.', 'com', 'ZAR'],
  ['R1,250.00', 'com', null],
  ["R 1'250.00", 'co.za', 'ZAR'],
  ['$1.250', 'com.co', 'COP'],
  ['$1,250', 'co', 'USD'],
  ['$1,250', 'com.jm', 'JMD'],
  ['J$1,250', 'com', 'JMD'],
  ['C$1,250', 'com.ni', 'NIO'],
  ['1.250 lei', 'md', 'MDL'],
  ['1.250 lei', 'ro', 'RON'],
  ['١٬٢٥٠ ريال', 'qa', 'QAR'],
  ['١٬٢٥٠ ر.س', 'qa', 'SAR'],
  ['UGX 1,250', 'com', 'UGX'],
  ['1250 ₾', 'com', 'GEL'],
  ['<bdi>1.250,00&nbsp;<span>KM</span></bdi>', 'ba', 'BAM'],
  ['<bdi><span>Q</span>1,250.00</bdi>', 'gt', 'GTQ'],
  ['<del>1 400 DH</del> 1 250 DH TTC', 'ma', 'MAD'],
  ['<span>1,5 L</span> <span>1.250 lei</span>', 'md', 'MDL'],
  ['1 250 FCFA', 'sn', 'XOF'],
  ['1 250 FCFA', 'com', null],
  ['۱,۲۵۰ تومان', 'ir', null],
  ['<span>R</span><span>$</span> 1.250,00', 'com.br', 'BRL'],
  ['<span>R</span><span>$</span><b>1.250</b><sup>00</sup>', 'com', 'BRL'],
  ['<sup>CA</sup>$1,250', 'com', 'CAD'],
  ['<sup>US</sup><sup>$</sup>1,250', 'ca', 'USD'],
  ['<i>XL</i><b>$1,250</b>', 'com', 'USD'],
  ['<i>S</i><b>$1,250</b>', 'com', 'USD'],
])('the price %s on a site in .%s is in %s', (html, domain, currency) => {
  const page = `<h1>Blue kettle</h1><p class="price">${html}</p><button>Add to cart</button>`;
  expect(product(page, `https://shop.${domain}/kettle`)).toMatchObject({ price: 1250, currency });
});

test.each([
  ['45,000 DT', 'tn', 45],
  ['45.000 ريال', 'om', 45],
  ['45.000 ريال', 'sa', 45000],
  ['Gs. 45.000', 'com.py', 45000],
  ['R$ 1,2 mil', 'com.br', 1200],
  ['UGX 250k', 'ug', 250000],
  ['45 KM', 'com', null],
  ['45 KGS', 'com', null],
])('%s on a site in .%s is a price of %s', (text, domain, price) => {
  const page = `<html lang="pt"><h1>Blue kettle</h1><p class="price">${text}</p><button>Add to cart</button>`;
  expect(findProduct(parseMarkup(page), `https://shop.${domain}/kettle`)?.price ?? null).toBe(price);
});

test.each(['<p>2020 LE', '<p>R500', '<div class="price-box"><span>R500</span> <span>Ask us</span></div>'])(
  'a model is no price: %s',
  (html) => {
    const page = `<h1>Blue kettle</h1>${html}<p><button>Add to cart</button>`;
    expect(product(page, 'https://shop.co.za/kettle')?.price ?? null).toBeNull();
  },
);

test.each(['2020 LE', 'R 16', '350 LE'])('a trim level or a size beside a price is no amount: %s', (model) => {
  const page = `<h1>Blue kettle</h1><div class="price-box"><span>${model}</span> <span>$20,000</span></div><button>Add to cart</button>`;
  expect(product(page)).toMatchObject({ price: 20000, currency: 'USD' });
});

test.each(['<del>R300</del> R250', '<span class="old-price">R300</span> R250', '<del>R 300</del> <ins>R250</ins>'])(
  'a reduced price in rand is read beside the former one: %s',
  (html) => {
    const page = `<h1>Blue kettle</h1><p class="price">${html}</p><button>Add to cart</button>`;
    expect(product(page, 'https://shop.co.za/kettle')).toMatchObject({ price: 250, currency: 'ZAR' });
  },
);

test.each([
  ['<p>0 in stock', 'OutOfStock'],
  ['<p>10 in stock', 'InStock'],
  ['<p><b>In stock:</b> No', 'OutOfStock'],
  ['<p><b>In stock:</b> 12', 'InStock'],
  ['<p>Currently not available', 'OutOfStock'],
  ['<p>Gift wrap not available', 'InStock'],
  ['<p>Back in stock soon', 'BackOrder'],
  ['<p>Back in stock!', 'InStock'],
  ['<p>Available for pre-order', 'PreOrder'],
  ['<span>Pre-order</span>', 'InStock'],
  ['<table><tr><td>Bluetooth<td>Not available</table>', 'InStock'],
  ['<table><tr><td>Availability<td>Not available</table>', 'OutOfStock'],
  ['<p>Μέχρι εξαντλήσεως των αποθεμάτων', 'InStock'],
  ['<p>Sắp hết hàng', 'InStock'],
  ['<p>Het hangslot is van messing.', 'InStock'],
  ['<p>אין במלאי', 'OutOfStock'],
  ['<p>Back in stock by popular demand', 'InStock'],
  ['<p>12 in stock, more due in stock 5 May', 'InStock'],
  ['<ul><li class="size no-stock out-of-stock">XL</ul>', 'InStock'],
  ['<p>Nie je skladom', 'OutOfStock'],
  ['<p>Немає в наявності', 'OutOfStock'],
  ['<p>Hết hàng', 'OutOfStock'],
  ['<p>غير متوفر', 'OutOfStock'],
  ['<p class="stock out-of-stock">Laost otsas', 'OutOfStock'],
  ['<ul><li class="size out-of-stock">XL</ul>', 'InStock'],
])('beside a button to buy with, %s is %s', (html, availability) => {
  expect(product(`<h1>Blue kettle</h1><p class="price">€20.00</p>${html}<p><button>Add to cart</button>`).availability).toBe(availability);
});

test('a reference to a brand that the page does not describe is no name', () => {
  const json = { '@type': 'Product', name: 'Blue kettle', brand: { '@id': 'https://shop.test/#brand' }, offers: { price: 3 } };
  expect(product(script(json)).brand).toBeNull();
  expect(product(script({ ...json, manufacturer: 'Boil' })).brand).toBe('Boil');
});

test.each([
  [{ offers: { price: '19.990', priceCurrency: 'CLP' } }, { price: 19990 }],
  [{ offers: { price: '19.990', priceCurrency: 'USD' } }, { price: 19.99 }],
  [{ offers: { price: 20, priceCurrency: 'RUR' } }, { currency: 'RUB' }],
  [{ offers: { price: 20, availability: 'not_in_stock' } }, { availability: 'OutOfStock' }],
  [{ offers: { priceSpecification: [{ price: 15, validForMemberTier: { name: 'Gold' } }, { price: 20 }] } }, { price: 20 }],
  [{ offers: [{ price: 10, itemCondition: 'https://schema.org/UsedCondition' }, { price: 20 }] }, { price: 20 }],
  [{ aggregateRating: { ratingValue: 5, reviewCount: 0 } }, { rating: null }],
  [
    { sku: 'N/A', brand: { name: '-' } },
    { sku: null, brand: null },
  ],
  [{ name: '{{ product.title }}' }, { name: 'Blue kettle' }],
  [{ name: 'Blue &amp;amp; red <b>kettle</b>, <2 kg' }, { name: 'Blue & red kettle, <2 kg' }],
  [{ image: 'https:https://cdn.test/a.jpg' }, { image: 'https://cdn.test/a.jpg' }],
  [{ image: 'https://cdn.test/a.jpg, https://cdn.test/b.jpg' }, { image: 'https://cdn.test/a.jpg' }],
  [{ image: 'https:files/a.jpg' }, { image: null }],
])('the markup %j gives %j', (stated, expected) => {
  const json = { '@type': 'Product', name: 'Blue kettle', offers: { price: 20 }, ...stated };
  expect(product(`${script(json)}<h1>Blue kettle</h1>`)).toMatchObject(expected);
});
