// Pairs the phrases of a timetable: each row is some days and their hours.
import type { Phrase } from './hour-phrases.ts';

interface Row {
  days: number[];
  hours: Phrase[];
  first: Phrase;
}

const MOST_WORDS_IN_ROW = 5;

/** A day's shifts follow one another. */
function areInOrder(hours: Phrase[]): boolean {
  const ranges = hours.flatMap((phrase) => phrase.ranges ?? []);
  return ranges.every(({ opens }, i) => i === 0 || opens >= ranges[i - 1].closes);
}

/**
 * Each day's cells, from a row for each shift or from cells that each hold all of a day's. In the text an empty cell leaves no trace,
 * so with any missing it is not known whose the others are.
 */
function columnsOf(days: Phrase[], cells: Phrase[]): Row[] {
  const shifts = cells.length / days.length;
  if (!Number.isInteger(shifts)) return [];
  const inRows = days.map((_, column) => Array.from({ length: shifts }, (_, shift) => cells[shift * days.length + column]));
  const inCells = days.map((_, column) => cells.slice(column * shifts, (column + 1) * shifts));
  const hours = [inRows, inCells].find((layout) => layout.every(areInOrder)) ?? inRows;
  return days.map((first, column) => ({ days: first.days ?? [], hours: hours[column], first }));
}

/** In any of three layouts: days first, hours first on one line, or a row of days above a row of hours. */
export function* rowsOf(phrases: Phrase[]): Generator<Row> {
  const runOf = (start: number, part: 'days' | 'ranges'): Phrase[] => {
    let end = start;
    const goesOn = ({ gap, amendment }: Phrase): boolean => gap <= 2 && !amendment;
    while (phrases[end]?.[part] && (end === start || goesOn(phrases[end]))) end++;
    return phrases.slice(start, end);
  };
  const leadsItsLine = (at: number): boolean =>
    Boolean(phrases[at]?.ranges && phrases[at + 1]?.days && !phrases[at + 1].amendment) &&
    phrases[at + 1].line === phrases[at].line &&
    phrases[at + 1].gap <= 2;
  for (let at = 0; at < phrases.length; ) {
    const first = phrases[at];
    if (first.amendment) {
      yield { days: first.days ?? [], hours: [], first };
      at++;
      continue;
    }
    const days = runOf(at, 'days');
    const next = at + days.length;
    // Holidays name no day of the week, and must not pass for the first column of a grid.
    if (days.length === 0 || (days.length > 1 && first.days?.length === 0)) {
      if (leadsItsLine(at)) yield { days: phrases[++at].days ?? [], hours: [{ ...first, half: phrases[at].half }], first };
      at++;
      continue;
    }
    const isOthers = phrases[next]?.followsLoneTime && phrases[next].line !== phrases[next - 1].line;
    const run = phrases[next]?.gap <= MOST_WORDS_IN_ROW && !isOthers ? runOf(next, 'ranges') : [];
    const isGrid = days.length > 1 && run.length >= days.length;
    // In "Mon-Fri 9-17, closed on Sunday" the second phrase starts another row.
    const hours = isGrid ? run : run.filter((phrase, i) => i === 0 || phrase.ranges?.length || !leadsItsLine(next + i));
    if (isGrid) yield* columnsOf(days, hours);
    else if (hours.length > 0) {
      const last = days[days.length - 1];
      yield { days: last.days ?? [], hours, first: last };
    }
    at = next + hours.length;
  }
}
