// What to call a field that nobody named.

import { type Element, parentElement } from '../dom.ts';
import { fold } from '../values/locale.ts';
import { longPattern } from '../values/long-pattern.ts';
import { meaningfulClasses } from './selectors.ts';
import { isPrice, type Slot, typeOf } from './slots.ts';
import { elementOf } from './targets.ts';

/** A class with one of these words says what its element holds. Others may only say how it looks. */
const NOUN = longPattern()`
  (^|_)(name|title|subtitle|author|brand|price|rating|date|published|description|summary|excerpt|category|tags?|location|address|
  phone|sku|availability|stock|company|reviews?|count)(_|$)`;
const EMPTY_NAME = /^(value|val|text|txt|content|item|data|field|info|cell|link|body|box|span|label|entry|card|.{0,2}|.*\d.*)$/;

function snakeCase(text: string): string {
  return (fold(text.replace(/([a-z])([A-Z])/g, '$1 $2')).match(/[\p{L}\p{M}\d]+/gu) ?? []).slice(0, 4).join('_');
}

/** The element, and the one around it if that is a mere wrapper or a list. */
function holdersOf(element: Element): Element[] {
  const parent = parentElement(element);
  if (!parent || !/^(a|li|span|b|strong|em|i|time)$/.test(element.name)) return [element];
  return [element, parent, ...(parent.name === 'li' ? [parentElement(parent) ?? parent] : [])];
}

/** From the label, or else from what the markup calls it, or else from what it holds. */
export function nameOf(slot: Slot): string {
  const cells = slot.flat();
  const [{ label, target }] = cells;
  if (label) return snakeCase(label);
  if (target.attr) return target.attr === 'href' ? 'link' : 'image';
  const element = elementOf(target) as Element;
  const holders = holdersOf(element);
  const classes = holders.flatMap(meaningfulClasses).map((name) => snakeCase(name.replace(/.*__/, '')));
  const noun = snakeCase(element.attribs.itemprop ?? '') || classes.find((name) => NOUN.test(name));
  if (cells.every(({ value }) => isPrice(value))) return noun?.includes('price') ? noun : 'price';
  if (holders.some(({ name }) => name === 'h1')) return 'title';
  if (noun) return noun;
  if (holders.some(({ name }) => /^h[2-4]$/.test(name))) return 'title';
  if (typeOf(slot) === 'date') return 'date';
  const fallback = cells.some(({ value }) => value.length > 100) ? 'description' : (typeOf(slot) ?? 'text');
  return classes.find((name) => !EMPTY_NAME.test(name)) ?? fallback;
}
