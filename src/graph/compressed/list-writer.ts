import { BitCounter, BitWriter, type CodeSink, foldSign } from './bits.ts';
import { IntList } from './int-list.ts';
import { LONGEST_CHAIN, type PackedLists, SHORTEST_INTERVAL, WINDOW } from './list-format.ts';
import { packOffsets } from './offsets.ts';

const NOTHING = new IntList();
const SLOTS = WINDOW + 1;

/** Compresses the lists of a graph, which must be added in the order of their nodes. */
export class ListWriter {
  private readonly output = new BitWriter();
  private readonly counter = new BitCounter();
  private readonly lengths: Uint32Array;
  /** The latest lists, and the length of the chain of references behind each, by node modulo `SLOTS`. */
  private readonly recent = Array.from({ length: SLOTS }, () => new IntList());
  private readonly chains = new Uint8Array(SLOTS);
  private node = 0;
  private links = 0;

  // The parts of the list in hand.
  private readonly blocks = new IntList();
  private readonly uncopied = new IntList();
  /** Pairs of a first node and a length. */
  private readonly intervals = new IntList();
  private readonly residuals = new IntList();

  constructor(private readonly nodes: number) {
    this.lengths = new Uint32Array(nodes);
  }

  /** Nodes that are passed over get empty lists. */
  add(node: number, list: IntList): void {
    while (this.node < node) this.append(NOTHING);
    this.append(list);
  }

  finish(): PackedLists {
    while (this.node < this.nodes) this.append(NOTHING);
    const { nodes, links, output } = this;
    return { nodes, links, bits: output.length, words: output.finish(), offsets: packOffsets(this.lengths) };
  }

  private append(list: IntList): void {
    const start = this.output.length;
    const reference = list.length > 0 ? this.cheapestReference(list) : 0;
    this.compare(list, reference);
    this.write(this.output, reference);
    this.recent[this.node % SLOTS].copyFrom(list);
    this.chains[this.node % SLOTS] = reference > 0 ? this.chains[(this.node - reference) % SLOTS] + 1 : 0;
    this.lengths[this.node++] = this.output.length - start;
    this.links += list.length;
  }

  private cheapestReference(list: IntList): number {
    let best = 0;
    let fewestBits = Number.POSITIVE_INFINITY;
    for (let reference = 0; reference <= Math.min(WINDOW, this.node); reference++) {
      if (reference > 0 && this.chains[(this.node - reference) % SLOTS] >= LONGEST_CHAIN) continue;
      this.compare(list, reference);
      if (reference > 0 && this.uncopied.length === list.length) continue;
      this.counter.length = 0;
      this.write(this.counter, reference);
      if (this.counter.length >= fewestBits) continue;
      best = reference;
      fewestBits = this.counter.length;
    }
    return best;
  }

  /** Fills `blocks` and `uncopied`. */
  private compare({ items, length }: IntList, reference: number): void {
    const { blocks, uncopied } = this;
    const model = reference > 0 ? this.recent[(this.node - reference) % SLOTS] : NOTHING;
    blocks.length = uncopied.length = 0;
    let next = 0;
    let runStart = 0;
    for (let i = 0; i < model.length; i++) {
      const wanted = model.items[i];
      while (next < length && items[next] < wanted) uncopied.push(items[next++]);
      const shared = next < length && items[next] === wanted;
      if (shared) next++;
      const copying = blocks.length % 2 === 0;
      if (shared === copying) continue;
      blocks.push(i - runStart);
      runStart = i;
    }
    while (next < length) uncopied.push(items[next++]);
  }

  /** Divides `uncopied` between `intervals` and `residuals`. */
  private findIntervals(): void {
    const { intervals, residuals } = this;
    const { items, length } = this.uncopied;
    intervals.length = residuals.length = 0;
    for (let start = 0, end = 1; start < length; start = end++) {
      while (end < length && items[end] === items[end - 1] + 1) end++;
      if (end - start >= SHORTEST_INTERVAL) {
        intervals.push(items[start]);
        intervals.push(end - start);
      } else {
        for (let i = start; i < end; i++) residuals.push(items[i]);
      }
    }
  }

  private write(sink: CodeSink, reference: number): void {
    const { node, blocks, intervals, residuals } = this;
    sink.gamma(reference);
    if (reference > 0) sink.gamma(blocks.length);
    // Only the first block can be empty.
    for (let i = 0; i < blocks.length; i++) sink.gamma(blocks.items[i] - (i > 0 ? 1 : 0));

    this.findIntervals();
    sink.gamma(intervals.length / 2);
    for (let i = 0, { items } = intervals; i < intervals.length; i += 2) {
      sink.gamma(i > 0 ? items[i] - items[i - 2] - items[i - 1] - 1 : foldSign(items[i] - node));
      sink.gamma(items[i + 1] - SHORTEST_INTERVAL);
    }

    sink.gamma(residuals.length);
    for (let i = 0, { items } = residuals; i < residuals.length; i++) {
      sink.zeta(i > 0 ? items[i] - items[i - 1] - 1 : foldSign(items[i] - node));
    }
  }
}
