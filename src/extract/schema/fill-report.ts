import { formatCount, plural } from '../../base/units.ts';
import { isEmpty } from './rule.ts';

/** Counts how often each field is filled. A field that comes up empty is how users learn that a site has changed. */
export class FillReport {
  private pages = 0;
  private records = 0;
  private readonly filled: Map<string, number>;

  constructor(fields: string[]) {
    this.filled = new Map(fields.map((field) => [field, 0]));
  }

  /** Takes the records of one page, which may be none. */
  add(records: Record<string, unknown>[]): void {
    this.pages++;
    this.records += records.length;
    for (const [field, count] of this.filled) this.filled.set(field, count + records.filter((record) => !isEmpty(record[field])).length);
  }

  /** A heading, then a line for each field. */
  summary(): string {
    const width = Math.max(...[...this.filled.keys()].map((field) => field.length));
    const share = (count: number): string => `${count === this.records ? 100 : Math.min(99, Math.ceil((100 * count) / this.records))}%`;
    const lines = [...this.filled].map(
      ([field, count]) => `  ${field.padEnd(width)}  ${share(count).padStart(4)}  ${formatCount(count)} filled`,
    );
    return [`${plural(this.records, 'record')} from ${plural(this.pages, 'page')}`, ...(this.records > 0 ? lines : [])].join('\n');
  }

  warnings(): string[] {
    if (this.pages === 0) return ['The schema was applied to no page. Check its "match".'];
    if (this.records === 0) return [`The schema's "each" matched nothing on ${plural(this.pages, 'page')}. Has the site changed?`];
    return [...this.filled]
      .filter(([, count]) => count * 2 < this.records)
      .map(([field, count]) => {
        const where = count === 0 ? 'every record' : `${formatCount(this.records - count)} of ${plural(this.records, 'record')}`;
        return `The field "${field}" is empty in ${where}. Check its rule: the site may have changed.`;
      });
  }
}
