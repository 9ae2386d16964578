// Makes the compressed graph of a crawl. Its nodes are the pages and all that they link to, with each redirect merged into its target.

import type { IndexDatabase } from '../corpus/indexes/database.ts';
import { forEachPaced } from '../corpus/indexes/pace.ts';
import { ArcSorter } from './compressed/arc-sorter.ts';
import { compressArcs } from './compressed/compress.ts';
import { IntList } from './compressed/int-list.ts';
import { NameWriter, type PackedNames } from './compressed/names.ts';
import { GRAPH_VERSION, type PackedGraph } from './graph.ts';
import type { LinkTable } from './link-table.ts';

const LONGEST_REDIRECT_CHAIN = 30;
const ANCHORS_AT_ONCE = 10_000;
const NO_NODE = -1;

/** The caller holds the table's lock, so that it stays as it is throughout. */
export async function graphFromLinks({ database, stamp }: LinkTable, scratch: string): Promise<PackedGraph> {
  const ends = await followRedirects(database);
  const inGraph = new Uint8Array(ends.length);
  const targets = new Int32Array(database.idLimit('anchors'));
  await forEachPaced(anchorsInUse(database), ([id, target]) => {
    targets[id] = target;
    inGraph[ends[target]] = 1;
  });
  const pages = 'SELECT id AS position FROM pages WHERE id > ? AND is_page ORDER BY id';
  await forEachPaced(database.walk<{ position: number }>(pages, 0), ({ position }) => {
    inGraph[ends[position]] = 1;
  });

  const { names, nodes } = await numberInOrder(database, inGraph);
  const nodeOf = (id: number): number => nodes[ends[id]];
  const arcs = new ArcSorter(scratch);
  const lists = 'SELECT id AS position, anchors FROM pages WHERE id > ? ORDER BY id';
  await forEachPaced(database.walk<{ position: number; anchors: string }>(lists, 0), ({ position, anchors }) => {
    for (const anchor of JSON.parse(anchors) as number[]) arcs.add(nodeOf(position), nodeOf(targets[anchor]));
  });
  const aliases = await packAliases(database, nodeOf);
  return { version: GRAPH_VERSION, stamp, names, aliases, ...(await compressArcs(names.count, arcs, new ArcSorter(scratch))) };
}

/** They are many, and cross from SQLite several times faster as JSON than as rows. */
function* anchorsInUse(database: IndexDatabase): Generator<[id: number, target: number]> {
  const query = 'SELECT json_group_array(json_array(id, target)) AS anchors FROM anchors WHERE id >= ? AND id < ? AND uses > 0';
  for (let from = 0, limit = database.idLimit('anchors'); from < limit; from += ANCHORS_AT_ONCE) {
    yield* JSON.parse(database.rows<{ anchors: string }>(query, from, from + ANCHORS_AT_ONCE)[0].anchors);
  }
}

/** For each URL, the one at which its redirects end. A URL whose redirects go round in a circle stands for itself. */
async function followRedirects(database: IndexDatabase): Promise<Int32Array> {
  const next = new Int32Array(database.idLimit('urls'));
  const redirects = 'SELECT id AS position, redirect FROM pages WHERE id > ? AND redirect IS NOT NULL ORDER BY id';
  await forEachPaced(database.walk<{ position: number; redirect: number }>(redirects, 0), ({ position, redirect }) => {
    next[position] = redirect;
  });
  return next.map((_, id) => {
    let end = id;
    for (let hops = 0; next[end] !== 0 && hops < LONGEST_REDIRECT_CHAIN; hops++) end = next[end];
    return next[end] === 0 ? end : id;
  });
}

/** Sorted URLs put similar pages side by side, which is what makes their lists compress. */
async function numberInOrder(database: IndexDatabase, inGraph: Uint8Array): Promise<{ names: PackedNames; nodes: Int32Array }> {
  const names = new NameWriter();
  const nodes = new Int32Array(inGraph.length).fill(NO_NODE);
  const urls = 'SELECT url AS position, id FROM urls WHERE url > ? ORDER BY url';
  await forEachPaced(database.walk<{ position: string; id: number }>(urls, ''), ({ position, id }) => {
    if (!inGraph[id]) return;
    nodes[id] = names.count;
    names.add(position);
  });
  return { names: names.finish(), nodes };
}

async function packAliases(database: IndexDatabase, nodeOf: (id: number) => number): Promise<PackedGraph['aliases']> {
  const keys = new NameWriter();
  const nodes = new IntList();
  const aliases = `SELECT key AS position, id FROM urls LEFT JOIN pages USING (id)
    WHERE key > ? AND (key <> url OR redirect IS NOT NULL) ORDER BY key`;
  await forEachPaced(database.walk<{ position: string; id: number }>(aliases, ''), ({ position, id }) => {
    if (nodeOf(id) === NO_NODE) return;
    keys.add(position);
    nodes.push(nodeOf(id));
  });
  return { keys: keys.finish(), nodes: nodes.view().slice() };
}
