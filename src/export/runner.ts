// Does a job on batches of pages, on the main thread or on a worker.
import vm from 'node:vm';
import { codeOf, messageOf } from '../base/errors.ts';
import { formatDuration } from '../base/units.ts';
import type { Content } from '../corpus/corpus.ts';
import type { Samples, Templates } from '../extract/templates.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Row } from './fields.ts';
import { type Job, type Step, stepFor } from './jobs.ts';

export interface JobSetup {
  job: Job;
  archive: string;
  /** For a job that needs each site's template. */
  samples?: Samples;
  /** The milliseconds that one page may take. */
  deadline: number;
}

/** `rows` is null for a page that has no content or that failed. A `fatal` error is not the page's fault. */
export interface Outcome {
  rows: Row[] | null;
  error?: string;
  fatal?: boolean;
}

const FATAL_CODES = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES'];
const CALL = new vm.Script('work()');

export class JobRunner {
  private readonly context = vm.createContext();

  private constructor(
    private readonly step: Step,
    private readonly deadline: number,
    private readonly read: (page: StoredPage) => Promise<Content | null>,
    private readonly templates?: Templates,
  ) {}

  static async start({ job, samples, deadline }: JobSetup, read: JobRunner['read']): Promise<JobRunner> {
    const templates = samples && new (await import('../extract/templates.ts')).Templates({ samples: () => samples, content: read });
    return new JobRunner(await stepFor(job), deadline, read, templates);
  }

  /** The pages are read all at once, which hides the distance to a bucket. */
  work(pages: StoredPage[]): Promise<Outcome[]> {
    return Promise.all(pages.map((page) => this.outcomeOf(page)));
  }

  close(): void {
    this.step.close?.();
  }

  private async outcomeOf(page: StoredPage): Promise<Outcome> {
    try {
      const content = await this.read(page);
      if (!content) return { rows: null };
      const template = await this.templates?.for(page.url);
      // Only a script's timeout can interrupt code that never yields, such as a regular expression that backtracks.
      this.context.work = (): Row[] => this.step.rowsOf(page, content, template);
      return { rows: CALL.runInContext(this.context, { timeout: this.deadline }) };
    } catch (error) {
      const code = codeOf(error) ?? '';
      if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { rows: null, error: `It took over ${formatDuration(this.deadline)}.` };
      return { rows: null, error: messageOf(error), fatal: FATAL_CODES.includes(code) };
    }
  }
}
