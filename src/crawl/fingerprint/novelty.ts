import { MOSTLY_LINKS, STAMP } from '../../scan/assembly/protocol.ts';
import type { TextPrint } from '../../scan/scanner.ts';
import { LossyTable } from './lossy-table.ts';
import { BLOCK_LENGTH } from './signature.ts';

/**
 * What a page brought that was new. `faint` is a few words, such as a date or an echo of the URL. `scraps` is more, but in short
 * pieces: a price list, or the days of a month. `rich` is a picture or a whole sentence.
 */
export type Novelty = 'none' | 'faint' | 'scraps' | 'rich';

/** What is new on one page. Counting stops once `written` is `PLENTY`. */
export interface News {
  shingles: number;
  /** Shingles in blocks that are new throughout, rather than edited. */
  written: number;
  /** Blocks with anything new, other than links. */
  blocks: number;
  sentence: boolean;
  picture: boolean;
}

export const PLENTY = 24;
const SENTENCE = 7;
/** A block's first shingles are all looked up. Of the rest, one in eight is, chosen by hash so that an edit does not shift the choice. */
const HEAD = 8;
const SAMPLE_MASK = 7 << 12;
const SAMPLE_WEIGHT = 3;
const MOST_PICTURES = 256;

/** The shingles and pictures met lately, each within a scope such as a host. What it forgets seems new again, which is the safe side. */
export class NewsFinder {
  private readonly met = new LossyTable(2 ** 18);

  /** `known` is non-zero for each block that the scope is known to have had, word for word. */
  find(scope: number, { blocks, shingles, pictures }: TextPrint, known: Int32Array): News {
    const news: News = { shingles: 0, written: 0, blocks: 0, sentence: false, picture: false };
    for (let block = 0, start = 0; block * BLOCK_LENGTH < blocks.length && !(news.sentence && news.written >= PLENTY); block++) {
      const end = blocks[block * BLOCK_LENGTH + 1];
      const flags = blocks[block * BLOCK_LENGTH + 2];
      const isLink = (flags & MOSTLY_LINKS) !== 0;
      const matters = news.written < PLENTY || (!isLink && end - start >= SENTENCE);
      if (matters && !known[block] && !(flags & STAMP)) this.readBlock(scope, shingles, start, end, isLink, news);
      start = end;
    }
    for (let i = 0; i < pictures.length && i < MOST_PICTURES; i++) if (this.met.add(pictures[i] ^ scope)) news.picture = true;
    return news;
  }

  private readBlock(scope: number, shingles: Uint32Array, start: number, end: number, isLink: boolean, news: News): void {
    let tested = 0;
    let unmet = 0;
    for (let i = start; i < end; i++) {
      const inHead = i - start < HEAD;
      if (!inHead && (shingles[i] & SAMPLE_MASK) !== 0) continue;
      tested++;
      if (!this.met.add(shingles[i] ^ scope)) continue;
      unmet++;
      news.shingles += inHead ? 1 : SAMPLE_WEIGHT;
    }
    if (unmet === 0) return;
    if (!isLink) news.blocks++;
    if (unmet < 0.8 * tested) return;
    news.written += end - start;
    if (!isLink && end - start >= SENTENCE) news.sentence = true;
  }
}

/** Under a title that was met before, clocks and session ids are the likelier source of scraps, so it takes more of them. */
export function noveltyOf(news: News, newTitle: boolean): Novelty {
  if (news.picture || news.sentence) return 'rich';
  if (newTitle ? news.shingles >= 8 || news.blocks >= 3 : news.shingles >= 16) return 'scraps';
  return news.shingles > 0 ? 'faint' : 'none';
}

export const isFresh = (novelty: Novelty): boolean => novelty === 'rich' || novelty === 'scraps';
