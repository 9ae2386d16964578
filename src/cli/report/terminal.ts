import { entryLine, headingOf, type Place, placeLine, type Section, type Summary } from '../../audit/formats/sections.ts';
import { formatCount } from '../../base/units.ts';
import { paint, printable, printLine } from '../output.ts';

const PLACES_SHOWN = 10;
/** Warnings come by the hundred, and must not push the errors off the screen. */
const OF_A_WARNING = { entries: 5, places: 2 };
/** These are listed whole, and named even when they are empty. */
const MAIN_TYPES = ['broken', 'redirectChain', 'sitemapOnly', 'duplicates'];

function firstOf<Item>(items: Item[], count: number, linesOf: (item: Item) => string[]): string[] {
  const shown = items.length > count + 1 ? items.slice(0, count) : items;
  const rest = shown.length < items.length ? [paint('dim', `and ${formatCount(items.length - count)} more, which --json lists`)] : [];
  return [...shown.flatMap(linesOf), ...rest].map((line) => `  ${line}`);
}

/** A table of contents may link to one page a thousand times, and would hide the other pages that do. */
function onePerPage(places: Place[]): Place[] {
  return places.filter((place, i) => place.url !== places[i - 1]?.url);
}

function linesOf(section: Section): string[] {
  const { type, fails, entries } = section;
  const isWhole = fails || MAIN_TYPES.includes(type);
  const most = isWhole ? { entries: entries.length, places: PLACES_SHOWN } : OF_A_WARNING;
  const heading = paint('bold', headingOf(section));
  return [
    entries.length === 0 ? heading : paint(fails ? 'red' : 'yellow', heading),
    ...firstOf(entries, most.entries, (entry) => [
      printable(entryLine(entry)),
      ...firstOf(onePerPage(entry.places), most.places, (place) => [printable(placeLine(section, place))]),
    ]),
  ];
}

export async function printForPeople({ sections, coverage }: Summary): Promise<void> {
  const shown = sections.filter(({ type, entries }) => entries.length > 0 || MAIN_TYPES.includes(type));
  for (const section of shown) for (const line of linesOf(section)) await printLine(line);
  await printLine(coverage);
}
