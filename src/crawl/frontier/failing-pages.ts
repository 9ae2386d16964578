import type { Refusal } from '../policy/reasons.ts';

const FAILURES_IN_A_ROW = 20;
const MOST_SECTIONS = 16;

interface Section {
  /** How the keys of its URLs begin. */
  prefix: string;
  refusal: Refusal;
  until: number;
}

function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/**
 * Notices a host that answers for robots.txt while its pages all fail. Only what the failed URLs have in common is given up,
 * so a broken `/shop/` does not take `/blog/` with it.
 */
export class FailingPages {
  private inARow = 0;
  private prefix = '';
  private since = 0;
  private sections: Section[] = [];

  /** `patience` is how long pages must have been failing, so that a restart of the site's application costs nothing. */
  constructor(private readonly patience: number) {}

  succeeded(): void {
    this.inARow = 0;
  }

  /** A page's first try has failed. True if that gives up a section, until the time given. */
  failed(key: string, { reason, detail }: Refusal, now: number, until: number): boolean {
    if (this.inARow === 0) this.since = now;
    this.prefix = this.inARow === 0 ? key : commonStart(this.prefix, key);
    if (++this.inARow < FAILURES_IN_A_ROW || now - this.since < this.patience) return false;
    // Neighbouring numbers share their first digits by chance.
    const prefix = this.prefix.replace(/\d+$/, '');
    const refusal = { reason, detail: `given up: ${this.inARow} pages in a row like ${prefix}* failed (${detail})` };
    this.sections = [{ prefix, refusal, until }, ...this.sections].slice(0, MOST_SECTIONS);
    this.inARow = 0;
    return true;
  }

  refusalOf(key: string, now: number): Refusal | undefined {
    if (this.sections.length === 0) return undefined;
    return this.sections.find(({ prefix, until }) => until > now && key.startsWith(prefix))?.refusal;
  }
}
