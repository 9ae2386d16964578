import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { parseHtml } from '../../src/extract/dom.ts';
import { compileSchema, FillReport, loadSchema } from '../../src/extract/schema/index.ts';
import { scratchFile } from '../support/scratch.ts';

const PAGE = parseHtml(`<html lang="de"><meta name="author" content="Ann"><nav><a href="/prices">Price</a><a href="/">Home</a></nav>
  <h1>Blue kettle <small>2024</small></h1><time datetime="2024-03-05">March</time>
  <dl><dt>Price<dd class="cost">1.299,50 €<dt>Tags<dd><a href="t/1">steel</a><dd><a href="t/2">blue</a><dt>Empty<dd><dt>Size<dd>1.500 ml</dl>
  <p id="facts"><b>Colours</b>: red<br>Code: K-200, K-300</p>
  <table><tr><th>Shop<th>Stock<tr class="row" data-id="7"><td>North<td>3<tr class="row" data-id="8"><td>South<td>none</table>`);
const apply = (schema) => compileSchema(schema).apply(PAGE, 'https://shop.test/item/1');

test('the address of a lazy picture is not its placeholder', () => {
  const page = parseHtml('<img src="data:image/gif;base64,R0lG" data-lazy-src="/a.jpg">');
  const schema = compileSchema({ fields: { picture: { css: 'img', type: 'url' } } });
  expect(schema.apply(page, 'https://shop.test/')).toEqual([{ picture: 'https://shop.test/a.jpg' }]);
});

test.each([
  ['h1', 'Blue kettle 2024'],
  ['h1::text', 'Blue kettle'],
  ['dd a::attr(href)', 't/1'],
  ['meta[name=author]', 'Ann'],
  ['h9', null],
  ['//dt[.="Price"]/following-sibling::dd', '1.299,50 €'],
  ['//p[contains(text(), "red")]/@id', 'facts'],
  ['normalize-space(//td)', 'North'],
  ['(//tr)[last()]/td[1]/text()', 'South'],
  [{ xpath: 'count(//tr[@data-id > 6])', type: 'number' }, 2],
  [{ xpath: '//tr/@data-id', list: true }, ['7', '8']],
  [{ css: '.cost', type: 'number' }, 1299.5],
  [{ css: 'time', type: 'date' }, '2024-03-05'],
  [{ css: 'dd a', type: 'url', list: true }, ['https://shop.test/item/t/1', 'https://shop.test/item/t/2']],
  [{ css: 'h9', list: true }, []],
  [{ css: 'td', nth: -2 }, 'South'],
  [{ css: 'p', regex: 'K-(\\d+)', type: 'number', list: true }, [200, 300]],
  [{ regex: '(?i)BLUE \\w+' }, 'Blue kettle'],
  [{ css: '.sale', or: { css: '.cost', regex: '€' } }, '€'],
  [
    { css: 'dl', fields: { first: 'dt', link: { css: 'a', attr: 'href' } } },
    { first: 'Price', link: 't/1' },
  ],
  [{ label: 'price' }, '1.299,50 €'],
  [{ label: 'Tags', list: true }, ['steel', 'blue']],
  [{ label: 'Tags', css: 'a', attr: 'href' }, 't/1'],
  [{ label: 'Empty' }, null],
  [{ label: 'Size', type: 'number' }, 1500],
  [{ label: 'Colour' }, 'red'],
  [{ label: 'Code:' }, 'K-200, K-300'],
  [{ label: 'Stock', list: true }, ['3', 'none']],
])('the rule %j gives %j', (rule, value) => {
  expect(apply({ fields: { value: rule } })).toEqual([{ value }]);
});

test('`each` gives a record for every element, and rules search within it', () => {
  const fields = { id: { attr: 'data-id' }, shop: '> td', stock: { xpath: 'td[2]', type: 'number' }, again: '//td', title: 'h1' };
  expect(apply({ each: 'tr.row', fields })).toEqual([
    { id: '7', shop: 'North', stock: 3, again: 'North', title: null },
    { id: '8', shop: 'South', stock: null, again: 'North', title: null },
  ]);
  expect(apply({ each: 'tr.row', fields: { cell: 'table tr.row td' } })).toEqual([{ cell: 'North' }, { cell: 'South' }]);
});

test('`match` picks pages', () => {
  const { matches } = compileSchema({ match: ['*/item/*', '/sale'], fields: { name: 'h1' } });
  expect(['item/1', 'sale?page=2', 'about/sale'].map((path) => matches(`https://shop.test/${path}`))).toEqual([true, true, false]);
});

test.each([
  [[], /^schema: it must be an object/],
  [{ name: 'h1' }, /^fields: name at least one/],
  [{ feilds: {}, fields: { a: 'p' } }, /^schema: "feilds" is not a key/],
  [{ match: 're:(', fields: { a: 'p' } }, /^match: /],
  [{ each: 'li[', fields: { a: 'p' } }, /^each: "li\[" is not a CSS selector/],
  [{ fields: { a: 'p:nope' } }, /^fields\.a: "p:nope" is not a CSS selector/],
  [{ fields: { a: '//p[' } }, /^fields\.a: .* not an XPath expression/],
  [{ fields: { a: { xpath: '//p[nope()]' } } }, /^fields\.a: .* not an XPath expression .*nope/],
  [{ fields: { a: { selector: 'p' } } }, /^fields\.a: .*Did you mean "css"/],
  [{ fields: { a: { css: 'p', type: 'int' } } }, /^fields\.a: "type" is one of/],
  [{ fields: { a: { css: 'p', fields: { b: { regex: '(' } } } } }, /^fields\.a\.fields\.b: .* not a regular expression/],
  [{ fields: { a: { css: 'p', or: ['li'] } } }, /^fields\.a\.or: a rule is not a list/],
  [{ fields: { a: { type: 'number' } } }, /^fields\.a: say where/],
])('%j is refused with %s', (json, message) => {
  expect(() => compileSchema(json)).toThrow(UsageError);
  expect(() => compileSchema(json)).toThrow(message);
});

test('a schema file may be UTF-16, with comments and trailing commas', async () => {
  const text = '\ufeff{\r\n// the name\r\n"fields": {"größe": "//h1",},\r\n}';
  expect((await loadSchema(scratchFile('schema.json', Buffer.from(text, 'utf16le')))).json).toEqual({ fields: { größe: '//h1' } });
});

test('a file that is not JSON is refused by line', async () => {
  await expect(loadSchema(scratchFile('s.json', '{\n"fields": {\n"a": {"regex": "\\d"}}}'))).rejects.toThrow(
    /s\.json: line 3 .*backslash twice/,
  );
  await expect(loadSchema(scratchFile('s.json', ''))).rejects.toThrow(/empty/);
});

test('the report counts filled fields and warns of empty ones', () => {
  const report = new FillReport(['name', 'stock', 'tags']);
  expect(report.warnings()).toEqual([expect.stringContaining('no page')]);
  report.add([{ name: 'a', stock: 0, tags: [] }]);
  report.add([{ name: 'b', stock: null, tags: [] }]);
  expect(report.summary()).toMatch(/2 records from 2 pages\n +name +100%.*\n +stock +50%.*\n +tags +0%/);
  expect(report.warnings()).toEqual([expect.stringContaining('"tags" is empty in every record')]);
});

test.each([
  ['2<sup>32</sup>', '2³²', 2 ** 32],
  ['H<sub>2</sub>O', 'H₂O', null],
  ['$19<sup>99</sup>', '$19⁹⁹', 19.99],
  ['<sup>$</sup>10<sup>10</sup>', '$10¹⁰', 10.1],
  ['1.299,<sup>50</sup> €', '1.299,⁵⁰ €', 1299.5],
  ['19<sup>,99</sup> €', '19^(,99) €', 19.99],
  ['1.5 × 10<sup>-3</sup>', '1.5 × 10⁻³', 0.0015],
  ['120<sup>3</sup> people', '120³ people', 120],
  ['45 m<sup>2</sup>', '45 m²', 45],
])('what is raised or lowered stays apart from its base: %s', (html, text, number) => {
  const schema = compileSchema({ fields: { text: 'p', number: { css: 'p', type: 'number' } } });
  expect(schema.apply(parseHtml(`<p>${html}`), '')).toEqual([{ text, number }]);
});

test('the types markdown and html give the matched element in that form', () => {
  const body =
    '<div class="about"><h2>Care</h2><p>Rinse <b>well</b>, see <a href="../faq">the FAQ</a>.</p><ul><li>2<sup>3</sup> &lt; 9</li></ul></div>';
  const page = parseHtml(`<nav>Menu</nav>${body}<table><tr><td data-note="<i>new</i>"><em>Steel</em></table>`);
  const fields = {
    markdown: { css: '.about', type: 'markdown' },
    html: { css: '.about', type: 'html' },
    cell: { css: 'td', type: 'markdown' },
    note: { css: 'td', attr: 'data-note', type: 'markdown' },
    none: { css: '.missing', type: 'html' },
  };
  expect(compileSchema({ fields }).apply(page, 'https://shop.test/item/1')).toEqual([
    {
      markdown: '## Care\n\nRinse **well**, see [the FAQ](https://shop.test/faq).\n\n- 2³ < 9',
      html: body,
      cell: '*Steel*',
      note: '*new*',
      none: null,
    },
  ]);
});

const labelled = (html, label) => compileSchema({ fields: { value: { label } } }).apply(parseHtml(html), 'https://shop.test/')[0].value;

test.each([
  '<p>Note:<br>Size: L',
  '<p>Note:<br>Size:L',
  '<p>Note:<br>Size (EU): 42',
  '<p>Code: 7<p>Note:<p>Address: 1 High St<br>Bath',
  '<p>Code: 7<br>Note: <br> Size: L<br>Address:<br>1 High St',
  '<p><b>Note</b>:<br><b>Size</b>: L',
  '<p><b>Note</b><br><b>Size</b> L',
  '<p><span><b>Note:</b></span><br><span><b>Size:</b> L</span>',
  '<ul><li class="odd"><b>Note:</b><li class="even"><b>Size:</b> L</ul>',
  '<div>Note:</div><div>Size: L</div><div>Code: 7</div>',
  '<nav><a href="/n">Notes</a><a href="/">Home</a></nav><p>Note:<br>Size: L',
])('an empty label does not take the next one for its value: %s', (html) => expect(labelled(html, 'Note')).toBeNull());

test.each([
  ['<p>Code: 7<br>Note:<br>Handle with care', 'Handle with care'],
  ['<p><b>Note:</b><br>Dune: Part Two', 'Dune: Part Two'],
  ['<p>Note:<br>Dune: Part Two<br>Author:<br>Ann Lee', 'Dune: Part Two'],
  ['<p>Note:<br>Dune: Part Two<p>Author:<br>Ann Lee', 'Dune: Part Two'],
  ['<div><div>Note:</div><div>Dune: Part Two</div></div>', 'Dune: Part Two'],
  ['<p>Note:<br>&nbsp; &nbsp; Cotton: 100%', 'Cotton: 100%'],
  ['<p>Note:<br>“Dune: Part Two”', '“Dune: Part Two”'],
  ['<p>Note:<br>Dune (2024: Part Two)', 'Dune (2024: Part Two)'],
  ['<p>Note:<p>Mon-Fri: 8-6<br>Sat: 9-6', 'Mon-Fri: 8-6 Sat: 9-6'],
  ['<p>Note:<br>Monday 10:30', 'Monday 10:30'],
  ['<p>Note:<br>doi:10.1000/1', 'doi:10.1000/1'],
  ['<p><b>Note</b><br><b>$5</b> a month', '$5'],
])('a value may stand on the line below its label: %s', (html, value) => expect(labelled(html, 'Note')).toBe(value));

const table = (...rows) => `<table>${rows.map((row) => `<tr><td>${row.split('|').join('<td>')}`).join('')}</table>`;

test.each([
  [table('<b>Name</b>|<b>Colour</b>', 'Kettle|red'), 'Kettle'],
  [table('Our range', '<b>Code</b>|<b>Name</b>|<b>Colour</b>', '<b>K2</b>|Kettle|red'), 'Kettle'],
  [table('Name|Price|Colour', 'Kettle|$9|red', 'Cup|$2|blue'), 'Kettle'],
  [table('Name:|Colour:', 'Kettle|red'), 'Kettle'],
  [table('Name|Width|Height', 'Kettle|20 cm|30 cm', 'Cup|8 cm|90 mm'), 'Kettle'],
  [table('Name|Price|Stock', 'Kettle|$9|3', 'Cup|$2|'), 'Kettle'],
  ['<table><tr class="header"><td>Name<td>Colour<tr><td>Kettle<td>red</table>', 'Kettle'],
  ['<table><tr><td><th>Name<th>Colour<tr><th>New<td>Kettle<td>red</table>', 'Kettle'],
])('a first row of `td` cells may head the columns: %s', (html, value) => expect(labelled(html, 'Name')).toBe(value));

test.each([
  table('Name|Kettle', 'Price|$9', 'Stock|3'),
  table('<b>Name</b>|<b>Kettle</b>', '<b>Price</b>|$9'),
  table('<b>Name:</b>|<b>Kettle</b>', 'Price:|$9'),
  table('Name|Kettle|Colour|red', 'Price|$9|Stock|3'),
  table('Name|Kettle', '2024|new'),
  table('<b>Name</b>|Kettle|Cup', 'Price|$9|3'),
  table('Name|Kettle|Cup', 'Price|$9|$3'),
  table('Name|Kettle|Cup', 'Weight|2 kg|300 g', 'Price|$9|$3'),
  table('<b>Name</b>|<b>Kettle</b>', 'Colour:|red', 'Weight:|2 kg'),
  table('Name|Kettle|Colour|red', 'Width|3|4G|yes'),
  table('|<b>Name</b>|<b>Kettle</b>', '|Price|$9'),
  table('Price|$9', '<b>Name</b>|<b>Kettle</b>', 'Colour|red'),
])('a row of labels and values heads no columns: %s', (html) => expect(labelled(html, 'Name')).toBe('Kettle'));

test('an empty cell does not pass its label on to the next label', () => expect(labelled(table('Name:||Price:|$9'), 'Name')).toBeNull());
