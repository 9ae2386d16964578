// The day of publication. Markup, the address and the dates that the page shows each vote for a day.

import { longPattern } from '../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { headingLevel, Tag } from '../flat/names.ts';
import { DAY_MS } from '../values/calendars.ts';
import { findDay, parseDate } from '../values/date.ts';
import { fold, NATIVE_DIGITS } from '../values/locale.ts';
import { matchesOf } from '../values/matches.ts';
import { isInCode, runAt, type Stretch } from '../values/nodes.ts';
import type { Statements } from './statements.ts';
import { lineAt, type Surroundings, weigh } from './surroundings.ts';

type Vote = [day: string | null | undefined, weight: number];

const PUBLISHED_TAG =
  /publi(?:sh|cation)|pub[-_]?date|issued|(?:date|dcterms)[._]?created|^created$|citation_(?:online_)?date|sailthru\.date/;
/** These may as well hold the day of the last change, or that of the request. */
const VAGUE_TAG = /^(?:(?:dc|dcterms|og|article)[.:])?dat(?:e|um)$/;
const MODIFIED_TAG = /^(?:article|og|dc|dcterms)[.:].*(?:modified|updated)|^datemodified$/;
const IN_SCRIPT =
  /["'](?:date_?published|published_?(?:date|at|time)?|publi(?:sh|cation)_?date|pub_?date)\\?["']: ?\\?["'](\d{4}-\d\d-\d\d)/gi;

// All words are folded.
const PUBLISHING_WORDS = longPattern()`
  publi(?:shed|ziert|e|cad|cat|k|c[ae])|pubblicat|posted|written|created|submitted|veroffentlich|erstellt|geschrieben|verfasst|
  gepostet|erschienen|eingestellt|mis en ligne|poste le|geplaatst|opublikowan|dodano|опубликован|发布|發布|公開|投稿`;
const PUBLISHED_WORDS = new RegExp(`${PUBLISHING_WORDS.source}|\\bdat(?:e|um|a)\\b|fecha|pressemitteilung|meldung|时间|日期`);
const MODIFIED_WORDS = longPattern()`
  update|modifi|edited|revised|aktualis|aktualiz|geandert|anderung|bearbeitet|\bstand\b|mise? a jour|
  actualiza|aggiorna|atualiza|bijgewerkt|обновлен|更新`;
const OTHER_WORDS = longPattern()`
  ©|copyright|\b(?:since|until|born|joined|registered|(?:account|profile) created|retrieved|accessed|deadline|expires|
  seit|bis|ab|geboren|abgerufen|registriert|termin|depuis|jusqu|desde|hasta|heute|today|version|foto|photo)\b`;
const BY_WORDS = /\b(?:by|von|par|por|autor|author|kommentare?|comments?)\b/;
/** The words after a line's last number or separator, if it has one. */
const LAST_CLAUSE = /(?<=[\d|·•∙/,;(–—-])[^\d|·•∙/,;(–—-]*$/;
const MOST_WORDS_IN_LABEL = 3;
const PUBLISHED_NAME = /publish|pubdate|(?:entry|post|article|news)[-_]*date|date-header|created/i;
/** As in "Berlin, 3 May 2021 – The". */
const BEFORE_DATELINE = /^(?:[^ ]*(?: [^ ]+)? ?[,(] ?(?:den |le )?|\(?)$/;
const AFTER_DATELINE = /^\)?\.? ?[-–—:.|)]/;

/** A year with a number close before or after it, or a date with a year of two digits. */
const YEAR = longPattern('g')`
  \d(?:(?:(?<=1)9|(?<=2)0)\d\d(?!\d)(?:(?<=\d\D{1,20}\d{4})|(?=\D{1,16}\d))|\d[./]\d\d[./]\d\d(?![\d.]\d))`;
/** The same, or a year in other digits or of another calendar. */
const ANY_YEAR = new RegExp(`${YEAR.source}|(?<!\\d)(?:1[34]|25)\\d\\d(?!\\d)|[${NATIVE_DIGITS}]{4}|[和成國] ?(?:\\d+|元) ?年`, 'g');
const HAS_OTHER_YEARS = /^(?:ar|fa|ur|th|hi|mr|ne|bn|ja|zh)\b/i;
const IN_ADDRESS = /[/_-]((?:19|20)\d\d)([/_-]?)([01]\d)\2([0-3]\d)(?=[/_.-]|$)/;
const MONTH_IN_ADDRESS = /\/((?:19|20)\d\d)\/([01]\d)\//;
const EARLIEST_DAY = '1991';
const MOST_SHOWN = 40;
const LONGEST_LINE = 250;
const ABOVE_HEADLINE = 1000;
const BELOW_HEADLINE = 700;
const BESIDE = 120;
const STATED = 6;
const SOLE_DAY = 1.4;
const LEAST = 2.5;

function dayOf(written: string | undefined, language: string | null): string | undefined {
  if (!written || !/\p{Nd}{2}/u.test(written)) return undefined;
  const iso = /^(?:19|20)\d\d-\d\d-\d\d/.exec(written)?.[0];
  if (iso) return new Date(Date.parse(iso) || 0).toISOString().startsWith(iso) ? iso : undefined;
  // Java writes the time between the day and the year.
  const untimed = written.slice(0, LONGEST_LINE).replace(/ [\d:]{8} \w+(?= \d{4}$)/, '');
  return (/^\d+$/.test(written) ? parseDate(written)?.slice(0, 10) : findDay(untimed, language)?.day) ?? undefined;
}

function statedVotes({ works, tagsLike, addresses, language }: Statements): Vote[] {
  const first = (texts: string[]): string | undefined =>
    texts.map((text) => dayOf(text, language)).find((day) => day && day > EARLIEST_DAY);
  const inWorks = (name: string): string[] => works.slice(0, 3).flatMap((work) => work.texts(name));
  const [, year, , month, day] = addresses.map((address) => IN_ADDRESS.exec(address)).find(Boolean) ?? [];
  return [
    [first([...inWorks('datePublished'), ...inWorks('dateCreated'), ...inWorks('uploadDate')]), STATED],
    [first(tagsLike(PUBLISHED_TAG)), STATED],
    [first(tagsLike(VAGUE_TAG)), 3],
    [first([...inWorks('dateModified'), ...tagsLike(MODIFIED_TAG)]), 2.5],
    [year && dayOf(`${year}-${month}-${day}`, null), 5],
  ];
}

/** A date that the page shows, and the folded words around it on its line. */
interface Sighting {
  day: string;
  node: Node;
  place: number;
  before: string;
  after: string;
}

/** The label that says "published" right before a date, whatever the line has said of an update before that. */
function publishingLabel(before: string): string | null {
  // A sign just before the date parts no clauses: "Published – " and "Published Monday, ".
  const words = before.slice(-60).replace(/[,–—-] ?$/, ' ');
  const label = LAST_CLAUSE.exec(words)?.[0] ?? words;
  const isShort = (label.match(/[a-z]{3,}/g)?.length ?? 0) <= MOST_WORDS_IN_LABEL;
  return isShort && PUBLISHING_WORDS.test(label) && !MODIFIED_WORDS.test(label) && !OTHER_WORDS.test(label) ? label : null;
}

const isUpdate = (before: string): boolean => MODIFIED_WORDS.test(before.slice(-40)) && publishingLabel(before) === null;

function weightOf(around: Surroundings, { node, place, before, after }: Sighting): number {
  const { document } = around;
  const { tag } = document;
  const own = around.ownAncestors(node).filter((outer) => document.lengthOf(outer) < LONGEST_LINE);
  const names = own
    .slice(0, 3)
    .flatMap((outer) => [document.attribute(outer, 'class'), document.attribute(outer, 'itemprop')])
    .join(' ');
  const label = before.slice(-40);
  const followsUpdate = MODIFIED_WORDS.test(before) && publishingLabel(before) !== null;
  const isModified = !followsUpdate && (MODIFIED_WORDS.test(label) || (/updated|modified/i.test(names) && !/publish/i.test(names)));
  const isPublished = !isModified && (PUBLISHED_WORDS.test(label) || PUBLISHED_NAME.test(names));
  const isMarked = around.isInByline(node) || /date|datum/i.test(names) || own.some((outer) => tag[outer] === Tag.time);
  const opensLead = after.length > 60 && BEFORE_DATELINE.test(before) && AFTER_DATELINE.test(after);
  const words = opensLead ? 0 : ((before + after).match(/[a-z]{3,}/g)?.length ?? 0);
  const clues = weigh(
    [isMarked, 2],
    [isPublished, 1.5],
    [isModified, isMarked ? -0.7 : 1],
    [opensLead, 0.7],
    [words <= 3, 0.7],
    [BY_WORDS.test(before + after) && words < 15, 0.7],
    [words > 8 && !isMarked, isPublished ? -1 : -2],
    [OTHER_WORDS.test(label), -3],
    [around.isInPageFooter(node), isPublished ? -1 : -2],
    [!isMarked && own.some((outer) => tag[outer] === Tag.td || tag[outer] === Tag.li), -0.7],
    [around.headline !== NO_NODE && document.holds(around.headline, node) && !isMarked, -3],
    [words > 3 && own.some((outer) => headingLevel(tag[outer]) > 0), -1],
  );
  return clues + 3 * around.nearness(place) - 5 * around.strangeness(node);
}

/** What stands before a place on its line, or else a label of a word or two on the line above. */
function wordsBefore(document: FlatDocument, place: number, onLine: string): string {
  const [start] = lineAt(document, place);
  if (/[a-z]/.test(onLine) || start < 2) return onLine;
  const above = document.text.slice(Math.max(start - 30, lineAt(document, start - 2)[0]), start).trim();
  return /^[^\s©]+(?: [^\s:]+)?(?: ?:)?$/.test(above) && !above.includes(': ') ? `${fold(above)} ${onLine}` : onLine;
}

/** Dates in attributes: that of `time`, and the `title` of microformats. */
function* markedDates(around: Surroundings, [from, to]: Stretch, language: string | null): Generator<Sighting> {
  const { document } = around;
  const { text } = document;
  const times = document.all(Tag.time).map((node) => ({ node, attribute: 'datetime' }));
  const titled = around.bylines.map((node) => ({ node, attribute: 'title' }));
  for (const elements of [times, titled]) {
    let lastEnd = 0;
    for (const { node, attribute } of elements
      .filter((one) => document.textStart[one.node] >= from && document.textStart[one.node] <= to)
      .slice(0, MOST_SHOWN / 2)) {
      const day = dayOf(document.attribute(node, attribute), language);
      if (!day) continue;
      const place = document.textStart[node];
      const start = Math.max(place - 40, lineAt(document, place)[0]);
      // A date that is shown as "yesterday" ends a clause as a number does.
      const followsDate = lastEnd > start && lastEnd <= place;
      const onLine = fold(followsDate ? `${text.slice(start, lastEnd)}·${text.slice(lastEnd, place)}` : text.slice(start, place));
      lastEnd = document.textEnd[node];
      yield { day, node, place, before: wordsBefore(document, place, onLine), after: '' };
    }
  }
}

/** In "Updated 5 May 2024 · Published 3 May 2024", the second date. `end` is that of the line. */
function publicationAfter(document: FlatDocument, update: Sighting, end: number, language: string | null): Sighting | null {
  const found = isUpdate(update.before) ? findDay(update.after, language) : null;
  const label = found && publishingLabel(found.before);
  if (!found || label === null) return null;
  const place = Math.max(update.place, end - found.after.length - 1);
  // The update's label stays before it, to overrule a class such as "updated" on the whole line.
  return { ...found, node: runAt(document, place), place, before: `${update.before.slice(-40)}· ${label}` };
}

/** The first date of each short line, a day of publication after an update's, and the date that opens a paragraph near the headline. */
function* writtenDates(around: Surroundings, [from, to]: Stretch, language: string | null): Generator<Sighting> {
  const { document } = around;
  const text = document.text.slice(0, to);
  const year = HAS_OTHER_YEARS.test(language ?? '') ? ANY_YEAR : YEAR;
  let at = from;
  for (let left = MOST_SHOWN; left > 0; ) {
    year.lastIndex = at;
    if (!year.test(text)) return;
    const place = year.lastIndex - 1;
    const [start, end] = lineAt(document, place);
    at = end;
    const mayOpenLead = place - start < 50 && around.nearness(place) > 0.2;
    if (end - start > LONGEST_LINE && !mayOpenLead) continue;
    left--;
    const node = runAt(document, place);
    const limit = Math.min(end, start + LONGEST_LINE);
    const found = isInCode(document, node) ? null : findDay(document.text.slice(start, limit), language);
    if (!found) continue;
    const first = { ...found, node, place, before: wordsBefore(document, place, found.before) };
    const second = publicationAfter(document, first, limit, language);
    yield* second ? [first, second] : [first];
  }
}

/** An update's date stands in for the day of publication only where that is not given beside it. */
function isSuperseded(around: Surroundings, update: Sighting, all: Sighting[]): boolean {
  const isInProse = (place: number): boolean => {
    const [start, end] = lineAt(around.document, place);
    const sharesLine = update.place >= start && update.place <= end;
    return !sharesLine && end - start > BESIDE / 2;
  };
  const isItsPublication = ({ day, node, place, before }: Sighting): boolean =>
    day < update.day &&
    Math.abs(place - update.place) < BESIDE &&
    publishingLabel(before) !== null &&
    !isInProse(place) &&
    around.strangeness(node) <= around.strangeness(update.node);
  return isUpdate(update.before) && all.some(isItsPublication);
}

/** The weight of each day that the page shows, where it stands best. */
function shownDays(around: Surroundings, language: string | null, reach: number): Map<string, number> {
  const from = around.headline === NO_NODE ? 0 : Math.max(0, around.document.textStart[around.headline] - ABOVE_HEADLINE);
  const stretch: Stretch = [from, (around.headline === NO_NODE ? 0 : around.document.textEnd[around.headline]) + reach];
  const days = new Map<string, number>();
  const sightings = [...writtenDates(around, stretch, language), ...markedDates(around, stretch, language)];
  for (const sighting of sightings.filter((one) => !isSuperseded(around, one, sightings))) {
    const weight = weightOf(around, sighting);
    if (weight > (days.get(sighting.day) ?? 0)) days.set(sighting.day, weight);
  }
  // A date on a line of its own may be an entry in a list. If the page has no other, it is the page's.
  if (days.size === 1 && reach > BELOW_HEADLINE) for (const [day, weight] of days) days.set(day, weight + SOLE_DAY);
  return days;
}

/** The state of an application may tell, if it names one day only. */
function dayInScripts(document: FlatDocument): string | null {
  const scripts = document.all(Tag.script).filter((script) => document.contentEnd[script] > document.contentStart[script]);
  const days = new Set(scripts.flatMap((script) => matchesOf(IN_SCRIPT, document.sourceOf(script)).map((match) => match[1])));
  const day = days.size === 1 ? dayOf([...days][0], null) : undefined;
  return day && day > EARLIEST_DAY ? day : null;
}

/** Without `around`, the page's text is not searched. */
export function findDate(stated: Statements, around: Surroundings | null): string | null {
  const votes = statedVotes(stated);
  // Beside a day of publication in markup, only a date near the headline can matter.
  const isStated = votes.some(([day, weight]) => day && weight >= STATED);
  const reach = isStated ? BELOW_HEADLINE : Number.POSITIVE_INFINITY;
  const shown = around ? shownDays(around, stated.language, reach) : new Map<string, number>();
  const totals = new Map(shown);
  for (const [statedDay, weight] of votes) {
    if (!statedDay) continue;
    // Markup often gives the time in UTC, and the page the day at home.
    const isLocal = ([day, seen]: [string, number]): boolean =>
      seen >= Math.max(3, (shown.get(statedDay) ?? 0) + 1) && Math.abs(Date.parse(day) - Date.parse(statedDay)) === DAY_MS;
    const day = [...shown].find(isLocal)?.[0] ?? statedDay;
    totals.set(day, (totals.get(day) ?? 0) + weight);
  }
  const [, year, month] = stated.addresses.map((address) => MONTH_IN_ADDRESS.exec(address)).find(Boolean) ?? [];
  const scored = [...totals].map(([day, total]) => ({ day, score: total + (day.startsWith(`${year}-${month}`) ? 2 : 0) }));
  const [best] = scored.filter(({ day, score }) => day > EARLIEST_DAY && score >= LEAST).sort((a, b) => b.score - a.score);
  return best?.day ?? (around && dayInScripts(around.document));
}
