// The examples in the docs, compiled as a user's project would compile them: against the built package.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from './support/scratch.ts';

/** What the types must refuse. An expected error that does not come is an error. */
const MISUSE = `import { crawl, open, type Business, type Match, type PageMeta, type Product, type StructuredData } from 'dragline';
for await (const page of crawl<{ n: number }>('https://example.org/', { plugins: [{ page: (one) => one.data?.n }] })) {
  const found: [Product | null, Business | null, PageMeta, StructuredData, Match[]] =
    [await page.product(), await page.business(), await page.meta(), await page.structured(), await page.select('a')];
  // @ts-expect-error
  page.follow('/', { data: { n: '1' } });
  // @ts-expect-error
  (await page.records<{ a: 1 }>({ fields: {} }))[0].b;
  // @ts-expect-error
  (await page.product())?.cost;
}
// @ts-expect-error
(await open()).export('mirror', { schema: 'a.json' });`;

it('compiles every TypeScript example, and the JavaScript that names its types', () => {
  const project = scratch();
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(path.resolve('.'), path.join(project, 'node_modules/dragline'));
  fs.symlinkSync(path.resolve('node_modules/@types'), path.join(project, 'node_modules/@types'));
  const files = { 'misuse.mts': MISUSE };
  const pages = fs.readdirSync('docs').filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    const text = fs.readFileSync(page, 'utf8');
    for (const { 1: language, 2: code, index } of text.matchAll(/^```(ts|typescript|js)\n(.*?)^```/gms)) {
      if (language === 'js' && !code.includes("'dragline'")) continue;
      // The blank lines make an error name its line in the page.
      const line = text.slice(0, index).split('\n').length;
      files[`${path.basename(page)}-${line}.${language === 'js' ? 'mjs' : 'mts'}`] = '\n'.repeat(line) + code;
    }
  }
  expect(Object.keys(files).length).toBeGreaterThan(5);
  for (const [name, code] of Object.entries(files)) fs.writeFileSync(path.join(project, name), code);
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    lib: ['es2023'],
    types: ['node'],
    checkJs: true,
    noEmit: true,
  };
  fs.writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: Object.keys(files) }));
  const { status, stdout, stderr } = spawnSync(path.resolve('node_modules/.bin/tsc'), ['-p', project], { encoding: 'utf8' });
  expect([stdout, stderr, status]).toEqual(['', '', 0]);
});
