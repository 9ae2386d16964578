// The second pass of a Markdown export: a draft's links are completed, and its file is written.
import type { Step } from '../../corpus/work/runner.ts';
import { completeDraft } from '../../extract/content/draft.ts';
import type { Unwritten } from './catalogue.ts';
import { Files, type LocalLink } from './files.ts';
import { Spool } from './spool.ts';

export interface FilesJob {
  out: string;
  catalogue: string;
  spool: string;
}

const BEYOND_ASCII = /[^\0-\x7f]/;

const recoded = (text: string, from: BufferEncoding, to: BufferEncoding): string =>
  BEYOND_ASCII.test(text) ? Buffer.from(text, from).toString(to) : text;

/** The draft's UTF-8 is handled as Latin-1, a byte for each character, and only its addresses are decoded. That halves the cost. */
function completed(draft: Buffer, localLink: LocalLink): Buffer {
  const rewrite = (address: string): string => {
    const link = localLink(recoded(address, 'latin1', 'utf8'));
    return link === null ? address : recoded(link, 'utf8', 'latin1');
  };
  return Buffer.from(completeDraft(draft.toString('latin1'), rewrite), 'latin1');
}

export function markdownFilesStep(job: FilesJob): Step<Unwritten, { written: boolean }> {
  const files = new Files(job.out, job.catalogue);
  const spool = new Spool(job.spool, 'r');
  return {
    prepare: async (file) => () => {
      const markdown = completed(spool.read(file), files.linksFrom(file.name, 'sections'));
      return { written: files.write(file.name, markdown) };
    },
    close() {
      spool.close();
      files.close();
    },
  };
}
