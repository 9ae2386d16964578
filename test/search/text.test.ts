import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { indexedForm } from '../../src/search/indexed-form.ts';
import { readQuery, toMatch } from '../../src/search/query.ts';
import { snippetOf } from '../../src/search/snippet.ts';
import { termsOf, tokensOf } from '../../src/search/terms.ts';
import { words } from '../support/web.ts';

describe('terms', () => {
  it.each([
    ['Running spiders', 'run spider'],
    ['Café CAFE\u0301 Straße Łódź', 'cafe cafe strasse lodz'],
    ['ΟΔΟΣ ёлка', 'οδός елка'],
    ['ＡＢＣ ｶﾞ ﬁle', 'abc ガ file'],
    ['Python’s hy\u00adphen', 'python hyphen'],
    ['한국'.normalize('NFD'), '한 국'],
    ['東京tower', '東 京 tower'],
  ])('are the same for %s and %s', (text, plain) => {
    expect(termsOf(text)).toEqual(termsOf(plain));
    expect(termsOf(text)).toHaveLength(plain.split(' ').length);
  });

  it('keep apart what differs in meaning', () => {
    expect(new Set(termsOf('C C++ C# か が किताब कुतुब')).size).toBe(7);
  });
});

describe('a query', () => {
  it.each([
    ['how to read files', ['"read" AND "file"']],
    ['to be', ['"to" AND "be"']],
    ['“the end” os.path', ['"the end" AND "os path"']],
    ['"open quote', ['"open" AND "quot"']],
    ['title:* NOT (', ['"titl" AND "not"']],
    ['red green blue', ['"red" AND "green" AND "blue"', '"red" OR "green" OR "blue"']],
    ['東京天気', ['"東 京 天 気"', '"東 京" AND "天 気"']],
    ['*** ""', []],
  ])('reads %s', (typed, readings) => {
    expect(readQuery(typed).map(toMatch)).toEqual(readings);
  });

  it('is cut to a bounded number of terms', () => {
    expect(readQuery(words('long', 5000))[0].phrases).toHaveLength(64);
  });
});

describe('a snippet', () => {
  function marked(text, typed) {
    const { snippet, highlights } = snippetOf(text, readQuery(typed)[0].phrases);
    expect(snippet.length).toBeLessThan(250);
    expect(snippet).not.toMatch(/\p{Cs}/u);
    return highlights.map(([start, end]) => snippet.slice(start, end));
  }

  it('shows the place that has most of the query, as it was written', () => {
    const text = `One spider. ${words('a', 500)} Two Spiders in a <b>Café</b>. ${words('b', 500)}`;
    expect(marked(text, 'cafe spider')).toEqual(['Spiders', 'Café']);
  });

  it('finds a phrase wherever it lies', () => {
    for (let before = 0; before < 60; before++) {
      expect(marked(`${words(before, before)} orb weavers ${words('after')}`.trim(), '"orb weaver"')).toEqual(['orb weavers']);
    }
  });

  it('cuts text without spaces between characters', () => {
    for (const lead of ['', 'の']) expect(marked(`${lead}${'𠮷'.repeat(300)}東京都${'😀'.repeat(300)}`, '東京')).toEqual(['東京']);
  });

  it('is the beginning of a page whose text has no match', () => {
    expect(snippetOf('Some text.', [['absent']])).toEqual({ snippet: 'Some text.', highlights: [] });
  });
});

it('indexes the terms that snippets find, whatever it remembers', () => {
  const parts = [
    'Runs',
    'c',
    '++',
    '#',
    "'s",
    '’s',
    ' ',
    '.',
    '\n',
    'é',
    '\u0301',
    '東京',
    'ﷺ'.repeat(9),
    '𝐀',
    '\ud800',
    '9',
    '—',
    'x'.repeat(70),
  ];
  const texts = fc.sample(fc.array(fc.constantFrom(...parts)), { seed: 1, numRuns: 2000 }).map((chosen) => chosen.join(''));
  const overflowing = Array.from({ length: 140_000 }, (_, i) => `w${i}`).join(' ');
  const longerThanOutput = 'The same few words\n'.repeat(80_000);
  const alike = Array.from({ length: 60 }, (_, i) => `${'x'.repeat(i)}a ${'x'.repeat(i)}b`).join(' ');
  for (const text of [...texts, overflowing, longerThanOutput, alike, alike, ...texts]) {
    const lines = text.split('\n').map((line) => tokensOf(line).map(({ term }) => `${term} `));
    expect(indexedForm(text)).toBe(lines.map((terms) => terms.join('')).join('# '));
  }
});
