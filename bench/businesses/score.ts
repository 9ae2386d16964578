// A model wrote these pages and labelled them; the businesses are made up. The held-out part was written before the rules, which were
// tuned on the other part and on real pages. One author for pages and rules flatters the score.
import fs from 'node:fs';
import { findBusiness } from '../../src/extract/business/index.ts';
import { parseMarkup } from '../../src/extract/flat/parse.ts';

export const FIELDS = ['name', 'phone', 'address'] as const;

type Field = (typeof FIELDS)[number];
type Labelled = { url: string; html: string } & Record<Field, string | null>;

export interface Answer {
  url: string;
  field: Field;
  label: string | null;
  found: string | null;
  verdict: 'right' | 'wrong' | 'missing';
}

/** A phone number is its digits, and other values are their letters and digits in order. */
export function essence(field: Field, value: string | null): string {
  return (value ?? '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(field === 'phone' ? /\D/g : /[^\p{L}\p{N}]/gu, '');
}

export function readLines<Row>(name: string): Row[] {
  const text = fs.readFileSync(new URL(`${name}.jsonl`, import.meta.url), 'utf8');
  return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
}

export function answersOn(part: 'tuning' | 'held-out'): Answer[] {
  return readLines<Labelled>(part).flatMap((page) => {
    const business = findBusiness(parseMarkup(page.html), page.url);
    return FIELDS.map((field): Answer => {
      const [label, found] = [page[field], business?.[field] ?? null];
      const fault = found === null ? 'missing' : 'wrong';
      return { url: page.url, field, label, found, verdict: essence(field, label) === essence(field, found) ? 'right' : fault };
    });
  });
}
