// What counts as a label, and as the same label.
import { squeeze } from '../flat/head.ts';

/** Text that only parts a label from its value. */
export const SEPARATOR = /^[\s:：|=–—-]*$/;

export const endsInColon = (text: string): boolean => /[:：]$/.test(text);

/** Labels are equal whatever their case, spacing and colon, and "Author" becomes "Authors" on a page with two. */
export function labelKey(text: string): string {
  return squeeze(text.replace(/[\u200b-\u200f]/g, ''))
    .replace(/ ?[:：]$/, '')
    .toLowerCase()
    .replace(/(?<=\p{L}{3})(s|\(s\))$/u, '');
}

/** The label in a run of text that is "Label" or "Label: value", and what follows it there. */
export function splitLabel(text: string): { label: string; rest: string } {
  const line = squeeze(text);
  const colon = /^([^:：]{1,60}?) ?(?:：|:(?!\/\/)(?!(?<=\d:)\d))/.exec(line);
  return colon ? { label: colon[1], rest: line.slice(colon[0].length).trim() } : { label: line, rest: '' };
}

const MOST_WORDS_IN_LABEL = 4;
/** A colon inside a quotation or brackets belongs to them. */
const LEFT_OPEN = /^["“„«][^"“”»]*$|\([^)]*$/;

/** Whether a line reads as "Label: value". With no space after the colon it needs a capitalised word, which `doi:10.1000/1` lacks. */
export function startsWithLabel(line: string): boolean {
  const label = /^([^:：]{1,40}?) ?(?:：|:(?: |$)|(?<=[A-Z][a-z]+):(?!\/))/.exec(squeeze(line))?.[1];
  return label !== undefined && /\p{L}/u.test(label) && !LEFT_OPEN.test(label) && label.split(' ').length <= MOST_WORDS_IN_LABEL;
}
