// `npm start` crawls the sample site. With arguments, it is the command itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { serveSampleSite } from '../examples/site/serve.ts';

const DEMO = 'demo-crawl';

async function dragline(args: string[]): Promise<number> {
  const child = spawn(process.execPath, ['dist/dragline.js', ...args], { stdio: 'inherit' });
  // A terminal sends Ctrl-C to the command too, and a second one would make it leave at once.
  process.on('SIGINT', () => {}).on('SIGTERM', () => child.kill('SIGTERM'));
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

async function demonstrate(): Promise<number> {
  const site = await serveSampleSite();
  fs.rmSync(DEMO, { recursive: true, force: true });
  const code = await dragline(['crawl', site.url, '--dir', DEMO, '--delay', '0']);
  site.close();
  if (code !== 0) return code;
  console.error(`
That was the sample site. In this checkout, "npm start --" stands for "dragline":
  npm start -- search loop --dir ${DEMO}
  npm start -- report --dir ${DEMO}
  npm start -- serve --dir ${DEMO}
  npm start -- crawl https://example.org/`);
  return 0;
}

process.exitCode = await (process.argv.length > 2 ? dragline(process.argv.slice(2)) : demonstrate());
