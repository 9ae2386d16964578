// Spells out a timetable's header such as "M T W T F S S", in which only the order tells the days apart.

import { fold, languagesFor, namesOf } from '../values/locale.ts';

/** Fewer letters may be sizes or grades. */
const LEAST_DAYS = 5;
const [MONDAY, SUNDAY] = [0, 6];
const INITIAL = /^[a-z]{1,2}$/;

/** The full names of the days, from Monday on. */
function weekIn(language: string): string[] {
  const names = [...namesOf('weekday', language)];
  return Array.from({ length: 7 }, (_, day) => names.find(([, named]) => named === day)?.[0] ?? '');
}

/** The same cells with the days' names, if they are the initials of a week in the page's language or in English. The first may be a label. */
export function withDaysSpelt(cells: string[], language: string | null): string[] {
  const folded = cells.map((cell) => fold(cell).replace(/\.$/, ''));
  const labels = INITIAL.test(folded[0] ?? '') ? 0 : 1;
  const initials = folded.slice(labels);
  const areInitials = initials.every((cell) => INITIAL.test(cell)) && initials.some((cell) => cell.length === 1);
  if (initials.length < LEAST_DAYS || initials.length > 7 || !areInitials) return cells;
  const days = [languagesFor(language)[0], 'en']
    .map(weekIn)
    .flatMap((week) => [MONDAY, SUNDAY].map((start) => initials.map((_, i) => week[(start + i) % 7])))
    .find((names) => names.every((name, i) => name.startsWith(initials[i])));
  return days ? [...cells.slice(0, labels), ...days] : cells;
}
