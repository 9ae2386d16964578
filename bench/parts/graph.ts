// The compressed graph: size and reading speed on cnr-2000, and the time and memory that a very large graph takes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { mix } from '../../src/base/hash.ts';
import { formatCount } from '../../src/base/units.ts';
import type { Graph } from '../../src/graph/graph.ts';
import { importedGraph, importGraph } from '../../src/graph/imported-graph.ts';
import { type BenchOptions, CASES } from '../support/options.ts';
import { dragline, inScratch, measure } from '../support/process.ts';
import { seededRandom } from '../support/random.ts';
import { printTable } from '../support/table.ts';

const CNR = path.join(CASES, 'webgraph');
const RANDOM_READS = 1_000_000;
const PAGES_ON_A_SITE = 500;

function checkEveryList(graph: Graph, file: string): void {
  const lists = [false, true].map(() => Array.from({ length: graph.stats.nodes }, (): number[] => []));
  const lines = zlib.gunzipSync(fs.readFileSync(file)).toString();
  for (const [, from, to] of lines.matchAll(/(\d+)\t(\d+)/g)) {
    lists[0][Number(from)].push(Number(to));
    lists[1][Number(to)].push(Number(from));
  }
  for (const [direction, expected] of lists.entries()) {
    for (const [node, list] of expected.entries()) assert.equal(graph.neighbours(node, direction === 1).join(), list.join());
  }
}

function microsecondsToRead(graph: Graph, incoming: boolean): string {
  const before = process.cpuUsage();
  for (let i = 0; i < RANDOM_READS; i++) graph.neighbours(mix(i) % graph.stats.nodes, incoming);
  const { user, system } = process.cpuUsage(before);
  return ((user + system) / RANDOM_READS).toFixed(2);
}

async function measureCnr(dir: string): Promise<void> {
  const file = path.join(CNR, 'cnr-2000.tsv.gz');
  if (!fs.existsSync(file)) return console.log(`cnr-2000 is left out: there is no ${file}. Set CASES to the folder that holds webgraph/.`);
  const graph = await importGraph(dir, file);
  checkEveryList(graph, file);
  const [published] = JSON.parse(fs.readFileSync(path.join(CNR, 'cases.json'), 'utf8'));
  const perLink = (bits: number): string => (bits / graph.stats.links).toFixed(3);
  console.log(`cnr-2000, ${formatCount(graph.stats.links)} links: every list was read back exactly, in both directions`);
  const row = (what: string, ours: string, theirs = ''): Record<string, string> => ({
    '': what,
    Dragline: ours,
    'WebGraph, as published': theirs,
  });
  printTable([
    row('bits a link, forward', perLink(graph.packed.forward.bits), String(published.bvgraph_bits_per_link)),
    row('bits a link, backward', perLink(graph.packed.backward.bits)),
    row('bits a link on disk, both with offsets', perLink(8 * fs.statSync(path.join(dir, 'index', 'arcs.graph')).size)),
    row('µs for a random list, forward', microsecondsToRead(graph, false)),
    row('µs for a random list, backward', microsecondsToRead(graph, true)),
  ]);
}

/** Sites in a scrambled order. A page has its site's menu, links within the site, and links to anywhere that favour popular pages. */
function* generatedArcs(sites: number): Generator<string> {
  const random = seededRandom(1);
  for (const site of Array.from({ length: sites }, (_, i) => i).sort((a, b) => mix(a) - mix(b))) {
    const home = site * PAGES_ON_A_SITE;
    let lines = '';
    for (let page = home; page < home + PAGES_ON_A_SITE; page++) {
      if (random() < 0.1) continue;
      for (let i = 0; i < 10; i++) lines += `${page}\t${home + 7 * i}\n`;
      for (let i = 0; i < 10; i++) lines += `${page}\t${home + Math.floor(random() * PAGES_ON_A_SITE)}\n`;
      for (let i = 0; i < 3; i++) lines += `${page}\t${Math.floor(random() ** 3 * sites * PAGES_ON_A_SITE)}\n`;
    }
    yield lines;
  }
}

async function measureLarge(dir: string, sites: number): Promise<void> {
  await fs.promises.writeFile(path.join(dir, 'arcs.tsv'), generatedArcs(sites));
  const rows: Record<string, string | number>[] = [];
  for (const args of [
    ['graph', '--arcs', 'arcs.tsv'],
    ['rank', '--limit', '1'],
  ]) {
    const { cpuSeconds, peakMiB } = await measure(dragline(...args, '--dir', dir), dir);
    rows.push({ command: args[0], 'CPU seconds': cpuSeconds, 'peak MiB': peakMiB });
  }
  const { nodes, links, bitsPerLink } = (await importedGraph(dir))?.stats ?? assert.fail('no graph was built');
  console.log(`\nA generated graph of ${formatCount(nodes)} nodes and ${formatCount(links)} links, at ${bitsPerLink} bits a link`);
  printTable(rows);
}

export default async function benchmarkGraph({ quick }: BenchOptions): Promise<void> {
  await inScratch(measureCnr);
  await inScratch((dir) => measureLarge(dir, quick ? 500 : 10_000));
}
