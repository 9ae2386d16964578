// A copy of the site. Every file is named before any is written, so that links can be rewritten.
import path from 'node:path';
import { LIGHT_EFFORT } from '../../corpus/work/pages.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { ExportRun } from '../run.ts';
import { workOn } from '../work.ts';
import { Folder } from './folder.ts';
import { LAYOUTS } from './layouts.ts';

const effort = ({ contentType }: StoredPage): number => (mayBeHtml(contentType) ? 1 : LIGHT_EFFORT);

export function exportMirror(run: ExportRun, out: string): Promise<number> {
  return Folder.update(run, LAYOUTS.mirror, out, async (folder) => {
    let entrance: string | null = null;
    for await (const pages of folder.selected()) {
      for (const page of pages) {
        const name = folder.nameFor(page);
        if (page.kind === 'page') entrance ??= name;
      }
    }
    await folder.settleNames();
    for await (const results of workOn(run, folder.selected(), { what: 'mirror', out, catalogue: folder.catalogue.file }, effort)) {
      for (const { value } of results) if (value) folder.count(value.written);
    }
    return entrance ? [`Open ${path.join(out, entrance)} in a browser.`] : [];
  });
}
