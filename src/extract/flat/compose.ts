// Puts the parts of a page where a browser shows them: what the server streamed late, and what fills the slots of a shadow tree.
import type { FlatDocument, Node } from './document.ts';
import { Flag, Tag } from './names.ts';

type Span = [start: number, end: number];

/** The bytes of `span` give way to those of `parts`, in which further moves apply. */
interface Move {
  span: Span;
  parts: Span[];
}

/** React names a place that it keeps for a boundary or for a segment so, and the part that fills it `S:` and the same number. */
const KEPT_PLACE = /^(.*)[BP]:([\da-f]+)$/;
const BOUNDARY_MARK = /<!--(\/?)\$[?!~]?-->/g;
const DEEPEST_MOVE = 64;

const contentOf = (document: FlatDocument, element: Node): Span => [document.contentStart[element], document.contentEnd[element]];

/** Where the stand-in that follows a boundary's template ends. */
function endOfFallback(markup: string, from: number, limit: number): number {
  let open = 1;
  for (const mark of markup.slice(from, limit).matchAll(BOUNDARY_MARK)) {
    open += mark[1] ? -1 : 1;
    if (open === 0) return from + mark.index;
  }
  return from;
}

function streamedMoves(document: FlatDocument, templates: Node[]): Move[] {
  const places = templates.filter((template) => KEPT_PLACE.test(document.attribute(template, 'id') ?? ''));
  if (places.length === 0) return [];
  const segments = new Map<string | undefined, Node>();
  for (let node = 0; node < document.size; node++)
    if (document.flags[node] & Flag.named) segments.set(document.attribute(node, 'id'), node);
  const markup = document.source.toString('latin1');
  return places.flatMap((place): Move[] => {
    const id = document.attribute(place, 'id') ?? '';
    const segment = segments.get(id.replace(KEPT_PLACE, '$1S:$2'));
    if (segment === undefined || document.holds(segment, place)) return [];
    const after = document.contentEnd[place] + '</template>'.length;
    const end = id.includes('B:') ? endOfFallback(markup, after, document.contentEnd[document.parent[place]]) : after;
    const content = contentOf(document, segment);
    return [
      { span: [document.sourceStart[place], end], parts: [content] },
      { span: content, parts: [] },
    ];
  });
}

/** A child of a shadow host that no slot takes is not shown. It is left where it is, since a script may add the slot. */
function slotMoves(document: FlatDocument, shadowRoot: Node): Move[] {
  const host = document.parent[shadowRoot];
  const slotted = new Map<string, Span[]>();
  for (let child = host + 1; child < document.end[host]; child = document.end[child]) {
    if (child === shadowRoot) continue;
    const next = document.end[child];
    const name = document.attribute(child, 'slot') ?? '';
    const spans = slotted.get(name) ?? [];
    spans.push([document.sourceStart[child], next < document.end[host] ? document.sourceStart[next] : document.contentEnd[host]]);
    slotted.set(name, spans);
  }
  const rootOf = (slot: Node): Node => document.closest(slot, (outer) => (document.flags[outer] & Flag.shadowRoot) !== 0);
  return document.all(Tag.slot, shadowRoot).flatMap((slot): Move[] => {
    const name = document.attribute(slot, 'name') ?? '';
    const parts = rootOf(slot) === shadowRoot ? slotted.get(name) : undefined;
    if (!parts) return [];
    slotted.delete(name);
    return [{ span: contentOf(document, slot), parts }, ...parts.map((span) => ({ span, parts: [] }))];
  });
}

function applyMoves(source: Buffer, moves: Move[]): Buffer {
  moves.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
  const pieces: Buffer[] = [];
  const done = new Set<Move>();
  const firstFrom = (start: number): number => {
    let [low, high] = [0, moves.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (moves[middle].span[0] < start) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const copy = (span: Span, depth: number): void => {
    let at = span[0];
    for (let i = firstFrom(at); i < moves.length && moves[i].span[0] <= span[1]; i++) {
      const move = moves[i];
      // The move that takes this very span from its old place does not apply in its new one.
      if (move.span === span || move.span[0] < at || move.span[1] > span[1] || done.has(move)) continue;
      done.add(move);
      pieces.push(source.subarray(at, move.span[0]));
      if (depth < DEEPEST_MOVE) for (const part of move.parts) copy(part, depth + 1);
      at = move.span[1];
    }
    pieces.push(source.subarray(at, span[1]));
  };
  copy([0, source.length], 0);
  return Buffer.concat(pieces);
}

/** The page's markup with each part in its place, or null if none has to move. */
export function composedSource(document: FlatDocument): Buffer | null {
  const templates = document.all(Tag.template);
  const shadowRoots = templates.filter((template) => document.flags[template] & Flag.shadowRoot);
  const moves = [...streamedMoves(document, templates), ...shadowRoots.flatMap((root) => slotMoves(document, root))];
  return moves.length === 0 ? null : applyMoves(document.source, moves);
}
