// Keeps a link in a subscript or a superscript on its own words.
import type { Run } from './format.ts';

type Part = Pick<Run, 'text' | 'href'>;

/** Brackets and spaces around a link may as well be part of it. */
const SAYS_SOMETHING = /[^\s()[\]]/;

export const isPartlyLinked = (runs: Run[]): boolean =>
  new Set(runs.filter(({ text }) => SAYS_SOMETHING.test(text)).map(({ href }) => href)).size > 1;

/** Cuts `shifted`, the text of `runs` as a script, into characters that keep their links. `outer` is the link around the script. */
export function partsByLink(runs: Run[], shifted: string, outer: string | undefined): Part[] {
  // Shifting keeps each visible character or gives one for it, and may put them all in `_(…)` or `^(…)`.
  const hrefs = runs.flatMap(({ text, href }) => [...text.replace(/\s/g, '')].map(() => href));
  const isWrapped = [...shifted.replace(/\s/g, '')].length > hrefs.length;
  let at = isWrapped ? -2 : 0;
  const hrefAt = (i: number): string | undefined => (i >= 0 && i < hrefs.length ? hrefs[i] : outer);
  return [...shifted].map((text) => {
    if (/\S/.test(text)) return { text, href: hrefAt(at++) };
    return { text, href: hrefAt(at - 1) === hrefAt(at) ? hrefAt(at) : outer };
  });
}
