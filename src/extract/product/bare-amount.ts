// Amounts with no sure currency. "R" and "LE" also name models, as in "EOS R5" and "Camry LE", so they count only where a price is called one.
// So do the signs of smaller markets.
import { isLocalSign } from '../values/local-signs.ts';
import { plainDigits } from '../values/locale.ts';
import type { Market } from '../values/number.ts';

export interface BareAmount {
  digits: string;
  /** "R", "LE" or a local sign, if it has one. */
  sign: string | null;
  /** The words after an amount with a local sign, which may multiply it. */
  after?: string;
}

/** A number alone, after a label in Chinese, or before the Swedish ":-". */
const UNSIGNED = /^(?:[\u4e00-\u9fff ]{0,5}[价價] ?[格钱錢]? ?[:：]?)?([\d\s.,'-]+)(?::-)?$/;
const CAPTION = String.raw`(?:(?:(?:[A-Za-z]+ )?[Pp]rice|[Ff]rom|[Nn]ow|[Oo]nly|[Ww]as|السعر):?\s)?`;
const DIGITS = String.raw`(\d(?:[\d\s.,']*\d)?)`;
const REMARK = String.raw`(?:\s\(?(?:(?:[Ii]n|[Ee]x)c?l?\.? (?:VAT|[Vv]at)|each)\)?)?`;
const SIGN_FIRST = new RegExp(String.raw`^${CAPTION}(R|LE|L\.E)\s?${DIGITS}(?:\s?[-–]\s?\1\s?[\d\s.,]+)?${REMARK}$`);
const SIGN_LAST = new RegExp(String.raw`^${CAPTION}${DIGITS}\s?(LE|L\.E)${REMARK}$`);
/** Some words, an amount and some more, of which the nearest on either side may be a sign. */
const AMID_WORDS = /^(\D{0,24}?) ?(\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*) ?(\D{0,24})$/;
const FORMER_AMOUNT = /^[Ww]as:? (?:R|LE|L\.E) ?\d[\d\s.,]*(?=[Nn]ow)/;
/** A model's number or year has neither cents nor thousands. */
const LIKE_A_MODEL = /^(?:R\d+|(?:19|20)\d\d LE)$/;
const LIKE_A_SIZE = /^(?:R \d{1,3}|\d{1,3} ?LE)$/;
const ONLY_RAND = /^(?:R ?\d[\d\s.,]*)+$/;

/** Whether a run of text is no more than such a sign. */
export const isDoubtfulSign = (text: string, { regions }: Market): boolean => /^(?:R|LE|L\.E)$/.test(text) || isLocalSign(text, regions);

export const mayBeModel = (text: string): boolean => LIKE_A_MODEL.test(text);

export const mayBeSize = (text: string): boolean => LIKE_A_SIZE.test(text);

/** As a former price and the reduced one are: "R300 R250". */
export const isOnlyRand = (text: string): boolean => ONLY_RAND.test(text);

/** Of "Was LE 300 Now LE 250", the part that is the price to pay. */
export const withoutFormerAmount = (text: string): string => text.replace(FORMER_AMOUNT, '');

function withLocalSign(text: string, { regions }: Market): BareAmount | null {
  const [, before, digits, after] = AMID_WORDS.exec(text) ?? [];
  if (digits === undefined) return null;
  const nearest = [before.split(/[ :]/).at(-1) ?? '', after, after.split(' ')[0]];
  const sign = nearest.find((words) => isLocalSign(words, regions));
  return sign === undefined ? null : { digits, sign, after: text.slice(text.indexOf(digits) + digits.length) };
}

export function bareAmountIn(written: string, market: Market): BareAmount | null {
  const text = /[^ -~]/.test(written) ? plainDigits(written).trim() : written;
  const digits = UNSIGNED.exec(text)?.[1];
  if (digits !== undefined) return { digits, sign: null };
  const first = SIGN_FIRST.exec(text);
  if (first) return { digits: first[2], sign: first[1] };
  const last = SIGN_LAST.exec(text);
  return last ? { digits: last[1], sign: last[2] } : withLocalSign(text, market);
}
