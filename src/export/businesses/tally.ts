// What the pages of each site offer for its business, and the choice among that. It is a database so that memory stays flat.
import { phoneKey, textKey } from '../../extract/business/candidate.ts';
import type { Business, Evidence } from '../../extract/business/index.ts';
import type { Scratch } from '../scratch.ts';

export const TALLY_TABLES = `
  CREATE TABLE offers (site TEXT, part TEXT, key TEXT, value TEXT, score REAL, pages INTEGER, PRIMARY KEY (site, part, key)) WITHOUT ROWID`;

/** For each further page that has a value. A name is what stays from page to page, but a footer must not outvote the contact page. */
const FOR_AGREEING: Record<keyof Business, number> = { name: 0.5, address: 0.15, phone: 0.15, openingHours: 0.15 };
const MOST_AGREEING = 3;

interface Offer {
  part: keyof Business;
  value: string;
  score: number;
  pages: number;
}

const weightOf = ({ part, score, pages }: Offer): number => score + FOR_AGREEING[part] * Math.min(pages - 1, MOST_AGREEING);

export class Tally {
  constructor(private readonly scratch: Scratch) {}

  add(site: string, evidence: Evidence, bonus: number): void {
    const insert = this.scratch.statement(`INSERT INTO offers VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT DO UPDATE
      SET value = iif(excluded.score > score, excluded.value, value), score = max(score, excluded.score), pages = pages + 1`);
    for (const [part, candidates] of Object.entries(evidence)) {
      const seen = new Set<string>();
      for (const [rank, { value, score }] of candidates.entries()) {
        const json = JSON.stringify(value);
        const key = part === 'phone' ? phoneKey(json) : textKey(json);
        // The page's own order settles a tie.
        if (!seen.has(key)) insert.run(site, part, key, json, score + bonus - rank / 1000);
        seen.add(key);
      }
    }
  }

  businessOf(site: string | undefined): Business {
    const offers = this.scratch.statement('SELECT part, value, score, pages FROM offers WHERE site = ?').all(site ?? '') as Offer[];
    offers.sort((a, b) => weightOf(b) - weightOf(a));
    const best = <Part extends keyof Business>(part: Part): Business[Part] =>
      JSON.parse(offers.find((offer) => offer.part === part)?.value ?? 'null');
    return { name: best('name'), address: best('address'), phone: best('phone'), openingHours: best('openingHours') };
  }
}
