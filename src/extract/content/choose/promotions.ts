// What publishers put into an article's own paragraphs to keep their readers: it shares the body's markup, so the model takes it for body.
import { Tag } from '../../flat/names.ts';
import type { Line } from './layout.ts';
import { closest, linkShare, PROSE_LENGTH, textOfLine } from './measures.ts';
import type { Survey } from './survey.ts';

const TEASER_LABELS = [
  'read(?: more| also| next)?|see (?:more|also)|related|don.t miss|more|also(?: read| see)?|watch|trending|recommended',
  '(?:lesen sie|lies) (?:auch|dazu|hier|mehr)|(?:zum )?weiterlesen|mehr (?:zum thema|dazu|lesen)|auch (?:interessant|lesenswert)',
  '(?:[àa] )?(?:lire|voir) (?:aussi|également)|sur le même sujet',
  '(?:le[ae]r?|ve[ar]|leia|veja)(?: también| más| além| também| mais)?|(?:también )?(?:te|le) puede interesar',
  'leggi anche|lees ook|(?:czytaj|przeczytaj|zobacz) (?:też|także|również|więcej)',
].join('|');
const TEASER = new RegExp(`^\\W{0,3}(?:${TEASER_LABELS})(?: [\\w ]{0,12})?\\s?(?::|$)`, 'i');
const LONGEST_LONE_LABEL = 20;
const GALLERY_COUNTER = /^(?:image|photo|picture|slide|bild|foto) \d+ ?(?:of|von|de|sur|z|\/) ?\d+$/i;
const ADVERT_LABEL = /^\W{0,3}(?:advertisement|story continues below(?: \w+){0,2}|anzeige|werbung|publicité|publicidad|reklama)\W{0,3}$/i;
const SLOT_LABELS = [GALLERY_COUNTER, ADVERT_LABEL];
const SIGN_OFF = /\bfollow (?:\S+ ){1,4}(?:on (?:twitter|facebook|instagram)|(?:at )?@\w)|\b(?:be reached|e-?mail(?: \S+){1,3}) at \S+@/i;
const LONGEST_SIGN_OFF = 300;
const LEAST_SHOUTED_WORDS = 5;

const isMostlyLink = (line: Line): boolean => linkShare(line) > 0.5 && line.box.headingLevel === 0;

function isShoutedLink(line: Line): boolean {
  const { words, capitals, read } = line.wording;
  return linkShare(line) > 0.9 && line.box.headingLevel === 0 && words >= LEAST_SHOUTED_WORDS && capitals > 0.7 * read;
}

/** The teasers, labels and closing appeals among an article's `chosen` lines. */
export function promotionsAmong({ document, lines }: Survey, chosen: Line[]): Set<Line> {
  const textOf = (line: Line): string => textOfLine(document, line).trim();
  // A label may be parted from its links by a line break alone.
  const firstRunOf = ({ first, limit }: Line): string => {
    const offset = document.tag.subarray(first, limit).indexOf(Tag.text);
    return offset < 0 ? '' : document.textOf(first + offset).trim();
  };
  const isSlotLabel = (line: Line): boolean =>
    line.length < PROSE_LENGTH &&
    line.box.headingLevel === 0 &&
    line.box.tag !== Tag.li &&
    SLOT_LABELS.some((label) => label.test(textOf(line)));
  const found = new Set<Line>();
  for (const line of chosen) {
    const isLabel = line.length < LONGEST_LONE_LABEL && line.box.headingLevel === 0;
    if (closest(line.box, (box) => box.tag === Tag.pre || box.tag === Tag.td || box.tag === Tag.th)) continue;
    if (isShoutedLink(line) || isSlotLabel(line)) found.add(line);
    if (!(isLabel || isMostlyLink(line)) || ![textOf(line), firstRunOf(line)].some((text) => TEASER.test(text))) continue;
    let end = line.index + 1;
    if (isLabel) while (end < lines.length && isMostlyLink(lines[end])) end++;
    if (isMostlyLink(line) || end > line.index + 1) for (const teaser of lines.slice(line.index, end)) found.add(teaser);
  }
  for (const line of chosen.slice(-2)) if (line.length < LONGEST_SIGN_OFF && SIGN_OFF.test(textOf(line))) found.add(line);
  return found;
}
