import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decompressBody } from '../../src/scan/decompress.ts';

const page = Buffer.from(`<html>${Array.from({ length: 9000 }, (_, i) => `<p>${(i * 7919) % 10007}</p>`).join('')}`);
const gzip = zlib.gzipSync(page);
const half = page.length >> 1;
const brotli = (data) => zlib.brotliCompressSync(data, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } });
const named = Buffer.concat([Buffer.from([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3]), Buffer.from('name\0'), gzip.subarray(10, -8)]);

describe('decompressBody', () => {
  it.each([
    ['gzip', gzip, 'X-GZIP'],
    ['zlib', zlib.deflateSync(page), 'deflate'],
    ['bare deflate', zlib.deflateRawSync(page), 'deflate'],
    ['brotli', brotli(page), 'br'],
    ['two layers', brotli(gzip), 'gzip, br'],
    ['two layers, one label', zlib.gzipSync(gzip), 'gzip'],
    ['one layer, two labels', gzip, 'gzip, gzip'],
    ['no label', gzip, undefined],
    ['gzip called brotli', gzip, 'br'],
    ['zlib called gzip', zlib.deflateSync(page), 'gzip'],
    ['plain called gzip', page, 'gzip'],
    ['plain called brotli', page, 'br'],
    ['a charset for a label', page, 'UTF-8'],
    ['no trailer', named, 'gzip'],
    ['a wrong checksum', Buffer.concat([gzip.subarray(0, -8), Buffer.alloc(8, 1)]), 'gzip'],
    ['a size too small', Buffer.concat([gzip.subarray(0, -4), Buffer.from([0, 0x80, 0, 0])]), 'gzip'],
    ['members of one size', Buffer.concat([0, 1, 2].map((n) => zlib.gzipSync(page.subarray(n * half, (n + 1) * half)))), 'gzip'],
    ['junk at the end', Buffer.concat([gzip, Buffer.from('<!-- cached -->')]), 'gzip'],
    ['two members', Buffer.concat([zlib.gzipSync(page.subarray(0, 99)), zlib.gzipSync(page.subarray(99))]), 'gzip'],
  ])('%s', (_name, packed, label) => {
    const { body, truncated } = decompressBody(packed, label, page.length);
    expect([body.equals(page), truncated]).toEqual([true, false]);
  });

  it('leaves a download packed', () => {
    expect(decompressBody(gzip, undefined, 1e6, 'application/gzip').body).toBe(gzip);
    const archive = zlib.gzipSync('file.txt\0\0\0');
    expect(decompressBody(archive, undefined, 1e6).body).toBe(archive);
  });

  it('unpacks text that is packed once more than it says', () => {
    const twice = zlib.gzipSync(zlib.gzipSync('User-agent: *'));
    expect(decompressBody(twice, 'gzip', 1e6, 'text/plain').body.toString()).toBe('User-agent: *');
  });

  it('leaves any plain text alone, whatever the label', () => {
    for (const label of ['gzip', 'deflate', 'br']) {
      for (let first = 32; first < 127; first++) {
        const text = Buffer.from(`${String.fromCharCode(first)} is how this text starts, and it goes on for a while.`);
        expect(decompressBody(text, label, 1e6).body.toString()).toBe(text.toString());
      }
    }
  });

  it.each([
    ['gzip', gzip],
    ['br', brotli(page)],
    ['deflate', zlib.deflateRawSync(page)],
  ])('keeps the start of %s that is too large or breaks off', (label, packed) => {
    const large = decompressBody(packed, label, 70_000);
    expect([large.body.equals(page.subarray(0, 70_000)), large.truncated]).toEqual([true, true]);
    const { body, truncated } = decompressBody(packed.subarray(0, packed.length >> 1), label, 1e6);
    expect([body.length > 10_000, body.equals(page.subarray(0, body.length)), truncated]).toEqual([true, true, true]);
  });

  it('keeps what comes before corrupt data', () => {
    const start = zlib.gzipSync('<p>kept', { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const { body, truncated } = decompressBody(Buffer.concat([start, Buffer.alloc(9, 0xff)]), 'gzip', 1e6);
    expect([body.toString(), truncated]).toEqual(['<p>kept', true]);
  });

  it('stops a bomb of 10 GB at the limit', () => {
    const bomb = Buffer.concat(Array(1000).fill(zlib.gzipSync(Buffer.alloc(1e7, 32))));
    const { body, truncated } = decompressBody(bomb, 'gzip', 1e6);
    expect([body.length, truncated]).toEqual([1e6, true]);
  });
});
