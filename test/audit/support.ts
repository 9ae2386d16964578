import { afterAll, beforeAll } from 'vitest';
import { launch } from '../support/command.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { words } from '../support/web.ts';

export const redirect = (location) => ({ status: 301, headers: { location } });

/** A page on which an audit finds nothing but what `body` and `head` bring. */
export function sound(name, body = '', head = '') {
  return `<!doctype html><title>${name}</title><meta name="description" content="About ${name}">${head}<h1>${name}</h1><p>${words(name)}</p>${body}`;
}

export const linksTo = (...hrefs) => hrefs.map((href) => `<a href="${href}">more</a>`).join(' ');

export function sitemapOf(paths) {
  return ({ headers }) => ({
    headers: { 'content-type': 'application/xml' },
    body: `<urlset>${paths.map((path) => `<url><loc>http://${headers.host}${path}</loc></url>`).join('')}</urlset>`,
  });
}

/** Runs a command whose exit code is part of its answer. With `--json`, `rows` has its lines, the site's own origin cut from them. */
export async function attempt(web, ...args) {
  const result = await launch(args).ended;
  const lines = args.includes('--json') ? result.stdout.replaceAll(web.url('a.test', ''), '').split('\n').filter(Boolean) : [];
  return { ...result, rows: lines.map((line) => JSON.parse(line)) };
}

/** For `it.each`: each store's name, and what gives the flags of a new crawl in it. */
export function bothStores() {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  let crawls = 0;
  if (!havePostgres()) return [['SQLite', () => []]];
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.remove());
  return [
    ['SQLite', () => []],
    ['PostgreSQL', () => ['--db', server.url, '--name', `crawl${++crawls}`]],
  ];
}
