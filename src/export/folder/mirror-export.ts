// A copy of the site. Every file is named before any is written, so that links can be rewritten.
import path from 'node:path';
import { CutFiles } from '../../corpus/cut-files.ts';
import { LIGHT_EFFORT } from '../../corpus/work/pages.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { workOn } from '../work.ts';
import { Folder } from './folder.ts';
import { LAYOUTS } from './layouts.ts';

const effort = ({ contentType }: StoredPage): number => (mayBeHtml(contentType) ? 1 : LIGHT_EFFORT);

export function exportMirror(run: ExportRun, out: string): Promise<number> {
  return Folder.update(run, LAYOUTS.mirror, out, async (folder) => {
    let entrance: string | null = null;
    const leftOut = new CutFiles();
    for await (const pages of run.selection.pages(isSuccess, LAYOUTS.mirror.needed)) {
      for (const page of pages) {
        if (!LAYOUTS.mirror.holds(page)) {
          leftOut.note(page);
          continue;
        }
        const name = folder.nameFor(page);
        if (page.kind === 'page') entrance ??= name;
      }
    }
    await folder.settleNames();
    for await (const results of workOn(run, folder.selected(), { what: 'mirror', out, catalogue: folder.catalogue.file }, effort)) {
      for (const { value } of results) if (value) folder.count(value.written);
    }
    const cut = leftOut.lines(' and left out of the mirror');
    for (const line of cut) run.warn(line);
    return entrance ? [`Open ${path.join(out, entrance)} in a browser.`] : [];
  });
}
