// Most of what differs in a page's scripts and asides is noise. But a price or a stock level there may be stated nowhere else,
// on a page that is not taken for a product's.

const OFFER_KEY =
  'prices?(?:_?(?:min|max|cents|amount|value))?|stock(?:_?(?:status|level|quantity))?|availab(?:le|ility)|inventory(?:_?quantity)?';
const OFFER_VALUE = new RegExp(String.raw`(?:${OFFER_KEY})\\?["']?\s{0,4}[:=]\s{0,4}(?:\{[^{}]{0,200}|[^,;{}<\n]{1,40})`, 'gi');
const CURRENCY = String.raw`\p{Sc}|\b(?:USD|EUR|GBP|CHF|kr)\b|zł|Kč`;
const OFFER_TEXT = new RegExp(
  String.raw`(?:${CURRENCY})\s?\d[\d.,]{0,15}|\d[\d.,]{0,15}\s?(?:${CURRENCY})|(?:in|out of) stock|sold out`,
  'giu',
);

const AFTER_KEY = /\\?["']?\s*[:=]\s*/;

/** Each as `price: 10`. */
export function offersInScripts(html: string): string[] {
  const scripts = html.split(/<script\b/i).slice(1);
  const offers = scripts.flatMap((rest) => rest.split(/<\/script/i, 1)[0].match(OFFER_VALUE) ?? []);
  return offers.map((offer) => offer.replace(AFTER_KEY, ': '));
}

export function offersInText(text: string): string[] {
  return text.match(OFFER_TEXT) ?? [];
}
