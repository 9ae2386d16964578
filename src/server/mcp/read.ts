// The tool `read`: a page, or one of its sections with those under it.
import { UsageError } from '../../base/errors.ts';
import { decodeFragment } from '../../extract/content/read/footnotes.ts';
import { faultMessage } from '../../extract/documents/conversion.ts';
import { fullPassages } from '../../extract/passages/passages.ts';
import { fitting, label } from './answers.ts';
import type { NamedSection, OpenPage } from './shelf.ts';

/** In characters. With a title and a URL, the two make an answer. */
const LONGEST_TEXT = 10_000;
const LONGEST_OUTLINE = 4000;

const loose = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** By its name, an id within it, or the words of its heading. -1 if there is none. */
function indexOf({ sections, slugOf }: OpenPage, asked: string): number {
  const id = decodeFragment(asked.trim().replace(/^#(?![# ])/, ''));
  const [slug, words] = [slugOf(id) || id, loose(asked)];
  const tests: ((section: NamedSection) => boolean | undefined)[] = [
    ({ name }) => name === id,
    ({ heading }) => heading?.anchor === id,
    ({ heading }) => heading?.slug === slug,
    ({ heading }) => loose(heading?.text ?? '-') === words,
    ({ path }) => ` ${loose(path.join(' '))}`.endsWith(` ${words}`),
    ({ heading }) => ` ${loose(heading?.text ?? '')} `.includes(` ${words} `),
  ];
  return (
    tests
      .slice(0, words === '' ? 3 : undefined)
      .map((test) => sections.findIndex(test))
      .find((index) => index >= 0) ?? -1
  );
}

function withSubsections(sections: NamedSection[], first: number): NamedSection[] {
  const { level } = sections[first];
  const end = sections.findIndex((section, i) => i > first && (level === 0 || section.level <= level));
  return sections.slice(first, end < 0 ? undefined : end);
}

/** As many levels as fit. */
function outlineOf(sections: NamedSection[]): string {
  const headed = sections.filter(({ heading }) => heading !== null);
  const top = headed.reduce((least, { path }) => Math.min(least, path.length), Infinity);
  const linesTo = (depth: number): string[] =>
    headed.flatMap(({ name, path }) =>
      path.length > depth ? [] : `${'  '.repeat(path.length - top)}- ${name}: ${label(path.at(-1) ?? '').slice(0, 80)}`,
    );
  let depth = top + 5;
  while (depth > top && linesTo(depth).join('\n').length > LONGEST_OUTLINE && linesTo(depth - 1).length > 1) depth--;
  const lines = fitting(linesTo(depth), LONGEST_OUTLINE);
  const rest = headed.length - lines.length;
  return [...lines, ...(rest > 0 ? [`(${rest} more. Reading a section lists those under it.)`] : [])].join('\n');
}

export function readSection(page: OpenPage, { url, section, part }: { url: string; section?: string; part: number }): string {
  const asked = section || url.split('#')[1];
  const first = asked ? indexOf(page, asked) : -1;
  if (first < 0 && section)
    throw new UsageError(`${page.url} has no section "${label(section)}". It has:\n${outlineOf(page.sections) || 'none'}`);
  const sections = first < 0 ? page.sections : withSubsections(page.sections, first);
  const passages = fullPassages(
    sections.flatMap(({ blocks }) => blocks),
    LONGEST_TEXT,
  );
  if (part > Math.max(1, passages.length)) throw new UsageError(`There is no part ${part}. The last is ${Math.max(1, passages.length)}.`);

  const head = [`Title: ${label(page.title ?? 'none')}`, `URL: ${page.url}`];
  if (first >= 0) head.push(`Section: ${label(sections[0].path.join(' > '))}`);
  if (page.fault) head.push(faultMessage('this document', page.fault));
  if (passages.length > 1)
    head.push(`Part ${part} of ${passages.length}.${part < passages.length ? ` For the next, give part: ${part + 1}.` : ''}`);
  const needsOutline = passages.length > 1 && part === 1 && sections.length > 1;
  if (needsOutline) head.push(`Or give one of these names as section:\n${outlineOf(sections)}`);
  return `${head.join('\n')}\n\n${passages[part - 1] ?? '(It has no text.)'}`;
}
