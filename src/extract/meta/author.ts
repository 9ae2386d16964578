// Who wrote the page. Each kind of markup and each kind of byline has one vote for a name.
import type { FlatDocument } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import type { Thing } from '../structured/markup.ts';
import { creditedNames, markedNames, unmarkedNames, type Vote } from './bylines.ts';
import { isOrganisation, isSurelyPersonal, looksPersonal, namesIn } from './names.ts';
import { keyOf, type Statements } from './statements.ts';
import type { Surroundings } from './surroundings.ts';

const AUTHOR_TAG = /^(?:(?:[\w:]+[:.-])?(?:authors?|creator)(?:[_:]name)?|byl|autor)$/;
/** Yoast names the author in a card for Twitter. */
const WRITTEN_BY = /^(?:written by|verfasst von|geschrieben von|écrit par|escrito por|napisane przez)/i;
const CONJUNCTIONS = ['and', 'und', 'et', 'y', 'e', 'i', 'en'];
const LEAST = 2.5;
/** Where markup gives a person this much, the page's text is not searched. */
const SETTLED = 4.5;

function authorsOf(work: Thing): string[] {
  return [...new Set([...work.texts('author'), ...work.texts('creator')].flatMap(namesIn))];
}

/** A journal gives each author a tag of their own, often as "Lee, Ann". */
function citedAuthors(document: FlatDocument): string[] {
  const tags = document.all(Tag.meta).filter((meta) => document.attribute(meta, 'name') === 'citation_author');
  return [...new Set(tags.flatMap((meta) => document.attribute(meta, 'content')?.split(', ').reverse().join(' ').trim() || []))];
}

/** Templates put the publisher into every tag for an author, so only a person may share the site's name there. */
function statedNames(document: FlatDocument, stated: Statements): Vote[][] {
  const isAuthor = (name: string): boolean => !isOrganisation(name) && (!stated.resemblesSiteName(name) || isSurelyPersonal(name));
  const first = (lists: string[][]): string[] => lists.map((names) => names.filter(isAuthor)).find((names) => names.length > 0) ?? [];
  const tags = stated.tagsLike(AUTHOR_TAG);
  if (WRITTEN_BY.test(stated.tags('twitter:label1')[0] ?? '')) tags.push(...stated.tags('twitter:data1'));
  const inWorks = first(stated.works.slice(0, 3).map(authorsOf));
  const inTags = first(tags.map(namesIn));
  return [
    [{ names: inWorks, weight: inWorks.some(looksPersonal) ? 4.5 : 3 }],
    [{ names: stated.tags('citation_author').length > 0 ? citedAuthors(document) : [], weight: 10 }],
    [{ names: inTags, weight: inTags.some(looksPersonal) ? 3 : 2.6 }],
  ];
}

interface Candidate {
  names: string[];
  total: number;
}

function tally(sources: Vote[][]): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const votes of sources) {
    const voted = new Set<string>();
    for (const { names, weight } of votes.sort((a, b) => b.weight - a.weight)) {
      const key = keyOf(names.join(''));
      if (!key || weight <= 0 || voted.has(key)) continue;
      voted.add(key);
      const candidate = candidates.get(key) ?? { names, total: 0 };
      candidate.total += weight;
      candidates.set(key, candidate);
    }
  }
  return [...candidates.values()].sort((a, b) => b.total - a.total);
}

/** Whether one candidate says all that another does, and more: the surname, or a second author. */
function completes(fuller: Candidate, { names }: Candidate): boolean {
  if (fuller.names.length > names.length) return names.every((name) => fuller.names.includes(name));
  return names.length === 1 && !names[0].includes(' ') && looksPersonal(fuller.names[0]) && fuller.names[0].startsWith(`${names[0]} `);
}

/** With commas, but with the page's own "and" where it writes one. */
function joined(names: string[], text: string): string {
  const [others, last] = [names.slice(0, -1).join(', '), names.at(-1)];
  const written = others ? CONJUNCTIONS.map((word) => `${others} ${word} ${last}`) : [];
  return written.find((byline) => text.includes(byline)) ?? names.join(', ');
}

/** Without `around`, the page's text is not searched. */
export function findAuthor(document: FlatDocument, stated: Statements, around: Surroundings | null): string | null {
  const statements = statedNames(document, stated);
  const [surest] = tally(statements);
  const isSettled = surest !== undefined && surest.total >= SETTLED && surest.names.every(isSurelyPersonal);
  const shown = isSettled || !around ? [] : [markedNames(around), creditedNames(around), unmarkedNames(around)];
  const isSite = ({ names: [name] }: Candidate): boolean => stated.isDeclaredSiteName(name) && !isSurelyPersonal(name);
  const candidates = tally([...statements, ...shown]).filter((one) => one.total >= LEAST && !isSite(one));
  const [best] = candidates;
  return best ? joined((candidates.find((other) => completes(other, best)) ?? best).names, document.text) : null;
}
