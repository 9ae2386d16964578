// Sorts a host's URLs into nested families by their shape: `/shop/hats?color=red&page=2` is in the host, in `/shop/…`, in
// `/shop/hats?…`, in `/shop/hats?color&page` and in `/shop/hats?color=red&page`.

export interface Family {
  name: string;
  /** The score at which the family is cut. A wider one takes more to condemn. */
  limit: number;
}

export interface Lineage {
  /** The narrowest first. */
  families: Family[];
  /** For each parameter, the family of all this script's URLs that have it. */
  facets: Family[];
  /** The language or version in the URL. Editions repeat each other, and share their families. */
  edition: string | null;
  /** What the URL seems to name: a date, as a calendar's do, or an item by its number, as a catalogue's do. */
  subject: 'past' | 'future' | 'item' | 'other';
}

const LIMITS = { facet: 10, narrowest: 100, parameters: 110, path: 120, section: 200, host: 300 };
const FOLDERS_NAMED = 3;
const PARAMETERS_NAMED = 8;

const LANGUAGES =
  'af|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fr|ga|gl|gu|he|hi|hr|hu|hy|id|is|it|ja|ka|kk|km|kn|ko|lt|lv|mk|ml|mn|' +
  'mr|ms|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te|th|tl|tr|uk|ur|uz|vi|zh';
const LANGUAGE = `(?:${LANGUAGES})(?:[-_][a-z]{2,4})?`;
const VERSION = 'v\\d{1,2}(?:\\.[\\dx]{1,3}){0,2}|\\d{1,2}(?:\\.[\\dx]{1,3}){1,2}|latest|stable|current|devel|nightly';
const EDITION = new RegExp(
  `(?<=/)(?:${LANGUAGE}|${VERSION})(?=/)|(?<=[?&](?:lang|language|locale|hl)=)${LANGUAGE}(?=&|$)|(?<=\\.)${LANGUAGE}(?=\\.html?$)`,
  'i',
);

const MONTH = '0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|w\\d\\d?';
const YEAR_AND_MONTH = new RegExp(`[/=_-]((?:18|19|20|21)\\d\\d)[-/_](?:${MONTH})(?!\\d)`, 'i');
/** A `candidate` and a `mandate` have numbers, not dates. */
const DATE_PARAMETER = /[?&](?:y|yr|[\w-]*(?:year|(?<!candi|man)date|day|week|month))=(\d{4}(?!\d{5}))?[\d-]/i;
const CALENDAR = /(?:[ck]alend|agenda)\D*(?:\d\d?\D+){0,2}(\d{4}(?!\d{5}))?/i;
const YEAR_PARAMETER = /[?&](?:y|yr|\w*year)=(\d+)/i;

const ITEM_NUMBER = /[/=_-]\d{1,6}(?:\.\w+|\/)?$/;
/** A list's pages may share a folder with its entries: `/members/2` and `/members/ann`. */
const NUMBERED_LEAF = /^(?:page[-_]?)?\d+(?:\.\w+)?$/i;
const PAGE_NUMBER = /(?:page|offset|start|skip|[?&]p)[/=_-]?\d/i;

function subjectOf(key: string, thisYear: number): Lineage['subject'] {
  const date = YEAR_PARAMETER.exec(key) ?? YEAR_AND_MONTH.exec(key) ?? DATE_PARAMETER.exec(key) ?? CALENDAR.exec(key);
  if (date === null) return ITEM_NUMBER.test(key) && !PAGE_NUMBER.test(key) ? 'item' : 'other';
  return Number(date[1]) > thisYear + 1 ? 'future' : 'past';
}

/** Numbers, ids and tokens vary within a family; names tell families apart. */
const shapeOf = (part: string): string => (part.length > 24 || /\d/.test(part) ? '*' : part);

export const hasEdition = (key: string): boolean => EDITION.test(key);

export const isDated = ({ name }: Family): boolean => name.endsWith(' dates)');

export function lineageOf(key: string, thisYear: number): Lineage {
  const edition = EDITION.exec(key)?.[0] ?? null;
  const common = edition === null ? key : key.replace(EDITION, '*');
  const [path] = common.split('?', 1);
  const folders = path.split('/').slice(1);
  const leaf = folders.pop() ?? '';
  let folder = '/';
  for (const name of folders.slice(0, FOLDERS_NAMED)) folder += `${shapeOf(name)}/`;

  const families: Family[] = [];
  let facets: Family[] = [];
  const within = (name: string, limit: number): void => {
    if (families.at(-1)?.name !== name) families.push({ name, limit: families.length === 0 ? LIMITS.narrowest : limit });
  };
  const deeper = folders.length > FOLDERS_NAMED ? '…/' : '';
  if (path === common) {
    within(`${folder}${deeper}${NUMBERED_LEAF.test(leaf) ? '#' : '*'}`, LIMITS.path);
  } else {
    const script = `${folder}${deeper}${shapeOf(leaf)}?`;
    const parameters = common
      .slice(path.length + 1)
      .split('&', PARAMETERS_NAMED)
      .map((parameter) => parameter.split('=', 2).map(shapeOf));
    const withValues = parameters.map(([name, value = '*']) => (value === '*' ? name : `${name}=${value}`));
    within(script + withValues.join('&'), LIMITS.narrowest);
    within(script + parameters.map(([name]) => name).join('&'), LIMITS.parameters);
    within(`${script}…`, LIMITS.path);
    facets = parameters.map(([name]) => ({ name: `${script}…${name}`, limit: LIMITS.facet }));
  }
  if (folders.length > 0) within(`${folder.slice(0, folder.indexOf('/', 1))}/…`, LIMITS.section);
  within('/…', LIMITS.host);

  // An archive's past may be full while its future is empty, and both may share a folder with other pages.
  const subject = subjectOf(key, thisYear);
  if (subject === 'past' || subject === 'future') families[0].name += ` (${subject} dates)`;
  return { families, facets, edition, subject };
}
