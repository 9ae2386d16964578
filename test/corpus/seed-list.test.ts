import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { openSeedFile } from '../../src/corpus/seed-file.ts';
import { parseSeed } from '../../src/corpus/seed-list.ts';
import { readText } from '../../src/corpus/text-file.ts';
import { scratch, scratchFile } from '../support/scratch.ts';

async function listed(path, column = undefined) {
  const found = { urls: [], rows: [], bad: [], batches: 0 };
  const { batches, columns, urlColumn } = await openSeedFile(path, (line) => found.bad.push(line), column);
  for await (const { seeds, rows } of batches) {
    found.rows.push(...rows);
    found.urls.push(...seeds.map(({ url }) => url));
    found.batches++;
  }
  return { ...found, columns, urlColumn };
}
const read = (content, column = undefined) => listed(scratchFile('seeds', content), column);

describe('a seed', () => {
  it.each([
    ['a.test/docs', 'https://a.test/docs', true],
    ['localhost:8080', 'http://localhost:8080/', false],
    ['a.test:443', 'https://a.test/', false],
    ['[::1]:81/a', 'http://[::1]:81/a', false],
    ['HTTP://A.test/@me#top', 'http://a.test/@me', false],
    ['a.test/?next=http://b.test/', 'https://a.test/?next=http://b.test/', true],
  ])('%s is %s', (typed, url, httpFallback) => {
    expect(parseSeed(` ${typed}\n`)).toEqual({ typed, url, httpFallback });
  });

  it('keeps its credentials apart, in an error too', () => {
    const credentials = { user: 'me', password: 'p@s:s' };
    expect(parseSeed('http://me:p%40s:s@a.test/')).toEqual({
      typed: 'http://a.test/',
      url: 'http://a.test/',
      httpFallback: false,
      credentials,
    });
    expect(parseSeed('me:p@s:s@a.test').credentials).toEqual(credentials);
    expect(() => parseSeed('ftp://me:secret@a.test/')).toThrow('"ftp://a.test/" cannot');
  });

  it.each(['', 'http://', 'mailto:a@a.test', 'a@a.test', './page.html', '/docs', 'two words', 'http//a.test', 'a.test,b.test'])(
    '%j is refused',
    (typed) => {
      expect(() => parseSeed(typed)).toThrow(expect.objectContaining({ name: 'UsageError' }));
    },
  );
});

describe('a list', () => {
  const [a, b] = ['https://a.test/x,y;z=1', 'https://b.test/é’'];
  it.each(
    Object.entries({
      plain: `${a}\n${b}`,
      'with comments and old line ends': `\ufeff# sites, all\r\rURL\r ${a} # first\r"${b}"\r`,
      'in UTF-16, gzipped': zlib.gzipSync(Buffer.from(`\ufeff${a}\r\n${b}\r\n`, 'utf16le').swap16()),
      'in Windows-1252': Buffer.from(`${a}\nhttps://b.test/\xe9\x92`, 'latin1'),
      'from a spreadsheet': `Sites to visit;\n;\nName;Where\n"Shop;\nmain";"${a}"\n;\nBlog; ${b}\n`,
      'with other URLs beside it': `logo,url\nhttp://c.test/1.png,"${a}"\nhttp://c.test/2.png,${b}`,
      ranked: `1\t${a.slice(8)}\n2\t${b.slice(8)}`,
      'with no heading': `"${a}",Shop\n${b},My blog`,
      'as a Markdown table': `| Name | Link |\n| --- | --- |\n| Shop | ${a} |\n| Blog | ${b} |`,
      'as a JSON array': JSON.stringify([{ url: a }, b], null, 2),
      'as JSON Lines': `{"url": "${a}", "title": "a # b"}\n{"url": "${b}"}`,
    }),
  )('%s', async (_, content) => {
    expect(await read(content)).toMatchObject({ urls: [a, new URL(b).href], bad: [] });
  });

  it('reports bad lines by number, and reads on', async () => {
    expect(await read(`${a}\n\nhttp://\nTODO\n${a} ${a}\n{"a"\n${a}`)).toMatchObject({ urls: [a, a], bad: [3, 4, 5, 6] });
    expect(await read('name,url\n"two\nlines",a.test\nnone,\nlast,b.test')).toMatchObject({ bad: [4] });
  });

  it('with commas and no header is read by column, unless the commas are those of its URLs', async () => {
    expect(await read('http://a.test/a.html,Bakery,12\nhttp://a.test/b,Florist,7\n')).toMatchObject({
      urls: ['http://a.test/a.html', 'http://a.test/b'],
      columns: ['column1', 'column2', 'column3'],
    });
    for (const path of ['/wiki/Paris,_Texas', '/news/a,12,title.html', '/maps/@51.5,-0.1,12z', '/?ids=1,2', '/a;jsessionid=1']) {
      const urls = [`http://a.test${path}`, `http://b.test${path}`];
      expect((await read(urls.join('\n'))).urls).toEqual(urls);
    }
    expect((await read('http://a.test/red,green\n', 'none')).urls).toEqual(['http://a.test/red,green']);
  });

  it.each(['N/A', 'n.a.', '#N/A', 'none', '-', 't.b.d.', 'see notes', 'phone/fax', 'http://N/A', ''])(
    'keeps a row whose URL is %j, and crawls nothing for it',
    async (cell) => {
      const { urls, rows } = await read(`Site,Id\n${cell},007\na.test,#8\nb.test,9`);
      expect(urls).toEqual(['https://a.test/', 'https://b.test/']);
      expect(rows[0]).toEqual([null, [cell, '007']]);
    },
  );

  it('finds its header below a title, and takes no row for one', async () => {
    const table = 'Our members,,,\n#,Where,Name,Name\n#A1,N/A,Ann,Lee\n2,a.test,Bo,Ek';
    expect(await read(table)).toMatchObject({ columns: ['#', 'Where', 'Name', 'Name_2'], urlColumn: 'Where', bad: [3] });
    expect(await read('Ann,N/A\nBo,a.test')).toMatchObject({ columns: ['column1', 'column2'], bad: [1] });
  });

  it('keeps a row whose name starts with #, and no row that is commented out', async () => {
    const table = 'Name,Site\n#Hashtag Cafe,http://a.test/\n# Closed,http://b.test/\n#see notes, below\nBakery,http://c.test/';
    expect(await read(table)).toMatchObject({ urls: ['http://a.test/', 'http://c.test/'], bad: [] });
  });

  it('has the same rows under a title, in a fence, with units and totals, or with a comma at each end of line', async () => {
    const rows = 'http://a.test/a.html,Bakery,12\nhttp://a.test/b.html,Florist,7\n';
    const clean = await read(rows);
    const fenced = `\`\`\`csv\n${rows}\`\`\``;
    for (const saved of [`Shops,,\n,,\n${rows}`, `sep=,\n${rows}`, fenced, `,,$\n${rows}Total,,19`, rows.replaceAll('\n', ',\n')]) {
      expect(await read(saved)).toMatchObject({ rows: clean.rows, columns: clean.columns });
    }
  });

  it('takes its URLs from the column that is asked for', async () => {
    const table = 'Facebook,Company website\nhttps://f.test/a,a.test\n';
    expect((await read(table)).urls).toEqual(['https://a.test/']);
    for (const column of ['facebook', '1', 'column1']) expect((await read(table, column)).urls).toEqual(['https://f.test/a']);
    await expect(read(table, 'blog')).rejects.toThrow('--seed-column takes one of: Facebook, Company website.');
    expect((await read('{"id": 1, "home": "a.test"}', 'home')).rows).toEqual([['a.test', { id: 1, home: 'a.test' }]]);
    expect((await read('Shops\na.test', 'shops')).rows).toEqual([['a.test', ['a.test']]]);
  });

  it('keeps no password in its rows', async () => {
    for (const list of ['url,old\nhttp://me:secret@a.test/,https://me:secret@b.test/\nb.test,', '{"url": "me:secret@a.test"}']) {
      const { rows } = await read(list);
      expect(JSON.stringify(rows)).toMatch(/^(?!.*secret).*a\.test/);
    }
  });

  it.each(['', 'name,'])('comes in batches when it is long (%s)', async (before) => {
    const urls = Array.from({ length: 9000 }, (_, i) => `http://a.test/${i}`);
    const found = await read(`${urls.map((url) => before + url).join('\r\n')}\r\n${before}http://`);
    expect(found).toMatchObject({ urls, bad: [9001] });
    expect(found.batches).toBeGreaterThan(1);
  });

  it('reports several URLs in a line or a cell, rather than take the first or join them', async () => {
    expect(await read('http://a.test/,http://b.test/\n')).toMatchObject({ urls: [], bad: [1] });
    const list = 'http://c.test/?of=1|http://d.test/';
    expect(await read(`name,url\nShop,http://a.test/|http://b.test/\nList,${list}\n`)).toMatchObject({ urls: [list], bad: [2] });
  });

  it('takes a column of sites with gaps before a full one of profiles', async () => {
    const rows = ['a.test', '', 'c.test', '', ''].map((site, n) => `Shop ${n},${site},https://profiles.test/${n}`);
    expect(await read(`Name,Website,LinkedIn\n${rows.join('\n')}`)).toMatchObject({ urlColumn: 'Website' });
  });

  it('does not let an open quote take in the rows above the next one', async () => {
    await expect(read('name,url\nShop,a.test\n"Blog,b.test\nInn,c.test\n"Pub",d.test\n')).rejects.toThrow(/Row 3 .* never closed/);
    expect(await read('name,url\n"""Best"" shop\nin town, they say",a.test\n')).toMatchObject({ urls: ['https://a.test/'], bad: [] });
  });

  it('names what is wrong with a file that it cannot read', async () => {
    await expect(listed('no-such-file.txt')).rejects.toThrow('There is no file no-such-file.txt');
    await expect(listed(scratch())).rejects.toThrow(/is a folder/);
    await expect(read('PK\x03\x04')).rejects.toThrow(/Save it as CSV/);
    await expect(read(zlib.gzipSync(a).subarray(0, -9))).rejects.toThrow(/Cannot unpack/);
    await expect(read('name,url\nShop,a.test\n"Blog,b.test\n')).rejects.toThrow(/Row 3 .* never closed/);
  });
});

it('reads text in any encoding alike', async () => {
  for (const content of ['\ufeff€\r\n', Buffer.from('\ufeff€\r\n', 'utf16le'), Buffer.from([0x80, 13])]) {
    expect(await readText(scratchFile('text', content))).toBe('€\n');
  }
});
