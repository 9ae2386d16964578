import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeTable } from '../../src/export/tables/write.ts';
import { xlsx } from '../../src/export/tables/xlsx/workbook.ts';
import { scratch } from '../support/scratch.ts';
import { haveOpenpyxl, readWorkbook } from '../support/workbook.ts';

const columnsOf = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

async function workbook(types, rows) {
  const [out, warnings] = [path.join(scratch(), 'table.xlsx'), []];
  await writeTable([rows], columnsOf(types), { format: 'xlsx', out, warn: (text) => warnings.push(text) });
  return { sheets: readWorkbook(out), warnings };
}

describe.skipIf(!haveOpenpyxl())('a workbook', () => {
  it('has typed cells, keeps text as it is, and has no formula', async () => {
    const cases = [
      ['text', '00712', ['s', '00712']],
      ['text', '=1+1', ['s', '=1+1']],
      ['text', ' <a> & ]]> 😀\r\n', ['s', ' <a> & ]]> 😀\r\n']],
      // The format's own escapes, which spreadsheets undo and openpyxl does not.
      ['text', '\0\x1b\ud800_x0041_', ['s', '\ufffd_x001B_\ufffd_x005F_x0041_']],
      ['number', 12.5, ['n', 12.5]],
      ['number', 4006381333931, ['n', 4006381333931]],
      ['number', 1234567890123456, ['s', '1234567890123456']],
      ['boolean', false, ['b', false]],
      ['json', ['a'], ['s', '["a"]']],
      ['text', null, ['n', null]],
      ['time', '2024-01-02T03:04:05.000Z', ['d', '2024-01-02 03:04:05']],
      ['date', '2024-03-05', ['d', '2024-03-05 00:00:00']],
      ['date', '2024-03-05T14:30', ['d', '2024-03-05 14:30:00']],
      ['date', '2024-03-05T14:30+01:00', ['s', '2024-03-05T14:30+01:00']],
      ['date', '1865-11-26', ['s', '1865-11-26']],
    ];
    // Twice, to get past column Z.
    const all = [...cases, ...cases];
    const byName = (pick) => Object.fromEntries(all.map((one, i) => [`=${i}`, one[pick]]));
    const { sheets, warnings } = await workbook(byName(0), [byName(1)]);
    expect(sheets).toEqual([[all.map((_, i) => ['s', `=${i}`]), all.map(([, , cell]) => cell)]]);
    expect(warnings).toEqual([]);
  });

  it('cuts a text that no cell holds, between characters, and says so', async () => {
    const { sheets, warnings } = await workbook({ text: 'text' }, [{ text: 'a'.repeat(32_767) }, { text: `a${'😀'.repeat(20_000)}` }]);
    expect(sheets[0].slice(1).map(([[, text]]) => text)).toEqual(['a'.repeat(32_767), `a${'😀'.repeat(16_382)}…`]);
    expect(warnings).toEqual([expect.stringContaining('Cut 1 value of "text"')]);
  });

  it('may have no rows', async () => {
    expect((await workbook({ a: 'text' }, [])).sheets).toEqual([[[['s', 'a']]]]);
  });
});

describe('the stream of a workbook', () => {
  const columns = columnsOf({ n: 'text' });

  it("goes on in another sheet after Excel's last row", async () => {
    const [warnings, chunks] = [[], []];
    const rows = Array(2 ** 20).fill({});
    for await (const chunk of xlsx([rows], columns, (text) => warnings.push(text))) chunks.push(chunk);
    expect(Buffer.concat(chunks).includes('xl/worksheets/sheet2.xml')).toBe(true);
    expect(warnings).toEqual([expect.stringContaining('The rows fill 2 sheets')]);
  });

  it('takes no more rows than its reader does, and closes their source when the reader leaves', async () => {
    let isClosed = false;
    function* endless() {
      try {
        for (;;) yield [{ n: String(Math.random()) }];
      } finally {
        isClosed = true;
      }
    }
    let bytes = 0;
    for await (const chunk of xlsx(endless(), columns)) {
      bytes += chunk.length;
      if (bytes > 50_000) break;
    }
    expect(isClosed).toBe(true);
  });

  it('fails with its rows, and leaves no file', async () => {
    const dir = scratch();
    function* failing() {
      yield [{ n: 'a' }];
      throw new Error('lost the store');
    }
    await expect(writeTable(failing(), columns, { format: 'xlsx', out: path.join(dir, 'a.xlsx') })).rejects.toThrow('lost the store');
    expect(fs.readdirSync(dir)).toEqual([]);
  });
});
