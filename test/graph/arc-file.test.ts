import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { importedGraph, importGraph } from '../../src/graph/imported-graph.ts';
import { dragline, draglineRows, launch } from '../support/command.ts';
import { scratch, scratchFile } from '../support/scratch.ts';

const imported = (content) => importGraph(scratch(), scratchFile('arcs.tsv', content));

describe('a file of arcs', () => {
  const clean = 'b\té\nb\ta\na\tb\nb\tb\nb\ta\n';

  const savedAs = {
    clean,
    gzipped: zlib.gzipSync(clean),
    'UTF-16 with CRLF': Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'comments, a header and blank lines': `# links\n\nfrom\tto\n${clean}\n\t\n`,
    'spaces and no last line end': clean.replaceAll('\t', '  ').trim(),
    'quotes and more columns': clean.replace(/(.)\t(.)/g, '"$1"\t"$2"\ttext'),
  };

  it.each(Object.keys(savedAs))('is read the same when saved as: %s', async (form) => {
    const graph = await imported(savedAs[form]);
    expect(graph.stats).toMatchObject({ nodes: 3, links: 4 });
    expect([graph.links('b'), graph.links('é', { incoming: true })]).toEqual([['a', 'b', 'é'], ['b']]);
  });

  it('takes whole numbers for node numbers, with the gaps between them', async () => {
    const graph = await imported('10\t2\n10\t9\n');
    expect([graph.stats.nodes, graph.links('10'), graph.links('5'), graph.nodeOf('11')]).toEqual([11, ['2', '9'], [], null]);
  });

  it('takes numbers for names when they are sparse, padded or among other names', async () => {
    for (const other of ['900000000', '18446744073709551616', '007', 'x']) {
      const graph = await imported(`1\t2\n2\t${other}\n1\t1\n`);
      expect([graph.stats.nodes, graph.links('1'), graph.links('2')]).toEqual([3, ['1', '2'], [other]]);
    }
  });

  it('names a bad line, and keeps the graph that was there', async () => {
    const dir = scratch();
    await importGraph(dir, scratchFile('good', clean));
    await expect(importGraph(dir, scratchFile('bad', '1\t2\n\n3\n'))).rejects.toThrow(/Line 3 of .*bad/);
    await expect(importGraph(dir, scratchFile('empty', ''))).rejects.toThrow(/no links/);
    expect((await importedGraph(dir)).stats.links).toBe(4);
  });

  it('refuses a damaged graph', async () => {
    const dir = scratch();
    await importGraph(dir, scratchFile('good', clean));
    const file = path.join(dir, 'index', 'arcs.graph');
    fs.writeFileSync(file, fs.readFileSync(file).fill(0, 100, 110));
    await expect(importedGraph(dir)).rejects.toThrow(/damaged/);
  });

  it('is queried and ranked by the commands in a folder with no crawl, and ranked again when it is replaced', async () => {
    const flags = ['--dir', path.join(scratch(), 'new'), '--json'];
    const built = await launch(['graph', '--arcs', '-', ...flags], { input: '0\t1\n2\t1\n' }).ended;
    expect(JSON.parse(built.stdout)).toMatchObject({ nodes: 3, links: 2 });
    expect(await draglineRows('links', 1, '--in', ...flags)).toEqual([{ url: '0' }, { url: '2' }]);
    expect(await draglineRows('rank', '--limit', 1, ...flags)).toEqual([{ url: '1', rank: expect.closeTo(2.7 / 4.7, 8) }]);
    await dragline('graph', '--arcs', scratchFile('ring', 'a\tb\nb\ta\n'), ...flags);
    expect((await draglineRows('rank', ...flags)).map((row) => row.rank)).toEqual([0.5, 0.5]);
  });
});
