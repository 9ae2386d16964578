import fs from 'node:fs';
import path from 'node:path';
import { openCorpus } from '../../src/corpus/open.ts';
import { exportCrawl } from '../../src/export/index.ts';
import { dragline } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { HURRY, serveWeb } from '../support/web.ts';

export const typed = (type, body, headers = {}) => ({ body, headers: { 'content-type': type, ...headers } });

export function filesIn(dir) {
  // Some releases of Node follow symbolic links in a recursive listing.
  const within = (entry) => filesIn(path.join(dir, entry.name)).map((name) => path.join(entry.name, name));
  const entries = fs.readdirSync(dir, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? within(entry) : entry.isFile() ? [entry.name] : [])).sort();
}

/** Crawls `site` as a.test. `exported` then runs an export in this process, by default into a new place. */
export async function crawled(site, ...flags) {
  const web = await serveWeb({ 'a.test': site });
  const dir = scratch();
  const crawl = (...more) => dragline('crawl', web.url('a.test'), '--dir', dir, '--dns', web.dns, ...HURRY, ...flags, ...more);
  await crawl();

  async function exported(what, { name = 'out', out = path.join(scratch(), name), ...options } = {}) {
    const corpus = await openCorpus({ dir });
    const [warnings, told] = [[], []];
    try {
      const result = await exportCrawl(
        corpus,
        { what, out, ...options },
        { warn: (text) => warnings.push(text), tell: (text) => told.push(text) },
      );
      const read = (file = '') => fs.readFileSync(path.join(out, file), 'utf8');
      const rows = () => JSON.parse(`[${read().trim().replaceAll('\n', ',')}]`);
      return { ...result, out, warnings, told, read, rows };
    } finally {
      await corpus.close();
    }
  }
  return { dir, crawl, exported, url: (at = '/') => web.url('a.test', at), host: `a.test_${web.port}` };
}
