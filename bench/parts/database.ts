// What a page costs PostgreSQL once it holds ten million URLs.
import fs from 'node:fs';
import type http from 'node:http';
import postgres from 'postgres';
import { startPostgres } from '../../test/support/postgres.ts';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch } from '../support/process.ts';
import { madeUpPage, seededRandom } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type Web, withWeb } from '../support/web.ts';

const SITES = 1000;
const SETTINGS = '-c shared_buffers=4GB -c max_wal_size=16GB -c checkpoint_timeout=30min';

/** The CPU time of the server and of all its processes, those that have ended included. */
function cpuSecondsOf(data: string): number {
  const [pid] = fs.readFileSync(`${data}/postmaster.pid`, 'utf8').split('\n');
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const ticks = [pid, ...children].flatMap((one) => {
    const stat = fs.existsSync(`/proc/${one}`) ? fs.readFileSync(`/proc/${one}/stat`, 'utf8').split(') ')[1] : '';
    return stat.split(' ').slice(11, 15).map(Number);
  });
  return ticks.reduce((sum, count) => sum + count, 0) / 100;
}

/** Five new links, of which one goes to another site, and a menu of twenty. */
function pageOf(web: Web, serial: number): string {
  const random = seededRandom(serial);
  const fresh = Array.from({ length: 5 }, () => `/section/${Math.floor(random() * 2 ** 32).toString(16)}/article-${serial}`);
  const menu = Array.from({ length: 20 }, (_, item) => `/menu/${item}`);
  return madeUpPage(serial, [web.url(Math.floor(random() * SITES), fresh[0]), ...fresh.slice(1), ...menu]);
}

async function fill(sql: postgres.Sql, urls: number): Promise<void> {
  await sql`INSERT INTO dragline.urls (host, key, kind, state, lane, due, depth, tries, asked, replay)
    SELECT h.id, key, 'page', 'queued', 5, n, 3, 0, 0, 0
    FROM dragline.hosts h, LATERAL (SELECT n, '/section/' || left(md5(h.id || ' ' || n), 8) || '/stored-' || n AS key
      FROM generate_series(1, ${urls / SITES}::int) n ORDER BY 2) made`;
  await sql`UPDATE dragline.hosts SET queued = queued + ${urls / SITES}::int`;
  await sql`VACUUM ANALYZE`;
  await sql`CHECKPOINT`;
}

export default async function database({ quick }: BenchOptions): Promise<void> {
  const [urls, pages] = quick ? [100_000, 4000] : [10_000_000, 60_000];
  const server = await startPostgres({ settings: SETTINGS });
  const sql = postgres(server.url, { max: 1 });
  let [serial, served] = [0, undefined as Web | undefined];
  const serve = (_site: number, request: http.IncomingMessage, response: http.ServerResponse): void =>
    void response.end(served && !isHousekeeping(request) ? pageOf(served, ++serial) : '');
  const position = async (): Promise<number> => Number((await sql`SELECT pg_current_wal_lsn() - '0/0' AS bytes`)[0].bytes);
  try {
    await inScratch((dir) =>
      withWeb({ addresses: SITES, serve }, async (web) => {
        served = web;
        const flags = ['--db', server.url, '--archive', dir, ...web.flags, '--delay', '1s', '--no-sitemaps'];
        await launch(dragline('crawl', ...web.seeds(dir, SITES), ...flags, '--max-pages', SITES), dir).ended;
        await fill(sql, urls);
        const before = { serial, cpu: cpuSecondsOf(server.data), log: await position(), time: performance.now() };
        await launch(dragline('crawl', ...flags, '--max-pages', 'none', '--max-time', `${pages / SITES}s`), dir).ended;
        const fetched = serial - before.serial;
        const [{ size, rows }] = await sql`SELECT pg_total_relation_size('dragline.urls') AS size, count(*) AS rows FROM dragline.hosts`;
        printTable([
          {
            'URLs stored': urls + 5 * fetched,
            hosts: Number(rows),
            pages: fetched,
            'pages a second': (1000 * fetched) / (performance.now() - before.time),
            'database CPU ms a page': ((1000 * (cpuSecondsOf(server.data) - before.cpu)) / fetched).toFixed(3),
            'write-ahead bytes a page': ((await position()) - before.log) / fetched,
            'bytes a URL': Number(size) / (urls + 5 * fetched),
          },
        ]);
      }),
    );
  } finally {
    await sql.end();
    server.remove();
  }
}
