// Finds the lines that stand at the top or the foot of most pages: titles and page numbers, which would break into the text.
import type { Line } from './lines.ts';

/** Of the lines at one height, this share must repeat or count the pages. The rest then name short chapters. */
const LEAST_REGULAR = 0.7;
const ROMAN = /^[ivxlc]+$/i;

/** The lines that reach furthest up (-1) or down (1), if a wide gap parts them from the others. */
function edgeOf(lines: Line[], direction: 1 | -1): Line[] {
  const outermostFirst = lines.toSorted((a, b) => direction * (b.y - a.y));
  const distance = (line: Line): number => Math.abs(line.y - outermostFirst[0].y);
  const edge = outermostFirst.filter((line) => distance(line) < 1.5 * line.size);
  const [last, next] = outermostFirst.slice(edge.length - 1);
  return next === undefined || Math.abs(next.y - last.y) > 1.7 * last.size ? edge : [];
}

/** A page number keeps its distance from the page's place in the file. It begins or ends its line, as in "7 / 20" and "Page 7 of 20". */
function signsOf({ text, page }: Line): string[] {
  if (ROMAN.test(text)) return ['roman'];
  const numbers = [/^\W*(?:\p{L}+\.? )?(\d+)(?![.,]?\d)/u, /(?<![\d.,])(\d+)(?: ?(?:\/|\p{L}{1,3}) ?\d+)?\W*$/u].flatMap(
    (place) => place.exec(text)?.[1] ?? [],
  );
  // Invoices are numbered in a row too. Only a bare number may run ahead of the pages, as in an offprint.
  const possible = numbers.filter((number) => Number(number) <= page + 1 || number === text);
  return [`text ${text}`, ...new Set(possible.map((number) => `number ${Number(number) - page}`))];
}

function isRunning(band: Line[], pageCount: number): boolean {
  const pagesWith = new Map<string, Set<number>>();
  const signs = band.map(signsOf);
  for (const [i, { page }] of band.entries()) {
    for (const sign of signs[i]) pagesWith.set(sign, (pagesWith.get(sign) ?? new Set<number>()).add(page));
  }
  const regular = signs.filter((own) => own.some((sign) => (pagesWith.get(sign)?.size ?? 0) > 1));
  const pages = new Set(band.map(({ page }) => page)).size;
  return pages >= Math.min(5, pageCount / 2) && regular.length >= LEAST_REGULAR * band.length;
}

/** What the first page has in such a place stays, unless it is only a number: it may be a letterhead, which is said nowhere else. */
export function withoutRunningHeads(pages: Line[][], bodySize: number): Line[][] {
  const bands = new Map<number, Line[]>();
  for (const lines of pages.filter(({ length }) => length > 0)) {
    for (const line of new Set([...edgeOf(lines, -1), ...edgeOf(lines, 1)])) {
      if (line.size > 1.12 * bodySize || line.text.length > 200) continue;
      const band = bands.get(Math.round(line.y)) ?? [];
      bands.set(Math.round(line.y), band);
      band.push(line);
    }
  }
  const running = new Set([...bands.values()].filter((band) => isRunning(band, pages.length)).flat());
  const isLetterhead = ({ page, text }: Line): boolean => page === 1 && /\p{L}{5}/u.test(text);
  return pages.map((lines) => lines.filter((line) => !running.has(line) || isLetterhead(line)));
}
