// Brings a folder of Markdown or a mirror up to date. Every file is named before any is written, so that links can be rewritten.
import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { formatCount } from '../../base/units.ts';
import type { StoredPage } from '../../store/reader.ts';
import { writeFailure } from '../output.ts';
import { workOn } from '../pool.ts';
import type { ExportRun } from '../run.ts';
import { withScratch } from '../scratch.ts';
import { unhurried } from '../selection.ts';
import { CATALOGUE_TABLES, Catalogue } from './catalogue.ts';
import { type WantedName, wantedName } from './file-names.ts';
import { LAYOUTS, type Layout } from './layouts.ts';
import { readManifest, writeManifest } from './manifest.ts';

const nameFor = (page: StoredPage, layout: Layout): WantedName => wantedName(page.url, (own) => layout.extension(page, own));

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

/** Goes through the whole crawl: a page that this export leaves out has not gone, so its earlier file stays. */
async function removeGone({ corpus }: ExportRun, layout: Layout, catalogue: Catalogue, out: string): Promise<number> {
  for await (const pages of unhurried(corpus.store.pages({ kinds: ['page', ...layout.needed] }))) {
    for (const page of pages) {
      const target = page.redirect ?? page.duplicateOf;
      if (target) catalogue.alias(page.url, target);
      if (layout.holds(page)) catalogue.keep(page.url, () => nameFor(page, layout).extension);
    }
  }
  let removed = 0;
  for (const { name } of catalogue.dropGone()) {
    removeFile(out, name);
    removed++;
  }
  return removed;
}

export async function exportFolder(run: ExportRun, what: keyof typeof LAYOUTS, out: string): Promise<number> {
  const layout = LAYOUTS[what];
  const manifest = path.join(out, `.dragline-${what}`);
  const selected = (): AsyncGenerator<StoredPage[]> => run.selection.pages(layout.holds, layout.needed);
  if (fs.existsSync(out) && !fs.statSync(out).isDirectory())
    throw new UsageError(`${out} is a file. This export needs a folder for --out.`);

  return withScratch(CATALOGUE_TABLES, async (scratch) => {
    const catalogue = new Catalogue(scratch, out);
    for await (const entry of readManifest(manifest)) catalogue.remember(entry);
    const removed = await removeGone(run, layout, catalogue, out);
    let firstPage: string | undefined;
    for await (const pages of selected()) {
      for (const page of pages) if (catalogue.nameOf(page.url) === null) catalogue.assign(page.url, nameFor(page, layout));
      firstPage ??= pages.find(({ kind }) => kind === 'page')?.url;
    }
    scratch.exec('COMMIT');
    // First, so that an export which is killed leaves no file that the next would take for someone else's.
    await writeManifest(manifest, catalogue);

    const counts = { written: 0, unchanged: 0 };
    for await (const results of workOn(run, selected(), { what, out, catalogue: scratch.file })) {
      for (const { rows } of results) if (rows) counts[rows[0].written ? 'written' : 'unchanged']++;
    }
    run.tell(`Files: ${formatCount(counts.written)} written, ${formatCount(counts.unchanged)} unchanged, ${formatCount(removed)} deleted.`);
    const entrance = what === 'mirror' && firstPage && catalogue.nameOf(firstPage);
    if (entrance) run.tell(`Open ${path.join(out, entrance)} in a browser.`);
    return counts.written + counts.unchanged;
  }).catch((error) => {
    throw writeFailure(error, out);
  });
}
