// Responses of which the archive has only the start. Whatever hands them on, or leaves them out, names them.
import { formatCount, formatSize } from '../base/units.ts';
import type { StoredPage } from '../store/reader.ts';

export const MOST_CUT_NAMED = 5;
const LONGEST_URL = 200;

export class CutFiles {
  constructor(
    private count = 0,
    private readonly first: Pick<StoredPage, 'url' | 'bytes'>[] = [],
  ) {}

  note(page: Pick<StoredPage, 'url' | 'bytes' | 'truncated'>): void {
    if (page.truncated && ++this.count <= MOST_CUT_NAMED) this.first.push(page);
  }

  /** A sentence and a list, or nothing if none was cut. `outcome` goes on from "was cut short". */
  lines(outcome = ''): string[] {
    const { count, first } = this;
    if (count === 0) return [];
    const [subject, object] = count === 1 ? ['1 file was', 'it'] : [`${formatCount(count)} files were`, 'them'];
    return [
      `${subject} cut short${outcome}. A crawl with a larger --max-size, or with --retry-failed after a break, fetches ${object} again.`,
      ...first.map(({ url, bytes }) => `  ${url.slice(0, LONGEST_URL)} (cut at ${formatSize(bytes ?? 0)})`),
      ...(count > first.length ? ['  … The field "truncated" of "export pages" marks them all.'] : []),
    ];
  }
}
