// What must hold of each parser for any input. Texts here have one character for each byte.
import assert from 'node:assert/strict';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { readRecords } from '../../src/archive/reader.ts';
import { DraglineError } from '../../src/base/errors.ts';
import { FetchError } from '../../src/net/errors.ts';
import { parseResponse } from '../../src/net/message.ts';
import { ResponseReader } from '../../src/net/response-reader.ts';
import { scanDocument } from '../../src/scan/document.ts';
import { parseRobots, Robots } from '../../src/scan/robots.ts';
import { resolveUrl } from '../../src/url/parse.ts';
import { byParse5, byScanner, PAGE_URL } from './html-reference.ts';
import { badNesting, tagSoup } from './html-samples.ts';

const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');
const anyBytes = fc.uint8Array({ maxLength: 4 }).map((some) => Buffer.from(some).toString('latin1'));

/** A sample in which a few spans are replaced by random bytes, or by pieces that mean something to its parser. */
function damaged(samples: fc.Arbitrary<string>, pieces: string[]): fc.Arbitrary<Buffer> {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(6), fc.oneof(anyBytes, fc.constantFrom(...pieces)));
  return fc.tuple(samples, fc.array(edit, { maxLength: 6 })).map(([sample, edits]) => {
    let text = sample;
    for (const [place, length, piece] of edits) {
      const at = place % (text.length + 1);
      text = text.slice(0, at) + piece + text.slice(at + length);
    }
    return bytes(text);
  });
}

/** The result, or the message of an error of the kind that the parser promises. */
function attempt<Result>(refusal: abstract new (...args: never[]) => Error, parse: () => Result): Result | string {
  try {
    return parse();
  } catch (error) {
    if (error instanceof refusal) return error.message;
    throw error;
  }
}

const agreesWithParse5 = (page: string): void => assert.deepEqual(byScanner(page), byParse5(page));

const packedPages = fc
  .tuple(tagSoup, fc.constantFrom(bytes, bytes, bytes, zlib.gzipSync, zlib.deflateRawSync))
  .map(([page, pack]) => pack(page).toString('latin1'));
const pageHeaders = fc.record({
  'content-type': fc.constantFrom(
    '',
    'text/css',
    'application/xhtml+xml',
    ...['', 'utf-16', 'gbk', 'iso-2022-jp', 'iso-2022-kr'].map((label) => `text/html;charset=${label}`),
  ),
  'content-encoding': fc.constantFrom('', '', 'gzip', 'deflate', 'br'),
});
const PAGE_PIECES = ['\xff\xfe', '\xf0\x9f', '\x1b$B', '<img srcset="', '<p style="url(', '&#xd800;', '&nGt;', '<meta charset=', '?\xe9'];

function givesSoundFacts(body: Buffer, headers: Record<string, string>, maxSize: number): void {
  const scan = (): ReturnType<typeof scanDocument> => scanDocument({ url: PAGE_URL, headers, body, maxSize, assets: true, agent: 'a' });
  const facts = scan();
  assert.deepEqual(scan(), facts);
  for (const { url } of [...facts.links, ...facts.assets]) assert.equal(resolveUrl(url), url);
  if (facts.text) assert.equal(facts.text.blocks.at(-2) ?? 0, facts.text.shingles.length);
}

const RESPONSES = [
  'HTTP/1.1 200 OK\r\nContent-Length: 5\r\nSet-Cookie: a=b\r\nLocation: /x\r\n\r\nhello',
  'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3;a=b\r\nabc\r\nA\r\n0123456789\r\n0\r\nT: v\r\n\r\n',
  'HTTP/1.0 200 OK\nA: b\n c\n\nuntil the end',
];
const HTTP_PIECES = [
  '\r',
  '\n',
  '\r\n',
  ' ',
  ':',
  ',',
  '0',
  '-1',
  'ffffffffffff',
  '\n__proto__: a\n',
  '\nContent-Length: 2\n',
  'HTTP/1.1 304',
];

function readInPieces(wire: Buffer, step: number): unknown {
  return attempt(FetchError, () => {
    const reader = new ResponseReader('GET', 1000);
    let reply = null;
    for (let at = 0; reply === null && at < wire.length; at += step) {
      const piece = Buffer.from(wire.subarray(at, at + step));
      reply = reader.push(piece, piece.length);
    }
    reply ??= reader.interrupt('end');
    return reply && [reply.head.status, reply.head.headers, reply.content.body.toString('latin1'), reply.content.truncated];
  });
}

function readsTheSameHoweverCut(wire: Buffer, step: number): void {
  assert.deepEqual(readInPieces(wire, step), readInPieces(wire, wire.length));
  attempt(FetchError, () => attempt(DraglineError, () => parseResponse(wire)));
}

const ROBOTS = 'User-agent: *\nDisallow: /a*b$\nAllow: /a/%2f\nCrawl-delay: 1.5\n\nUser-agent: dragline\nDisallow: /?x\nSitemap: /map\n';
const ROBOTS_PIECES = ['\n', '\r', '*', '$', '%', '#', ':', '\xff\xfe', '1e999', '-', '\nDisallow:', '\nUser-agent: dragline\n'];

function givesStorableRules(file: Buffer, path: string): void {
  const rules = parseRobots(file, 'dragline');
  assert.deepEqual(JSON.parse(JSON.stringify(rules)), rules);
  assert.ok((rules.crawlDelay ?? 0) >= 0);
  const { allowed, rule } = new Robots(rules).check(`http://a.test/${path}`);
  assert.ok(allowed || rule !== null);
}

/** The RFC's longest-match rule, by regular expression. */
function decidesAsTheRfcSays(rules: [allow: boolean, path: string][], path: string): void {
  const file = `User-agent: *\n${rules.map(([allow, rule]) => `${allow ? 'Allow' : 'Disallow'}: ${rule}\n`).join('')}`;
  const matching = rules.filter(([, rule]) => new RegExp(`^${rule.replaceAll('*', '.*')}`).test(path));
  const [best] = matching.sort((one, other) => other[1].length - one[1].length || Number(other[0]) - Number(one[0]));
  assert.equal(new Robots(parseRobots(bytes(file), 'dragline')).check(`http://a.test${path}`).allowed, best?.[0] ?? true);
}

const RECORD = 'WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: <http://a.test/>\r\nContent-Length: 5\r\n\r\nhello\r\n\r\n';
const packed = (text: string): string => zlib.gzipSync(text).toString('latin1');
const WARC_PIECES = ['\r\n', '\n', ' ', ':', '99999999999999999999', '\x1f\x8b\x08', '\n__proto__: a\n', '\nContent-Length: 0\n'];

function readsOrNamesTheDamage(file: Buffer): void {
  attempt(DraglineError, () => {
    for (const { offset, length } of readRecords(file)) assert.ok(length > 0 && offset + length <= file.length);
  });
}

export const TARGETS: Record<string, fc.IRawProperty<unknown, false>[]> = {
  html: [
    fc.property(tagSoup, agreesWithParse5),
    fc.property(badNesting, agreesWithParse5),
    fc.property(damaged(packedPages, PAGE_PIECES), pageHeaders, fc.constantFrom(50, 1e6), givesSoundFacts),
  ],
  http: [fc.property(damaged(fc.constantFrom(...RESPONSES), HTTP_PIECES), fc.integer({ min: 1, max: 40 }), readsTheSameHoweverCut)],
  robots: [
    fc.property(damaged(fc.constant(ROBOTS), ROBOTS_PIECES), fc.string(), givesStorableRules),
    fc.property(
      fc.array(fc.tuple(fc.boolean(), fc.stringMatching(/^\/[ab/*]{0,5}\$?$/)), { maxLength: 5 }),
      fc.stringMatching(/^\/[ab/]{0,6}$/),
      decidesAsTheRfcSays,
    ),
  ],
  warc: [
    fc.property(
      damaged(fc.constantFrom(RECORD.repeat(2), packed(RECORD).repeat(2), packed(RECORD.repeat(2))), WARC_PIECES),
      readsOrNamesTheDamage,
    ),
  ],
};
