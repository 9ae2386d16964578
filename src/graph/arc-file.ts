// Graphs that come from a file of `from TAB to` lines, not from a crawl.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { IndexDatabase } from '../corpus/indexes/database.ts';
import { Numbering } from '../corpus/indexes/numbering.ts';
import { inputName, streamText } from '../corpus/text-file.ts';
import { ArcSorter } from './compressed/arc-sorter.ts';
import { compressArcs } from './compressed/compress.ts';
import { MOST_NODES } from './compressed/list-format.ts';
import { NameWriter, type PackedNames } from './compressed/names.ts';
import { asNodeNumber, GRAPH_VERSION, type PackedGraph } from './graph.ts';

const HEADER = /^(from|source|src)[ _]?(url|node|id)?\t(to|target|destination|dst)[ _]?(url|node|id)?$/i;
const LONGEST_NAME = 65_536;
const NAMES_IN_A_BATCH = 20_000;
/** Beyond this many nodes, numbers that leave most nodes unused are identifiers, and are taken as names. */
const FEW_NODES = 10_000_000;
const MOST_NODES_AN_ARC = 10;

function cleaned(field: string): string {
  const name = field.trim();
  return name.length > 1 && name[0] === '"' && name.endsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;
}

/** The two ends on a line. Further columns are ignored, and spaces will do where there is no tab. */
function endsOf(line: string): string[] {
  const tab = line.indexOf('\t');
  if (tab < 0) {
    const fields = line.trim().split(/ +/);
    return fields.length === 2 ? fields.map(cleaned) : [];
  }
  const next = line.indexOf('\t', tab + 1);
  return [cleaned(line.slice(0, tab)), cleaned(line.slice(tab + 1, next < 0 ? line.length : next))];
}

async function readArcs(file: string, add: (from: string, to: string) => void): Promise<void> {
  let number = 0;
  let first = true;
  for await (const text of streamText(file)) {
    const lines = text.split('\n');
    if (text.endsWith('\n')) lines.pop();
    const binary = text.includes('\0');
    for (const line of lines) {
      number++;
      if (line[0] === '#' || line.trim() === '') continue;
      const [from, to] = endsOf(line);
      if (!from || !to || from.length > LONGEST_NAME || to.length > LONGEST_NAME || (binary && line.includes('\0'))) {
        throw new UsageError(`Line ${number} of ${inputName(file)} is not two names with a tab between them: "${line.slice(0, 80)}".`);
      }
      if (!(first && HEADER.test(`${from}\t${to}`))) add(from, to);
      first = false;
    }
  }
  if (first) throw new UsageError(`There are no links in ${inputName(file)}. Each line should be two names with a tab between them.`);
}

/** Arcs between names. Names are numbered as they come, on disk, and numbered again in sorted order at the end. */
class NamedArcs {
  private readonly numbering: Numbering;
  private readonly arcs: ArcSorter;
  private pending: string[][] = [];

  constructor(
    private readonly database: IndexDatabase,
    private readonly scratch: string,
  ) {
    this.numbering = new Numbering(database, 'names', ['name']);
    this.arcs = new ArcSorter(scratch);
  }

  add(from: string, to: string): void {
    if (this.pending.push([from], [to]) >= NAMES_IN_A_BATCH) this.flush();
  }

  finish(): { names: PackedNames; arcs: ArcSorter } {
    this.flush();
    const names = new NameWriter();
    const nodes = new Int32Array(this.database.idLimit('names'));
    const inOrder = 'SELECT name AS position, id FROM names WHERE name > ? ORDER BY name';
    for (const { position, id } of this.database.walk<{ position: string; id: number }>(inOrder, '')) {
      nodes[id] = names.count;
      names.add(position);
    }
    const arcs = new ArcSorter(this.scratch);
    for (const [source, targets] of this.arcs.drain()) for (const target of targets.view()) arcs.add(nodes[source], nodes[target]);
    return { names: names.finish(), arcs };
  }

  private flush(): void {
    const ids = this.database.transaction(() => this.numbering.numbers(this.pending));
    for (let i = 0; i < ids.length; i += 2) this.arcs.add(ids[i], ids[i + 1]);
    this.pending = [];
  }
}

/** If all names are whole numbers, they are the node numbers. */
export async function graphFromArcFile(file: string, scratch: string): Promise<PackedGraph> {
  const schema = 'CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)';
  const database = await IndexDatabase.open(path.join(scratch, 'names.db'), 'names', schema);
  try {
    const named = new NamedArcs(database, scratch);
    const numbered = new ArcSorter(scratch);
    let [count, nodes, allNumbers] = [0, 0, true];
    await readArcs(file, (from, to) => {
      const source = allNumbers ? asNodeNumber(from) : null;
      const target = allNumbers ? asNodeNumber(to) : null;
      if (source === null || target === null) {
        allNumbers = false;
        named.add(from, to);
        return;
      }
      numbered.add(source, target);
      nodes = Math.max(nodes, source + 1, target + 1);
      count++;
    });

    const pack = async (size: number, arcs: ArcSorter, names: PackedNames | null): Promise<PackedGraph> => {
      const lists = await compressArcs(size, arcs, new ArcSorter(scratch));
      return { version: GRAPH_VERSION, stamp: randomUUID(), names, aliases: null, ...lists };
    };
    if (allNumbers && nodes <= Math.min(MOST_NODES, Math.max(FEW_NODES, MOST_NODES_AN_ARC * count)))
      return await pack(nodes, numbered, null);
    for (const [source, targets] of numbered.drain()) for (const target of targets.view()) named.add(String(source), String(target));
    const { names, arcs } = named.finish();
    return await pack(names.count, arcs, names);
  } finally {
    database.close();
  }
}
