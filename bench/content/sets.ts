// The public sets of pages with labelled main content, and their published ways of scoring.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { CASES } from '../support/options.ts';

export const SETS = ['articles', 'page-types', 'languages'] as const;
export type SetName = (typeof SETS)[number];

export interface LabelledPage {
  set: SetName;
  url: string;
  /** All of its content; `languages` has none. */
  text: string;
  /** Passages that are content, and that are not; `articles` has none. */
  with: string[];
  without: string[];
  title: string | null;
  author: string | null;
  date: string | null;
  body: Buffer;
  contentType: string;
  /** The same for the pages of one site. */
  site: number;
  /** A third of the sites are never tuned on, and the model that is scored is not trained on them. */
  heldOut: boolean;
}

function siteNumber(url: string): number {
  return createHash('sha1')
    .update(URL.parse(url)?.hostname || url)
    .digest()
    .readUInt16LE();
}

export function loadSet(set: SetName): LabelledPage[] {
  const folder = path.join(CASES, set);
  const rows: (LabelledPage & { id: string; file: string })[] = JSON.parse(fs.readFileSync(path.join(folder, 'cases.json'), 'utf8'));
  return rows.map((row) => {
    const body = gunzipSync(fs.readFileSync(path.join(folder, row.file)));
    const site = siteNumber(row.url || `x${row.id}`);
    return { ...row, set, body, contentType: savedPageType(body), site, heldOut: (site & 0xff) % 3 === 0 };
  });
}

/** As `extract` reads a file: tools save pages as UTF-8 and leave the page's own declaration as it was. */
const savedPageType = (body: Buffer): string => (isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html');

export const words = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
export const collapse = (text: string): string => text.replace(/\s+/g, ' ').trim();
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const f1 = (precision: number, recall: number): number => (2 * precision * recall) / (precision + recall) || 0;

function shingles(text: string): string[] {
  const all = words(text);
  return Array.from({ length: all.length && Math.max(1, all.length - 3) }, (_, i) => all.slice(i, i + 4).join(' '));
}

export function tally(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function overlap(got: string[], truth: string[]): [precision: number, recall: number] {
  const wanted = tally(truth);
  const common = [...tally(got)].reduce((sum, [item, count]) => sum + Math.min(count, wanted.get(item) ?? 0), 0);
  return [common / got.length, common / truth.length];
}

export interface Answer {
  got: string;
  page: LabelledPage;
}

function passageScore(answers: Answer[]): number {
  const found = (key: 'with' | 'without'): boolean[] =>
    answers.flatMap(({ got, page }) => page[key].map((passage) => collapse(got).includes(collapse(passage))));
  const [wanted, unwanted] = [found('with'), found('without')];
  const [right, wrong] = [wanted, unwanted].map((hits) => hits.filter(Boolean).length);
  return f1(right / (right + wrong), right / wanted.length);
}

export function score(set: SetName, answers: Answer[]): number {
  if (set === 'languages') return passageScore(answers);
  if (set === 'articles') {
    const pairs = answers.map(({ got, page }) => overlap(shingles(got), shingles(page.text)));
    const average = (side: number): number => mean(pairs.map((pair) => pair[side]).filter((value) => !Number.isNaN(value)));
    return f1(average(0), average(1));
  }
  const pairs = answers.map(({ got, page }) => [words(got.toLowerCase()), words(page.text.toLowerCase())]);
  return mean(pairs.map(([got, truth]) => (got.length + truth.length === 0 ? 1 : f1(...overlap(got, truth)))));
}
