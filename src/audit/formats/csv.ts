import type { Row } from '../../export/fields.ts';
import { csv } from '../../export/tables/csv.ts';
import type { Section, Summary } from './sections.ts';

const COLUMNS = ['type', 'severity', 'problem', 'url', 'detail', 'page', 'href', 'text'];

/** One row for each place, so that a sheet sorted by `page` is a list of what to edit. */
function rowsOf({ type, problem, fails, entries }: Section): Row[] {
  const severity = fails ? 'error' : 'warning';
  return entries.flatMap(({ subject, cause, note, places }) => {
    if (places.length === 0) return [{ type, severity, problem: problem ?? cause, url: subject, detail: note, page: problem && subject }];
    return places.map(({ url, href, text }): Row => {
      if (problem) return { type, severity, problem, url, detail: subject, page: url };
      return { type, severity, problem: cause, url: subject, detail: note, page: url, href, text };
    });
  });
}

export function toCsv({ sections }: Summary): AsyncGenerator<string> {
  async function* batches(): AsyncGenerator<Row[]> {
    for (const section of sections) yield rowsOf(section);
  }
  return csv(
    batches(),
    COLUMNS.map((name) => ({ name })),
  );
}
