import fs from 'node:fs';
import { systemClock } from '../base/clock.ts';
import { messageOf, UsageError } from '../base/errors.ts';
import type { Place } from '../corpus/corpus.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { Delivery } from '../crawl/delivery.ts';
import type { Ending } from '../crawl/loop.ts';
import { checkTogether, readOptions, settingsFrom } from '../crawl/options/settings.ts';
import { callPlugin } from '../crawl/policy/plugins.ts';
import { Run } from '../crawl/run.ts';
import { type Configuration, configure, type Wishes } from '../crawl/setup/configure.ts';
import type { History } from '../export/changes/history.ts';
import type { Exported, ExportOptions } from '../export/index.ts';
import { Bookmark } from '../store/bookmark.ts';
import { stateFile } from '../store/open.ts';
import type { StoredPage } from '../store/reader.ts';
import { beginExport, type CrawlExport, exportOptionsOf } from './crawl-export.ts';
import type { CrawlOptions, Plugin } from './options.ts';
import type { Page } from './page.ts';
import { pluginsOf } from './plugins.ts';
import { RunRecord } from './run-record.ts';
import { type OpenSeeds, openSeeds } from './seeds.ts';
import { claimFolder, openToWrite, rememberArchive } from './writing.ts';

interface Driver extends Pick<Wishes, 'restartsRefresh' | 'namesSeeds'> {
  /** The crawl waits for its pages to be taken from `pages()`. */
  consumes: boolean;
  warn(message: string): void;
}

/** A crawl that is set up and ready to go. The command and the library both drive one of these. */
export class Session {
  private readonly told = new Set<string>();
  private stopped = false;
  private crawlExport: CrawlExport | undefined;
  private history: History | undefined;
  readonly run: Run;
  private readonly delivery: Delivery | undefined;

  private constructor(
    readonly crawl: OpenCrawl,
    readonly configuration: Configuration,
    readonly seedFile: OpenSeeds['file'],
    private readonly parts: {
      exporting: ExportOptions | null;
      plugins: Plugin[];
      record: RunRecord;
      unlock(): void;
      warn(message: string): void;
    },
    { given, consumes }: { given: ReturnType<typeof readOptions>; consumes: boolean },
  ) {
    const { plugins } = parts;
    if (consumes || plugins.some((plugin) => plugin.page)) {
      const bookmark = crawl.store.database.dialect === 'sqlite' ? new Bookmark(crawl.dir) : undefined;
      this.delivery = new Delivery(crawl.store, configuration.settings.maxWait, bookmark);
    }
    this.run = new Run({
      crawl,
      configuration,
      given,
      plugins,
      delivery: this.delivery,
      notify: (topic, message) => this.notify(topic, message),
    });
  }

  static async open(urls: string[], options: CrawlOptions & Place, { consumes, warn, ...wishes }: Driver): Promise<Session> {
    const {
      dir,
      db,
      name,
      archive,
      seeds: seedFile,
      seedColumn,
      format,
      out: _out,
      content: _content,
      omit: _omit,
      fields: _fields,
      schema: _schema,
      formulaGuard: _formulaGuard,
      port: _port,
      plugin: _plugin,
      plugins: _plugins,
      signal: _signal,
      ...rest
    } = options;
    const place = { dir, db, name, archive };
    if (Array.isArray(seedFile)) throw new UsageError('"seeds" names a file of URLs. Give the URLs themselves as arguments.');
    for (const [option, value] of Object.entries({ ...place, seeds: seedFile })) {
      if (value !== undefined && typeof value !== 'string') throw new UsageError(`--${option} takes text, not ${typeof value}.`);
    }
    const exporting = await exportOptionsOf(options);
    const given = readOptions(format === 'mirror' || format === 'wacz' ? { assets: true, ...rest } : rest);
    const plugins = await pluginsOf(options);
    const seeds = await openSeeds(urls, { seeds: seedFile, seedColumn }, warn);
    if (!db && !fs.existsSync(stateFile(dir))) checkTogether(settingsFrom(given, given));

    const unlock = claimFolder(place, seeds !== null);
    let crawl: OpenCrawl | undefined;
    try {
      crawl = await openToWrite(place, { create: seeds !== null, lease: settingsFrom(given, given).lease, ca: given.ca });
      const { store } = crawl;
      const record = await RunRecord.open(store);
      const where = db ? `The schema "${name ?? 'dragline'}"` : dir;
      const configuration = await configure(store, { given, seeds, plugins, where, ...wishes });
      await rememberArchive(crawl, place);
      return new Session(
        crawl,
        configuration,
        seeds?.file ?? null,
        { exporting, plugins: plugins ?? [], record, unlock, warn },
        { given, consumes },
      );
    } catch (error) {
      await crawl?.close();
      unlock();
      throw error;
    }
  }

  private notify(topic: string, message: string): void {
    if (!this.told.has(topic)) this.parts.warn(message);
    this.told.add(topic);
  }

  /** A person at a terminal may be `patient` with slow requests, since a second Ctrl-C ends the wait. A program cannot. */
  stop({ patient = false } = {}): void {
    this.stopped = true;
    if (patient) this.run.stop('stopped');
    else this.run.stopSoon('stopped');
    this.delivery?.end(false);
  }

  private stopAsRequested(): void {
    this.parts.warn('The crawl was stopped from the dashboard.');
    this.stop();
  }

  /** Runs the crawl, giving its pages if anyone takes them. Leaving early stops it cleanly. */
  async *pages(): AsyncGenerator<Page, Ending> {
    const { delivery } = this;
    if (this.parts.exporting) this.crawlExport = await beginExport(this.crawl, this.parts.exporting);
    const running = this.parts.record.keep(
      () => this.run.go(),
      () => this.stopAsRequested(),
    );
    running.then(
      () => delivery?.end(true),
      () => delivery?.end(false),
    );
    if (!delivery) return await running;
    try {
      const { PageMaker } = await import('./page-maker.ts');
      const maker = new PageMaker(this.crawl, this.run.settings, {
        onWrite: (write) => delivery.await(write),
        warn: (message) => this.notify(message, message),
      });
      const watchers = this.parts.plugins.filter((plugin) => plugin.page);
      try {
        for await (const stored of delivery.pages()) {
          const changed = stored.previous === null ? stored : await this.ifChanged(stored);
          if (!changed) continue;
          const page = await maker.loaded(changed);
          for (const plugin of watchers) await this.show(plugin, page);
          yield page;
        }
      } finally {
        maker.close();
      }
    } finally {
      if (!this.stopped) this.stop();
      await running;
    }
    return await running;
  }

  /** A first crawl never loads the code that compares versions. */
  private async ifChanged(stored: StoredPage): Promise<StoredPage | null> {
    this.history ??= new (await import('../export/changes/history.ts')).History(this.crawl);
    return this.history.ifChanged(stored);
  }

  private async show(plugin: Plugin, page: Page): Promise<void> {
    await callPlugin(systemClock, this.run.settings.timeout, () => plugin.page?.(page)).catch((error) =>
      this.parts.warn(`A plugin's page() failed on ${page.url}: ${messageOf(error)}`),
    );
  }

  /** Completes the export that `format` and `out` ask for, if any. */
  async export(tell?: (message: string) => void): Promise<Exported | null> {
    return (await this.crawlExport?.finish({ warn: this.parts.warn, tell })) ?? null;
  }

  async close(): Promise<void> {
    try {
      await this.crawlExport?.stop();
      await this.crawl.close();
    } finally {
      this.parts.unlock();
    }
  }
}
