import { resolveUrl, toLink } from '../url/parse.ts';
import { routeIn } from '../url/route.ts';
import type { PackedArcs } from './compressed/compress.ts';
import { ListReader } from './compressed/list-reader.ts';
import { Names, type PackedNames } from './compressed/names.ts';

/** Raised whenever the files of a graph, or the meaning of what is in them, change. */
export const GRAPH_VERSION = 1;

export interface PackedGraph extends PackedArcs {
  version: number;
  /** Differs whenever the links may. */
  stamp: string;
  /** Null when nodes are known by their numbers. */
  names: PackedNames | null;
  /** The keys of URLs that are not a node's name but lead to one: redirects, and other spellings. */
  aliases: { keys: PackedNames; nodes: Int32Array } | null;
}

export interface GraphStats {
  nodes: number;
  links: number;
  /** For the forward lists, without their offsets. */
  bitsPerLink: number;
}

/** What all spellings of a URL have in common. */
export function keyOf(url: string): string {
  const { origin, key } = toLink(url);
  return origin + key;
}

/** Nine digits at most, and no leading zero, so that the text can be made again from the number. */
export function asNodeNumber(name: string): number | null {
  return /^(?:0|[1-9]\d{0,8})$/.test(name) ? Number(name) : null;
}

/** Both directions of a graph and the names of its nodes, in memory and compressed. */
export class Graph {
  readonly stats: GraphStats;
  private readonly forward: ListReader;
  private readonly backward: ListReader;
  private readonly names: Names | null;
  private readonly aliases: Names | null;

  constructor(readonly packed: PackedGraph) {
    const { nodes, links, bits } = packed.forward;
    this.stats = { nodes, links, bitsPerLink: links > 0 ? Math.round((1000 * bits) / links) / 1000 : 0 };
    this.forward = new ListReader(packed.forward);
    this.backward = new ListReader(packed.backward);
    this.names = packed.names && new Names(packed.names);
    this.aliases = packed.aliases && new Names(packed.aliases.keys);
  }

  /** The node that a name, or a URL in any spelling, stands for. */
  nodeOf(name: string): number | null {
    if (this.names) return this.names.indexOf(name) ?? this.nodeOfSpelling(name, this.names);
    const number = asNodeNumber(name);
    return number !== null && number < this.stats.nodes ? number : null;
  }

  nameOf(node: number): string {
    return this.names ? this.names.at(node) : String(node);
  }

  /** In ascending order. The array is valid until the next call. */
  neighbours(node: number, incoming = false): Int32Array {
    return (incoming ? this.backward : this.forward).read(node).view();
  }

  /** The distinct neighbours of a URL, sorted; none for a URL that is not in the graph. */
  links(url: string, { incoming = false }: { incoming?: boolean } = {}): string[] {
    const node = this.nodeOf(url);
    return node === null ? [] : Array.from(this.neighbours(node, incoming), (neighbour) => this.nameOf(neighbour));
  }

  private nodeOfSpelling(typed: string, names: Names): number | null {
    const spellings = typed.includes('://') ? [typed] : [`https://${typed}`, `http://${typed}`];
    const urls = spellings.flatMap((spelling) => resolveUrl(spelling) ?? []);
    for (const url of [...urls.map((bare) => bare + routeIn(typed)), ...urls]) {
      const alias = this.aliases?.indexOf(keyOf(url)) ?? null;
      const node = alias === null ? names.indexOf(keyOf(url)) : this.packed.aliases?.nodes[alias];
      if (typeof node === 'number') return node;
    }
    return null;
  }
}
