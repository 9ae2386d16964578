// The two public sets of pages with labelled main content, and their published ways of scoring.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decodeText } from '../../src/scan/charset.ts';
import { CASES } from '../support/options.ts';

export const SETS = ['articles', 'page-types'] as const;
export type SetName = (typeof SETS)[number];

export interface LabelledPage {
  id: string;
  url: string;
  type: string;
  text: string;
  html: string;
  /** A third of the sites are never tuned on, nor trained on with --hold-out. */
  heldOut: boolean;
}

function siteNumber(url: string): number {
  return createHash('sha1')
    .update(URL.parse(url)?.hostname ?? url)
    .digest()
    .readUInt16LE();
}

export function loadSet(name: SetName): LabelledPage[] {
  const folder = path.join(CASES, name);
  const rows: (LabelledPage & { file: string })[] = JSON.parse(fs.readFileSync(path.join(folder, 'cases.json'), 'utf8'));
  return rows.map((row) => ({
    ...row,
    type: row.type ?? 'news',
    html: decodeText(gunzipSync(fs.readFileSync(path.join(folder, row.file)))),
    heldOut: (siteNumber(row.url || `x${row.id}`) & 0xff) % 3 === 0,
  }));
}

export const words = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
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

export function score(name: SetName, answers: { got: string; truth: string }[]): number {
  if (name === 'articles') {
    const pairs = answers.map(({ got, truth }) => overlap(shingles(got), shingles(truth)));
    const average = (side: number): number => mean(pairs.map((pair) => pair[side]).filter((value) => !Number.isNaN(value)));
    return f1(average(0), average(1));
  }
  const pairs = answers.map(({ got, truth }) => [words(got.toLowerCase()), words(truth.toLowerCase())]);
  return mean(pairs.map(([got, truth]) => (got.length + truth.length === 0 ? 1 : f1(...overlap(got, truth)))));
}
