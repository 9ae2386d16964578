// Scores the parsers on public test sets: npm run conformance -- DIR [--failures]
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { printable, printLine, printRows, tell } from '../../src/cli/output.ts';
import type { Scorer } from './cases.ts';
import { encodings, robots, robotsReal, sitemaps, urlNormalizer, urls, warc } from './sets.ts';
import { htmlTokenizer } from './tokenizer.ts';

const SETS: Record<string, Scorer> = {
  urls,
  'url-normalizer': urlNormalizer,
  encodings,
  'html-tokenizer': htmlTokenizer,
  robots,
  'robots-real': robotsReal,
  sitemaps,
  warc,
};

const { values, positionals } = parseArgs({ allowPositionals: true, options: { failures: { type: 'boolean' } } });
// npm runs scripts from the package's root, and the folder was named from wherever the user is.
const root = path.resolve(process.env.INIT_CWD ?? '', positionals[0] ?? '');
const present = Object.keys(SETS).filter((name) => fs.existsSync(path.join(root, name)));

if (positionals.length !== 1 || present.length === 0) {
  tell(`Usage: npm run conformance -- DIR [--failures]\nDIR holds a folder for any of: ${Object.keys(SETS).join(', ')}.`);
  process.exit(2);
}

const rows = [];
for (const set of present) {
  const outcomes = SETS[set](path.join(root, set));
  const failures = outcomes.filter(({ passed }) => !passed);
  if (values.failures) for (const { name } of failures) await printLine(printable(`${set}: ${name}`));
  rows.push({ set, passed: outcomes.length - failures.length, cases: outcomes.length });
}
await printRows(rows, {});
