// The shop's own code for a product. Each place that may give it casts a vote.

import { type Element, findElements, squeeze } from '../dom.ts';
import { fold } from '../values/locale.ts';
import { longSource } from '../values/long-pattern.ts';
import { type Layout, namesOf } from './layout.ts';

export interface Sku {
  code: string;
  score: number;
}

const THING = longSource`
  product|item|article|artikel|art|stock|catalog(?:ue)?|cat|web|listing|ad|advert|post(?:ing)?|offer|deal|lot|style|
  produkt[aeuy]?|produit|prodotto|producto|produto|produs(?:ului)?|proizvoda|izdelka|articolo|articulo|artigo|oggetto|objet|
  annonce|anuncio|annuncio|anzeigen?|inserats?|bestell|vare|tuote|urun|zbozi|tovaru|towaru|katalogowy|referencyjny|товара|товару|
  продукта|объявления`;
const NUMBER = longSource`
  code|codes|number|numbers|no|nr|num|nummer|numero|numer|id|ref|referencia|reference|kod|kods|kodu|koodi|cod|codice|codigo|cislo|
  sifra|n°|nº|#|код|номер`;
const ALONE = longSource`
  sku|asin|ref|reference|referencia|referenz|riferimento|art|sifra|cikkszam|артикул|арт|код|מק"ט|מק״ט|מקט|קוד מוצר|
  κωδικος(?: προιοντος)?`;
const IDEOGRAPHIC = '商品(?:番号|コード|编号|編號)|品番|货号|(?:상품|제품|딜) ?(?:번호|코드)';
const PAIR = `(?:${THING})[ .-]{0,2}(?:${NUMBER})|(?:${NUMBER})[ .-]{0,2}(?:(?:de|du|del|do|di) )?(?:l')?(?:${THING})`;
/** A shop may put its own name before or after the label. */
const LABEL = new RegExp(`^(?:\\p{L}+[ -])?(?:${PAIR}|${ALONE}|${IDEOGRAPHIC})(?: \\p{L}+)?$`, 'u');
const WEAK_LABEL = new RegExp(`^(?:${NUMBER}|item|model|part number)$`, 'u');
const OTHER_CODE = /manufacturer|hersteller|fabricant|produttore|vyrobc|producent|supplier|mfr|mpn|ean|upc|model|производител/;
const CODE = /^(?=.*\d)[\p{L}\d][\p{L}\d._/-]{1,39}$/u;
const LABEL_THEN_CODE = /^(.{1,40}?)[\s:：#.]+([\p{L}\d][\w./-]*)$/u;
const SKU_FIELD = /^(data-)?(product[-_]?)?(sku|asin)$/i;
const ID_FIELD = /^(data-)?((products?|item|article|prod|offer|listing)[-_]?(id|code|number)|id[-_]product|pid|add-to-cart)$/i;

function labelWeight(written: string): number {
  const label = fold(written).replace(/[\u200e\u200f]|^[\s(]+|[\s:：.\u200e\u200f]+$/g, '');
  if (label.length > 40) return 0;
  if (LABEL.test(label)) return OTHER_CODE.test(label) ? 1 : 4;
  return WEAK_LABEL.test(label) ? 2 : 0;
}

function* labelledCodes(layout: Layout): Generator<Sku> {
  for (const [index, node] of layout.texts.entries()) {
    if (node.data.length > 300 || !/\d/.test(node.data)) continue;
    const text = squeeze(node.data.replace(/[\u200e\u200f]/g, '')).replace(/^[:#(] ?|\)$/g, '');
    const before = layout.texts.slice(Math.max(0, index - 2), index).findLast(({ data }) => !/^[\s:#]*$/.test(data));
    const [, label = squeeze(before?.data ?? ''), code = text] = (CODE.test(text) ? null : LABEL_THEN_CODE.exec(text)) ?? [];
    if (!CODE.test(code)) continue;
    const isNamed = layout
      .ownAncestors(node)
      .slice(0, 2)
      .some((element) => /\b(sku|product (code|number|reference|id))\b/.test(namesOf(element)));
    const weight = Math.max(labelWeight(label), isNamed ? 3 : 0);
    if (weight > 0) yield { code, score: (weight + layout.nearness(index)) * (layout.isElsewhere(node) ? 0.3 : 1) };
  }
}

function fieldsOf({ name, attribs }: Element): [string, string | undefined][] {
  return name === 'input' || name === 'button'
    ? [[attribs.name ?? attribs.id ?? '', attribs.value], ...Object.entries(attribs)]
    : Object.entries(attribs);
}

/** Codes in forms and data attributes. Cards of other products have them too, so only the first of each kind counts. */
function* codesInFields(layout: Layout): Generator<Sku> {
  const seen = new Set<string>();
  for (const element of findElements(layout.document, () => true)) {
    for (const [field, code] of fieldsOf(element)) {
      const score = SKU_FIELD.test(field) ? 2 : ID_FIELD.test(field) ? 1.2 : 0;
      if (score === 0 || !code || !CODE.test(code) || seen.has(field) || layout.isElsewhere(element.firstChild ?? element)) continue;
      seen.add(field);
      yield { code, score: score + (element.name === 'input' ? 0.5 : 0) };
    }
  }
}

/** A long number that ends the address is usually the product's. */
function codeInUrl(url: string): Sku[] {
  const { pathname, search } = new URL(url);
  const code =
    /[?&](?:sku|pid|products?_?id|item_?id|id)=([\w-]{3,})/i.exec(search)?.[1] ??
    /(?<![\da-z]{2})(\d{5,})(?:\.\w+|\/)?$/i.exec(pathname)?.[1];
  return code ? [{ code, score: 1.5 }] : [];
}

/** `stated` holds the codes in the markup, with their weights. */
export function findSku(layout: Layout, stated: Sku[], addresses: string[]): Sku | null {
  const sources = [stated, [...labelledCodes(layout)], [...codesInFields(layout)], addresses.flatMap(codeInUrl)];
  const totals = new Map<string, number>();
  for (const votes of sources) {
    // A source's best vote for a code is its only one.
    for (const [code, score] of new Map(votes.toSorted((a, b) => a.score - b.score).map(({ code, score }) => [code, score]))) {
      totals.set(code, (totals.get(code) ?? 0) + score * (votes === sources[0] || votes === sources[1] ? 1 : 0.4));
    }
  }
  const inUrl = (code: string): number => (code.length > 3 && addresses.some((url) => url.includes(code)) ? 0.4 : 0);
  return [...totals].map(([code, score]) => ({ code, score: score + inUrl(code) })).sort((a, b) => b.score - a.score)[0] ?? null;
}
