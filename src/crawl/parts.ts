import type { ArchiveWriter } from '../archive/writer.ts';
import type { Clock } from '../base/clock.ts';
import type { Lease } from '../cluster/lease.ts';
import type { ArchivedRecords } from '../corpus/content.ts';
import type { Content } from '../corpus/corpus.ts';
import type { Renderer } from '../render/renderer.ts';
import type { VisitRow } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { Browser } from './fetch/browser.ts';
import type { DownloadFolder } from './fetch/download-folder.ts';
import { Fetcher } from './fetch/fetcher.ts';
import type { Network } from './fetch/network.ts';
import { Frontier } from './frontier/frontier.ts';
import type { LoopHandle } from './frontier/task.ts';
import { SessionKeeper } from './login/keeper.ts';
import type { Settings } from './options/table.ts';
import type { ParserPool } from './parse/parser-pool.ts';
import { LinkHooks, type LoopPlugin } from './policy/plugins.ts';
import type { Rules } from './policy/rules.ts';
import { TrapDetector } from './policy/traps/trap-detector.ts';
import { WarcArchiver } from './record/archiver.ts';
import { Batch, type CommitEvery } from './record/batch.ts';
import { Committer } from './record/committer.ts';
import { LinkFollower } from './record/link-follower.ts';
import { Recorder } from './record/recorder.ts';
import { Replayer } from './record/replayer.ts';

/** All that the loop takes from outside. A simulation replaces the clock, the network and the archive. */
export interface Surroundings {
  settings: Settings;
  store: Store;
  archive: ArchiveWriter;
  commitEvery: CommitEvery;
  readBack(records: ArchivedRecords): Promise<Content | null>;
  /** Whether a version's records can be read, and hold what they should. */
  isIntact(version: VisitRow): Promise<boolean>;
  lease: Lease;
  rules: Rules;
  network: Network;
  downloads?: DownloadFolder;
  parser: ParserPool;
  renderer: Renderer | null;
  plugins: LoopPlugin[];
  clock: Clock;
  random(): number;
  /** While someone is at hand to lift a pause, the run does not end for it. */
  isAttended?(): boolean;
  /** Tells the user something, once for each `topic`. */
  notify(topic: string, message: string): void;
}

export interface Parts {
  frontier: Frontier;
  fetcher: Fetcher;
  session: SessionKeeper;
  parser: ParserPool;
  browser: Browser | null;
  batch: Batch;
  links: LinkFollower;
  committer: Committer;
  replayer: Replayer;
}

export function assemble(surroundings: Surroundings, loop: LoopHandle): Parts {
  const { settings, store, archive, commitEvery, readBack, lease, rules, network, parser, renderer, plugins } = surroundings;
  const { clock, random, notify, isIntact } = surroundings;
  const traps = new TrapDetector(settings, rules);
  const frontier = new Frontier({ settings, clock, random, store, lease, network, rules, traps, loop, readBack, notify });

  const fetcher = new Fetcher({ settings, clock, network, downloads: surroundings.downloads, plugins });
  const session = new SessionKeeper({ settings, clock, rules, network, frontier, fetcher, parser, loop, notify });
  const browser = renderer && new Browser({ settings, renderer, subresources: frontier.subresources, loop, notify });

  const batch = new Batch({ clock, commitEvery, frontier, traps });
  const links = new LinkFollower({ settings, clock, rules, traps, hooks: new LinkHooks(plugins, notify) });
  const archiver = new WarcArchiver(archive, settings.compress === 'gzip');
  const recorder = new Recorder({ settings, clock, archiver, links, traps }, lease.writer.lastVisit);
  const committer = new Committer({ clock, store, archive, lease, recorder, isIntact });
  const replayer = new Replayer({ settings, clock, store, rules, frontier, traps, links, readBack, notify });
  return { frontier, fetcher, session, parser, browser, batch, links, committer, replayer };
}
