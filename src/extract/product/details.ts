// A product's brand, picture, rating and stock, where only the page's text gives them.

import { longPattern, longSource } from '../../base/long-pattern.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { Hint } from '../flat/hints.ts';
import { Tag } from '../flat/names.ts';
import { labelSearch } from '../values/labelled.ts';
import { fold } from '../values/locale.ts';
import { type Layout, shareAmong, wordsOf } from './layout.ts';
import { availabilityShown, isMarkedOutOfStock, mentionsStock } from './stock.ts';

const BUY = longPattern()`
  add to (?:shopping )?(?:cart|basket|bag|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)|ajouter au panier|
  aggiungi al carrello|anadir a(?:l| la) (?:carrito|cesta)|adicionar ao|comprar|in winkelwagen|do koszyka|do kosiku|v kosarico|
  adauga in cos|sepete ekle|в корзину|купить|カートに|加入购物[车袋]|加入購物[車袋]|放入購物車|立即[购購抢搶订訂][买買购購]|直接購買|马上[购抢][买购]|
  구매하기|agregar al carrito|lagg i (?:varu|kund)|l(?:æ|e)gg? i (?:handle)?kurv|lisaa ostoskoriin|kosarba|στο καλαθι|до кошика|купити|
  הוס(?:ף|פה) לסל|(?:أضف|اضف|[إا]ضافة) (?:[إا]لى ا|ل)لسلة|افزودن به سبد|ใส่ตะกร้า|them vao gio|tambah(?:kan)? ke keranjang`;
const BRAND_LABELS = longSource`
  brand|brand name|marke|marque|marca|merk|marka|značka|бренд|ブランド|品牌|manufacturer|hersteller|fabricant|producent|výrobca|
  производитель`.split('|');
const findBrands = labelSearch(BRAND_LABELS);
const RATING = /(\d(?:[.,]\d\d?)?) ?(?:out of|von|sur|su|de|van|из|\/) ?5(?![\d/.,]| ?(?:[cm]?m|k?g|inch)\b)/;
/** Without these, "1 of 5" counts the pictures of a gallery. */
const RATING_WORDS = /out of|\b(?:star|ster[nr]|etoile|estrel|stell|rat(?:ed|ing)|review|bewert|note\b|valora|valuta)|звезд|реитинг|★/;
const LONGEST_BUTTON = 100;
const LONGEST_NOTICE = 70;
const BUTTON_HINTS = Hint.control | Hint.overlay | Hint.product;
const NEAR = 0.15;
const MOST_NEAR = 1000;

/** A run's folded text, with the answer that follows "In stock:". */
function wordsAt(layout: Layout, run: Node): string {
  const { document, runs } = layout;
  const beside = (offset: number): string => fold(layout.textOf(runs[layout.indexOf(run) + offset]).slice(0, LONGEST_NOTICE));
  const text = fold(document.textOf(run));
  const classes = layout.ownAncestors(run, 2).map((element) => document.attribute(element, 'class'));
  if (isMarkedOutOfStock(text, classes.join(' '), () => beside(-1))) return 'out of stock';
  return text.endsWith(':') && mentionsStock(text) ? `${text} ${beside(1)}` : text;
}

/** The short texts about this product's stock and rating, nearest to its name first. */
function nearbyTexts(layout: Layout): { run: Node; text: string }[] {
  const near: { run: Node; nearness: number }[] = [];
  for (let index = 0; index < layout.runs.length && near.length < MOST_NEAR; index++) {
    const [run, nearness] = [layout.runs[index], layout.nearness(index)];
    if (nearness > NEAR && layout.textOf(run).length < LONGEST_NOTICE) near.push({ run, nearness });
  }
  return near
    .map(({ run, nearness }) => ({ run, nearness, text: wordsAt(layout, run) }))
    .filter(({ text }) => mentionsStock(text) || RATING.test(text))
    .filter(({ run }) => !layout.isElsewhere(run) && !layout.isInHidden(run))
    .sort((a, b) => b.nearness - a.nearness);
}

function ratingIn(layout: Layout, run: Node, text: string): number | null {
  const written = RATING.exec(text)?.[1];
  if (written === undefined || Number(written[0]) > 5) return null;
  const isCalledSo = (): boolean => RATING_WORDS.test([text, ...layout.ownAncestors(run, 3).map(layout.namesOf)].join(' '));
  const isRating = /[.,]/.test(written) || (!/\d ?\/ ?5/.test(text) && (written !== '1' || isCalledSo()));
  return isRating ? Number(written.replace(',', '.')) : null;
}

/** Whether a button to buy with is anywhere on the page. */
export function mentionsBuying(document: FlatDocument): boolean {
  const isBuying = (text: string): boolean => text.length > 1 && text.length < LONGEST_BUTTON && BUY.test(fold(text));
  const isButton = (element: Node): boolean => document.tag[element] === Tag.button || (document.hints[element] & BUTTON_HINTS) !== 0;
  const buttons = [...document.all(Tag.button), ...document.all(Tag.a)].filter(isButton);
  return (
    buttons.some((button) => isBuying(document.textOf(button))) ||
    document.all(Tag.input).some((input) => isBuying(document.attribute(input, 'value') ?? ''))
  );
}

export interface Details {
  canBuy: boolean;
  availability: string | null;
  rating: number | null;
}

export function shownDetails(layout: Layout): Details {
  const texts = nearbyTexts(layout);
  const { document } = layout;
  const isBuyButton = (element: Node): boolean =>
    document.lengthOf(element) < LONGEST_BUTTON &&
    BUY.test(fold(`${document.attribute(element, 'value') ?? ''} ${document.textOf(element)}`)) &&
    document.attribute(element, 'disabled') === undefined &&
    !layout.isElsewhere(element);
  const canBuy = [Tag.button, Tag.input, Tag.a].some((tag) => document.all(tag).some(isBuyButton));
  const notices = texts.map(({ text }) => text).filter(mentionsStock);
  const rating = texts.map(({ run, text }) => ratingIn(layout, run, text)).find((found) => found !== null) ?? null;
  return { canBuy, availability: availabilityShown(notices, canBuy), rating };
}

export function shownBrand(layout: Layout): string | null {
  const { document } = layout;
  const labelled = findBrands(document).map(({ label, rest, nodes: [node = label] }) => ({ node, text: rest || document.textOf(node) }));
  const named = layout
    .elementsNamed(/\b(product (brand|vendor|manufacturer)|brand name)\b/)
    .slice(0, 20)
    .map((node) => ({ node, text: document.textOf(node) }));
  const brands = [...labelled, ...named]
    .filter(({ node }) => !layout.isElsewhere(node))
    .map(({ text }) => text.replace(/^[:：]|[\u200e\u200f]/g, '').trim());
  return brands.find((brand) => brand && brand.length <= 40) ?? null;
}

export function shownImage(layout: Layout, name: string): string | null {
  const { document } = layout;
  const sourceOf = (image: Node): string | undefined =>
    ['data-src', 'data-old-hires', 'src']
      .map((attribute) => document.attribute(image, attribute))
      .find((source) => source && !/^\s*data:|\.(svg|gif)\b|logo|icon|sprite/i.test(source));
  const nameWords = wordsOf(name);
  const score = (image: Node): number => {
    const names = [image, ...layout.ownAncestors(image, 3)].map(layout.namesOf).join(' ');
    const isMain = /\b(main|product|primary|zoom|gallery)\b/.test(names) && !/\bthumb/.test(names);
    return (
      2 * shareAmong(nameWords, new Set(wordsOf(document.attribute(image, 'alt') ?? ''))) +
      Number(isMain) +
      (layout.isElsewhere(image) ? -1.5 : 0.5)
    );
  };
  const images = document.all(Tag.img).filter(sourceOf).slice(0, 300);
  const [best] = images.map((image) => ({ image, score: score(image) })).sort((a, b) => b.score - a.score);
  return best?.score > 0 ? (sourceOf(best.image) ?? null) : null;
}
