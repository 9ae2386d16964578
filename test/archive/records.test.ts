import zlib from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { WARCParser } from 'warcio';
import { readRecords } from '../../src/archive/reader.ts';
import { packConversion, packInfo, packRevisit, payloadDigest } from '../../src/archive/records.ts';
import { bodyOf, exchangeOf, noise, packed } from './samples.ts';

const recordsIn = (...records) => [...readRecords(Buffer.concat(records.flat()))];

it('digests in base 32', () => {
  expect(payloadDigest(Buffer.alloc(0))).toBe('sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ');
});

describe.each(['gzip', 'none'])('with compression %s', (compress) => {
  it('makes records that warcio reads', async () => {
    const { response, request } = packed('<p>hello</p>', compress, { truncated: 'time' });
    const revisit = packRevisit(exchangeOf(''), { compress, digest: 'sha1:X', original: { url: 'http://a.test/old', date: 0 } });
    const drawn = packConversion({ url: 'http://a.test/', date: 0, html: Buffer.from('é') }, { compress });
    const file = Buffer.concat([packInfo('é.warc', { compress }), response, request, revisit.response, drawn].flat());
    const found = [];
    for await (const record of new WARCParser([file])) {
      found.push({ ...Object.fromEntries(record.warcHeaders.headers), text: await record.contentText() });
    }
    const lowered = found.map((record) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name.toLowerCase(), value])));
    expect(lowered).toMatchObject([
      { 'warc-type': 'warcinfo' },
      { 'warc-date': '2024-01-02T03:04:05.006Z', 'warc-ip-address': '127.0.0.1', 'warc-truncated': 'time', text: '<p>hello</p>' },
      { 'warc-type': 'request', 'warc-concurrent-to': lowered[1]['warc-record-id'] },
      { 'warc-profile': expect.stringMatching(/identical-payload-digest$/), 'warc-refers-to-target-uri': 'http://a.test/old' },
      { 'warc-type': 'conversion', text: 'é' },
    ]);
  });

  it('gives any body back', () => {
    const sizes = fc.oneof(fc.nat(300), fc.constantFrom(65_535, 65_536, 131_070));
    const survives = fc.property(sizes, fc.constantFrom('text/html', 'image/png'), (size, type) => {
      const body = noise(size, size + 1);
      const [record] = recordsIn(packed(body, compress, { headers: { 'content-type': type } }).response);
      expect(bodyOf(record).equals(body)).toBe(true);
    });
    fc.assert(survives, { seed: 1, numRuns: 40 });
  });
});

it('neither copies nor compresses a compressed body', () => {
  const wire = Buffer.alloc(5000);
  const { response } = packed('', 'gzip', { wire, headers: { 'content-encoding': 'br' } });
  expect(response.includes(wire)).toBe(true);
  expect(zlib.gunzipSync(Buffer.concat(response)).includes(wire)).toBe(true);
});

it('marks a 304 as not modified', () => {
  const [{ headers }] = recordsIn(
    packRevisit(exchangeOf('', { status: 304 }), { compress: 'gzip', digest: null, original: { url: null, date: null } }).response,
  );
  expect(headers['warc-profile']).toBe('http://netpreserve.org/warc/1.1/revisit/server-not-modified');
});

describe('the reader', () => {
  const foreign = 'WARC/1.0\nwarc-type: resource\nWARC-Target-URI: <http://a.test/>\nNote: one\n two\nContent-Length: 2\n\nhi\n\n';

  it("takes other tools' forms", () => {
    const expected = { type: 'resource', headers: { 'warc-target-uri': '<http://a.test/>', note: 'one two' }, block: Buffer.from('hi') };
    expect(recordsIn(Buffer.from(foreign), zlib.gzipSync(foreign + foreign))).toMatchObject([expected, expected, expected]);
  });

  it('notices a cut or a changed byte anywhere in a member', () => {
    const whole = Buffer.concat(packed('some text').response);
    for (let at = 10; at < whole.length; at++) {
      expect(() => recordsIn(whole.subarray(0, at))).toThrow(/byte 0 of the WARC file is damaged/);
      expect(() => recordsIn(Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1))).toThrow(/damaged/);
    }
  });
});
