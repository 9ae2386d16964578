import { expect, it } from 'vitest';
import { SharedFiles } from '../../src/render/shared-files.ts';

async function fetchedFor(names) {
  const files = new SharedFiles(250_000);
  const fetched = [];
  async function fetch({ url }) {
    fetched.push(url);
    if (url === 'down') throw new Error('refused');
    const truncated = url === 'half' ? 'disconnect' : null;
    return { status: url === 'busy' ? 503 : 200, headers: {}, body: Buffer.alloc(100_000), truncated, elapsed: 1 };
  }
  for (const url of names.split(' ')) await files.get({ url, method: 'GET', headers: {} }, fetch).catch(() => {});
  return fetched.join(' ');
}

it('drops the file used longest ago when it is full', async () => {
  expect(await fetchedFor('a b a c a b')).toBe('a b c b');
});

it('keeps no failure', async () => {
  expect(await fetchedFor('down down busy busy half half')).toBe('down down busy busy half half');
});
