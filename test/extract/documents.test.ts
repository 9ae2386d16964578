import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { open } from '../../src/api/open.ts';
import { DraglineError } from '../../src/base/errors.ts';
import { runBatch } from '../../src/corpus/work/runner.ts';
import { Converter } from '../../src/extract/documents/converter.ts';
import { withTitle } from '../../src/extract/documents/titles.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { textStep } from '../../src/search/page-text.ts';
import { crawled, typed } from '../export/crawled.ts';
import { draglineRows } from '../support/command.ts';
import { at, DOCX, docx, LOCKED_PDF, PDF, paragraph, pdf, SCANNED_PDF } from '../support/documents.ts';
import { scratchFile } from '../support/scratch.ts';
import { html } from '../support/web.ts';

const read = (body, type = PDF) => PageView.open({ url: 'http://a.test/file', headers: { 'content-type': type }, body });
const framed = (page, lines) => [at(30, 'Harbour rules, second edition'), ...lines, at(770, `Page ${page} of 3`)];
const row = (y, cells, font = 'roman') => cells.map((cell, i) => at(y, cell, { x: 72 + 150 * i, font }));

const RULES = pdf(
  [
    framed(1, [
      at(90, 'Rules of the harbour', { size: 20 }),
      at(130, 'Every vessel that comes alongside the outer quay must show its regis-'),
      at(142, 'tration to the office, which keeps a well-kept and, as a rule, a well-'),
      at(154, 'kept list of <b>berths</b> and of the people who have paid for them'),
    ]),
    framed(2, [
      at(90, 'since the spring.'),
      at(120, 'Fees', { font: 'bold' }),
      ...row(140, ['Length', 'Fee'], 'bold'),
      ...row(155, ['10 m', '12']),
      ...row(170, ['20 m', 'By the']),
      at(182, 'metre', { x: 222 }),
      at(200, '\x95 Pay on arrival.'),
      at(212, '\x95 Keep the receipt.'),
    ]),
    framed(3, [
      at(90, 'Radio', { size: 14 }),
      at(120, 'call {', { font: 'code' }),
      at(132, 'channel 12', { font: 'code', x: 84 }),
      at(144, '}', { font: 'code' }),
      at(170, 'Up to 10'),
      at(166, '3', { size: 7, x: 110.5 }),
    ]),
  ],
  { title: 'Microsoft Word - rules.doc', bookmarks: [['Fees', 1]] },
);

describe('a PDF', () => {
  it('has headings, whole paragraphs, tables, lists and code, and no running heads', async () => {
    const view = await read(RULES);
    expect(view.markdown().split('\n\n')).toEqual([
      'Harbour rules, second edition',
      '# Rules of the harbour',
      'Every vessel that comes alongside the outer quay must show its registration to the office, which keeps a well-kept and, as a rule, a well-kept list of \\<b>berths\\</b> and of the people who have paid for them since the spring.',
      '## Fees',
      '| Length | Fee |\n| --- | --- |\n| 10 m | 12 |\n| 20 m | By the metre |',
      '- Pay on arrival.\n- Keep the receipt.',
      '## Radio',
      '```\ncall {\n  channel 12\n}\n```',
      'Up to 10³',
    ]);
    expect(view.meta()).toMatchObject({ headline: 'Rules of the harbour', author: 'Harbour office', date: '2024-05-31' });
    expect(view.fault).toBeNull();
  });

  it('keeps the rows of a table that begin and end its pages', async () => {
    const page = (n) => [0, 1, 2].flatMap((i) => row(100 + 20 * i, [`Boat ${'abc'[n]}${'abc'[i]}`, String(17 * n + 5 * i)]));
    expect((await read(pdf([0, 1, 2].map(page)))).text().match(/Boat \w+\t\d+/g)).toHaveLength(9);
  });

  it('keeps the number of each invoice in a batch', async () => {
    const invoice = (n) => [at(40, `Invoice ${n}`), at(100, `For ${n * 7} metres of rope`), at(112, `Paid by boat ${n * 3}`)];
    expect((await read(pdf([101, 102, 103].map(invoice)))).text().match(/Invoice \d+/g)).toHaveLength(3);
  });

  it('reads a line from the left, in whatever order it is drawn', async () => {
    expect((await read(pdf([[at(100, '[Function]', { x: 450 }), at(100, 'moor (boat)')]]))).text()).toBe('moor (boat) [Function]');
  });

  it('is read by a character map that it only names', async () => {
    expect((await read(pdf([[at(100, '\x93\x8c\x8b\x9e\x8d\x60', { font: 'japanese' })]]))).text()).toBe('東京港');
  });

  it.each([
    ['scan', SCANNED_PDF],
    ['partScan', pdf([[at(100, 'A covering letter')], [], []])],
    ['encrypted', LOCKED_PDF],
    ['cut', RULES.subarray(0, 2000)],
    ['damaged', Buffer.from('<html>Please log in</html>')],
  ])('says when text is missing: %s', async (fault, body) => {
    expect((await read(body)).fault).toBe(fault);
  });

  it('is stopped at the limits of memory and time, and the next one is read', async () => {
    const task = (body) => ({ format: 'pdf', body, metaOnly: false });
    const block = zlib.deflateRawSync(Buffer.alloc(2 ** 24, ' '), { finishFlush: zlib.constants.Z_FULL_FLUSH });
    const bomb = pdf([Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(60).fill(block), zlib.deflateRawSync('')])]);
    const converter = new Converter({ seconds: 60, memoryMb: 150 });
    const [first, second] = await Promise.all([converter.convert(task(bomb)), converter.convert(task(RULES))]);
    expect([first.fault, second.fault]).toEqual(['memory', null]);
    expect((await new Converter({ seconds: 0.1, memoryMb: 4000 }).convert(task(bomb))).fault).toBe('slow');
  });
});

it('a document that is too large to read fails alone', async () => {
  const page = { url: 'http://a.test/atlas.pdf', title: null, record: {}, contentType: PDF, bytes: 1e8 };
  const content = async () => ({
    headers: { 'content-type': PDF },
    get body() {
      throw new DraglineError('Too large.');
    },
  });
  expect(await withTitle({ content }, page)).toBe(page);
  expect(await runBatch(await textStep({ content }), [page])).toEqual([{ failure: { message: 'Too large.', blame: 'item' } }]);
});

describe('a Word file', () => {
  it('has its title, headings and code', async () => {
    const body = [paragraph('Tide tables', 'Title'), paragraph('Springs', 'Heading2'), paragraph('a &lt;b&gt;'), paragraph('x', 'Code')];
    const view = await read(await docx(body.join('') + paragraph('y', 'Code')), DOCX);
    expect(view.markdown()).toBe('# Tide tables\n\n## Springs\n\na \\<b>\n\n```\nx\ny\n```');
    expect(view.meta()).toMatchObject({ headline: 'Tide tables', author: 'Clerk & Co' });
  });

  it('says when it is encrypted, cut short, or has formulas', async () => {
    const withFormula = await docx(`${paragraph('Let')}<w:p><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></w:p>`);
    const locked = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]);
    const views = await Promise.all([locked, withFormula.subarray(0, 200), withFormula].map((body) => read(body, DOCX)));
    expect(views.map(({ fault }) => fault)).toEqual(['encrypted', 'cut', 'partial']);
  });
});

it('every view reads documents, also those served as downloads, and names those that it cannot read', async () => {
  const files = {
    '/rules.pdf': typed(PDF, RULES),
    '/get?id=1': typed('application/octet-stream', await docx(paragraph('Tide tables', 'Heading1') + paragraph('Neaps are weak.'))),
    '/scan.pdf': typed(PDF, SCANNED_PDF),
    '/locked.pdf': typed(PDF, LOCKED_PDF),
    '/tool.bin': typed('application/octet-stream', Buffer.alloc(100)),
  };
  const { exported, dir, url, host } = await crawled({ '/': html('home', Object.keys(files)), ...files });
  const inOrder = (rows, field) => Object.keys(files).map((name) => rows.find((row) => row.url === url(name))[field]);
  const titles = ['Rules of the harbour', 'Tide tables', 'Old chart', null, null];
  expect(inOrder((await exported('pages')).rows(), 'title')).toEqual(titles);

  const texts = await exported('pages', { fields: 'url,text' });
  expect(inOrder(texts.rows(), 'text')).toEqual([
    expect.stringContaining('registration'),
    'Tide tables\n\nNeaps are weak.',
    null,
    null,
    null,
  ]);
  expect(texts.told.sort()).toEqual([
    `Text is missing from 1 document: encrypted with a password.\n  ${url('/locked.pdf')}`,
    `Text is missing from 1 document: no text to read, as in a scan, which needs OCR.\n  ${url('/scan.pdf')}`,
  ]);

  const folder = await exported('markdown');
  expect(folder.count).toBe(5);
  expect(folder.read(`${host}/rules.pdf.md`)).toMatch(/^title: "Rules of the harbour"$[\s\S]*^## Fees$/m);
  expect(folder.read(`${host}/locked.pdf.md`)).toContain('missing: "encrypted with a password"');

  const crawl = await open(dir);
  try {
    expect(await crawl.search('registration')).toMatchObject([{ url: url('/rules.pdf'), title: titles[0] }]);
    const pages = [];
    for await (const page of crawl.pages()) pages.push({ url: page.url, title: page.title, markdown: await page.markdown() });
    expect([inOrder(pages, 'title'), inOrder(pages, 'markdown')[1]]).toEqual([titles, '# Tide tables\n\nNeaps are weak.']);
  } finally {
    await crawl.close();
  }
  expect(await draglineRows('extract', scratchFile('rules', RULES), '--fields', 'title')).toMatchObject([{ title: titles[0] }]);
});
