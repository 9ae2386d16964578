// The filter by a part of the URL, which finds what the dashboard shows: `café`, as well as `caf%C3%A9`.
import { readableUrl } from '../../url/readable.ts';

export interface UrlFilter {
  /** What the store can look for. Every URL that matches has it. */
  stored: string;
  /** Null where `stored` is all there is to it. */
  matches: ((url: string) => boolean) | null;
}

/** Case, the way an accent is composed and the way a space is written make no difference. */
const folded = (text: string): string =>
  readableUrl(text)
    .replace(/%20|\+/g, ' ')
    .normalize()
    .toLowerCase();

export function urlFilter(typed = ''): UrlFilter {
  if (/^[!-~]*$/.test(typed)) return { stored: typed, matches: null };
  const wanted = folded(typed);
  // Letters and digits are never escaped, and a host's punycode keeps them in their order. A decomposed é leaves its e behind.
  const [longest = ''] = (wanted.match(/[a-z\d]+/g) ?? []).sort((a, b) => b.length - a.length);
  return { stored: longest, matches: (url) => folded(url).includes(wanted) };
}
