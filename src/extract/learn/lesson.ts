// From marks to a whole schema: its records, the pages that it is for, and its fields.
import { compilePattern } from '../../url/pattern.ts';
import type { SchemaJson } from '../schema/index.ts';
import type { Page } from './from-examples.ts';
import { learnFromMarks, type MarkedField, type MarkMiss, pointedAt, scopesOf } from './from-marks.ts';
import { findMarkedRecords, lineOf } from './marked-records.ts';
import { guardFor, type Kinship, kinshipOf, matchFor } from './reach.ts';

export interface MarkedLesson {
  fields: MarkedField[];
  isList: boolean;
  /** Worked out, unless they are given. */
  patterns?: string[];
  /** Pages that match give a record even if they are built otherwise. */
  readsAll?: boolean;
}

export interface Taught {
  patterns: string[];
  /** Those under which most of the pages of the right kind are. */
  likely: string[];
  rules: SchemaJson['fields'];
  misses: MarkMiss[];
  /** The selector of the list in which the marks lie, whether or not the lesson is about a list. */
  list: string | undefined;
  /** The `each` that passes over pages which are built otherwise. */
  guard: string | undefined;
  /** The surveyed pages that seem to be of the right kind. */
  kin: Page[];
}

export function matcherOf(patterns: string[]): (page: { url: string }) => boolean {
  const matchers = patterns.map((pattern) => compilePattern(pattern));
  return ({ url }) => matchers.some((matches) => matches(url));
}

/** A list's pages are those that have its records. */
function kinshipOfLists(pages: Page[], each: string): Kinship {
  const alike = pages.filter((page) => scopesOf(page, each).length > 0);
  return { alike, unsure: [], unlike: pages.filter((page) => !alike.includes(page)) };
}

/** `surveyed` are pages of all the kinds that the site has, without the marked ones. */
export function learnLesson({ fields, isList, readsAll, ...given }: MarkedLesson, surveyed: Page[]): Taught {
  const marked = [...new Set(fields.flatMap(({ marks }) => marks.map(({ page }) => page)))];
  const pointed = pointedAt(fields);
  // A page with a main heading among its marks is about one thing, whatever repeats on it.
  const isAboutOne = !isList && pointed.some(({ element }) => lineOf(element).some(({ name }) => name === 'h1'));
  const documents = surveyed.map(({ document }) => document);
  const list = isAboutOne || pointed.length === 0 ? undefined : findMarkedRecords(pointed, documents);
  const each = isList ? list : undefined;

  const { alike, unsure, unlike } = each === undefined ? kinshipOf(surveyed, pointed) : kinshipOfLists(surveyed, each);
  const likely = given.patterns ?? matchFor({ alike: [...marked, ...alike], unsure, unlike });
  // A page without the list gives no record anyway, and a narrow pattern could miss one that has it, such as the home page.
  const wholeSites = [...new Set(marked.map(({ url }) => `${new URL(url).origin}/*`))];
  const patterns = each === undefined ? likely : (given.patterns ?? wholeSites);
  const isMatched = matcherOf(patterns);
  const kin = [...alike, ...unsure].filter(isMatched);
  // A rule that is stretched to fill a page of another layout takes a wrong value there, where an empty one would be noticed.
  const { fields: rules, misses } = learnFromMarks(fields, each, alike.some(isMatched) ? alike.filter(isMatched) : kin);
  const mayGuard = each === undefined && !readsAll && pointed.length > 0;
  const guard = mayGuard ? guardFor(pointed, [...marked, ...kin], unlike.filter(isMatched)) : undefined;
  return { patterns, likely, rules, misses, list, guard, kin };
}
