import zlib from 'node:zlib';
import { expect, it } from 'vitest';
import { salvage } from '../../src/scan/salvage.ts';

const text = Buffer.from(Array.from({ length: 50_000 }, (_, i) => (i * 7919) % 10_007).join(' '));

it.each([
  ['gzip', zlib.gzipSync, zlib.createGunzip],
  [
    'Brotli',
    (data) => zlib.brotliCompressSync(data, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } }),
    zlib.createBrotliDecompress,
  ],
])("finds the private parts of Node's %s stream as it expects them", (_name, compress, stream) => {
  const engine = stream();
  expect([typeof engine._handle.writeSync, engine._writeState.length]).toEqual(['function', 2]);
  const { body, corrupt } = salvage(stream, compress(text), 100_000);
  expect([body.equals(text.subarray(0, 100_000)), corrupt]).toEqual([true, false]);
});

it('learns of corrupt data at once, and gives exactly the bytes that came before it', () => {
  const broken = Buffer.concat([zlib.deflateRawSync(text, { finishFlush: zlib.constants.Z_SYNC_FLUSH }), Buffer.from([0xff, 0xff])]);
  const { body, corrupt } = salvage(zlib.createInflateRaw, broken, 1e6);
  expect([body.equals(text), corrupt]).toEqual([true, true]);
});
