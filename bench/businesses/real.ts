// Real pages: the held-out sites of the public sets, but for those with a phone or an address in their markup. A model labelled them
// from the lines that have long numbers, without seeing Dragline's answers. A site with no label has neither value.
import { findBusiness } from '../../src/extract/business/index.ts';
import { parseBody } from '../../src/extract/flat/parse.ts';
import { loadSet } from '../content/sets.ts';
import { type Answer, essence, readLines } from './score.ts';

/** Any of the values is right. */
interface Labels {
  host: string;
  phone: string[];
  address: string[];
}

/** An address may also name its building or its country. */
const MOST_ADDED = 25;

function agrees(field: 'phone' | 'address', label: string, found: string): boolean {
  const [wanted, got] = [essence(field, label), essence(field, found)];
  return field === 'phone' ? wanted.slice(-8) === got.slice(-8) : got.includes(wanted) && got.length <= wanted.length + MOST_ADDED;
}

export function answersOnRealPages(): Answer[] {
  const labels = new Map(readLines<Labels>('real').map((row) => [row.host, row]));
  const pages = [...loadSet('languages'), ...loadSet('page-types')];
  const unmarked = pages.filter(({ heldOut, body }) => heldOut && !body.includes('telephone') && !body.includes('streetAddress'));
  return unmarked.flatMap(({ url, body, contentType }) => {
    const business = findBusiness(parseBody(body, contentType, false), url);
    return (['phone', 'address'] as const).map((field): Answer => {
      const right = labels.get(URL.parse(url)?.hostname.replace('www.', '') ?? '')?.[field] ?? [];
      const found = business?.[field] ?? null;
      const isRight = found === null ? right.length === 0 : right.some((label) => agrees(field, label, found));
      return { url, field, label: right[0] ?? null, found, verdict: isRight ? 'right' : found === null ? 'missing' : 'wrong' };
    });
  });
}
