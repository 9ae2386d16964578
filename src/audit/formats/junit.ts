// A suite for each section and a case for each finding. A warning is a skipped case, and a clean section is one that passed.
import { asMarkup } from './markup.ts';
import { type Entry, entryLine, placeLine, type Section, type Summary } from './sections.ts';

function caseOf(section: Section, entry: Entry): string {
  const { type, problem = type, title, fails } = section;
  const message = asMarkup(`${title}: ${entryLine(entry)}`);
  const places = asMarkup(entry.places.map((place) => placeLine(section, place)).join('\n'));
  const result = fails
    ? `<failure type="${problem}" message="${message}">${places}</failure>`
    : `<skipped message="${message}"/><system-out>${places}</system-out>`;
  return `    <testcase classname="${problem}" name="${asMarkup(entry.subject)}">${result}</testcase>\n`;
}

function countsOf(sections: Section[]): string {
  const total = (some: Section[], least: number): number => some.reduce((sum, { entries }) => sum + Math.max(least, entries.length), 0);
  const [failing, warning] = [sections.filter(({ fails }) => fails), sections.filter(({ fails }) => !fails)];
  return `tests="${total(sections, 1)}" failures="${total(failing, 0)}" errors="0" skipped="${total(warning, 0)}"`;
}

export async function* toJunit({ sections, shortfall }: Summary): AsyncGenerator<string> {
  const crawl: Section[] = shortfall
    ? [{ type: 'unchecked', title: 'The crawl', advice: '', relation: '', fails: true, entries: [{ subject: shortfall, places: [] }] }]
    : [];
  const suites = [...crawl, ...sections];
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="dragline" ${countsOf(suites)}>\n`;
  for (const section of suites) {
    const { type, problem = type, title, entries } = section;
    yield `  <testsuite name="${title}" ${countsOf([section])}>\n`;
    if (entries.length === 0) yield `    <testcase classname="${problem}" name="${title}: none"/>\n`;
    for (const entry of entries) yield caseOf(section, entry);
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}
