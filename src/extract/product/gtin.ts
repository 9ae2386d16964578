// A product's barcode number: GTIN, EAN, UPC or ISBN-13.
import { labelSearch } from '../values/labelled.ts';
import type { Layout } from './layout.ts';

/** The names that markup and application state give it, in lower case. */
export const GTIN_NAMES: string[] = 'gtin13 gtin12 gtin14 gtin8 gtin ean ean13 upc barcode isbn13 isbn'.split(' ');
const LENGTHS = [8, 12, 13, 14];

const findLabelled = labelSearch(
  `gtin,ean,upc,jan,gtin-13,ean13,ean-13,ean code,ean-code,ean-nummer,ean/gtin,gtin/ean,ean kód,ean koda,code ean,codice ean,código ean,kod ean,
  barcode,code-barres,código de barras,čárový kód,штрихкод,штрих-код,janコード,条形码,isbn-13,isbn13,isbn`.split(/,\s*/),
);

function hasRightCheckDigit(digits: string): boolean {
  return [...digits].reverse().reduce((sum, digit, place) => sum + Number(digit) * (place % 2 === 1 ? 3 : 1), 0) % 10 === 0;
}

/** A value that was given under `name`. One that was written as a JSON number has lost its zeros, which the name or the check digit gives back. */
export function gtinOf(written: string | null, name = ''): string | null {
  const digits = written?.replace(/[\s-]/g, '') ?? '';
  if (!/^\d{6,14}$/.test(digits) || /^0+$/.test(digits)) return null;
  const named = name === 'upc' ? 12 : Number(/\d+$/.exec(name)?.[0] ?? 0);
  const hasLostZeros = digits.length < named && digits.length >= named - 2 && hasRightCheckDigit(digits);
  if (hasLostZeros) return digits.padStart(named, '0');
  if (LENGTHS.includes(digits.length)) return digits;
  return digits.length === 11 && hasRightCheckDigit(digits) ? `0${digits}` : null;
}

/** The first of these values, by name, that is a GTIN. */
export function gtinAmong(textUnder: (name: string) => string | null): string | null {
  for (const name of GTIN_NAMES) {
    const gtin = gtinOf(textUnder(name), name);
    if (gtin) return gtin;
  }
  return null;
}

/** One that stands beside a label. Only its check digit tells it from any other number there. */
export function shownGtin(layout: Layout): string | null {
  const { document } = layout;
  const numbers = findLabelled(document)
    .filter(({ label }) => !layout.isElsewhere(label))
    .map(({ rest, nodes: [node] }) => /^\P{L}*?(\d[\d-]*)/u.exec(rest || document.textOf(node))?.[1].replaceAll('-', '') ?? '');
  return numbers.find((digits) => LENGTHS.includes(digits.length) && hasRightCheckDigit(digits)) ?? null;
}
