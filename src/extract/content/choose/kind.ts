// What kind of page it is, which decides how much of what stands amid its content is wanted.
import type { FlatDocument } from '../../flat/document.ts';
import { metaTagsOf } from '../../flat/head.ts';
import { Hint } from '../../flat/hints.ts';
import { Flag, Tag } from '../../flat/names.ts';
import type { Box, Layout, Line } from './layout.ts';
import { groupOf, PROSE_LENGTH, proseIn } from './measures.ts';
import { Word } from './wording.ts';

/** A `manual` is any page that is a plain document, with nothing to sell and no readers to keep. */
export type Kind = 'article' | 'forum' | 'product' | 'manual' | 'other';

const LEAST_FORUM_LABELS = 6;
const LEAST_PARAGRAPHS = 2;
const LEAST_SHARE_OF_BODY = 0.4;
const LINES_TO_BYLINE = { before: 8, after: 12 };
const LINES_TO_DATE = 6;
const LONGEST_JSON_LD = 100_000;
const PUBLISHING =
  Hint.advert | Hint.sharing | Hint.comments | Hint.signup | Hint.consent | Hint.product | Hint.card | Hint.widget | Hint.byline;

/** The Open Graph and schema.org types that the page declares, in lower case. */
function declaredTypes(document: FlatDocument): string {
  let types = `og:${metaTagsOf(document).get('og:type') ?? ''}`;
  for (const script of document.all(Tag.script)) {
    if (document.attribute(script, 'type') !== 'application/ld+json') continue;
    const start = document.contentStart[script];
    const json = document.source.toString('latin1', start, Math.min(document.contentEnd[script], start + LONGEST_JSON_LD));
    types += json.match(/"@type"\s?:\s?\[?\s?"\w+/g) ?? '';
  }
  for (let node = 0; node < document.size; node++) {
    if (document.flags[node] & Flag.annotated) types += document.attribute(node, 'itemtype') ?? '';
  }
  return types.toLowerCase();
}

function isForum(lines: Line[]): boolean {
  const labels = lines.filter((line) => line.length < 2 * PROSE_LENGTH && line.box.tag !== Tag.pre);
  const named = labels.filter((line) => line.length < PROSE_LENGTH && line.wording.kinds & Word.forum);
  const dated = labels.filter(({ wording }) => wording.hasYear || (wording.digits > 0 && wording.kinds & Word.time));
  return named.length >= LEAST_FORUM_LABELS && dated.length > 1;
}

/** Headings with a link to themselves are the habit of manuals. */
function selfLinkedHeadings({ document, lines }: Layout): number {
  const leadsHere = (link: number): boolean => document.attribute(link, 'href')?.[0] === '#';
  return lines.filter(({ box }) => box.headingLevel > 0 && !box.isFurniture && document.all(Tag.a, box.node).some(leadsHere)).length;
}

/** Those that are more than a name, which in a manual may be that of a function: a title for sharing, and other hosts' scripts. */
function signsOfPublisher(document: FlatDocument): number {
  const isForeign = (script: number): boolean =>
    /^(?:https?:)?\/\/(?!.*(?:mathjax|katex|highlight))/i.test(document.attribute(script, 'src') ?? '');
  return Number(metaTagsOf(document).has('og:title')) + Math.min(2, document.all(Tag.script).filter(isForeign).length);
}

/** How many sorts of a publisher's trappings the page's boxes are named for. */
function namedTrappings({ boxes }: Layout): number {
  let hints = 0;
  for (const box of boxes) hints |= box.hints & PUBLISHING;
  let count = 0;
  for (; hints !== 0; hints &= hints - 1) count++;
  return count;
}

const isParagraph = (line: Line | undefined): boolean => line !== undefined && proseIn(line) >= 2 * PROSE_LENGTH;

function hasDateOrByline({ lines }: Layout, headline: Line): boolean {
  const near = lines.slice(Math.max(0, headline.index - LINES_TO_BYLINE.before), headline.index + LINES_TO_BYLINE.after);
  const isDate = (line: Line): boolean => line.wording.hasYear && (!isParagraph(line) || line.index - headline.index <= LINES_TO_DATE);
  return near.some((line) => line !== headline && (isDate(line) || line.box.hintsAround & Hint.byline));
}

/** Below the headline, one box of paragraphs holds much of the page's prose. */
function hasOneBody(lines: Line[], headline: Line): boolean {
  const bodies = new Map<Box, { paragraphs: number; prose: number }>();
  let prose = 0;
  for (const line of lines) {
    if (line.box.tag === Tag.pre) return false;
    prose += proseIn(line);
    if (line.index < headline.index || !isParagraph(line)) continue;
    const body = bodies.get(groupOf(line)) ?? { paragraphs: 0, prose: 0 };
    bodies.set(groupOf(line), { paragraphs: body.paragraphs + 1, prose: body.prose + proseIn(line) });
  }
  return [...bodies.values()].some((body) => body.paragraphs >= LEAST_PARAGRAPHS && body.prose > LEAST_SHARE_OF_BODY * prose);
}

/** Forums and lists often call themselves articles, but their text tells. */
export function kindOf(layout: Layout, headline: Line | null, isFromEngine: boolean): Kind {
  if (isFromEngine) return 'manual';
  const types = declaredTypes(layout.document);
  const lines = layout.lines.filter((line) => !line.box.isFurniture && line.length > 0);
  const isNews = /newsarticle|blogposting/.test(types);
  if (/discussionforum|qapage/.test(types)) return 'forum';
  if (/product/.test(types) && !isNews) return 'product';
  const signs = signsOfPublisher(layout.document);
  const sorts = signs + namedTrappings(layout);
  if (!isNews && sorts <= (/article/.test(types) ? 0 : 1)) return 'manual';
  if (!isNews && isForum(lines)) return 'forum';
  const hasCode = layout.document.tag.includes(Tag.code);
  if (types === 'og:' && hasCode && signs === 0) return 'manual';
  if (!isNews && (hasCode || sorts <= 3) && selfLinkedHeadings(layout) >= 2) return 'manual';
  if (headline && hasDateOrByline(layout, headline) && hasOneBody(lines, headline)) return 'article';
  if ((isNews || metaTagsOf(layout.document).has('article:published_time')) && lines.some(isParagraph)) return 'article';
  return /article|blogposting/.test(types) && lines.some((line, i) => isParagraph(line) && isParagraph(lines[i + 1])) ? 'article' : 'other';
}
