// A small site to try Dragline on: a manual, a shop, a page that robots.txt forbids, and one broken link.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { DIAMETERS, FIBRES, KNOTS } from './content.ts';

const slug = (name: string): string => name.toLowerCase().replaceAll(' ', '-');
const list = (tag: 'ul' | 'ol', items: string[]): string => `<${tag}>${items.map((item) => `<li>${item}</li>`).join('')}</${tag}>`;

function layout(title: string, content: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} | Ropewalk</title>
<nav><a href="/">Ropewalk</a> <a href="/manual/">Manual</a> <a href="/shop/">Shop</a> <a href="/basket">Basket</a> <a href="/contact">Contact</a></nav>
<main><h1>${title}</h1>${content}</main>
<footer>Ropewalk is a made-up business.</footer></html>`;
}

/** A variant in schema.org's terms. Barcodes that start with 02 are for a shop's own use. */
function coil(size: string, sku: string, number: number, price: number): object {
  const digits = `02${String(number).padStart(10, '0')}`;
  const sum = [...digits].reduce((total, digit, place) => total + Number(digit) * (place % 2 === 1 ? 3 : 1), 0);
  const offers = { '@type': 'Offer', price: price.toFixed(2), priceCurrency: 'USD', availability: 'https://schema.org/InStock' };
  return { '@type': 'Product', size, sku, gtin13: digits + ((10 - (sum % 10)) % 10), offers };
}

function allPages(): Map<string, string> {
  const ropes = FIBRES.flatMap((fibre) =>
    DIAMETERS.map((diameter) => ({ ...fibre, diameter, title: `${fibre.name} rope ${diameter} mm` })),
  );
  const index = (folder: string, names: string[]): string =>
    list(
      'ul',
      names.map((name) => `<a href="${folder}${slug(name)}">${name}</a>`),
    );
  const pages = new Map([
    ['/', layout('Rope, and what to do with it', '<p>Learn a knot, buy a coil, or read <a href="/history">our history</a>.</p>')],
    [
      '/manual/',
      layout(
        'Knots and splices',
        index(
          '/manual/',
          KNOTS.map(({ name }) => name),
        ),
      ),
    ],
    [
      '/shop/',
      layout(
        'Rope by the coil',
        index(
          '/shop/item/',
          ropes.map(({ title }) => title),
        ),
      ),
    ],
    ['/contact', layout('Contact', '<p>Visit us at 5 Mill Lane, Bath, BA1 1AA.</p><p>Phone: 01632 960001</p><p>Open Mon-Fri 9am-5pm.</p>')],
    ['/basket', layout('Your basket', '<p>It is empty.</p>')],
  ]);
  for (const { name, use, steps, strength } of KNOTS) {
    const content = `<p>${use}</p><h2>Tying the ${name.toLowerCase()}</h2>${list('ol', steps)}<p>It leaves about ${strength}% of the rope's strength.</p>`;
    pages.set(`/manual/${slug(name)}`, layout(name, content));
  }
  for (const [number, { title, name, about, diameter, pricePerMillimetre }] of ropes.entries()) {
    const [price, sku] = [diameter * pricePerMillimetre * 2, `${name.slice(0, 5).toUpperCase()}-${diameter}`];
    const facts = `<dt>Price</dt><dd>$${price.toFixed(2)}</dd><dt>SKU</dt><dd>${sku}</dd>`;
    const coils = [coil('20 m', sku, 2 * number, price), coil('50 m', `${sku}-50`, 2 * number + 1, price * 2.4)];
    const markup = JSON.stringify({ '@context': 'https://schema.org', '@type': 'ProductGroup', name: title, hasVariant: coils });
    const content = `<p>${name} ${about}.</p><dl>${facts}</dl><script type="application/ld+json">${markup}</script>`;
    pages.set(`/shop/item/${slug(title)}`, layout(title, content));
  }
  return pages;
}

export async function serveSampleSite(port = 0): Promise<{ url: string; close(): void }> {
  const pages = allPages();
  const server = http.createServer(({ url = '' }, response) => {
    if (url === '/robots.txt') response.writeHead(200, { 'content-type': 'text/plain' }).end('User-agent: *\nDisallow: /basket\n');
    else response.writeHead(pages.has(url) ? 200 : 404, { 'content-type': 'text/html' }).end(pages.get(url) ?? layout('Not found', ''));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => void server.close().closeAllConnections() };
}
