// What a page says about itself: its title, author, date, language and description.
import { type Document, type Element, findElement, findElements, parentElement, squeeze, textOf } from './dom.ts';
import { readMarkup, type Thing } from './structured/markup.ts';
import { parseDate } from './values/date.ts';
import { languageOf } from './values/page.ts';

export interface PageMeta {
  author: string | null;
  /** The day of publication, as `2024-05-31`. */
  date: string | null;
  language: string | null;
  description: string | null;
}

const WORKS = /article|posting|report|recipe|question|webpage/i;
const AUTHOR_TAGS = ['author', 'article:author', 'citation_author', 'dc.creator', 'dcterms.creator', 'parsely-author', 'byl'];
const DATE_TAGS = ['article:published_time', 'datepublished', 'citation_publication_date', 'dc.date', 'dcterms.issued', 'pubdate', 'date'];
const LONGEST_BYLINE = 80;

export function pageTitle(document: Document): string | null {
  const title = findElement(document, (element) => element.name === 'title' && !element.namespace?.endsWith('svg'));
  return (title && textOf(title)) || null;
}

/** Returns a function that gives the contents of the meta tags with these names, in that order. */
function readMetaTags(document: Document): (...names: string[]) => string[] {
  const tags = new Map<string, string>();
  for (const { attribs } of findElements(document, (element) => element.name === 'meta').reverse()) {
    const name = attribs.name ?? attribs.property ?? attribs.itemprop ?? attribs['http-equiv'];
    if (name && attribs.content?.trim()) tags.set(name.toLowerCase(), squeeze(attribs.content));
  }
  return (...names) => names.flatMap((name) => tags.get(name) ?? []);
}

const namesOf = ({ attribs }: Element): string => `${attribs.class ?? ''} ${attribs.rel ?? ''} ${attribs.itemprop ?? ''}`;

/** Menus, teasers and readers' comments have authors and dates of their own. */
function isElsewhere(element: Element | null): boolean {
  if (!element || element.name === 'body') return false;
  return /^(nav|aside)$/.test(element.name) || /\b(comments?|related)\b/i.test(namesOf(element)) || isElsewhere(parentElement(element));
}

function asName(written: string): string | null {
  const name = written.replace(/^(written |posted )?(by|von|par|por|author)\b:? /i, '').split(/ [|·•] /)[0];
  return name.length <= LONGEST_BYLINE && /\p{L}/u.test(name) && !/^https?:|\d{4}/.test(name) ? name : null;
}

function writtenAuthors(document: Document): string[] {
  const isByline = (element: Element): boolean => /author|byline/i.test(namesOf(element));
  const bylines = findElements(document, isByline).slice(0, 20);
  return bylines.filter((element) => !isElsewhere(element) && !findElement(element, isByline)).map(textOf);
}

function writtenDates(document: Document): string[] {
  const isDate = (element: Element): boolean => element.name === 'time' || /(\b|_)(date|published|dateline)(\b|_)/i.test(namesOf(element));
  const dates = findElements(document, isDate).slice(0, 20);
  return dates.filter((element) => !isElsewhere(element)).map((element) => element.attribs.datetime ?? textOf(element));
}

function authorsOf(work: Thing): string {
  const people = work.things('author').flatMap((person) => person.text('name') ?? []);
  return [...new Set(people.length > 0 ? people : work.texts('author'))].flatMap((name) => asName(name) ?? []).join(', ');
}

/** Structured data comes first, then meta tags, then what the page shows. */
export function pageMeta(document: Document, url: string): PageMeta {
  const tags = readMetaTags(document);
  const works = readMarkup(document, url).things.filter((thing) => thing.is(WORKS) && !thing.path.includes('itemlistelement'));
  const language = languageOf(document) ?? tags('content-language', 'og:locale')[0]?.replace('_', '-') ?? null;
  const firstDay = (texts: string[]): string | undefined => texts.map((text) => parseDate(text, language)?.slice(0, 10)).find(Boolean);
  const firstName = (texts: string[]): string | null => texts.map(asName).find(Boolean) ?? null;
  return {
    author: works.map(authorsOf).find(Boolean) ?? firstName(tags(...AUTHOR_TAGS)) ?? firstName(writtenAuthors(document)),
    date:
      firstDay([...works.flatMap((work) => work.texts('datePublished')), ...tags(...DATE_TAGS)]) ??
      firstDay(writtenDates(document)) ??
      firstDay(/\/20\d\d\/\d\d\/\d\d\//.exec(url) ?? []) ??
      null,
    language,
    description: tags('description', 'og:description', 'twitter:description')[0] ?? works[0]?.text('description') ?? null,
  };
}
