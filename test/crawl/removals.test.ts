import { describe, expect, it } from 'vitest';
import { Removals } from '../../src/crawl/policy/removals.ts';
import { urlsOnLine } from '../../src/server/control/typed-urls.ts';
import { compilePattern, withScheme } from '../../src/url/pattern.ts';

function removing(...patterns) {
  const removals = new Removals();
  for (const remove of patterns) removals.absorb({ remove });
  return removals;
}

describe('removals', () => {
  it.each([
    ['http://a.test/', ['/sql-*', 'http://a.test/*'], ['http://a.test/*']],
    ['http://a.test/', ['/sql-*', '*.pdf', 'http://b.test/*', '*://a.test/old/*'], ['/sql-*', '*.pdf', '*://a.test/old/*']],
    ['http://a.test/docs/index.html', ['/sql-*', '/docs/old/', '/$'], ['/docs/old/']],
    ['http://a.test/sql-1', ['/sql-*', '*.pdf'], ['/sql-*']],
    ['http://a.test/page', ['/sql-*'], undefined],
  ])('adding %s after removing %j overrides %j', (url, patterns, overridden) => {
    expect(removing(...patterns).overrideFor(url)?.only).toEqual(overridden);
  });

  it('holds an override to its own folder, until the pattern is removed again', () => {
    const removals = removing('/sql-*');
    const holds = () => ['a', 'b'].map((host) => removals.patternFor(`http://${host}.test/sql-1`) !== null);
    removals.absorb(removals.overrideFor('http://a.test/'));
    expect([holds(), removals.overrideFor('http://a.test/')]).toEqual([[false, true], null]);
    removals.absorb({ remove: '/sql-*' });
    expect(holds()).toEqual([true, true]);
    removals.absorb({ unremove: '/sql-*' });
    expect([holds(), removals.inForce]).toEqual([[false, false], []]);
  });

  it('reads an override that the first release stored as one of every earlier removal', () => {
    const removals = removing('/sql-*', 'http://a.test/*');
    removals.absorb({ restore: 'http://a.test/', below: true });
    expect(removals.patternFor('http://a.test/sql-1')).toBeNull();
  });
});

describe('URLs as people type them', () => {
  it.each([
    ['a.test/docs/*', 'https://a.test/docs/1'],
    ['A.test', 'http://a.test/any'],
    ['a.test:8080/café', 'http://a.test:8080/caf%C3%A9'],
    ['bücher.test/*', 'https://xn--bcher-kva.test/1'],
    ['localhost:3000/x*', 'http://localhost:3000/xy'],
    ['[::1]:3000/x*', 'http://[::1]:3000/xy'],
  ])('the pattern %s matches %s, and no other host', (typed, url) => {
    expect([url, 'https://a.test.other.test/docs/1'].map(compilePattern(withScheme(typed)))).toEqual([true, false]);
  });

  it.each(['*.pdf', '/docs/', 're:1', 'https://a.test/*', 'sql-*'])('the pattern %s stays as it is', (pattern) => {
    expect(withScheme(pattern)).toBe(pattern);
  });

  it.each([
    ['http://a.test/1, https://b.test/', ['http://a.test/1', 'https://b.test/']],
    ['a.test/1\tb.test', ['a.test/1', 'b.test']],
    ['http://a.test/annual report.pdf', ['http://a.test/annual report.pdf']],
    ['http://a.test/go?to=http://b.test/', ['http://a.test/go?to=http://b.test/']],
    ['  ', []],
  ])('the line %j holds %j', (line, urls) => {
    expect(urlsOnLine(line)).toEqual(urls);
  });
});
