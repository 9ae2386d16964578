// What to call a field that nobody named.

import { longPattern } from '../../base/long-pattern.ts';
import { type Element, parentElement } from '../dom.ts';
import { fold } from '../values/locale.ts';
import { meaningfulClasses } from './selectors.ts';
import { isPrice, type Slot, typeOf } from './slots.ts';
import { elementOf } from './targets.ts';

/** A class with one of these words says what its element holds. Others may only say how it looks. */
const NOUN = longPattern()`
  (^|_)(name|title|subtitle|author|brand|price|rating|date|published|description|summary|excerpt|category|tags?|location|address|
  phone|sku|availability|stock|company|reviews?|count)(_|$)`;
const VAGUE_NOUN = /^(name|title|count|date)$/;
const MONEY = longPattern()`
  price|preis|prix|prezzo|preco|precio|prijs|pris|cena|[价價]|cost|total|msrp|rrp|uvp|invoice|(^|_)(was|fees?|tax|vat|rent|bid|save)(_|$)|
  deposit|shipping|delivery|salary|budget|payment|discount|value`;
const EMPTY_NAME = /^(value|val|text|txt|content|item|data|field|info|cell|link|body|box|span|label|entry|card|.{0,2}|.*\d.*)$/;

export function snakeCase(text: string): string {
  return (fold(text.replace(/([a-z])([A-Z])/g, '$1 $2')).match(/[\p{L}\p{M}\d]+/gu) ?? []).slice(0, 4).join('_');
}

/** The element, and the one around it if that is a mere wrapper or a list. */
function holdersOf(element: Element): Element[] {
  const parent = parentElement(element);
  if (!parent || !/^(a|li|span|b|strong|em|i|time)$/.test(element.name)) return [element];
  return [element, parent, ...(parent.name === 'li' ? [parentElement(parent) ?? parent] : [])];
}

function classesOf(element: Element): string[] {
  return holdersOf(element)
    .flatMap(meaningfulClasses)
    .map((name) => snakeCase(name.replace(/.*__/, '')));
}

/** What the value is, if its markup or its form tells. */
export function ownName(slot: Slot): string | undefined {
  const cells = slot.flat();
  const [{ target }] = cells;
  if (target.attr) return target.attr === 'href' ? 'link' : 'image';
  const element = elementOf(target) as Element;
  const holders = holdersOf(element);
  const noun = snakeCase(element.attribs.itemprop ?? '') || classesOf(element).find((name) => NOUN.test(name));
  if (cells.every(({ value }) => isPrice(value))) return noun?.includes('price') ? noun : 'price';
  if (holders.some(({ name }) => name === 'h1')) return 'title';
  return noun ?? (holders.some(({ name }) => /^h[2-4]$/.test(name)) ? 'title' : undefined);
}

/** Any text may stand before a value: "Free delivery", "New in". It is a name only if it says more than the value's `own`. */
function saysMore(label: string, own: string | undefined): boolean {
  if (own?.includes('price')) return MONEY.test(label) && !/free|gratis|kostenlos/.test(label);
  if (own === undefined || VAGUE_NOUN.test(own) || NOUN.test(label)) return true;
  // Under one class such as `user_rating`, short labels tell several values apart.
  return own.includes('_') && label.split('_').length <= 2;
}

/** From the label, or else from what the markup calls it, or else from what it holds. */
export function nameOf(slot: Slot): string {
  const cells = slot.flat();
  const [{ label, isLabelGuessed, target }] = cells;
  const own = ownName(slot);
  if (label && (!isLabelGuessed || saysMore(snakeCase(label), own))) return snakeCase(label);
  if (own) return own;
  if (typeOf(slot) === 'date') return 'date';
  const fallback = cells.some(({ value }) => value.length > 100) ? 'description' : (typeOf(slot) ?? 'text');
  return classesOf(elementOf(target) as Element).find((name) => !EMPTY_NAME.test(name)) ?? fallback;
}
