import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseRobots, ROBOTS_SIZE_LIMIT, Robots } from '../../src/scan/robots.ts';

const rulesOf = (text, agent = 'Dragline/1.0 (+https://a.test/)') => parseRobots(Buffer.from(text), agent);
const verdict = (text, path) => new Robots(JSON.parse(JSON.stringify(rulesOf(text)))).check(`http://a.test${path}`);
const refused = (text, ...paths) => paths.filter((path) => !verdict(text, path).allowed);

describe('groups', () => {
  it('merges those with our whole name, and then ignores the one for everybody', () => {
    const text =
      'User-agent: line\nDisallow: /\nUser-agent: DRAGLINE/2\nDisallow: /a\nUser-agent: *\nDisallow: /c\nUser-agent: dragline\nDisallow: /b';
    expect(refused(text, '/', '/a', '/b', '/c')).toEqual(['/a', '/b']);
  });

  it('starts one at a malformed name, and applies no rule that is outside any', () => {
    expect(
      refused(
        'Disallow: /x\nUser-agent: *\nDisallow: /a\nUser-agent: 008\nDisallow: /b\nUser-agent:\nDisallow: /c',
        '/x',
        '/a',
        '/b',
        '/c',
      ),
    ).toEqual(['/a']);
  });

  it('lets other records stand between agents, and gives a delay only to those just named', () => {
    const text = 'User-agent: dragline\nCrawl-delay: 0.5\nSitemap: /map\nUser-agent: slow\nCrawl-delay: 90\nDisallow: /a';
    expect(rulesOf(text)).toEqual({ rules: [{ allow: false, path: '/a' }], crawlDelay: 500, sitemaps: ['/map'] });
  });

  it.each(['soon', '-1', 'Infinity', '1e400'])('ignores a delay of %s', (delay) => {
    expect(rulesOf(`User-agent: *\nCrawl-delay: ${delay}`).crawlDelay).toBeNull();
  });
});

describe('rules', () => {
  it('prefers the longest, then Allow, and names it', () => {
    const text = 'User-agent: *\nDisallow: /\nAllow: /a\nDisallow: /a\nDisallow: /a/b';
    expect(verdict(text, '/a')).toEqual({ allowed: true, rule: 'Allow: /a' });
    expect(verdict(text, '/a/b')).toEqual({ allowed: false, rule: 'Disallow: /a/b' });
    expect(verdict(text, '/robots.txt')).toEqual({ allowed: true, rule: null });
  });

  it.each([
    ['/voilà', '/voil%c3%a0', '/voil%C3'],
    ['/%62%61%7a', '/baz', '/bar'],
    ['/a%2Fb', '/a%2fb', '/a/b'],
    ['/a b', '/a%20b', '/a'],
    ['/file-%2A.html', '/file-*.html', '/file-1.html'],
    ['/a$b', '/a$b', '/a'],
    ['/go?to=https://b', '/go?to=https%3A%2F%2Fb', '/go?to=b'],
    ["/?q='", '/?q=%27', '/?q='],
  ])('reads %s as covering %s but not %s', (rule, covered, free) => {
    expect(refused(`User-agent: *\nDisallow: ${rule}`, covered, free)).toEqual([covered]);
  });

  it('matches wildcards as a regular expression would', () => {
    const text = (...chars) => fc.string({ unit: fc.constantFrom(...chars), maxLength: 7 });
    const agrees = fc.property(text('a', 'b', '*'), fc.constantFrom('', '$'), text('a', 'b'), (rule, end, path) => {
      const covered = new RegExp(`^${rule.replaceAll('*', '.*')}${end}`).test(path);
      expect(verdict(`User-agent: *\nDisallow: /${rule}${end}`, `/${path}`).allowed).toBe(!covered);
    });
    fc.assert(agrees, { seed: 1, numRuns: 2000 });
  });

  it('does not go back over a hostile rule', () => {
    expect(refused(`User-agent: *\nDisallow: /${'*a'.repeat(2000)}b\nAllow ${' '.repeat(400_000)}a b`, `/${'a'.repeat(8000)}`)).toEqual([]);
  });
});

describe('files', () => {
  const text = 'user agent : *\r# note\r\n  Dissallow /a # why\nDISALLOW:/b';
  it.each([text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le')])('reads sloppy form %#', (body) => {
    expect(refused(body, '/a', '/b', '/c')).toEqual(['/a', '/b']);
  });

  it('stops at the size limit, without the line that it cuts', () => {
    const body = `${'User-agent: *\nDisallow: /a\n#'.padEnd(ROBOTS_SIZE_LIMIT - 12)}\nDisallow: /b\nDisallow: /c`;
    expect(refused(body, '/', '/a', '/b', '/c')).toEqual(['/a']);
  });
});
