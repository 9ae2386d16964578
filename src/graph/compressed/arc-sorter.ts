// Sorts any number of arcs in a fixed amount of memory: sorted runs go to disk, and are merged as they are read back.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { IntList } from './int-list.ts';

/** An arc is two 32-bit words, which sort as one 64-bit number with the source in its upper half. */
const [SOURCE, TARGET] = os.endianness() === 'LE' ? [1, 0] : [0, 1];
const ARCS_IN_A_RUN = 4 * 2 ** 20;
const WORDS_IN_A_READ = 2 ** 15;
const ENDED = 2 ** 31 - 1;

class Run {
  /** The source of the next arc. */
  source = ENDED;
  private at = 0;

  /** `more` gives the next piece of the run, and an empty one at its end. */
  constructor(
    private piece: Int32Array,
    private readonly more: () => Int32Array,
  ) {
    this.settle();
  }

  takeTargets(source: number, list: IntList): void {
    while (this.source === source) {
      list.push(this.piece[this.at + TARGET]);
      this.at += 2;
      this.settle();
    }
  }

  private settle(): void {
    if (this.at === this.piece.length) {
      this.piece = this.more();
      this.at = 0;
    }
    this.source = this.piece.length > 0 ? this.piece[this.at + SOURCE] : ENDED;
  }
}

export class ArcSorter {
  private pending = new IntList();
  private readonly file: string;
  private runsOnDisk = 0;

  constructor(
    scratch: string,
    private readonly arcsInARun = ARCS_IN_A_RUN,
  ) {
    this.file = path.join(scratch, `${randomUUID()}.arcs`);
  }

  add(source: number, target: number): void {
    const { pending } = this;
    const words = pending.reserve(pending.length + 2);
    words[pending.length + SOURCE] = source;
    words[pending.length + TARGET] = target;
    pending.length += 2;
    if (pending.length < 2 * this.arcsInARun) return;
    fs.appendFileSync(this.file, new Uint8Array(this.sortedPending().buffer, 0, 4 * pending.length));
    pending.length = 0;
    this.runsOnDisk++;
  }

  /** Each source that has arcs, in order, with its distinct targets in order. The list is reused, and the sorter is left empty. */
  *drain(): Generator<[source: number, targets: IntList]> {
    const descriptor = fs.openSync(this.file, 'a+');
    try {
      const runs = Array.from({ length: this.runsOnDisk }, (_, number) => this.readRun(descriptor, number));
      runs.push(new Run(this.sortedPending(), () => new Int32Array(0)));
      const targets = new IntList();
      for (;;) {
        const source = runs.reduce((least, run) => Math.min(least, run.source), ENDED);
        if (source === ENDED) return;
        targets.length = 0;
        for (const run of runs) run.takeTargets(source, targets);
        targets.sortDistinct();
        yield [source, targets];
      }
    } finally {
      fs.closeSync(descriptor);
      fs.rmSync(this.file);
      this.pending = new IntList();
      this.runsOnDisk = 0;
    }
  }

  private sortedPending(): Int32Array {
    new BigUint64Array(this.pending.items.buffer, 0, this.pending.length / 2).sort();
    return this.pending.view();
  }

  private readRun(descriptor: number, number: number): Run {
    const buffer = new Int32Array(WORDS_IN_A_READ);
    let position = 8 * this.arcsInARun * number;
    const end = position + 8 * this.arcsInARun;
    return new Run(new Int32Array(0), () => {
      const bytes = fs.readSync(descriptor, buffer, 0, Math.min(buffer.byteLength, end - position), position);
      position += bytes;
      return buffer.subarray(0, bytes / 4);
    });
  }
}
