// What the words and icons around a number call it.
import { longPattern } from '../../base/long-pattern.ts';
import type { FlatDocument } from '../flat/document.ts';
import { fold } from '../values/locale.ts';
import { runAt } from '../values/nodes.ts';
import { spacedBetween, splitLines } from './lines.ts';

/** `other` is a fax, a tax number or the like. */
export type Label = 'phone' | 'invitation' | 'none' | 'other';

/** A label that ends the line, or the item, of the number before it. */
const LABEL_AFTER = /^ ?(?:\([a-z]+\)|fax)(?= ?(?:[\n,;|·•]|$))/i;
const EARLIER_LABEL = /(?<=\d) ?(?:\([a-z]+\)|fax) ?[\n,;|·•]\s*$/i;

// Labels are folded: lower case, without accents. Each ends the text before its number.
const LABEL = longPattern('u')`
  (?<!\p{L})(?:(?:tele(?:phone|fono?|fone|foon|fonnummer|fonas)|tel|tlf|tfno|telf|phones?|ph|fone?|mobile?|mob|cell|movil|handy|gsm|puh(?:elin)?|
  whatsapp|hotline|helpline|toll.?free|телефон|тел|τηλ(?:εφωνο)?|telepon|telp|talrunis|đien thoai|טלפון|جوال|
  (?:ال)?هاتف|تليفون|تلفن)(?!\p{L})[^\d\n]{0,22}|[tpm] ?:|t\.?|(?:simi|s?đt|טל)['׳.]? ?:?)\s*$|
  (?:電話|电话|전화|โทร(?:ศัพท์)?|फ़?ोन|[☎📞✆])[^\d\n]{0,8}\s*$`;
const INVITATION = longPattern('u')`
  (?<!\p{L})(?:call|ring|dial|text|rufen|anruf\p{L}*|appele\p{L}*|joindre|llam\p{L}*|chiam\p{L}*|ligue|bel|zadzwon|contact\p{L}*|kontakt\p{L}*|
  reserv\p{L}*|booking\p{L}*|appointments?|enquiries|office|reception)(?!\p{L})[^\d\n]{0,28}\s*$`;
const OTHER_LABEL = longPattern('u')`
  (?<!\p{L})(?:(?:tele)?fa(?:x|ks(?:[is]|as|imile?)?)|facsimile|f|telec(?:opie(?:ur)?)?|факс|φαξ|
  פקס|(?:ال)?فا?[كک]س|belgegecer|brefsimi|vat|ust|uid|mwst|tva|btw|iva|nip|regon|krs|kvk|cvr|
  abn|acn|cif|nif|cnpj|sire[nt]|rcs|hr[ab]|iban|bic|konto\p{L}*|blz|isbn|issn|ean|doi|инн|огрн|steuer\p{L}*|org|company|charity|registration|
  order|ref(?:erence)?|tracking|licen[cs]e|example|e\.g)(?!\p{L})[^\p{L}\d\n]*(?:(?:id)?n[or]|number|nummer|id)?[^\p{L}\d\n]*\s*$|
  (?:传真|傳真|ファッ?クス|팩스|แฟกซ์|โทรสาร|फ़?ैक्स)[^\p{L}\d]*$`;
/** One number for both, as in "Tel./Fax". */
const OR_FAX = /(?<=[\p{L}.]) ?[/&+・] ?(?:(?:tele)?fa(?:x|ksi?)|факс|φαξ|פקס|فا?[كک]س|传真|傳真|ファッ?クス|팩스)(?=\P{L}*$)/u;
const COLUMN_NAME = /^(?:(?:tele)?(?:phone|fono?|fax)|tel|telefoon|mobile?|cell|handy|e-?mail|web(?:site)?|internet)\W*$/;
const VALUE = /\d|@|^www\./;
const FAX_NAME = /(?:^|[\s_-])(?:tele)?fax(?:$|[\s_-])/i;
/** In characters, and in nodes. */
const COLUMNS_WITHIN = 200;
const ICON_WITHIN = 4;

function labelOfWords(words: string): Label {
  // Japanese pages write "ＴＥＬ" and "ＦＡＸ" in full width.
  const text = fold(words.replace(/[Ａ-ｚ]+/g, (letters) => letters.normalize('NFKC')));
  const isShared = OR_FAX.test(text) && LABEL.test(text.replace(OR_FAX, ''));
  if (isShared) return 'phone';
  if (OTHER_LABEL.test(text)) return 'other';
  if (LABEL.test(text)) return 'phone';
  return INVITATION.test(text) ? 'invitation' : 'none';
}

/** A table's header, or a column of labels, names several values before the first of them comes. */
function nameOfColumn({ text }: FlatDocument, at: number): string | undefined {
  const before = text.slice(Math.max(0, at - COLUMNS_WITHIN), at);
  if (!/\n ?$/.test(before)) return undefined;
  const lines = splitLines(before);
  const namesEnd = lines.findLastIndex((line) => !VALUE.test(line)) + 1;
  const names = lines.slice(lines.slice(0, namesEnd).findLastIndex((line) => !COLUMN_NAME.test(fold(line))) + 1, namesEnd);
  if (names.length < 2) return undefined;
  // With fewer values than names, a label has merely been left empty.
  const values = [...lines.slice(namesEnd), ...splitLines(text.slice(at, at + COLUMNS_WITHIN))].slice(0, names.length);
  return values.length === names.length && values.every((line) => VALUE.test(line)) ? names[lines.length - namesEnd] : undefined;
}

/** By the name of the element that holds it, or of an icon just before it. */
function isMarkedAsFax(document: FlatDocument, at: number): boolean {
  const run = runAt(document, at);
  for (let node = run - 1; node >= run - ICON_WITHIN && node > 0 && document.textStart[node] >= at - 2; node--) {
    const isOfLineBefore = document.text.slice(document.textStart[node], at).includes('\n');
    if (!isOfLineBefore && FAX_NAME.test(document.attribute(node, 'class') ?? '')) return true;
  }
  return false;
}

/** For the number from `at` up to `end`. */
export function labelAt(document: FlatDocument, at: number, end: number): Label {
  const before = labelOfWords(nameOfColumn(document, at) ?? spacedBetween(document, at - 40, at).replace(EARLIER_LABEL, ''));
  const after = labelOfWords(LABEL_AFTER.exec(document.text.slice(end, end + 20))?.[0] ?? '');
  const strongest = (['other', 'phone', 'invitation'] as const).find((label) => label === before || label === after);
  return strongest ?? (isMarkedAsFax(document, at) ? 'other' : 'none');
}
