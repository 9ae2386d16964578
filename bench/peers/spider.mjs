// spider-rs through its Node binding, kept to the seed's origin. Each page is saved.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const [installed, seed] = process.argv.slice(2);
const { Website } = createRequire(`${installed}/`)('@spider-rs/spider-rs');

const saved = fs.openSync('pages', 'w');
const website = new Website(seed)
  .withWhitelistUrl([new URL(seed).origin])
  .withDelay(0)
  .build();
await website.crawl((_error, page) => fs.writeSync(saved, page.content));
process.exit(0);
