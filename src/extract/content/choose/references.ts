// The references with which a text ends are all links, so the model takes them for a menu.
import { Hint } from '../../flat/hints.ts';
import { Tag, tagSet } from '../../flat/names.ts';
import { FURNITURE } from './furniture.ts';
import type { Box, Line } from './layout.ts';
import type { Choice } from './likely.ts';
import { closest, groupOf, holdsLine, PROSE_LENGTH, textOfLine, widen } from './measures.ts';
import type { Survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';

const SEE_ALSO = 'see also|siehe auch|voir aussi|véase también|vedi anche|veja também|zie ook|zobacz też';
const SOURCES = [
  'references|further reading|bibliography|sources|external links',
  'quellen|literatur|einzelnachweise|weblinks|références|bibliographie|referencias|referências|bibliograf[ií]a|fuentes|bronnen|źródła',
].join('|');
const TITLE = new RegExp(`^[\\d. ]*(?:${SEE_ALSO}|${SOURCES})[ :.¶#]*$`, 'i');
const SENTENCE = new RegExp(`^(?:${SEE_ALSO})[ :]`, 'i');
const LISTS = tagSet('ul ol dd');
/** A box of references is named like one of teasers, with "also" or "more". */
const OTHER_FURNITURE = (FURNITURE & ~Hint.related) | Hint.comments | Hint.hidden;

const isTitle = (page: Survey, line: Line): boolean => line.length < PROSE_LENGTH && TITLE.test(textOfLine(page.document, line));

/** Whether the line lies in a menu, a footer or the like that the line `beside` does not. */
function isFramedOff(line: Line, beside: Line): boolean {
  const isFrame = (box: Box): boolean => (box.hints & OTHER_FURNITURE) !== 0;
  const found = closest(line.box, (box) => holdsLine(box, beside) || isFrame(box));
  return found !== null && !holdsLine(found, beside);
}

/** The box, or the line, that stands right after a title in the box around both. It is empty if a rule parts them. */
function introducedBy({ document, lines }: Survey, title: Line): Line[] {
  const next = lines[title.index + 1];
  if (next === undefined || next.box.headingLevel > 0 || !holdsLine(groupOf(title), next)) return [];
  if (document.tag.subarray(title.limit, next.first).includes(Tag.hr)) return [];
  const box = closest(next.box, ({ parent }) => parent === null || holdsLine(parent, title));
  const introduced = box === null || holdsLine(box, title) ? [next] : lines.slice(box.start, box.end);
  return introduced.filter((line) => !isFramedOff(line, title));
}

/** The line stands in the box of the text before it, or in a section next to that text's own. */
function goesOnFrom(before: Line, line: Line): boolean {
  const outer = line.box.start === groupOf(line).start ? widen(groupOf(line)) : groupOf(line);
  return holdsLine(outer, before) && !isFramedOff(line, before);
}

/** In a manual, the list below a last line such as "Subsections" or "Defined in these files:". */
function listAfter(page: Survey, label: Line, template?: SiteTemplate): Line[] {
  const isLabel = label.linkLength === 0 && (label.length < PROSE_LENGTH || textOfLine(page.document, label).endsWith(':'));
  const lines = isLabel ? introducedBy(page, label) : [];
  const isListed = (line: Line): boolean => closest(line.box, (box) => LISTS[box.tag] === 1 && !holdsLine(box, label)) !== null;
  return lines.every(isListed) && lines.some((line) => !template?.repeats(line)) ? lines : [];
}

/** Teasers too may stand under "See also". They have headings or pictures. */
const isTeaser = (line: Line): boolean => line.length === 0 || line.box.headingLevel > 0;

/** Keeps what follows the content under a title such as "See also" or "References". Outside manuals, that title must be a heading. */
export function keepReferences(page: Survey, kept: Choice): void {
  const isManual = page.kind === 'manual';
  let before: Line | undefined;
  for (const line of page.lines) {
    if (line.length === 0) continue;
    const mayBeTitle = !kept[line.index + 1] && (isManual || line.box.headingLevel > 0);
    if (before && mayBeTitle && isTitle(page, line) && goesOnFrom(before, line)) {
      const references = introducedBy(page, line);
      if (references.length > 0 && !references.some(isTeaser)) for (const { index } of [line, ...references]) kept[index] = true;
    } else if (before && isManual && !kept[line.index])
      kept[line.index] = SENTENCE.test(textOfLine(page.document, line)) && goesOnFrom(before, line);
    before = kept[line.index] ? line : undefined;
  }
}

export function keepManualEnding(page: Survey, kept: Choice, template?: SiteTemplate): void {
  keepReferences(page, kept);
  const last = page.lines[kept.lastIndexOf(true)];
  if (last) for (const { index } of listAfter(page, last, template)) kept[index] = true;
}
