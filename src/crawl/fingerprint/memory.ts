import { hashText, mix } from '../../base/hash.ts';
import type { TextPrint } from '../../scan/scanner.ts';
import { LossyTable } from './lossy-table.ts';
import { isFresh, type News, NewsFinder, type Novelty, noveltyOf, PLENTY } from './novelty.ts';
import { BLOCK_LENGTH, signatureOf } from './signature.ts';

export interface ContentNews {
  /** The page brought its host something new. */
  fresh: boolean;
  novelty: Novelty;
  /** It brought a paragraph's worth of new sentences, or a new picture. */
  prose: boolean;
  /** It brought nothing, but no such page before it had the same title and blocks. */
  distinct: boolean;
  /** Null for a page with no text. */
  signature: Uint8Array | null;
}

// A block's entry holds the title of the first page that had it, and two counts of the evidence that it is template: from pages with
// other titles, and from different pages under a title already met. Copies and revisits bring nothing new, and so add to neither.
const TITLE_BITS = ~0xff;
const ACROSS_TITLES = 0x0f;
const WITHIN_TITLE = 0xf0;
const PROOF = 4;
// A host's entry holds its first title, whether it has shown another, and a count of its first pages.
const VARIED_TITLES = 0x80;
const PAGE_COUNT = 0x7f;

/** So many of a host's pages are also compared with those of its sibling hosts, or each of endless subdomains would seem fresh. */
export const FIRST_PAGES = 8;
/** Blocks past this count as new and as the page's own. */
const MOST_BLOCKS = 8192;

/** How much a page says for its familiar blocks being template, as an amount to add to their entries. */
function templateEvidence(news: News, newTitle: boolean, variedTitles: boolean): number {
  if (newTitle) return news.shingles >= 8 || news.picture ? PROOF : 1;
  if (news.written < PLENTY && !news.picture) return 0;
  // Where titles tell pages apart, this may be a copy with a comment added. Where all pages have one title, it is another page.
  return (variedTitles ? PROOF / 2 : PROOF) << 4;
}

function withEvidence(entry: number, evidence: number): number {
  const proven = evidence & WITHIN_TITLE ? (entry & WITHIN_TITLE) >= PROOF << 4 : (entry & ACROSS_TITLES) >= PROOF;
  return proven ? entry : entry + evidence;
}

/** The first page to have a block keeps it as its own, as when it was first read, though others quote it. */
function isTemplate(entry: number, title: number): boolean {
  return (entry & WITHIN_TITLE) >= PROOF << 4 || ((entry & ACROSS_TITLES) >= PROOF && (entry & TITLE_BITS) !== title);
}

/** Without links and stamps, and in any order. */
function sumOfBlocks({ blocks }: TextPrint): number {
  let sum = 0;
  for (let at = 0; at < blocks.length; at += BLOCK_LENGTH) if (blocks[at + 2] === 0) sum = (sum + blocks[at]) | 0;
  return sum;
}

/** The scope that `a.example.org` shares with `b.example.org`, or null for a host with no such siblings. */
function siblingScope(origin: string): number | null {
  const parent = /^https?:\/\/(?!www\.)(?:[^.]+\.)+([^.]+\.[a-z][^.]*)$/.exec(origin)?.[1];
  return parent === undefined ? null : hashText(parent);
}

/** What each host has shown so far, in at most 10 MiB for all of them. */
export class ContentMemory {
  private readonly entries = new LossyTable(2 ** 20);
  private readonly finder = new NewsFinder();
  private readonly known = new Int32Array(MOST_BLOCKS);
  private readonly template = new Uint8Array(MOST_BLOCKS);

  /** Nothing is learnt about the template from a `revisit`, since a page that has grown would pass for another page. */
  read(origin: string, page: { text: TextPrint; title: string | null; revisit?: boolean }): ContentNews {
    const { text } = page;
    const host = hashText(origin);
    const titleHash = hashText(page.title ?? '', host);
    const title = (titleHash & TITLE_BITS) | 0x100;
    const newTitle = this.entries.add(titleHash);
    const hostEntry = this.countPage(host, title);

    const blocks = Math.min(text.blocks.length / BLOCK_LENGTH, MOST_BLOCKS);
    this.recall(host, text, blocks);
    const news = this.finder.find(host, text, this.known);
    this.markTemplate(host, text, title, page.revisit ? 0 : templateEvidence(news, newTitle, (hostEntry & VARIED_TITLES) !== 0));

    let novelty = noveltyOf(news, newTitle);
    const siblings = (hostEntry & PAGE_COUNT) <= FIRST_PAGES ? siblingScope(origin) : null;
    if (siblings !== null) {
      const amongSiblings = this.noveltyAmong(siblings, text, blocks);
      if (!isFresh(amongSiblings)) novelty = amongSiblings;
    }
    const distinct = novelty === 'none' && this.entries.add(mix(titleHash ^ sumOfBlocks(text)));
    const prose = news.picture || (news.sentence && news.written >= PLENTY);
    return {
      fresh: isFresh(novelty),
      novelty,
      prose,
      distinct,
      signature: text.shingles.length === 0 ? null : signatureOf(text, this.template, host),
    };
  }

  private recall(host: number, { blocks }: TextPrint, count: number): void {
    const { known } = this;
    for (let block = 0; block < count; block++) known[block] = blocks[block * BLOCK_LENGTH] ^ host;
    this.entries.getAll(known, count);
  }

  private noveltyAmong(siblings: number, text: TextPrint, blocks: number): Novelty {
    for (let block = 0; block < blocks; block++) this.known[block] = this.entries.add(text.blocks[block * BLOCK_LENGTH] ^ siblings) ? 0 : 1;
    return noveltyOf(this.finder.find(siblings, text, this.known), false);
  }

  private countPage(host: number, title: number): number {
    const key = mix(host);
    let entry = this.entries.get(key) || title;
    if ((entry & TITLE_BITS) !== title) entry |= VARIED_TITLES;
    if ((entry & PAGE_COUNT) <= FIRST_PAGES) entry++;
    this.entries.set(key, entry);
    return entry;
  }

  private markTemplate(host: number, { blocks }: TextPrint, title: number, evidence: number): void {
    const count = Math.min(blocks.length / BLOCK_LENGTH, MOST_BLOCKS);
    for (let block = 0; block < count; block++) {
      const before = this.known[block];
      const entry = before === 0 ? title : withEvidence(before, evidence);
      if (entry !== before) this.entries.set(blocks[block * BLOCK_LENGTH] ^ host, entry);
      this.template[block] = isTemplate(entry, title) ? 1 : 0;
    }
  }
}
