import { vi } from 'vitest';
import { dragline, draglineRows, launch } from './command.ts';
import { scratch } from './scratch.ts';
import { HURRY } from './web.ts';

/** The commands, bound to one crawl of a loopback web. `place` replaces the folder, for a crawl in a database. */
export function crawlOf(web, place = undefined) {
  const dir = scratch();
  const where = ['--dir', dir, ...(place ?? [])];
  const crawlArgs = (args) => ['crawl', ...where, '--dns', web.dns, ...HURRY, ...args];
  const pathOf = (url) => url.replace(/^https?:\/\/[^/]+/, '');
  return {
    dir,
    where,
    crawl: (...args) => dragline(...crawlArgs(args)),
    start: (...args) => launch(crawlArgs(args)),
    run: (...args) => dragline(...args, ...where),
    rows: (...args) => draglineRows(...args, ...where, '--json'),
    status: async () => (await draglineRows('status', ...where, '--json'))[0],
    why: async (url) => (await draglineRows('why', url, ...where, '--json'))[0],
    /** The exported pages, by path. */
    pages: async (...args) =>
      Object.fromEntries((await draglineRows('export', 'pages', ...where, ...args)).map((row) => [pathOf(row.url), row])),
  };
}

export function eventually(holds) {
  return vi.waitUntil(holds, { timeout: 40_000, interval: 20 });
}
