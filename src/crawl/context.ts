import type { ArchiveWriter } from '../archive/writer.ts';
import type { Clock } from '../base/clock.ts';
import type { Tenure } from '../cluster/tenure.ts';
import type { ArchivedRecords } from '../corpus/content.ts';
import type { Content } from '../corpus/corpus.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Store } from '../store/store.ts';
import type { Network } from './network.ts';
import type { Settings } from './options/table.ts';
import type { LoopPlugin } from './plugins.ts';
import type { Readers } from './read/readers.ts';
import type { Rules } from './rules.ts';

/** All that the loop takes from outside. A simulation replaces the clock, the network and the archive. */
export interface Surroundings {
  settings: Settings;
  store: Store;
  archive: ArchiveWriter;
  /** A commit is due when its oldest result is this old, or its results take this many bytes. */
  commitEvery: { ms: number; bytes: number };
  readBack(records: ArchivedRecords): Promise<Content | null>;
  tenure: Tenure;
  rules: Rules;
  network: Network;
  readers: Pick<Readers, 'read' | 'expect'>;
  renderer: Renderer | null;
  plugins: LoopPlugin[];
  clock: Clock;
  random(): number;
  /** Tells the user something, once for each `topic`. */
  notify(topic: string, message: string): void;
}

export interface Context extends Surroundings {
  /** Ask for the loop's next turn at the store, or for the next round of requests. */
  syncBy(time: number): void;
  sendBy(time: number): void;
  /** Ends the run with an error that is no single page's. */
  abort(error: unknown): void;
}
