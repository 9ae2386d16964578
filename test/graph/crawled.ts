import { onTestFinished } from 'vitest';
import { openCorpus } from '../../src/corpus/open.ts';
import { dragline } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { HURRY, serveWeb } from '../support/web.ts';

export const redirect = (location) => ({ status: 301, headers: { location } });

/** Crawls `site` as a.test. `open` gives a corpus that notes, in `read`, the path of each page that is read from the archive. */
export async function crawled(site, { flags = [], others = {} } = {}) {
  const web = await serveWeb({ 'a.test': site, ...others });
  const dir = scratch();
  await dragline('crawl', web.url('a.test'), '--dir', dir, '--dns', web.dns, ...HURRY, ...flags);
  const read = [];
  async function open() {
    const corpus = await openCorpus({ dir });
    onTestFinished(() => corpus.close());
    function content(page) {
      read.push(new URL(page.url).pathname);
      return corpus.content(page);
    }
    return { dir, archive: corpus.archive, store: corpus.store, content, warn: corpus.warn, close: () => corpus.close() };
  }
  const url = (path) => web.url('a.test', path);
  const pathOf = (address) => address.replace(url(''), '');
  return { web, dir, read, open, url, pathOf, refresh: () => dragline('crawl', '--dir', dir, '--refresh') };
}
