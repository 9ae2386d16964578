import os from 'node:os';
import type { Piscina } from 'piscina';
import { builtFile } from '../base/built.ts';
import { codeOf } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { PageSource } from '../extract/page-view.ts';
import { hasContent } from '../graph/link-recorder.ts';
import { isHtmlType } from '../scan/media-type.ts';
import type { StoredPage } from '../store/reader.ts';
import type { PageText } from './text.worker.ts';

/** About a second of parsing, which is what a thread takes to load and warm up. */
const BYTES_WORTH_THREADS = 2_000_000;
/** One thread writes the index, and cannot keep up with more. */
const MOST_THREADS = 6;
const THREAD_MEMORY_MB = 2048;

const isText = (type: string | null): boolean => isHtmlType(type) || type === 'text/plain' || type === 'text/markdown';

async function startThreads(): Promise<Piscina<PageSource, PageText>> {
  const { Piscina } = await import('piscina');
  const threads = Math.min(MOST_THREADS, os.availableParallelism());
  const resourceLimits = { maxOldGenerationSizeMb: THREAD_MEMORY_MB };
  const pool = new Piscina<PageSource, PageText>({
    filename: builtFile('text.worker.js'),
    minThreads: threads,
    maxThreads: threads,
    resourceLimits,
  });
  // A thread that dies fails its page, which is where that is dealt with.
  return pool.on('error', () => {});
}

/** Finding the main text is most of the cost of indexing, so all but a small update does it on other threads. */
export class TextReader {
  private bytes = 0;
  private pool: ReturnType<typeof startThreads> | undefined;

  constructor(private readonly corpus: Corpus) {}

  /** Null for a page that search leaves out. */
  async read(page: StoredPage): Promise<PageText | null> {
    const content = hasContent(page) && !page.noindex && isText(page.contentType) ? await this.corpus.content(page) : null;
    if (!content) return null;
    const source = { url: page.url, headers: content.headers, body: content.body };
    this.bytes += content.body.length;
    if (this.bytes >= BYTES_WORTH_THREADS) this.pool ??= startThreads();
    const pool = await this.pool;
    const extract = pool ? (given: PageSource): Promise<PageText> => pool.run(given) : (await import('./text.worker.ts')).default;
    try {
      return await extract(source);
    } catch (error) {
      // One monstrous page must not block every search. It is still found by its title and by the links to it.
      if (error instanceof RangeError || codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return { body: '', terms: '' };
      throw error;
    }
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
