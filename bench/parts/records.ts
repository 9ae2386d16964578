// Products and learnt wrappers on public labelled pages. Every third site, in order of name, was held out of all tuning.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decodeHTML } from 'entities';
import { parseHtml } from '../../src/extract/dom.ts';
import { squeeze } from '../../src/extract/flat/head.ts';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { learnFromExamples, type Page } from '../../src/extract/learn/from-examples.ts';
import { gtinAmong } from '../../src/extract/product/gtin.ts';
import { findProduct } from '../../src/extract/product/index.ts';
import { offersOf, statedProduct } from '../../src/extract/product/stated.ts';
import { first } from '../../src/extract/product/stated-values.ts';
import { findProductRows } from '../../src/extract/product/table.ts';
import { compileSchema } from '../../src/extract/schema/index.ts';
import { markupOf } from '../../src/extract/structured/markup.ts';
import { words } from '../content/sets.ts';
import { type BenchOptions, CASES } from '../support/options.ts';
import { printTable } from '../support/table.ts';

interface Labelled extends Page {
  site: string;
  fields: Record<string, string[] | undefined>;
  html: string;
  heldOut: boolean;
}

type Answer = [found: unknown, accepted: string[] | undefined];

function loadPages(set: string): Labelled[] {
  const rows: (Labelled & { file: string })[] = JSON.parse(fs.readFileSync(path.join(CASES, set, 'cases.json'), 'utf8'));
  const sites = [...new Set(rows.map(({ site }) => site))].sort();
  return rows.map(({ site, fields, file }) => {
    const html = gunzipSync(fs.readFileSync(path.join(CASES, set, file))).toString();
    // As with a saved file, the page's address is not given.
    return { site, fields, html, document: parseHtml(html), source: file, url: '', heldOut: sites.indexOf(site) % 3 === 2 };
  });
}

function valueF1(answers: Answer[], same: (found: string, accepted: string) => boolean): number {
  const given = answers.filter(([found]) => found !== null && found !== undefined);
  const right = given.filter(([found, accepted]) => accepted?.some((value) => same(String(found), value)));
  return (2 * right.length) / (given.length + answers.filter(([, accepted]) => accepted?.length).length);
}

const tidy = (value: string): string => squeeze(decodeHTML(value));

/** The F1 of each field, learnt from the two pages from `start` on and scored on the site's others. */
function wrapperScores(pages: Labelled[], start: number): number[] {
  const taught = pages.slice(start, start + 2);
  const examples = taught.map((page) => ({
    page,
    values: Object.fromEntries(Object.entries(page.fields).flatMap(([name, values]) => (values?.length ? [[name, tidy(values[0])]] : []))),
  }));
  const { schema } = learnFromExamples(examples);
  const tested = pages.filter((page) => !taught.includes(page));
  const records = tested.map(({ document, url }) => (schema ? compileSchema(schema).apply(document, url)[0] : {}));
  return [...new Set(examples.flatMap(({ values }) => Object.keys(values)))]
    .filter((field) => tested.some(({ fields }) => fields[field]?.length))
    .map((field) => tested.map(({ fields }, i): Answer => [records[i][field], fields[field]]))
    .map((answers) => valueF1(answers, (found, accepted) => words(tidy(found)).join(' ') === words(tidy(accepted)).join(' ')));
}

function row<Item extends { heldOut: boolean }>(measure: string, items: Item[], score: (part: Item[]) => number): Record<string, string> {
  const [tuning, heldOut] = [false, true].map((side) => score(items.filter((item) => item.heldOut === side)).toFixed(3));
  return { F1: measure, 'all sites': score(items).toFixed(3), 'tuned on': tuning, 'held out': heldOut };
}

function productRows(): Record<string, string>[] {
  const pages = loadPages('products').map(({ html, url, fields, heldOut }) => {
    const document = parseMarkup(html);
    const { price, skus, own } = statedProduct(markupOf(document, url), '', []);
    const gtin = gtinAmong((name) => first([...own, ...own.flatMap(offersOf)], name));
    const dragline = { ...findProduct(document, url), gtin: findProductRows(document, url)[0]?.gtin };
    return { fields, heldOut, dragline, 'markup alone': { price, sku: skus[0]?.code, gtin } };
  });
  const isSameNumber = (a: string, b: string): boolean => Number(a) === Number(b);
  const same = { price: isSameNumber, sku: (a: string, b: string) => a === b, gtin: isSameNumber };
  return (['price', 'sku', 'gtin'] as const).flatMap((field) =>
    (['dragline', 'markup alone'] as const).map((method) =>
      row(`${field}, ${method}`, pages, (part) =>
        valueF1(
          part.map((page) => [page[method]?.[field], page.fields[field]]),
          same[field],
        ),
      ),
    ),
  );
}

function wrapperRows(quick: boolean): Record<string, string>[] {
  const pages = loadPages('swde');
  const sites = [...new Set(pages.map(({ site }) => site))].map((name) => pages.filter(({ site }) => site === name));
  const scored = (starts: number[]): { heldOut: boolean; score: number }[] =>
    sites.flatMap((site) => starts.flatMap((start) => wrapperScores(site, start)).map((score) => ({ heldOut: site[0].heldOut, score })));
  const mean = (part: { score: number }[]): number => part.reduce((sum, { score }) => sum + score, 0) / part.length;
  return [
    row('wrapper, first two pages', scored([0]), mean),
    ...(quick ? [] : [row('wrapper, four other pairs', scored([2, 4, 6, 8]), mean)]),
  ];
}

export default async function records({ quick }: BenchOptions): Promise<void> {
  printTable([...productRows(), ...wrapperRows(quick)]);
}
