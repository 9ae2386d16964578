// Side pages are those that a site offers beside each of its pages: to edit it, to see its history, to log in and come back to it.
// Their URLs hold the page's name, so without that name they fall into a few kinds, which can be sampled.
import { unescape as percentDecode } from 'node:querystring';
import { hashText } from '../../../base/hash.ts';
import type { Link } from '../../../url/parse.ts';
import { LossyTable } from '../../fingerprint/lossy-table.ts';

const NAME = '{page}';
const LONGEST_KIND = 200;
const MOST_PARAMETERS = 5;
const BEFORE_NAME = '/=:';
const AFTER_NAME = '/?&;.';
/** A later page of a list or a thread is no side page, whatever it says of itself. */
const PAGING = /[/?&](?:page|paged|pg|p|offset|start|skip|from|after|before)[/=-]?\d/i;
/** Or else a blog would have its kinds anew for each month, as in `/2024/03/{page}/`. */
const NUMBERED_FOLDER = /\/\d+(?=\/)/g;

const decoded = (key: string): string => (key.includes('%') ? percentDecode(key) : key);

/** What tells a page from its neighbours: the longest value in its query, or else the end of its path. Empty for a site's root. */
export function nameOfPage(key: string): string {
  const query = key.indexOf('?');
  if (query >= 0) {
    const values = key.match(/(?<==)[^&]+/g) ?? [];
    return decoded(values.reduce((longest, value) => (value.length >= longest.length ? value : longest), ''));
  }
  const end = key.endsWith('/') ? key.length - 1 : key.length;
  const segment = key.slice(key.lastIndexOf('/', end - 1) + 1, end);
  const extension = segment.lastIndexOf('.');
  return decoded(extension > 0 && /^\.(s?html?|php|aspx?)$/.test(segment.slice(extension)) ? segment.slice(0, extension) : segment);
}

function placeOfName(text: string, name: string): number {
  let at = text.lastIndexOf(name);
  while (at > 0 && !(BEFORE_NAME.includes(text[at - 1]) && AFTER_NAME.includes(text[at + name.length] ?? '/'))) {
    at = text.lastIndexOf(name, at - 1);
  }
  return at;
}

/** Null for what cannot be a kind. In a query, the name stands for its whole value, and numbers and tokens are left out. */
function asKind(text: string): string | null {
  if (text.length > LONGEST_KIND || PAGING.test(text)) return null;
  const undated = text.replace(NUMBERED_FOLDER, '/*');
  if (!undated.includes('?')) return undated;
  return undated.replace(/=[^&]*/g, (value) => (value.includes(NAME) ? `=${NAME}` : /\d/.test(value) ? '=*' : value));
}

/** For an entry of a feed. A wiki's feed lists what has changed as links to differences, which have several parameters. */
export function kindOfListed(key: string): string | null {
  return key.includes('&') ? asKind(key.replace(/=[^&]*/g, '=*')) : null;
}

/** Finds the kind of a link, such as `/index.php?action=edit&section=*&title={page}`. */
export class SideKindFinder {
  /** For each host's kinds, the first name that each came with. */
  private readonly firstNames = new LossyTable(2 ** 16);

  /**
   * `name` is that of the page with the link. A kind counts once it has come with a second name, or with `nofollow`: until then it may be
   * any link from a folder's index to a page within.
   */
  find({ origin, key }: Link, name: string, nofollow: boolean): string | null {
    const text = decoded(key);
    const at = placeOfName(text, name);
    if (at <= 0) return key.includes('&') ? this.knownKindOf(origin, text) : null;
    const kind = asKind(`${text.slice(0, at)}${NAME}${text.slice(at + name.length)}`);
    if (kind === null) return null;
    const [slot, nameHash] = [hashText(kind, hashText(origin)), hashText(name) | 1];
    const first = this.firstNames.get(slot);
    if (first === 0) this.firstNames.set(slot, nameHash);
    return nofollow || (first !== 0 && first !== nameHash) ? kind : null;
  }

  /** A link may lead to a side page of some other page, as that to a missing article leads to its edit form. */
  private knownKindOf(origin: string, text: string): string | null {
    const host = hashText(origin);
    for (const { 0: value, index } of [...text.matchAll(/=[^&]+/g)].slice(0, MOST_PARAMETERS)) {
      const kind = asKind(`${text.slice(0, index)}=${NAME}${text.slice(index + value.length)}`);
      if (kind !== null && this.firstNames.get(hashText(kind, host)) !== 0) return kind;
    }
    return null;
  }
}

/** What one side page has shown. The site disowns a page by `noindex`, and by `nofollow` on the page or on the link to it. */
export type Sample = 'disowned twice' | 'disowned' | 'disowned prose' | 'content';

/** One page with content outweighs many without. Prose counts for less, since the first page of any kind brings the words of its form. */
const POINTS: Record<Sample, number> = { 'disowned twice': 3, disowned: 1, 'disowned prose': -3, content: -24 };
const LEAVE_AT = 12;
const LEAST_SCORE = -240;
/** A site may also say `noindex` of a tab that is empty so far, such as a product's reviews. So of such a kind, one URL in this many goes on. */
const PROBE_EVERY = 4;
const MOST_KINDS = 64;

type Tally = [score: number, isCertain: boolean];

/** The evidence on one host's kinds of side page. */
export class SideSamples {
  private readonly tallies: Map<string, Tally>;

  constructor(saved: string | null) {
    this.tallies = new Map(saved === null ? [] : JSON.parse(saved));
  }

  /** It has not shown content so far. */
  isOnTrial(kind: string): boolean {
    return (this.tallies.get(kind)?.[0] ?? 0) > -LEAVE_AT;
  }

  isLeft(kind: string, key: string): boolean {
    const [score = 0, isCertain] = this.tallies.get(kind) ?? [];
    return score >= LEAVE_AT && (isCertain || hashText(key) % PROBE_EVERY !== 0);
  }

  /** Tells whether the verdict on the kind has changed, and to what. */
  record(kind: string, sample: Sample): 'left' | 'revived' | null {
    if (!this.tallies.has(kind) && this.tallies.size >= MOST_KINDS) this.forgetWeakest();
    const [before, wasCertain] = this.tallies.get(kind) ?? [0, true];
    const score = Math.max(LEAST_SCORE, Math.min(LEAVE_AT, before + POINTS[sample]));
    this.tallies.set(kind, [score, wasCertain && sample !== 'disowned' && sample !== 'content']);
    if (before < LEAVE_AT) return score === LEAVE_AT ? 'left' : null;
    return score < LEAVE_AT ? 'revived' : null;
  }

  save(): string {
    return JSON.stringify([...this.tallies].filter(([, [score]]) => score === LEAVE_AT || score < 0));
  }

  private forgetWeakest(): void {
    const [[weakest]] = [...this.tallies].sort(([, [a]], [, [b]]) => Math.abs(a) - Math.abs(b));
    this.tallies.delete(weakest);
  }
}
