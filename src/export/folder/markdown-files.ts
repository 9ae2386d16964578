// The second pass of a Markdown export: a draft's links are completed, and its file is written.
import type { Step } from '../../corpus/work/runner.ts';
import { completeDraft } from '../../extract/content/draft.ts';
import type { Unwritten } from './catalogue.ts';
import { Files } from './files.ts';
import { Spool } from './spool.ts';

export interface FilesJob {
  out: string;
  catalogue: string;
  spool: string;
}

export function markdownFilesStep(job: FilesJob): Step<Unwritten, { written: boolean }> {
  const files = new Files(job.out, job.catalogue);
  const spool = new Spool(job.spool, 'r');
  return {
    prepare: async (file) => () => {
      const localLink = files.linksFrom(file.name, 'sections');
      const markdown = completeDraft(spool.read(file), (url) => localLink(url) ?? url);
      return { written: files.write(file.name, markdown) };
    },
    close() {
      spool.close();
      files.close();
    },
  };
}
