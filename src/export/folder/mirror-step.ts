// Writes one response into a mirror, on any thread.
import { openArchive } from '../../archive/open.ts';
import { codeOf } from '../../base/errors.ts';
import { outgrowsContent, readBody } from '../../corpus/content.ts';
import type { ContentSource } from '../../corpus/corpus.ts';
import type { Step } from '../../corpus/work/runner.ts';
import type { StoredPage } from '../../store/reader.ts';
import { identityOf } from '../../url/request-tag.ts';
import { Files } from './files.ts';
import { writeLargeFile } from './large-file.ts';
import { mirrorFile } from './mirror.ts';

type Written = { written: boolean };

const MAY_HAVE_LINKS = /html|xml$|css$|script$/;
/** A larger body is copied a piece at a time, and so as it is. */
const LARGEST_HELD = { withLinks: 60e6, other: 1e6 };

export async function mirrorStep(source: ContentSource, out: string, catalogue: string): Promise<Step<StoredPage, Written>> {
  const files = new Files(out, catalogue);
  const archive = await openArchive(source.archive);

  /** The copying is all waiting, so it is done at once, and no deadline for work applies to it. */
  async function copy(page: StoredPage, name: string): Promise<() => Written> {
    try {
      const written = await writeLargeFile(out, name, () => readBody(archive, page));
      return () => ({ written });
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      // The runner looks for a full disk among the faults of the work.
      return () => {
        throw error;
      };
    }
  }

  return {
    async prepare(page) {
      const name = files.nameOf(identityOf(page));
      const largest = MAY_HAVE_LINKS.test(page.contentType ?? '') ? LARGEST_HELD.withLinks : LARGEST_HELD.other;
      if (Number(page.bytes) > largest) return copy(page, name);
      const content = await source.content(page);
      if (!content) throw new Error('it has no response');
      if (!page.truncated && outgrowsContent(content)) return copy(page, name);
      return () => ({ written: files.write(name, mirrorFile(page, content, files.linksFrom(name, 'ids'))) });
    },
    close() {
      files.close();
      return archive.close();
    },
  };
}
