// What a page states for machines: its meta tags and structured data, and from them the names that its site goes by.
import type { FlatDocument } from '../flat/document.ts';
import { metaTagsOf, titleOf } from '../flat/head.ts';
import { markupOf, type Thing } from '../structured/markup.ts';
import { addressesOf, languageOf } from '../values/page.ts';

export interface Statements {
  language: string | null;
  addresses: string[];
  /** The items that describe the page's own content. An article comes before the web page that holds it. */
  works: Thing[];
  /** The contents of the meta tags with these names, in that order. */
  tags(...names: string[]): string[];
  /** The contents of the meta tags whose names match, in the page's order. */
  tagsLike(name: RegExp): string[];
  /** Whether the markup calls the site or its publisher so. */
  isDeclaredSiteName(text: string): boolean;
  /** Whether it does, or the text spells the host's name. */
  isSiteName(text: string): boolean;
  /** Whether it does, or the text is a part of such a name or holds one, or ends the page's title. */
  resemblesSiteName(text: string): boolean;
}

const CONTENT = /article|posting|report|recipe|^(question|review|howto|creativework|podcastepisode|blogpost)$/;
const PAGE = /page$|^(videoobject|blog)$/;
const OTHER_WORKS =
  /^(itemlistelement|comment|haspart|citation|isbasedon|itemreviewed|review|reviews|video|suggestedanswer|acceptedanswer)$/;
const SITE_TAGS = ['og:site_name', 'application-name', 'apple-mobile-web-app-title', 'publisher', 'dc.publisher'];
const LONGEST_SITE_NAME = 40;
const NO_LETTERS = /[\0-/:-@[-`{-¿\u2000-\u2bff\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]+/g;
const SPELLED_OUT: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', ß: 'ss' };

/** Texts have one key whatever their case, spacing and punctuation. */
export const keyOf = (text: string): string => text.toLowerCase().replace(NO_LETTERS, '');

/** A host's name has no umlauts. */
const siteKeyOf = (name: string): string => keyOf(name).replace(/[äöüß]/g, (letter) => SPELLED_OUT[letter]);

/** "www.daily-news.example" may be written so, or as "Daily News". */
function hostNames(address: string): string[] {
  const host = /\/\/(?:www\.)?([^/:?#]*)/.exec(address)?.[1] ?? '';
  return [host, `www.${host}`, ...host.split('.').slice(0, -1)].filter((name) => name.length > 2);
}

interface SiteKeys {
  declared: string[];
  /** Those, and the spellings of the host. */
  all: string[];
}

function siteKeysOf(inTags: string[], things: Thing[], works: Thing[], addresses: string[]): SiteKeys {
  const publishers = (works[0]?.things('publisher') ?? []).filter((thing) => !thing.is(/person/));
  // A common snippet marks each page's whole `title` as the name of the site.
  const inThings = [...things.filter((thing) => thing.is(/^website$/)), ...publishers].flatMap((site) => site.texts('name'));
  const declared = [...inTags, ...inThings.filter((name) => name.length <= LONGEST_SITE_NAME)].map(siteKeyOf).filter(Boolean);
  return { declared, all: [...declared, ...addresses.flatMap(hostNames).map(siteKeyOf)] };
}

export function readStatements(document: FlatDocument, url: string, servedLanguage?: string): Statements {
  const metaTags = metaTagsOf(document);
  const tags = (...names: string[]): string[] => {
    const contents: string[] = [];
    for (const name of names) if (metaTags.has(name)) contents.push(metaTags.get(name) as string);
    return contents;
  };
  const { things } = markupOf(document, url);
  const own = things.filter((thing) => !thing.path.some((name) => OTHER_WORKS.test(name)));
  const works = [...own.filter((thing) => thing.is(CONTENT)), ...own.filter((thing) => thing.is(PAGE))];
  const addresses = addressesOf(document, url);
  let known: SiteKeys | undefined;
  const site = (): SiteKeys => {
    known ??= siteKeysOf(tags(...SITE_TAGS), own, works, addresses);
    return known;
  };
  return {
    language:
      languageOf(document) ?? tags('content-language', 'og:locale')[0]?.replace('_', '-') ?? (servedLanguage?.split(',')[0].trim() || null),
    addresses,
    works,
    tags,
    tagsLike: (pattern) => [...metaTags].filter(([name]) => pattern.test(name)).map(([, content]) => content),
    isDeclaredSiteName: (text) => site().declared.includes(siteKeyOf(text)),
    isSiteName: (text) => site().all.includes(siteKeyOf(text)),
    resemblesSiteName(text) {
      const key = siteKeyOf(text);
      const overlaps = (name: string): boolean =>
        name === key || (Math.min(name.length, key.length) > 4 && (name.includes(key) || key.startsWith(name)));
      return site().all.some(overlaps) || siteKeyOf(titleOf(document) ?? '').endsWith(key);
    },
  };
}
