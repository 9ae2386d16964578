// Prints each product of a shop as soon as its page is stored.
// Usage: npx tsx prices.ts URL [DELAY]
import { crawl } from 'dragline';

const [url, delay] = process.argv.slice(2);

for await (const page of crawl(url, { delay, include: '*/item/*' })) {
  const product = page.depth > 0 ? await page.product() : null;
  if (product) console.log(`${product.name}\t${product.price}`);
}
