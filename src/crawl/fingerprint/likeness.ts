import { addedFigures, onSameHost, resemblance } from './signature.ts';

export { bandsOf, changedMuch, figuresApart } from './signature.ts';

export interface SignedPage {
  signature: Uint8Array | null;
  title: string | null;
}

const ALIKE = 0.8;
const ALIKE_WITH_HINT = 0.6;
/** A copy may add a date or an advertisement. More blocks of figures than this are data of its own. */
const MOST_ADDED_FIGURES = 2;
/** A reply may add one line to all that it quotes. A list's name may come first: `[dev] Re: Release`. */
const REPLY = /(?:^|[\]:|»-]\s)(?:re|aw|sv|antw)\s?:\s/i;

/** "Bread (print) | The Baker" has three parts. */
function titleParts(title: string | null): string[] {
  return (title ?? '')
    .toLowerCase()
    .split(/\s[-–—·•»/]\s|[|:()[\]]/)
    .map((part) => part.trim())
    .filter((part) => part !== '');
}

const longest = (parts: string[]): string => parts.reduce((best, part) => (part.length > best.length ? part : best), '');

const isReply = ({ title }: SignedPage): boolean => REPLY.test(title ?? '');

/** One title may add parts to the other. Two sites may also each add their name to one headline. */
function titlesAgree(one: string | null, other: string | null, sameHost: boolean): boolean {
  if (one === other) return true;
  const [fewer, more] = [titleParts(one), titleParts(other)].sort((a, b) => a.length - b.length);
  return fewer.every((part) => more.includes(part)) || (!sameHost && longest(fewer) === longest(more));
}

/**
 * Whether two pages have nearly the same text of their own. Two products may differ in nothing but a name and a price, so the titles
 * must agree too, unless one page names the other as canonical. On one host so must the figures; two hosts' templates have their own.
 */
export function isNearCopy(a: SignedPage, b: SignedPage, { canonicalHint }: { canonicalHint: boolean }): boolean {
  if (a.signature === null || b.signature === null) return false;
  const alike = resemblance(a.signature, b.signature);
  const sameHost = onSameHost(a.signature, b.signature);
  const added = sameHost ? addedFigures(a.signature, b.signature) : 0;
  if (added === null) return false;
  if (canonicalHint) return alike >= ALIKE_WITH_HINT;
  if (alike < ALIKE || added > MOST_ADDED_FIGURES) return false;
  return titlesAgree(a.title, b.title, sameHost) && !isReply(a) && !isReply(b);
}
