// The shop's own code for a product. Each place that may give it casts a vote.

import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { longSource } from '../values/long-pattern.ts';
import { codeAround, elementsMentioning, isRun, rawText, runAt } from '../values/nodes.ts';
import type { Layout } from './layout.ts';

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
const IDEOGRAPHIC =
  '商品(?:番号|コード|编号|編號)|品番|(?:商品)?[货貨][号號]|商品[编編][码碼]|[产產]品[编編][号號]|(?:상품|제품|딜) ?(?:번호|코드)';
const PAIR = `(?:${THING})[ .-]{0,2}(?:${NUMBER})|(?:${NUMBER})[ .-]{0,2}(?:(?:de|du|del|do|di) )?(?:l')?(?:${THING})`;
/** A shop may put its own name before or after the label. */
const LABEL = new RegExp(`^(?:\\p{L}+[ -])?(?:${PAIR}|${ALONE}|${IDEOGRAPHIC})(?: \\p{L}+)?$`, 'u');
const WEAK_LABEL = new RegExp(`^(?:${NUMBER}|item|model|part number)$`, 'u');
const OTHER_CODE = /manufacturer|hersteller|fabricant|produttore|vyrobc|producent|supplier|mfr|mpn|ean|upc|model|производител/;
const CODE = /^(?=.*\d)[\p{L}\d][\p{L}\d._/-]{1,39}$/u;
const LABEL_THEN_CODE = /^(.{1,40}?)[\s:：#.]+([\p{L}\d][\w./-]*)$/u;
const SKU_FIELD = /^(data-)?(product[-_]?)?(sku|asin)$/i;
const ID_FIELD = /^(data-)?((products?|item|article|prod|offer|listing)[-_]?(id|code|number)|id[-_]product|pid|add-to-cart)$/i;
const MAY_BE_FIELD = /sku|asin|(?:products?|item|article|prod|offer|listing)[-_]?(?:id|code|number)|id[-_]product|pid|add-to-cart/gi;
const DIGIT = /\d/g;
const TELLING_LABEL = 4;

function labelWeight(written: string): number {
  const label = fold(written).replace(/[\u200e\u200f]|^[\s(]+|[\s:：.\u200e\u200f]+$/g, '');
  if (label.length > 40) return 0;
  if (LABEL.test(label)) return OTHER_CODE.test(label) ? 1 : TELLING_LABEL;
  return WEAK_LABEL.test(label) ? 2 : 0;
}

/** The two runs of text before this one may be a label and its colon. */
function labelBefore(document: FlatDocument, run: Node): string {
  let left = 2;
  for (let node = run - 1; node > 0 && left > 0; node--) {
    if (!isRun(document, node)) continue;
    if (!/^[\s:#]*$/.test(rawText(document, node))) return document.lengthOf(node) > 100 ? '' : document.textOf(node);
    left--;
  }
  return '';
}

/** The code that a run of text is or ends with, and the weight of the label before it. */
function codeIn(document: FlatDocument, run: Node): { code: string; weight: number } | null {
  if (document.lengthOf(run) > 90 || !/\d/.test(rawText(document, run))) return null;
  const text = squeeze(rawText(document, run).replace(/[\u200e\u200f]/g, '')).replace(/^[:#(] ?|\)$/g, '');
  if (!/\d\S*$/.test(text)) return null;
  const [, label, code = text] = (CODE.test(text) ? null : LABEL_THEN_CODE.exec(text)) ?? [];
  return CODE.test(code) ? { code, weight: labelWeight(label ?? labelBefore(document, run)) } : null;
}

/** Whether some text outside code is labelled as a product's code. */
export function showsLabelledCode(document: FlatDocument): boolean {
  const { text, textEnd } = document;
  DIGIT.lastIndex = 0;
  while (DIGIT.test(text)) {
    const run = runAt(document, DIGIT.lastIndex - 1);
    const code = codeAround(document, run);
    DIGIT.lastIndex = Math.max(DIGIT.lastIndex, textEnd[code === NO_NODE ? run : code]);
    if (code === NO_NODE && codeIn(document, run)?.weight === TELLING_LABEL) return true;
  }
  return false;
}

function* labelledCodes(layout: Layout): Generator<Sku> {
  const isNamedAsCode = (element: Node): boolean => /\b(sku|product (code|number|reference|id))\b/.test(layout.namesOf(element));
  const named = new Set(elementsMentioning(layout.document, /sku|product[^a-z]{0,3}(?:code|number|reference|id)/gi).filter(isNamedAsCode));
  for (const [index, run] of layout.runs.entries()) {
    const found = codeIn(layout.document, run);
    if (!found) continue;
    const isNamed =
      named.size > 0 &&
      layout
        .ownAncestors(run)
        .slice(0, 2)
        .some((element) => named.has(element));
    const weight = Math.max(found.weight, isNamed ? 3 : 0);
    if (weight > 0) yield { code: found.code, score: (weight + layout.nearness(index)) * (layout.isElsewhere(run) ? 0.3 : 1) };
  }
}

function fieldsOf(document: FlatDocument, element: Node): [string, string | undefined][] {
  const attributes = document.attributes(element);
  const isControl = document.tag[element] === Tag.input || document.tag[element] === Tag.button;
  return isControl ? [[attributes.get('name') ?? attributes.get('id') ?? '', attributes.get('value')], ...attributes] : [...attributes];
}

/** Codes in forms and data attributes. Cards of other products have them too, so only the first of each kind counts. */
function* codesInFields(layout: Layout): Generator<Sku> {
  const { document } = layout;
  const seen = new Set<string>();
  for (const element of elementsMentioning(document, MAY_BE_FIELD)) {
    const inside = Math.min(element + 1, document.end[element] - 1);
    for (const [field, code] of fieldsOf(document, element)) {
      const score = SKU_FIELD.test(field) ? 2 : ID_FIELD.test(field) ? 1.2 : 0;
      if (score === 0 || !code || !CODE.test(code) || seen.has(field) || layout.isElsewhere(inside)) continue;
      seen.add(field);
      yield { code, score: score + (document.tag[element] === Tag.input ? 0.5 : 0) };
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

export function showsAnyCode(layout: Layout): boolean {
  return labelledCodes(layout).next().done !== true;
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
