// What github-slugger gives for a page's headings. Its pattern for all of Unicode, and its table of repeats, were 1.5% of an export.
import { slug } from 'github-slugger';

const IS_ASCII = /^[ -~]*$/;
const LEFT_OUT = /[^\w -]+/g;

const slugOf = (heading: string): string =>
  IS_ASCII.test(heading) ? heading.replace(LEFT_OUT, '').toLowerCase().replaceAll(' ', '-') : slug(heading);

/** A repeat is numbered. */
export function slugsOf(headings: string[]): string[] {
  const repeats = new Map<string, number>();
  return headings.map((heading) => {
    const plain = slugOf(heading);
    let number = repeats.get(plain) ?? 0;
    let numbered = plain;
    while (repeats.has(numbered)) numbered = `${plain}-${++number}`;
    repeats.set(plain, number).set(numbered, 0);
    return numbered;
  });
}
