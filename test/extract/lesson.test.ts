import { describe, expect, it } from 'vitest';
import { findElements, parseHtml, textOf } from '../../src/extract/dom.ts';
import { guessField, scopesOf, sourcesOf } from '../../src/extract/learn/from-marks.ts';
import { learnLesson, matcherOf } from '../../src/extract/learn/lesson.ts';
import { compileSchema } from '../../src/extract/schema/index.ts';

const pageOf = (path, body) => ({ source: path, url: `https://a.test${path}`, document: parseHtml(`<!doctype html><body>${body}`) });
/** The innermost element that says this, the `nth` such. */
const saying = (page, text, nth = 0) =>
  findElements(page.document, (element) => textOf(element) === text && element.children.every((child) => !('attribs' in child)))[nth];
const mark = (page, text, nth = 0) => ({ page, node: saying(page, text, nth) });
const field = (name, marks, more = {}) => ({ name, kind: 'text', several: false, marks: [marks].flat(), ...more });

function taught(lesson, pages) {
  const marked = lesson.fields.flatMap(({ marks }) => marks.map(({ page }) => page));
  const learnt = learnLesson(
    lesson,
    pages.filter((page) => !marked.includes(page)),
  );
  const each = lesson.isList ? learnt.list : learnt.guard;
  const schema = compileSchema({ ...(each && { each }), fields: learnt.rules });
  const rows = pages.filter(matcherOf(learnt.patterns)).flatMap(({ document, url }) => schema.apply(document, url).map(Object.values));
  return { ...learnt, rows };
}

describe('a lesson from marks', () => {
  it('reads the element that was pointed at, not another with the same value', () => {
    const pages = [
      [5, 5],
      [9, 7],
    ].map(([list, ours], i) => pageOf(`/p/${i}`, `<i id="price">$${list}</i><div><b class="ours">$${ours}</b></div>`));
    expect(taught({ fields: [field('price', mark(pages[0], '$5', 1), { kind: 'number' })] }, pages).rows).toEqual([[5], [7]]);
  });

  it('takes links, pictures, parts of a text and several values', () => {
    const body = (n, tags) =>
      `<a class="maker" href="/m/${n}">Maker ${n}</a><img class="photo" src="/${n}.jpg"><p class="ship">Ships in ${n} days</p><ul>${tags.map((tag) => `<li><a>${tag}</a></li>`).join('')}</ul>`;
    const pages = [pageOf('/p/1', body(3, ['red', 'tin'])), pageOf('/p/2', body(14, ['big', 'blue', 'oak']))];
    const [page] = pages;
    const fields = [
      field('maker', mark(page, 'Maker 3'), { kind: 'link' }),
      field('photo', { page, node: findElements(page.document, ({ name }) => name === 'img')[0] }, { kind: 'picture' }),
      field('days', { ...mark(page, 'Ships in 3 days'), text: '3' }),
      field('tags', mark(page, 'tin'), { several: true }),
    ];
    expect(taught({ fields }, pages).rows[1]).toEqual(['https://a.test/m/14', 'https://a.test/14.jpg', '14', ['big', 'blue', 'oak']]);
  });

  it('stops taking a wrong value from a page that is marked as having none, and names a mark that holds none', () => {
    const pages = [
      pageOf('/p/1', '<h1>A</h1><div class="sale"><b class="tag">Now</b></div>'),
      pageOf('/p/2', '<h1>B</h1><b class="tag">Old</b>'),
    ];
    const fields = [
      field('sale', [mark(pages[0], 'Now'), { page: pages[1], node: null }]),
      field('link', mark(pages[0], 'A'), { kind: 'link' }),
    ];
    expect(taught({ fields }, pages)).toMatchObject({ rows: [['Now'], [null]], misses: [{ field: 'link', cause: 'empty' }] });
  });

  it('passes over pages of another kind where URLs do not tell, and keeps those that differ only in their ids', () => {
    const goods = ['kettle', 'pan', 'whisk'].map((name) =>
      pageOf(`/${name}`, `<div id="${name}" class="item"><h1>${name}</h1><p class="cost">$1</p></div>`),
    );
    const pages = [
      ...goods,
      pageOf('/about', '<article><h1>About</h1></article>'),
      pageOf('/all', '<h1>All</h1><ul><li><p class="cost">$1</p></ul>'),
    ];
    const fields = [field('name', mark(goods[0], 'kettle')), field('cost', mark(goods[0], '$1'))];
    expect(taught({ fields }, pages).rows.map(([name]) => name)).toEqual(['kettle', 'pan', 'whisk']);
    expect(taught({ fields, readsAll: true }, pages).rows).toHaveLength(5);
  });

  const ROWS = [
    ['Ann', '31'],
    ['Bob', '31'],
    ['Cy', '45'],
    ['Di', '27'],
  ];
  const cards = (rows) =>
    rows.map(([name, age]) => `<div class="card"><h3><a>${name}</a></h3><span class="age">${age}</span></div>`).join('');
  it.each([
    ['a table', `<table><tr><th>Name<th>Age${ROWS.map(([name, age]) => `<tr><td>${name}<td>${age}`).join('')}</table>`],
    ['cards in the rows of a grid', `<div class="shelf">${cards(ROWS.slice(0, 3))}</div><div class="shelf">${cards(ROWS.slice(3))}</div>`],
    [
      'cards in the cells of a table',
      `<table><tr>${ROWS.map(([name, age]) => `<td><b>${name}</b><br><i>${age}</i><br>Buy`).join('')}</table>`,
    ],
    [
      'a list beside a menu',
      `<nav><ul><li><b>Home</b><li><b>Help</b></ul></nav><main><ul>${ROWS.map(([name, age]) => `<li><b>${name}</b> <i>${age}</i>`).join('')}</ul></main>`,
    ],
  ])('finds the records of %s from marks in different records', (_, body) => {
    const page = pageOf('/people', body);
    const fields = [field('name', mark(page, 'Cy')), field('age', mark(page, '31', 1))];
    expect(taught({ fields, isList: true }, [page]).rows).toEqual(ROWS);
  });

  it('reads a list wherever the site has it, also on a page that was not surveyed', () => {
    const [second, about] = [pageOf('/page/2', cards(ROWS)), pageOf('/about', '<h1>About</h1>')];
    const learnt = learnLesson({ fields: [field('name', mark(second, 'Ann'))], isList: true }, [about]);
    expect(learnt).toMatchObject({ patterns: ['https://a.test/*'], likely: ['https://a.test/page/*'], list: 'div.card' });
  });

  it('shows where a rule reads', () => {
    const page = pageOf('/', '<p>Code: K-1</p><b></b><b>5</b>');
    const shown = (rule) => sourcesOf(rule, scopesOf(page, undefined)[0]).map(textOf);
    expect([shown({ label: 'Code' }), shown({ css: 'i', or: 'b' })]).toEqual([['Code: K-1'], ['5']]);
  });

  it('guesses a name and a kind', () => {
    const page = pageOf('/', '<h1>Dune: Messiah</h1><span>$9.99</span><p>ISBN: 0441172695</p><dl><dt>Page count<dd>256</dl>');
    expect(['Dune: Messiah', '$9.99', 'ISBN: 0441172695', '256'].map((text) => guessField(mark(page, text)))).toEqual([
      { name: 'title', kind: 'text' },
      { name: 'price', kind: 'number' },
      { name: 'isbn', kind: 'text', text: '0441172695' },
      { name: 'page_count', kind: 'text' },
    ]);
  });
});
