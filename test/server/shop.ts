import { html, words } from '../support/web.ts';

export const GOODS = ['Kettle', 'Pan', 'Whisk', 'Ladle', 'Grater', 'Sieve', 'Teapot', 'Tongs'].map((name, i) => ({
  name,
  path: `/item/${name.toLowerCase()}`,
  price: 10.5 + i,
  isOnSale: i % 4 === 3,
}));

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="teal"/></svg>';

/** A shop whose goods on sale have a layout of their own. `extra` goes into each product's page. */
export function shopSite(extra = '') {
  const head = '<link rel="stylesheet" href="/shop.css"><nav><a href="/">Shop</a> <a href="/about">About</a></nav>';
  const product = ({ name, price, isOnSale }, i) => {
    const cost = isOnSale ? `<p><s>$99.00</s> <b class="now">$${price}0</b></p>` : `<p class="price">$${price}0</p>`;
    return `<!doctype html><title>${name}</title>${head}<main><div class="product"><h1>${name}</h1><img src="/picture.svg" alt="">${cost}
      <p class="code">Code: K-${i}</p><p class="story">${words(name)}</p></div></main>${extra}`;
  };
  const card = ({ name, path, price }) =>
    `<li class="card"><h3><a href="${path}">${name}</a></h3><span class="cost">$${price}0</span></li>`;
  const list = (goods, next) =>
    `<!doctype html><title>Shop</title>${head}<main><h1>Shop</h1><ul>${goods.map(card).join('')}</ul></main>${next}`;
  return {
    '/': list(GOODS.slice(0, 4), '<a href="/page/2">Next</a>'),
    '/page/2': list(GOODS.slice(4), ''),
    '/about': html('About us'),
    '/shop.css': { headers: { 'content-type': 'text/css' }, body: '@import "/colours.css";' },
    '/colours.css': { headers: { 'content-type': 'text/css' }, body: 'h1 { color: rgb(1, 2, 3) } .price, .code { margin: 0 }' },
    '/picture.svg': { headers: { 'content-type': 'image/svg+xml' }, body: PICTURE },
    ...Object.fromEntries(GOODS.map((good, i) => [good.path, product(good, i)])),
  };
}
