import { DraglineError, messageOf } from '../base/errors.ts';
import { plural } from '../base/units.ts';
import type { Failure } from '../corpus/work/runner.ts';

const MOST_NAMED = 10;
/** When this many fail before any succeeds, the fault is not the pages'. */
const HOPELESS = 50;

/** Lets a bad page fail alone, with a warning, but stops an export in which every page fails. */
export class Failures {
  private succeeded = 0;
  private failed = 0;
  private first = '';

  constructor(private readonly warn: (message: string) => void) {}

  /** `error` is undefined for a page that went well. */
  note(page: { url: string }, error: unknown): void {
    if (error === undefined) {
      this.succeeded++;
      return;
    }
    this.first ||= messageOf(error);
    if (++this.failed <= MOST_NAMED) this.warn(`Could not export ${page.url}: ${messageOf(error)}`);
    if (this.failed === HOPELESS && this.succeeded === 0) this.finish();
  }

  noteOutcome(page: { url: string }, failure: Failure | undefined): void {
    if (failure?.blame === 'disk') throw new DraglineError(`The export cannot go on: ${failure.message}. Put that right and export again.`);
    this.note(page, failure?.message);
  }

  finish(): void {
    if (this.failed > 0 && this.succeeded === 0) throw new DraglineError(`No page could be exported. ${this.first}`);
    if (this.failed > MOST_NAMED)
      this.warn(`In all, ${plural(this.failed, 'page')} could not be exported. "dragline check" looks for damage.`);
  }
}
