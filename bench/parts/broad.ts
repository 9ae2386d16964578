// A crawl of the open web in small: thousands of slow hosts, TLS, a new connection for each request, and the default politeness.
import { constants, crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { makeCertificate } from '../support/certificate.ts';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, measure } from '../support/process.ts';
import { seededRandom } from '../support/random.ts';
import { preface, realPages } from '../support/real-pages.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type WebPlan, withWeb } from '../support/web.ts';

const DELAY = 2000;
/** Timers may fire this much early. */
const TOLERANCE = 5;
/** At these latencies, so many requests at once make about a billion pages a month: the run shows what that rate costs. */
const HELD_BACK = ['--concurrency', '128'];
const GZIP_HEADER = gzipSync('').subarray(0, 10);

/** Gzips a captured page once, and then any preface in front of it, so that the server leaves the CPU to the crawler. */
function gzipper(html: string): (start: string) => Buffer {
  const page = Buffer.from(html, 'latin1');
  const deflated = deflateRawSync(page);
  return (start) => {
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(crc32(page, crc32(start)));
    trailer.writeUInt32LE(start.length + page.length, 4);
    return Buffer.concat([GZIP_HEADER, deflateRawSync(start, { level: 1, finishFlush: constants.Z_SYNC_FLUSH }), deflated, trailer]);
  };
}

async function crawlBroadly(addresses: number, seconds: number, flags: string[]): Promise<Record<string, string | number>> {
  const pages = realPages(20_000, 250_000).map(gzipper);
  const freeAt = new Float64Array(addresses);
  const served: number[] = [];
  let [requests, impolite, bytes] = [0, 0, 0];

  const serve: WebPlan['serve'] = (site, request, response) => {
    requests++;
    if (performance.now() < freeAt[site] - TOLERANCE) impolite++;
    freeAt[site] = Number.POSITIVE_INFINITY;
    const respond = (): void => {
      freeAt[site] = performance.now() + DELAY;
      response.setHeader('connection', 'close');
      if (isHousekeeping(request)) return void response.end();
      const n = Number(request.url?.slice(1));
      const links = [1, 2, 3, 4].map((child) => `https://${request.headers.host}/${4 * n + child}`);
      const body = pages[(site + n) % pages.length](preface(n * addresses + site, links));
      served.push(performance.now());
      bytes += body.readUInt32LE(body.length - 4);
      response.setHeader('content-encoding', 'gzip').end(body);
    };
    setTimeout(respond, 50 + 450 * seededRandom(site)());
  };

  const cost = await inScratch((dir) =>
    withWeb({ addresses, tls: makeCertificate(dir, 'DNS:*.bench.test'), serve }, (web) =>
      measure(dragline('crawl', ...web.seeds(dir, addresses), ...web.flags, ...flags, '--max-time', `${seconds}s`), dir),
    ),
  );

  // Every host is first asked for robots.txt and a sitemap, which a long crawl would not notice.
  const half = seconds / 2;
  const lastHalf = served.filter((time) => time > served[served.length - 1] - half * 1000).length;
  return {
    flags: flags.join(' ') || 'none',
    addresses,
    requests,
    pages: served.length,
    'mean KB': bytes / served.length / 1000,
    'pages a second': served.length / cost.seconds,
    'in the last half': lastHalf / half,
    'cores used': (cost.cpuSeconds / cost.seconds).toFixed(2),
    'pages a CPU-second': served.length / cost.cpuSeconds,
    'peak MiB': cost.peakMiB,
    impolite,
  };
}

export default async function broad({ quick }: BenchOptions): Promise<void> {
  const [addresses, seconds] = quick ? [200, 10] : [5000, 120];
  const rows = [];
  for (const flags of [[], HELD_BACK]) rows.push(await crawlBroadly(addresses, seconds, flags));
  printTable(rows);
}
