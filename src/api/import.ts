// Makes a crawl of other tools' WARC and WACZ files, or adds them to one.
import fs from 'node:fs';
import path from 'node:path';
import { capturesIn, type ForeignCapture } from '../archive/foreign/captures.ts';
import { inspectWebArchive, isWebArchive, warcFilesAt } from '../archive/foreign/files.ts';
import { ForeignReader } from '../archive/foreign/records.ts';
import { sleep, systemClock } from '../base/clock.ts';
import { DraglineError, UsageError } from '../base/errors.ts';
import type { Place } from '../corpus/corpus.ts';
import { CutFiles } from '../corpus/cut-files.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { ProgressListener } from '../corpus/work/progress.ts';
import { DownloadFolder } from '../crawl/fetch/download-folder.ts';
import { type Fate, Importer } from '../crawl/import/importer.ts';
import { archivedOptions, type Saved, settingsFrom } from '../crawl/options/settings.ts';
import type { Settings } from '../crawl/options/table.ts';
import { acquireLease } from '../crawl/setup/acquire-lease.ts';
import { HAS_IMPORTS } from '../crawl/setup/configure.ts';
import { KNOWS_HTTP_SEEDS } from '../crawl/setup/http-seeds.ts';
import { type BodyFile, SpoolFailure } from '../net/body-file.ts';
import { claimFolder, openToWrite, rememberArchive } from './writing.ts';

export interface Imported {
  /** The responses, by what became of them. */
  fates: Record<Fate, number>;
  /** The first URL that met each fate. */
  examples: Partial<Record<Fate, string>>;
  cut: CutFiles;
  /** Stretches of the files that could not be read. */
  damagedStretches: number;
  /** Files that could not be read to their end. */
  unreadFiles: number;
  /** Records that hold text taken from a page, and not the page, as those of a WET file do. */
  extracts: number;
}

interface Listeners {
  warn(message: string): void;
  progress?: ProgressListener;
}

const MOST_WARNINGS = 10;

function filesIn(given: string): string[] {
  if (!fs.statSync(given, { throwIfNoEntry: false })?.isDirectory()) return [given];
  const names = fs.readdirSync(given, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(?:warc(?:\.gz)?|wacz)$/i.test(name));
  const files = names.map((name) => path.join(given, name)).filter(isWebArchive);
  if (files.length === 0) throw new UsageError(`There is no WARC or WACZ file in ${given}.`);
  return files.sort();
}

/** The oldest first, since a version cannot be put before one that is stored. A mistake is refused here, before a crawl is made. */
function inOrder(given: string[]): string[] {
  const url = given.find((name) => /^(?:https?|s3):\/\//i.test(name));
  if (url) throw new UsageError(`"import" reads files. Download ${url} first, or pipe it in and name "-".`);
  const dated = [...new Set(given.flatMap(filesIn))].map((file) => ({ file, date: inspectWebArchive(file) ?? Number.MAX_SAFE_INTEGER }));
  return dated.sort((a, b) => a.date - b.date).map(({ file }) => file);
}

/** A node that was killed, as an earlier import may have been, counts as alive until its lease runs out. */
async function awaitSolitude({ store }: OpenCrawl, { lease }: Settings): Promise<void> {
  const deadline = systemClock.now() + lease;
  while ((await store.status()).nodes?.some(({ alive }) => alive)) {
    if (systemClock.now() > deadline) throw new DraglineError('Some node is at work on this crawl. Stop all nodes, and import then.');
    await sleep(systemClock, 250);
  }
}

class Import {
  readonly result: Imported = {
    fates: { added: 0, known: 0, 'no body': 0, 'no page': 0, damaged: 0 },
    examples: {},
    cut: new CutFiles(),
    damagedStretches: 0,
    unreadFiles: 0,
    extracts: 0,
  };
  private captures = 0;
  private bytesRead = 0;
  private readonly totalBytes: number;

  constructor(
    private readonly files: string[],
    private readonly spool: () => BodyFile,
    private readonly listeners: Listeners,
  ) {
    this.totalBytes = files.reduce((sum, file) => sum + (file === '-' ? 0 : fs.statSync(file).size), 0);
  }

  readonly report = ({ url }: ForeignCapture, fate: Fate, cutAt?: number): void => {
    this.result.fates[fate]++;
    this.result.examples[fate] ??= url;
    if (cutAt !== undefined) this.result.cut.note({ url, bytes: cutAt, truncated: true });
  };

  async run(importer: Importer): Promise<void> {
    const { progress = () => {} } = this.listeners;
    progress({ activity: 'Importing', pages: 0, share: 0 });
    for (const file of this.files) {
      for await (const { capture, position } of this.capturesOf(file)) {
        await importer.take(capture);
        progress({ activity: 'Importing', pages: ++this.captures, share: position < this.totalBytes ? position / this.totalBytes : 0 });
      }
    }
    await importer.finish();
    progress({ activity: 'Importing', pages: this.captures, share: 1 });
  }

  /** A file that cannot be read does not stop the others. */
  private async *capturesOf(given: string): AsyncGenerator<{ capture: ForeignCapture; position: number }, void> {
    const { result, spool } = this;
    const { warn } = this.listeners;
    const onDamage = (message: string): void => {
      if (++result.damagedStretches <= MOST_WARNINGS) warn(message);
    };
    try {
      for await (const file of warcFilesAt(given)) {
        const reader = new ForeignReader(file, { spool, onDamage });
        const captures = capturesIn(reader.records(), ({ type }) => type === 'conversion' && result.extracts++);
        for await (const capture of captures) yield { capture, position: this.bytesRead + reader.position };
        this.bytesRead += reader.position;
      }
    } catch (error) {
      if (!(error instanceof DraglineError) || error instanceof SpoolFailure) throw error;
      result.unreadFiles++;
      warn(error.message);
    }
  }
}

async function importInto(crawl: OpenCrawl, files: string[], listeners: Listeners): Promise<Imported> {
  const { store } = crawl;
  const saved = await store.recall<Saved>('settings');
  if (!saved) {
    await store.remember(KNOWS_HTTP_SEEDS, true);
    await store.remember('settings', {});
  }
  const settings = settingsFrom(saved ?? {});
  await awaitSolitude(crawl, settings);
  // The next crawl follows the imported pages' links, as far as its scope goes.
  await store.remember('widened', true);
  await store.remember(HAS_IMPORTS, true);
  const downloads = new DownloadFolder(crawl);
  const spool = (): BodyFile => downloads.create();
  const { lease, firstFile, leave } = await acquireLease(crawl, settings, 0, listeners.warn);
  const options = JSON.stringify(archivedOptions(saved ?? {}));
  const writer = crawl.files.writer({ options, prefix: lease.prefix, compress: settings.compress, firstNumber: firstFile });
  let isDone = false;
  try {
    const job = new Import(files, spool, listeners);
    await job.run(new Importer({ crawl, settings, lease, writer }, spool, job.report));
    isDone = true;
    return job.result;
  } finally {
    await writer.close();
    downloads.close();
    await leave(isDone).catch((error) => (isDone ? Promise.reject(error) : undefined));
  }
}

/** `given` names files, folders of them, or with `-`, standard input. */
export async function importFiles(given: string[], place: Place, listeners: Listeners): Promise<Imported> {
  const files = inOrder(given);
  const unlock = claimFolder(place, true);
  let crawl: OpenCrawl | undefined;
  try {
    crawl = await openToWrite(place, { create: true, lease: settingsFrom({}).lease });
    await rememberArchive(crawl, place);
    return await importInto(crawl, files, listeners);
  } finally {
    await crawl?.close();
    unlock();
  }
}
