// What `--since` may name, and the cursors that exports leave behind for `--since last`.
import path from 'node:path';
import { messageOf, UsageError } from '../../base/errors.ts';
import { parseDuration } from '../../base/units.ts';
import { isUpTo, parseCursor } from '../../store/pages.ts';
import type { PageQuery, StoreControl, StoredPage } from '../../store/reader.ts';

/**
 * A page's cursor stands in the middle of a pass over the crawl, and names that pass's end as its horizon. The pass gives only
 * the versions that are the newest at its end, so an older one may lie before the cursor and yet never have been given.
 */
const HORIZON_MARK = '_';

export interface Since {
  query: Pick<PageQuery, 'since' | 'fetchedSince'>;
  isBefore(version: StoredPage): boolean;
  /** The same, but for a page's cursor. */
  isWithinHorizon(version: StoredPage): boolean;
}

export const withHorizon = (cursor: string, horizon: string): string => cursor + HORIZON_MARK + horizon;

function sinceCursor(text: string): Since {
  const [since, horizon = since] = text.split(HORIZON_MARK);
  const [position, end] = [parseCursor(since), parseCursor(horizon)];
  return { query: { since }, isBefore: ({ id }) => isUpTo(position, id), isWithinHorizon: ({ id }) => isUpTo(end, id) };
}

function timeOf(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+) ?(Z|[+-][\d:]+)?)?$/i.exec(text) ?? [];
  // Date.parse would take the 30th of February for a day in March.
  const moment = new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
  try {
    return Number.isNaN(moment) ? Date.now() - parseDuration(text, '--since') : moment;
  } catch {
    const forms = `a time (2025-01-31 or 2025-01-31T12:00Z), a duration (6h), an export's cursor or, in an export, "last"`;
    throw new UsageError(`--since takes ${forms}, not "${text}".`);
  }
}

export function parseSince(text: string): Since {
  if (/^c\d/.test(text)) return sinceCursor(text);
  const fetchedSince = timeOf(text);
  const isBefore = ({ fetchedAt }: StoredPage): boolean => fetchedAt < fetchedSince;
  return { query: { fetchedSince }, isBefore, isWithinHorizon: isBefore };
}

/** The exports of one kind and one part, to one place. */
export class ExportSeries {
  private readonly name: string;

  constructor(
    private readonly store: StoreControl,
    private readonly options: { what: string; out?: string; since?: string; part?: string },
  ) {
    const { what, out = '-', part } = options;
    // A look at the terminal must not take rows from a job that writes to a pipe.
    const standardOutput = process.stdout.isTTY ? 'terminal' : 'pipe';
    this.name = `export ${what} ${out === '-' ? standardOutput : path.resolve(out)}${part === undefined ? '' : ` part ${part}`}`;
  }

  /** `since`, with the last export's cursor for `last`. */
  async since(): Promise<string | undefined> {
    const { since } = this.options;
    return since === 'last' ? ((await this.store.savedCursor(this.name)) ?? 'c0.0') : since;
  }

  /** A crawl that may only be read can still be exported. */
  async finish(cursor: string, warn: (message: string) => void): Promise<void> {
    try {
      if ((await this.store.savedCursor(this.name)) !== cursor) await this.store.saveCursor(this.name, cursor);
    } catch (error) {
      if (this.options.since === 'last')
        warn(`The next "--since last" will repeat this export, whose end was not saved: ${messageOf(error)}`);
    }
  }
}
