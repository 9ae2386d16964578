import { BitReader, unfoldSign } from './bits.ts';
import { IntList } from './int-list.ts';
import { LONGEST_CHAIN, type PackedLists, SHORTEST_INTERVAL, WINDOW } from './list-format.ts';
import { Offsets } from './offsets.ts';

const SLOTS = WINDOW + 1;

/** Reads compressed lists, at random or in order. A list that it hands out is valid until the next is read. */
export class ListReader {
  private readonly offsets: Offsets;
  private readonly input: BitReader;
  /** One list for each step down a chain of references. */
  private readonly chain = Array.from({ length: LONGEST_CHAIN + 1 }, () => new IntList());
  private readonly part = new IntList();

  constructor(private readonly packed: PackedLists) {
    this.offsets = new Offsets(packed.offsets);
    this.input = new BitReader(packed.words);
  }

  read(node: number, depth = 0): IntList {
    const { input } = this;
    const start = this.offsets.at(node);
    input.seek(start);
    const reference = input.gamma();
    const model = reference > 0 ? this.read(node - reference, depth + 1) : null;
    input.seek(start);
    input.gamma();
    return this.decode(input, node, model, this.chain[depth]);
  }

  /** Returns a function that gives the list of node 0, then of node 1, and so on. It follows no chains and needs no offsets. */
  inOrder(): () => IntList {
    const input = new BitReader(this.packed.words);
    const recent = Array.from({ length: SLOTS }, () => new IntList());
    let next = 0;
    return () => {
      const node = next++;
      const reference = input.gamma();
      return this.decode(input, node, reference > 0 ? recent[(node - reference) % SLOTS] : null, recent[node % SLOTS]);
    };
  }

  private decode(input: BitReader, node: number, model: IntList | null, list: IntList): IntList {
    list.length = 0;
    if (model) copyBlocks(input, model, list);
    list.merge(readIntervals(input, node, this.part));
    list.merge(readResiduals(input, node, this.part));
    return list;
  }
}

function copyBlocks(input: BitReader, model: IntList, list: IntList): void {
  const from = model.items;
  const to = list.reserve(model.length);
  const blocks = input.gamma();
  let copied = 0;
  for (let block = 0, start = 0; block <= blocks; block++) {
    const end = block === blocks ? model.length : start + input.gamma() + (block > 0 ? 1 : 0);
    if (block % 2 === 0) for (let i = start; i < end; i++) to[copied++] = from[i];
    start = end;
  }
  list.length = copied;
}

function readIntervals(input: BitReader, node: number, list: IntList): IntList {
  list.length = 0;
  for (let i = 0, count = input.gamma(), end = 0; i < count; i++) {
    const start = i > 0 ? end + input.gamma() + 1 : node + unfoldSign(input.gamma());
    end = start + input.gamma() + SHORTEST_INTERVAL;
    for (let neighbour = start; neighbour < end; neighbour++) list.push(neighbour);
  }
  return list;
}

function readResiduals(input: BitReader, node: number, list: IntList): IntList {
  const count = input.gamma();
  const items = list.reserve(count);
  for (let i = 0; i < count; i++) items[i] = i > 0 ? items[i - 1] + input.zeta() + 1 : node + unfoldSign(input.zeta());
  list.length = count;
  return list;
}
