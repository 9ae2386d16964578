// The files under examples/, run as a user would run them, on the sample site.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { serveSampleSite } from '../examples/site/serve.ts';
import { builtFile } from '../src/base/built.ts';
import { connectAgent } from './support/agent.ts';
import { havePostgres, startPostgres } from './support/postgres.ts';
import { scratch } from './support/scratch.ts';
import { haveOpenpyxl, readWorkbook } from './support/workbook.ts';

const site = await serveSampleSite();
afterAll(site.close);

async function example(name, start, env = {}, cwd = scratch()) {
  const bin = scratch();
  fs.writeFileSync(path.join(bin, 'dragline'), `#!/bin/sh\nexec "${process.execPath}" "${builtFile('dragline.js')}" "$@"\n`, {
    mode: 0o755,
  });
  const options = { cwd, env: { ...process.env, ...env, PATH: `${bin}:${process.env.PATH}` } };
  const ended = await promisify(execFile)(path.resolve('examples', name), [site.url + start, '--delay', '0'], options).catch(
    (error) => error,
  );
  return { code: ended.code ?? 0, stdout: ended.stdout, stderr: ended.stderr, cwd };
}

it('turns a manual into Markdown', async () => {
  const { cwd } = await example('manual-to-markdown.sh', 'manual/');
  const files = fs.readdirSync(path.join(cwd, 'manual'), { recursive: true }).filter((name) => name.endsWith('.md'));
  expect(files).toHaveLength(9);
  const bowline = fs.readFileSync(
    path.join(
      cwd,
      'manual',
      files.find((name) => name.includes('bowline')),
    ),
    'utf8',
  );
  expect(bowline).toMatch(/## Tying the bowline\n\n1\. Form a small loop/);
  expect(bowline).not.toContain('Basket');
});

it('turns a shop into CSV with a learnt schema', async () => {
  const { cwd, code, stderr } = await example('shop-to-csv.sh', 'shop/');
  expect(code, stderr).toBe(0);
  const lines = fs.readFileSync(path.join(cwd, 'products.csv'), 'utf8').trim().split(/\r?\n/);
  expect(lines).toHaveLength(25);
  expect(lines).toContain(`${site.url}shop/item/nylon-rope-6-mm,Nylon rope 6 mm,$17.40,NYLON-6`);
});

it.skipIf(!haveOpenpyxl())('turns a shop into a workbook, with a row for each variant', async () => {
  const { cwd, code, stderr } = await example('shop-to-workbook.sh', 'shop/');
  expect(code, stderr).toBe(0);
  const [heading, ...rows] = readWorkbook(path.join(cwd, 'products.xlsx'))[0].map((row) => row.map(([, value]) => value));
  expect(heading.join()).toBe('url,name,price,currency,sku,gtin,brand,image,images,rating,availability,variant');
  expect(rows).toHaveLength(48);
  const [url, name] = [`${site.url}shop/item/hemp-rope-10-mm`, 'Hemp rope 10 mm'];
  expect(rows).toContainEqual([url, name, 91.2, 'USD', 'HEMP-10-50', '0200000000110', null, null, null, null, 'InStock', '50 m']);
});

it('gives an agent a manual', async () => {
  const { cwd, stdout, stderr, code } = await example('manual-for-an-agent.sh', 'manual/');
  expect(code, stderr).toBe(0);
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  expect(read('manual/llms.txt')).toMatch(/^# Ropewalk\n[\s\S]*^- \[Bowline\]\(.*bowline\.md\): A fixed loop/m);
  expect(read('chunks.jsonl')).toContain('"headings":["Bowline","Tying the bowline"]');
  const { call } = await connectAgent(...JSON.parse(stdout).mcpServers.manual.args);
  expect(await call('search', { query: 'fender' })).toContain(`${site.url}manual/clove-hitch`);
});

it('makes a directory from a list of sites', async () => {
  const { cwd, code, stderr } = await example('directory.sh', '');
  expect(code, stderr).toBe(0);
  const found = 'Ropewalk,01632 960001,"5 Mill Lane, Bath, BA1 1AA","{""monday"":[{""opens"":""09:00"",""closes"":""17:00""}]';
  const lines = fs.readFileSync(path.join(cwd, 'directory.csv'), 'utf8').trim().split(/\r?\n/);
  expect(lines.slice(1)).toEqual([expect.stringContaining(`R1,${found}`), expect.stringContaining(`R2,${found}`), 'R3,,,,']);
});

it('reports the broken link', async () => {
  expect(await example('broken-links.sh', '')).toMatchObject({ code: 1, stdout: expect.stringContaining(`${site.url}history`) });
});

it('prints every price at first, and then none that is as it was', async () => {
  const { cwd, stdout } = await example('price-monitor.sh', 'shop/');
  expect(stdout).toContain(`{"url":"${site.url}shop/item/hemp-rope-10-mm","change":"new","field":"product.price","old":null,"new":38,`);
  expect(await example('price-monitor.sh', 'shop/', {}, cwd)).toMatchObject({ code: 0, stdout: '' });
});

it.skipIf(!havePostgres())('crawls on two nodes', async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  expect(await example('two-nodes.sh', '', { DRAGLINE_DB: server.url })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/fetched +37/),
  });
});

it('prints prices through the library', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/prices.ts', `${site.url}shop/`, '0']);
  expect(stdout.trim().split('\n')).toHaveLength(24);
  expect(stdout).toContain('Hemp rope 10 mm\t38\n');
});
