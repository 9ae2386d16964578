// Crawlee at its fastest: Cheerio, a queue in memory, no sessions, and no slow start. Each page is saved.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const [installed, seed] = process.argv.slice(2);
const { CheerioCrawler, Configuration, LogLevel, log } = createRequire(`${installed}/`)('@crawlee/cheerio');

log.setLevel(LogLevel.OFF);
const saved = fs.openSync('pages', 'w');
const crawler = new CheerioCrawler(
  {
    minConcurrency: 16,
    maxConcurrency: 16,
    maxRequestRetries: 0,
    useSessionPool: false,
    persistCookiesPerSession: false,
    async requestHandler({ body, enqueueLinks }) {
      fs.writeSync(saved, body);
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([seed]);
// Its timers may keep the process alive.
process.exit(0);
