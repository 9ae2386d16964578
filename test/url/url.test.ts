import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { registeredDomain } from '../../src/url/domain.ts';
import { dedupeKey } from '../../src/url/key.ts';
import { resolveUrl, toLink } from '../../src/url/parse.ts';
import { compilePattern } from '../../src/url/pattern.ts';
import { readableUrl } from '../../src/url/readable.ts';
import { rootOf, Scope, siteOf } from '../../src/url/scope.ts';

describe('readableUrl', () => {
  it.each([
    ['https://xn--bcher-kva.de/caf%c3%a9?q=%E6%97%A5%F0%9F%98%80', 'https://bücher.de/café?q=日😀'],
    ['http://a.test/a%2Fb%20c%25/xn--bcher-kva', 'http://a.test/a%2Fb%20c%25/xn--bcher-kva'],
    ['http://a.test/caf%E9%C0%80', 'http://a.test/caf%E9%C0%80'],
    ['http://a.test/%E2%80%AE%C2%A0%C3%A9', 'http://a.test/%E2%80%AE%C2%A0é'],
  ])('%s', (url, expected) => expect(readableUrl(url)).toBe(expected));
});

describe('resolveUrl', () => {
  it.each([
    ['\n ../b\t/c d#part ', 'http://a.test/b/c%20d'],
    ['\\\\B.test:80\\x', 'http://b.test/x'],
    ['//user:secret@☃.test', 'http://xn--n3h.test/'],
    ['?/topic/&z=1&a', 'http://a.test/dir/page?/topic/&z=1&a'],
    ['%2541%', 'http://a.test/dir/%2541%'],
    ['mailto:a@a.test', null],
    ['http://[your-server/', null],
  ])('%j', (input, expected) => expect(resolveUrl(input, 'http://a.test/dir/page?old')).toBe(expected));

  it.each([
    ['gbk', '/茶?k=茶 ', '/%E8%8C%B6?k=%B2%E8'],
    ['windows-1252', '/?é=☃#é', '/?%E9=%26%239731%3B'],
    ['utf-16le', '/?é', '/?%C3%A9'],
    ['iso-2022-jp', '/?表', '/?%1B$BI=%1B(B'],
  ])('sends the query of a %s page as a browser does', (encoding, input, expected) => {
    expect(resolveUrl(input, 'http://a.test/', encoding)).toBe(`http://a.test${expected}`);
  });
});

describe('dedupeKey', () => {
  it.each([
    ['/a?y=2&x=1&', '/a?x=1&y=2'],
    ['/%61%2f%7E?utm_source=mail&FBCLID=1', '/a%2F~'],
    ['/a?t=2&s&t=1', '/a?s&t=2&t=1'],
    ['/item;jsessionid=AB.node_2?p=1&PHPSESSID=x', '/item?p=1'],
    [`/t?sid=${'a1'.repeat(16)}`, '/t'],
    ['/t?sid=12&session_id=7', '/t?session_id=7&sid=12'],
    ['/é?x[]=100%', '/%C3%A9?x%5B%5D=100%25'],
    ["/|%7c'%27%c3%A9", '/%7C%7C%27%27%C3%A9'],
    ['/%2561', '/%2561'],
  ])('%s', (input, expected) => expect(dedupeKey(input)).toBe(expected));

  it('keeps long keys short and distinct', () => {
    const [one, other] = ['a', 'b'].map((end) => dedupeKey(`/${'x'.repeat(5000)}${end}`));
    expect(one).not.toBe(other);
    expect(one.length).toBeLessThan(450);
  });

  it('is split from the right origin', () => {
    const origins = ['http://a/', 'http://a.test/x', 'http://a.test:81/', 'https://a.tes/'].map((url) => toLink(url).origin);
    expect(origins).toEqual(['http://a', 'http://a.test', 'http://a.test:81', 'https://a.tes']);
  });
});

describe('compilePattern', () => {
  it.each([
    ['*/admin/*', 'http://a.test/admin/users', true],
    ['*/admin', 'http://a.test/admin/users', false],
    ['*/admin/*', 'http://a.test/%61dmin/', true],
    ['/docs', 'http://a.test/docs/x', true],
    ['/docs', 'http://a.test/old/docs', false],
    ['/*.pdf$', 'http://a.test/a.pdf', true],
    ['/*.pdf$', 'http://a.test/a.pdf?x', false],
    ['/café menu', 'http://a.test/caf%c3%a9%20menu', true],
    ['HTTPS://Bücher.test:443', 'https://xn--bcher-kva.test/', true],
    ['https://*.Bücher.test/*', 'https://www.xn--bcher-kva.test/a', true],
    ['http://[::1]:81/*', 'http://[::1]:81/a', true],
    ['*ab*ba', 'http://a.test/aba', false],
    ['re:/\\d+$', 'http://a.test/12', true],
    [`${'*a'.repeat(50)}*b`, `http://a.test/${'a'.repeat(8000)}`, false],
  ])('%s', (pattern, url, expected) => expect(compilePattern(pattern)(url)).toBe(expected));

  it('refuses a broken expression', () => expect(() => compilePattern('re:(')).toThrow(UsageError));
});

describe('Scope', () => {
  const urls = [
    'http://a.co.uk/docs/x',
    'https://www.a.co.uk/%7Eme/y',
    'https://a.co.uk/docs-old/',
    'https://shop.a.co.uk/docs/',
    'https://b.co.uk/docs/',
  ];
  it.each([
    ['prefix', 2],
    ['host', 3],
    ['domain', 4],
    ['any', 5],
  ])('%s', (mode, count) => {
    const scope = new Scope(mode);
    expect(scope.contains(toLink(urls[0]))).toBe(mode === 'any');
    for (const seed of ['https://www.a.co.uk/docs/index.html?from=/a/b', 'https://a.co.uk/~me/']) scope.add(rootOf(seed));
    expect(urls.filter((url) => scope.contains(toLink(url)))).toEqual(urls.slice(0, count));
  });

  it('tells ports and owners apart', () => {
    expect(['https://www.a.test.', 'http://a.test:8080'].map(siteOf)).toEqual(['a.test', 'a.test:8080']);
    expect(['x.me.github.io', '127.0.0.1', 'localhost'].map(registeredDomain)).toEqual(['me.github.io', '127.0.0.1', 'localhost']);
  });
});
