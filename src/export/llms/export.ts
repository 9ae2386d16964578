// A folder of Markdown with the two files of the llms.txt proposal: a list of the pages, and all of them in one.
import path from 'node:path';
import { giveWay } from '../../corpus/indexes/pace.ts';
import { escapeLineStart, escapeText } from '../../extract/content/write/escapes.ts';
import { Drafts } from '../folder/drafts.ts';
import { relativeLink } from '../folder/file-names.ts';
import { Folder } from '../folder/folder.ts';
import { LAYOUTS } from '../folder/layouts.ts';
import { fillWithMarkdown } from '../folder/markdown-export.ts';
import { writeOutput } from '../output.ts';
import type { ExportRun } from '../run.ts';
import { withScratch } from '../scratch.ts';
import { isIndexable, partSuffix } from '../selection.ts';
import { LISTING_TABLES, Listing } from './listing.ts';
import { fromTheTop, readPageFile, shortened } from './page-file.ts';

const LAYOUT: typeof LAYOUTS.markdown = { ...LAYOUTS.markdown, holds: (page) => LAYOUTS.markdown.holds(page) && isIndexable(page) };

const inline = (text: string): string => escapeText(shortened(text.replace(/[\s\p{Cc}]+/gu, ' ').trim()));

async function fillListing({ corpus }: ExportRun, folder: Folder, listing: Listing): Promise<void> {
  for (const all of folder.catalogue.entries()) {
    const entries = all.filter(({ url }) => folder.isOwn(url));
    const known = await corpus.store.lookup(entries.map(({ url }) => url));
    for (const [i, { name }] of entries.entries()) {
      const file = readPageFile(folder.out, name);
      if (file?.markdown) listing.add(name, known[i]?.depth ?? 0, file);
    }
    await giveWay();
  }
  listing.arrange();
}

function head(listing: Listing): string {
  const { name, summary } = listing.about();
  return `# ${inline(name)}\n${summary ? `\n> ${escapeLineStart(inline(summary))}\n` : ''}`;
}

async function* list(listing: Listing): AsyncGenerator<string> {
  yield head(listing);
  let current: string | undefined;
  for (const pages of listing.pages()) {
    let text = '';
    for (const { name, title, note, section } of pages) {
      if (section !== current) text += `\n## ${inline(listing.headingOf(section))}\n\n`;
      current = section;
      // The proposal's own parser ends a title at the first bracket, escaped or not.
      text += `- [${inline(title.replaceAll('[', '(').replaceAll(']', ')'))}](${relativeLink('', name)})${note ? `: ${inline(note)}` : ''}\n`;
    }
    yield text;
  }
}

async function* everything(listing: Listing, out: string): AsyncGenerator<string> {
  yield head(listing);
  for (const pages of listing.pages()) {
    for (const { name, title } of pages) {
      const { about, markdown } = readPageFile(out, name) ?? { about: {}, markdown: '' };
      const text = fromTheTop(name, markdown);
      const [own = ''] = /^# .*\n*/.exec(text) ?? [];
      yield `\n---\n\n${own.trimEnd() || `# ${inline(title)}`}\n\nSource: <${about.url}>\n\n${text.slice(own.length)}\n`;
    }
  }
}

export function exportLlms(run: ExportRun, out: string): Promise<number> {
  run.selection.criteria.markdown = true;
  const fileNamed = (stem: string): string => path.join(out, `${stem}${partSuffix(run.selection)}.txt`);
  return Folder.update(run, LAYOUT, out, async (folder) => {
    const notes = await Drafts.lend({ reused: false }, (drafts) => fillWithMarkdown(run, folder, drafts));
    await withScratch(LISTING_TABLES, async (scratch) => {
      const listing = new Listing(scratch);
      await fillListing(run, folder, listing);
      await writeOutput(list(listing), fileNamed('llms'));
      await writeOutput(everything(listing, out), fileNamed('llms-full'));
    });
    return [...notes, `${fileNamed('llms')} lists the pages, and ${fileNamed('llms-full')} holds them all.`];
  });
}
