// What it costs to turn pages into data, beside mdream and defuddle on the same pages. Each figure is of a whole process, start-up included.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type Converter, converterCommand } from '../peers/converters.ts';
import { crawlFromNginx } from '../support/nginx.ts';
import { type BenchOptions, CASES } from '../support/options.ts';
import { type Cost, dragline, inScratch, launch, measure } from '../support/process.ts';
import { median, printTable } from '../support/table.ts';
import { linkManuals } from '../support/two-manuals.ts';

/** defuddle would take minutes, so it gets every tenth page, once. */
const SAMPLED_ONE_IN = 10;

type Row = Record<string, string | number>;

/** Some pages, and the commands that turn them into data. */
interface Race {
  files: string[];
  commands: Record<string, string[]>;
}

/** Every run starts with no files and no index. */
function measureAfresh(command: string[], dir: string): Promise<Cost> {
  for (const made of ['out', 'crawl/index']) fs.rmSync(path.join(dir, made), { recursive: true, force: true });
  return measure(command, dir);
}

async function manualsRace(dir: string, quick: boolean): Promise<Race> {
  const root = path.join(dir, 'site');
  linkManuals(root, quick);
  const flags = ['--dir', `${dir}/crawl`, '--delay', 0, '--connections', 8, ...(quick ? ['--max-pages', 200] : [])];
  await crawlFromNginx({ root }, (url) => dragline('crawl', url, ...flags));
  const listed = await launch(dragline('export', 'pages', '--fields', 'url,status,contentType'), dir).ended;
  const pages = listed.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  const urls = pages.filter(({ status, contentType }) => status === 200 && contentType === 'text/html').map(({ url }) => new URL(url));
  return {
    files: urls.map(({ pathname }) => path.join(root, decodeURIComponent(pathname).replace(/\/$/, '/index.html'))),
    commands: { 'export markdown': dragline('export', 'markdown', '--out', 'out'), 'the first search': dragline('search', 'vacuum') },
  };
}

/** Plain copies of a data set's pages. */
function savedPages(set: string, dir: string, quick: boolean): string[] {
  const folder = path.resolve(CASES, set, 'pages');
  if (!fs.existsSync(folder)) throw new Error(`${folder} is missing: set CASES to the folder of the public data sets`);
  const names = fs.readdirSync(folder).slice(0, quick ? 50 : undefined);
  return names.map((name) => {
    const copy = path.join(dir, `${set}-${path.basename(name, '.gz')}`);
    fs.writeFileSync(copy, gunzipSync(fs.readFileSync(path.join(folder, name))));
    return copy;
  });
}

async function runRace({ files, commands }: Race, dir: string, rounds: number): Promise<Row[]> {
  const rateOf = async (command: string[], pages = files): Promise<number> => pages.length / (await measureAfresh(command, dir)).cpuSeconds;
  const rateOfPeer = (converter: Converter, pages = files): Promise<number> => {
    fs.writeFileSync(`${dir}/files.json`, JSON.stringify(pages));
    return rateOf(converterCommand(converter, 'files.json', 'out'), pages);
  };
  const rates = new Map(['rust', ...Object.keys(commands)].map((name) => [name, [] as number[]]));
  // Each round runs everyone once, so that a machine that slows down slows them all.
  for (let round = 0; round < rounds; round++) {
    for (const [name, list] of rates) list.push(await (name === 'rust' ? rateOfPeer(name) : rateOf(commands[name])));
  }
  const js = await rateOfPeer('js');
  const sample = files.toSorted().filter((_, i) => i % SAMPLED_ONE_IN === 0);
  const defuddle = await rateOfPeer('defuddle', sample);
  const [[, rust], ...ours] = rates;
  return ours.map(([name, own]) => ({
    'pages a CPU-second': name,
    pages: files.length,
    dragline: median(own),
    'mdream, Rust': median(rust),
    'mdream, JavaScript': js,
    defuddle: defuddle.toFixed(1),
    'share of Rust': median(own.map((rate, round) => rate / rust[round])).toFixed(2),
  }));
}

async function productRow(name: string, files: string[], dir: string): Promise<Row> {
  const rateOf = async (field: string): Promise<number> =>
    files.length / (await measure(dragline('extract', '--fields', field, ...files), dir)).cpuSeconds;
  return { 'pages a CPU-second': name, pages: files.length, product: await rateOf('product'), 'title alone': await rateOf('title') };
}

export default function markdown({ quick }: BenchOptions): Promise<void> {
  const rounds = quick ? 1 : 3;
  return inScratch(async (dir) => {
    const manuals = await manualsRace(dir, quick);
    const web = savedPages('languages', dir, quick);
    const singlePages = { files: web, commands: { 'extract --fields markdown': dragline('extract', '--fields', 'markdown', ...web) } };
    printTable([...(await runRace(manuals, dir, rounds)), ...(await runRace(singlePages, dir, rounds))]);
    console.log(
      `Medians of ${rounds}; a share is paired by round. The slower peers ran once, defuddle on one page in ${SAMPLED_ONE_IN}.\n`,
    );
    printTable([await productRow('product pages', savedPages('products', dir, quick), dir), await productRow('the open web', web, dir)]);
  });
}
