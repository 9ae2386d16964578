// What a folder of Markdown and a mirror share: knowing their earlier files, removing those that are gone, and naming new ones.

import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { formatCount } from '../../base/units.ts';
import { forEachPaced } from '../../corpus/indexes/pace.ts';
import { isFailure } from '../../store/change.ts';
import type { StoredPage } from '../../store/reader.ts';
import { isInShare } from '../../store/share.ts';
import { identityOf, withoutTag } from '../../url/request-tag.ts';
import { writeFailure } from '../output.ts';
import type { ExportRun } from '../run.ts';
import { withScratch } from '../scratch.ts';
import { partSuffix, unhurried } from '../selection.ts';
import { CATALOGUE_TABLES, Catalogue } from './catalogue.ts';
import { type WantedName, wantedName } from './file-names.ts';
import type { Layout } from './layouts.ts';
import { readManifest, writeManifest } from './manifest.ts';

/** With the folders that this leaves empty. */
function removeFile(out: string, name: string): void {
  if (!fs.lstatSync(path.join(out, name), { throwIfNoEntry: false })?.isFile()) return;
  fs.rmSync(path.join(out, name));
  try {
    for (let folder = path.dirname(name); folder !== '.'; folder = path.dirname(folder)) fs.rmdirSync(path.join(out, folder));
  } catch {
    // The folder still holds something.
  }
}

export class Folder {
  private readonly counts = { written: 0, unchanged: 0, deleted: 0 };
  private readonly manifest: string;

  private constructor(
    private readonly run: ExportRun,
    private readonly layout: Layout,
    readonly out: string,
    readonly catalogue: Catalogue,
  ) {
    this.manifest = path.join(out, layout.manifest + partSuffix(run.selection));
  }

  /** `fill` names and writes the files, and returns its lines for the summary. Gives the number of files that it went through. */
  static async update(run: ExportRun, layout: Layout, out: string, fill: (folder: Folder) => Promise<string[]>): Promise<number> {
    if (fs.existsSync(out) && !fs.statSync(out).isDirectory())
      throw new UsageError(`${out} is a file. This export needs a folder for --out.`);
    return withScratch(CATALOGUE_TABLES, async (scratch) => {
      const folder = new Folder(run, layout, out, new Catalogue(scratch, out));
      await folder.survey();
      if (run.selection.share) await folder.nameEveryPart();
      const notes = await fill(folder);
      const { written, unchanged, deleted } = folder.counts;
      run.tell(`Files: ${formatCount(written)} written, ${formatCount(unchanged)} unchanged, ${formatCount(deleted)} deleted.`);
      for (const note of notes) run.tell(note);
      return written + unchanged;
    }).catch((error) => {
      throw writeFailure(error, out);
    });
  }

  selected(): AsyncGenerator<StoredPage[]> {
    return this.run.selection.pages(this.layout.holds, this.layout.needed);
  }

  /** The page's file, which is named now if it is new. Null for a page that shares the file of its twin. */
  nameFor(page: StoredPage): string | null {
    const { catalogue } = this;
    const earlier = catalogue.hasEarlierFiles || this.run.selection.share ? catalogue.nameOf(identityOf(page)) : null;
    if (earlier !== null) return earlier;
    if (this.layout.mergesTwins && catalogue.twinHasFile(identityOf(page))) return null;
    return catalogue.assign(identityOf(page), this.wantedName(page), this.isOwn(page.url));
  }

  /** Comes before any file is written, so that an export which is killed leaves none that the next would take for someone else's. */
  async settleNames(): Promise<void> {
    this.catalogue.commit();
    await writeManifest(this.manifest, this.catalogue);
  }

  count(written: boolean): void {
    this.counts[written ? 'written' : 'unchanged']++;
  }

  /** Goes through the whole crawl: a page that this export leaves out has not gone, so its earlier file stays. */
  private async survey(): Promise<void> {
    const { run, layout, catalogue } = this;
    for await (const entry of readManifest(this.manifest)) catalogue.remember(entry);
    for await (const pages of unhurried(run.corpus.store.pages({ kinds: ['page', ...layout.needed] }))) {
      run.background?.throwIfAborted();
      for (const page of pages) {
        const target = page.redirect ?? page.duplicateOf;
        if (target) catalogue.alias(identityOf(page), target);
        // A page that fails has not gone.
        if (catalogue.hasEarlierFiles && isFailure(page)) catalogue.keep(identityOf(page), () => '');
        if (!layout.holds(page)) continue;
        if (layout.mergesTwins && !page.tag) catalogue.noteIfIndex(page);
        if (catalogue.hasEarlierFiles) catalogue.keep(identityOf(page), () => this.wantedName(page).extension);
      }
    }
    await forEachPaced(catalogue.dropGone(), ({ name, url }) => {
      if (!this.isOwn(url)) return;
      removeFile(this.out, name);
      this.counts.deleted++;
    });
  }

  /** Each part gives the same names to all the pages, so that the parts' files link to each other and fit into one folder. */
  private async nameEveryPart(): Promise<void> {
    const { run, layout } = this;
    for await (const pages of run.selection.everyPart().captures(layout.holds, layout.needed)) {
      for (const page of pages) if (layout.isSureOfFile(page)) this.nameFor(page);
    }
  }

  /** Whether this part of the export writes the file of a page, which `identityOf` names. */
  isOwn(identity: string): boolean {
    const { share } = this.run.selection;
    return !share || isInShare(withoutTag(identity), share);
  }

  private wantedName(page: StoredPage): WantedName {
    const name = wantedName(page.url, (own) => this.layout.extension(page, own));
    return page.tag ? { ...name, stem: `${name.stem}@${page.tag.replace(/^#(\w+):(.{8}).*/, '$1-$2')}` } : name;
  }
}
