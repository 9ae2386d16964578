import { describe, expect, it } from 'vitest';
import { CookieJar } from '../../src/net/cookies.ts';
import { endpointOf } from '../../src/net/endpoint.ts';
import { connect, echoServer } from './support.ts';

function browse(file = '') {
  const jar = new CookieJar(file);
  const place = (href) => [endpointOf(new URL(href)), href.slice(href.indexOf('/', 8))];
  return { set: (url, ...headers) => jar.accept(headers, ...place(url)), get: (url, named = true) => jar.headerFor(...place(url), named) };
}

describe('cookies from a site', () => {
  it("go back to it, after the user's own Cookie header", async () => {
    const site = await echoServer();
    const { send, echoed } = connect({ headers: [['Cookie', 'mine=1']] });
    expect((await send(site.at('a.test', '/?set=a=1&set=b=2'))).head).not.toContain('a=1');
    expect((await echoed(site.at())).headers.cookie).toBe('mine=1; a=1; b=2');
    expect((await echoed(site.at('b.test'), { named: false })).headers.cookie).toBeUndefined();
  });

  it.each([
    ['a=1', 'http://www.shop.co.uk/dir?x', 'a=1'],
    ['a=1', 'http://www.shop.co.uk/dirt', ''],
    ['a=1; Path=/', 'http://sub.www.shop.co.uk/', ''],
    ['a=1; Path=/; Domain=.Shop.co.uk', 'http://img.shop.co.uk/', 'a=1'],
    ['a=1; Path=/; Domain=co.uk', 'http://other.co.uk/', ''],
    ['a=1; Path=/; Domain=other.co.uk', 'http://other.co.uk/', ''],
    ['a=1; Path=/; Secure', 'http://www.shop.co.uk/', ''],
    ['a=1; Path=/; Secure', 'https://www.shop.co.uk/', 'a=1'],
    ['a=1; Path=/; Expires=Thu, 01-Jan-1970 00:00:01 GMT', 'http://www.shop.co.uk/', ''],
    ['a=1; Path=/; Max-Age=60; Expires=Thu, 01-Jan-1970 00:00:01 GMT', 'http://www.shop.co.uk/', 'a=1'],
    ['a=1; Path=/; Expires=never', 'http://www.shop.co.uk/', 'a=1'],
    ['a = {"b": "voil\xc3\xa0"}; Path=/', 'http://www.shop.co.uk/', 'a={"b": "voil\xc3\xa0"}'],
    ['flag; Path=/', 'http://www.shop.co.uk/', 'flag'],
    ['a=1\x01b; Path=/', 'http://www.shop.co.uk/', ''],
  ])('set as %j, give %s %j', (header, url, sent) => {
    const jar = browse();
    jar.set('https://www.shop.co.uk/dir/page?a/b', header);
    expect(jar.get(url)).toBe(sent);
  });

  it('are replaced and deleted, with longer paths first', () => {
    const jar = browse();
    jar.set('http://a.test/', 'a=1', 'b=1', 'a=2', 'b=; Max-Age=0', 'c=1; Path=/x; Domain=a.test');
    expect(jar.get('http://a.test/x')).toBe('c=1; a=2');
  });

  it('are bounded for one site and for all', () => {
    const jar = browse();
    for (let i = 0; i < 300; i++) jar.set('http://a.test/', `c${i}=${'x'.repeat(1000)}`);
    expect(jar.get('http://a.test/').length).toBeLessThan(17_000);
    expect(jar.get('http://a.test/')).toContain('c299=');
    for (let i = 0; i < 17_000; i++) jar.set(`http://host${i}.test/`, 'a=1');
    expect([jar.get('http://host0.test/'), jar.get('http://host16999.test/')]).toEqual(['', 'a=1']);
  });
});

describe('a cookie file', () => {
  const file = [
    '\ufeff# Netscape HTTP Cookie File',
    '',
    '#HttpOnly_.a.test\tTRUE\t/\tFALSE\t0\tsession\tone two',
    'a.test:8080\tFALSE\t/\tFALSE\t\tempty\t',
    'a.test  FALSE  /  TRUE  99999999999.5  spaced  1',
    'a.test\tFALSE\t/\tFALSE\t1\told\t1',
    'a.test\tFALSE\t/\tFALSE\t0\tblank\t',
  ].join('\r\n');

  it('is read as tools write it', () => {
    expect(browse(file).get('https://a.test/')).toBe('session=one two; empty=; spaced=1; blank=');
    expect(browse(file).get('http://www.a.test/')).toBe('session=one two');
  });

  it('serves only named hosts, and gives way to newer cookies', () => {
    const jar = browse(file);
    expect(jar.get('http://www.a.test/', false)).toBe('');
    jar.set('http://www.a.test/', 'session=new; Domain=a.test');
    expect(jar.get('http://www.a.test/')).toBe('session=new');
  });

  it('in another format is refused, without quoting it', () => {
    expect(() => browse('[{"name": "a", "value": "SECRET"}]')).toThrow(/^Line 1 (?!.*SECRET).*Netscape/);
  });
});

it.each(['\t', '  '])('reads a cookie file with a space in a path, between %j', (gap) => {
  const lines = [
    ['a.test', 'FALSE', '/My Files', 'FALSE', '0', 'a', '1 2'],
    ['a.test', 'FALSE', '/', 'FALSE', '0', 'b', '3'],
  ];
  expect(browse(lines.map((line) => line.join(gap)).join('\n')).get('http://a.test/My%20Files/x')).toBe('a=1 2; b=3');
});
