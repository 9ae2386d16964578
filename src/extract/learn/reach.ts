// Which of a site's pages a lesson is for: those that are built like the marked ones, named by their URLs where that can be done.
import { compilePattern } from '../../url/pattern.ts';
import { type Document, findElements } from '../dom.ts';
import { compileFinder } from '../schema/rule.ts';
import type { Page } from './from-examples.ts';
import { lineOf, type Pointed, placeOf } from './marked-records.ts';
import { stepsFor } from './selectors.ts';
import { isFurniture } from './units.ts';

/** Pages by how surely they are of the marked pages' kind. */
export interface Kinship {
  alike: Page[];
  /** They lack a marked place, as a product does that is sold out, but are not built otherwise. */
  unsure: Page[];
  unlike: Page[];
}

/** A page that has every marked place needs less likeness than one that lacks some. */
const LEAST_LIKENESS = { withAllPlaces: 0.3, withSome: 0.6 };
const UNSURE_WEIGHT = 0.1;

interface Build {
  all: Set<string>;
  /** Without menus and footers, which every page has. */
  own: Set<string>;
}

const builds = new WeakMap<Document, Build>();

function buildOf(document: Document): Build {
  const known = builds.get(document);
  if (known) return known;
  const elements = findElements(document, () => true);
  const isOwn = (place: string): boolean => place.startsWith('>html.>body.>');
  const own = elements.filter((element) => !isFurniture(element)).map(placeOf);
  const build = { all: new Set(elements.map(placeOf)), own: new Set(own.filter(isOwn)) };
  builds.set(document, build);
  return build;
}

/** The share of the smaller page's places that the other has too. A long article is thus like a short one. */
function likeness(one: Set<string>, other: Set<string>): number {
  return [...one].filter((place) => other.has(place)).length / Math.max(1, Math.min(one.size, other.size));
}

export function kinshipOf(pages: Page[], pointed: Pointed[]): Kinship {
  const taught = [...new Set(pointed.map(({ document }) => document))];
  function kindOf({ document }: Page): keyof Kinship {
    const { all, own } = buildOf(document);
    const likenesses = taught.map((model) => likeness(own, buildOf(model).own));
    const hasPlace = (field: string): boolean => pointed.some((one) => one.field === field && all.has(placeOf(one.element)));
    const found = pointed.map(({ field }) => hasPlace(field));
    if (taught.includes(document) || (found.every(Boolean) && Math.max(...likenesses) >= LEAST_LIKENESS.withAllPlaces)) return 'alike';
    return found.some(Boolean) && Math.max(...likenesses) >= LEAST_LIKENESS.withSome ? 'unsure' : 'unlike';
  }
  const kinship: Kinship = { alike: [], unsure: [], unlike: [] };
  for (const page of pages) kinship[kindOf(page)].push(page);
  return kinship;
}

/** From the whole site to the URL's own folder, and then to the start of its name: `/item-*`, `/view?*`. */
function patternsFor(url: string): string[] {
  const { origin, pathname, search } = new URL(url);
  const path = pathname + search;
  const ends = [...path.matchAll(/[/?=_-]/g)].map(({ index }) => index + 1);
  const starts = ends.map((end) => path.slice(0, end)).filter((start) => !/[\d*]/.test(start.replace(/^.*\//, '')));
  return starts.map((start) => `${origin}${start}*`);
}

/** For each host, the widest pattern that takes in all the like pages and as few others as can be. */
export function matchFor({ alike, unsure, unlike }: Kinship): string[] {
  const urlsOf = (pages: Page[]): string[] => pages.map(({ url }) => url);
  return [...new Set(alike.map(({ url }) => new URL(url).origin))].map((origin) => {
    const wanted = urlsOf(alike).filter((url) => url.startsWith(`${origin}/`));
    const trials = patternsFor(wanted[0]).flatMap((pattern) => {
      const matches = compilePattern(pattern);
      const strays = urlsOf(unlike).filter(matches).length + UNSURE_WEIGHT * urlsOf(unsure).filter(matches).length;
      return wanted.every(matches) ? [{ pattern, strays }] : [];
    });
    return trials.sort((a, b) => a.strays - b.strays)[0].pattern;
  });
}

/**
 * Where URLs do not tell products from other pages, an `each` that gives the whole page, and only if it has the element that
 * holds the marks, or else any marked element. Undefined if none leaves out some of `strays` and keeps all that may be wanted.
 */
export function guardFor(pointed: Pointed[], wanted: Page[], strays: Page[]): string | undefined {
  // One page cannot tell its template's names from its own.
  if (wanted.length < 2) return undefined;
  const onFirstPage = pointed.filter(({ document }) => document === pointed[0].document).map(({ element }) => lineOf(element));
  const holders = onFirstPage[0].slice(1).filter((outer) => onFirstPage.every((line) => line.includes(outer)));
  const named = holders.flatMap(stepsFor).filter(({ css }) => /[#.[]/.test(css));
  const anyMarked = [...new Set(pointed.map(({ element }) => stepsFor(element)[0].css))].join(', ');
  const trials = [...named.map(({ css }) => css), anyMarked].map((css) => {
    const find = compileFinder({ css });
    const hasIt = ({ document }: Page): boolean => find(document).length > 0;
    return { css, spared: wanted.every(hasIt) ? strays.filter((page) => !hasIt(page)).length : 0 };
  });
  const [best] = trials.sort((a, b) => b.spared - a.spared);
  return best.spared > 0 ? `html:has(${best.css})` : undefined;
}
