// The shop's own code for a product. Each place that may give it casts a vote.

import { longSource } from '../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node, perDocument } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { codeAround, isInCode, isRun, rawText, runAt } from '../values/nodes.ts';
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
const FIELD_ATTRIBUTE =
  /(?:data-)?(?:(?:products?|item|article|prod|offer|listing)[-_]?(?:sku|asin|id|code|number)|sku|asin|id[-_]product|pid|add-to-cart)[\s=]/iy;
const MAY_BE_FIELD = /sku|asin|id|code|number|add-to-cart/i;
const DIGIT = /\d/g;
/** Forms, data attributes and addresses count for less than markup and labels. */
const HINT_WEIGHT = 0.4;
const BEST_FIELD = 2.5;
const LONGEST_CODE_TEXT = 90;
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

interface ShownCode {
  run: Node;
  code: string;
  /** Of the label before it. */
  weight: number;
}

/** The code that a run of text is or ends with. */
function codeIn(document: FlatDocument, run: Node): ShownCode | null {
  if (document.lengthOf(run) > LONGEST_CODE_TEXT || !/\d\S*[\s\u200e\u200f]*$/.test(rawText(document, run))) return null;
  const text = squeeze(rawText(document, run).replace(/[\u200e\u200f]/g, '')).replace(/^[:#(] ?|\)$/g, '');
  const [, label, code = text] = (CODE.test(text) ? null : LABEL_THEN_CODE.exec(text)) ?? [];
  return CODE.test(code) ? { run, code, weight: labelWeight(label ?? labelBefore(document, run)) } : null;
}

/** Whatever could be a code, outside listings of a program. */
const shownCodes = perDocument((document) => {
  const { text, textEnd } = document;
  const codes: ShownCode[] = [];
  DIGIT.lastIndex = 0;
  while (DIGIT.test(text)) {
    const run = runAt(document, DIGIT.lastIndex - 1);
    const listing = codeAround(document, run);
    const isListing = listing !== NO_NODE && document.lengthOf(listing) > LONGEST_CODE_TEXT;
    DIGIT.lastIndex = Math.max(DIGIT.lastIndex, textEnd[isListing ? listing : run]);
    const found = isListing ? null : codeIn(document, run);
    if (found) codes.push(found);
  }
  return codes;
});

/** Whether some text outside code is labelled as a product's code. */
export function showsLabelledCode(document: FlatDocument): boolean {
  return shownCodes(document).some(({ run, weight }) => weight === TELLING_LABEL && !isInCode(document, run));
}

function labelledCodes(layout: Layout): Sku[] {
  const named = new Set(layout.elementsNamed(/\b(sku|product (code|number|reference|id))\b/));
  return shownCodes(layout.document).flatMap(({ run, code, weight: ofLabel }) => {
    const isNamed = named.size > 0 && layout.ownAncestors(run, 2).some((element) => named.has(element));
    const weight = Math.max(ofLabel, isNamed ? 3 : 0);
    return weight > 0 ? [{ code, score: (weight + layout.nearness(layout.indexOf(run))) * (layout.isElsewhere(run) ? 0.3 : 1) }] : [];
  });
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
  const controls = [Tag.input, Tag.button]
    .flatMap((tag) => document.all(tag))
    .filter((control) => MAY_BE_FIELD.test(document.attribute(control, 'name') ?? document.attribute(control, 'id') ?? ''));
  const elements = [...new Set([...controls, ...document.withAttribute(FIELD_ATTRIBUTE)])].sort((a, b) => a - b);
  for (const element of elements) {
    const inside = Math.min(element + 1, document.end[element] - 1);
    if (layout.isElsewhere(inside)) continue;
    for (const [field, code] of fieldsOf(document, element)) {
      const score = SKU_FIELD.test(field) ? 2 : ID_FIELD.test(field) ? 1.2 : 0;
      if (score === 0 || !code || !CODE.test(code) || seen.has(field)) continue;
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
  return labelledCodes(layout).length > 0;
}

/** `stated` holds the codes in the markup, with their weights. */
export function findSku(layout: Layout, stated: Sku[], addresses: string[]): Sku | null {
  const totals = new Map<string, number>();
  const count = (votes: Sku[], weight: number): void => {
    // A source's best vote for a code is its only one.
    for (const [code, score] of new Map(votes.toSorted((a, b) => a.score - b.score).map(({ code, score }) => [code, score]))) {
      const inUrl = !totals.has(code) && code.length > 3 && addresses.some((url) => url.includes(code));
      totals.set(code, (totals.get(code) ?? 0) + score * weight + (inUrl ? HINT_WEIGHT : 0));
    }
  };
  const ranked = (): Sku[] => Array.from(totals, ([code, score]) => ({ code, score })).sort((a, b) => b.score - a.score);
  count(stated, 1);
  count(labelledCodes(layout), 1);
  count(addresses.flatMap(codeInUrl), HINT_WEIGHT);
  // The fields are the dearest to read, and cannot overturn a clear lead.
  const [first, second] = ranked();
  const isSettled = first?.score >= TELLING_LABEL && first.score - (second?.score ?? 0) > HINT_WEIGHT * BEST_FIELD;
  if (!isSettled) count([...codesInFields(layout)], HINT_WEIGHT);
  return ranked()[0] ?? null;
}
