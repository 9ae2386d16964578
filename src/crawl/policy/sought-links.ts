// `--look-for`: which of a page's links have one of the user's words, in their text or in their URL.
import { unescape as percentDecode } from 'node:querystring';
import type { Link } from '../../url/parse.ts';
import { Priority } from './priority.ts';

/** Shorter words, such as `us` and `job`, are found inside too many others, so they must begin a word. */
const SHORT_WORD = /^[a-z\d]{1,3}$/;

/** Lower case, without accents or soft hyphens, and with one space for each run of anything but letters and digits. */
function plain(text: string): string {
  const unaccented = text.normalize('NFKD').replace(/[\u0300-\u036f]|\p{Cf}/gu, '');
  return unaccented.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ');
}

function namesOf({ key }: Link, texts: string[] = []): string[] {
  const path = percentDecode(key).replace(/\.(s?html?|php|aspx?)$/, '');
  return [path, ...texts].map((name) => ` ${plain(name).trim()}`);
}

export class SoughtLinks {
  private readonly words: string[];

  constructor(lookFor: string[]) {
    const words = new Set(plain(lookFor.join(' ')).trim().split(' '));
    this.words = [...words].map((word) => (SHORT_WORD.test(word) ? ` ${word}` : word));
  }

  /**
   * The priority of each link that has a word. For each word, the link that says least besides goes first of all: so "Contact" beats
   * "Contact lenses on offer", and ten pages under `/about/` leave room for the other words.
   */
  among(links: Link[], texts?: Map<string, string[]>): Map<Link, number> {
    const priorities = new Map<Link, number>();
    const best = new Map<string, { link: Link; length: number }>();
    for (const link of links) {
      for (const name of namesOf(link, texts?.get(link.url))) {
        for (const word of this.words.filter((one) => name.includes(one))) {
          priorities.set(link, Priority.sought);
          if (name.length < (best.get(word)?.length ?? Number.POSITIVE_INFINITY)) best.set(word, { link, length: name.length });
        }
      }
    }
    for (const { link } of best.values()) priorities.set(link, Priority.first);
    return priorities;
  }
}
