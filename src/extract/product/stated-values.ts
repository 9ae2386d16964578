// Single values of a product's markup, past the slips that shops' templates make.
import { decodeEntities } from '../../scan/entities.ts';
import { squeeze } from '../flat/head.ts';
import { isReference, type Thing } from '../structured/markup.ts';
import { parseAmount } from '../values/number.ts';

/** What a template prints where it has no value, or where it was never filled in. */
const PLACEHOLDER = /^(?:n\/a|n\.a\.|none|[-–—.?]+|0|\{\{.*\}\}|\$\{.*\})$/i;
const INLINE_TAG = /<\/?(?:b|i|em|strong|span|sup|sub|small|font)(?: [^<>]{0,200})?>/gi;
/** These have no decimals, and a dot between thousands. */
const IN_THOUSANDS = /^(?:CLP|COP|IDR|ISK|PYG|VND)$/i;
const DOTTED = /^[1-9]\d{0,2}\.\d{3}$/;

const textsOf = (things: Thing[], names: string[]): string[] => things.flatMap((thing) => names.flatMap((name) => thing.texts(name)));

/** The first text that any of these things has under these names. */
export function first(things: Thing[], ...names: string[]): string | null {
  return textsOf(things, names).find((text) => !PLACEHOLDER.test(text)) ?? null;
}

/** The same, as words. Templates escape a name twice, or leave its tags in. */
export function firstName(things: Thing[], ...names: string[]): string | null {
  const name = textsOf(things, names).find((text) => !PLACEHOLDER.test(text) && !isReference(text));
  if (name === undefined) return null;
  const unescaped = name.replace(/&#?\w+;/g, (entity) => decodeEntities(entity, 'text'));
  return squeeze(unescaped.replace(/<br ?\/?>/gi, ' ').replace(INLINE_TAG, ''));
}

export function statedAmount(written: string | null, currency: string | null): number | null {
  const isInThousands = IN_THOUSANDS.test(currency ?? '') && DOTTED.test(written ?? '');
  return parseAmount(isInThousands ? written?.replace('.', '') : written);
}

/** Themes put a scheme before an address that has one already, or before a bare path, which then leads nowhere. */
function pictureLinks(written: string): string[] {
  const links = written.replace(/^https?:(?=https?:\/\/)/, '').split(/,\s+(?=https?:\/\/)/);
  return links.filter((link) => !/^https?:(?!\/\/)/.test(link) && !PLACEHOLDER.test(link));
}

export function imagesOf(thing: Thing): string[] {
  const described = thing.things('image').flatMap((image) => image.text('contentUrl', 'url') ?? []);
  return (described.length > 0 ? described : thing.texts('image')).flatMap(pictureLinks);
}
