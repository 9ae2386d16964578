// Nodes that are each bound by their own connections, as they would be by their own machines.
import type http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { startPostgres } from '../../test/support/postgres.ts';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch, waitUntil } from '../support/process.ts';
import { madeUpPage, seededRandom } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type Web, withWeb } from '../support/web.ts';

const [SITES, CONNECTIONS, LATENCY] = [400, 10, 200];

interface Measured {
  rate: number;
  busiest: number;
  lockWaits: number;
}

/** With `zipf`, site n has 1/n of the first one's pages and of its incoming links. */
function pageOf(web: Web, site: number, request: http.IncomingMessage, zipf: boolean): string {
  const n = Number(request.url?.slice(1));
  const random = seededRandom(n * SITES + site);
  const sizeOf = (which: number): number => (zipf ? Math.ceil(20_000 / (which + 1)) : 1000);
  const other = (): number => (zipf ? Math.floor(SITES ** random()) - 1 : Math.floor(random() * SITES));
  const children = [1, 2, 3, 4].map((child) => 4 * n + child).filter((child) => child < sizeOf(site));
  const across = [other(), other()].map((to) => web.url(to, `/${1 + Math.floor(random() * (sizeOf(to) - 1))}`));
  return madeUpPage(n * SITES + site, [...children.map((child) => `/${child}`), ...across]);
}

async function run(db: string, nodes: number, zipf: boolean, seconds: number): Promise<Measured> {
  let sent = new Map<unknown, number>();
  let served: Web;
  const serve = (site: number, request: http.IncomingMessage, response: http.ServerResponse): void => {
    sent.set(request.headers['x-node'], (sent.get(request.headers['x-node']) ?? 0) + 1);
    setTimeout(() => response.end(isHousekeeping(request) ? '' : pageOf(served, site, request, zipf)), LATENCY);
  };
  return inScratch((dir) =>
    withWeb({ addresses: SITES, serve }, async (web) => {
      served = web;
      const place = ['--db', db, '--name', `nodes${nodes}${zipf}`, '--archive', dir];
      const flags = [...web.seeds(dir, SITES), ...web.flags, ...place, '--delay', 0, '--concurrency', CONNECTIONS];
      const running = Array.from({ length: nodes }, (_, node) => launch(dragline('crawl', ...flags, '--header', `X-Node: ${node}`), dir));
      const sql = postgres(db, { max: 1 });
      try {
        await waitUntil(() => sent.size === nodes, 'every node to fetch', 90);
        // Each host's first requests are for robots.txt, which would flatter the rate.
        await sleep(Math.max(6000, (SITES * LATENCY) / (nodes * CONNECTIONS)));
        sent = new Map();
        const began = performance.now();
        const waiting: number[] = [];
        while (performance.now() - began < seconds * 1000) {
          waiting.push((await sql`SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'`).length);
          await sleep(100);
        }
        const total = [...sent.values()].reduce((sum, count) => sum + count);
        const lockWaits = waiting.reduce((sum, count) => sum + count) / waiting.length / nodes;
        return { rate: (1000 * total) / (performance.now() - began), busiest: (Math.max(...sent.values()) * nodes) / total, lockWaits };
      } finally {
        for (const { child } of running) child.kill('SIGKILL');
        await Promise.all([sql.end(), ...running.map(({ ended }) => ended)]);
      }
    }),
  );
}

export default async function cluster({ quick }: BenchOptions): Promise<void> {
  const server = await startPostgres();
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const rows: Record<string, string | number>[] = [];
  try {
    for (const zipf of [false, true]) {
      let alone = 0;
      for (const nodes of quick ? [1, 2] : [1, 2, 4, 8]) {
        const { rate, busiest, lockWaits } = await run(server.url, nodes, zipf, quick ? 3 : 10);
        alone ||= rate;
        rows.push({
          hosts: zipf ? 'Zipf' : 'equal',
          nodes,
          'requests a second': rate,
          'of linear': percent(rate / alone / nodes),
          'busiest over the mean': percent(busiest - 1),
          "of a node's time in lock waits": percent(lockWaits),
        });
      }
    }
  } finally {
    server.remove();
  }
  printTable(rows);
}
