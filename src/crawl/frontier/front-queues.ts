import { priorityOf } from '../policy/priority.ts';

/**
 * Mercator's front queues: draws up to `count` entries, each from a lane chosen at random. A lane is six times as likely
 * as the one below it, so the better go first and none starves. Order within a lane is kept.
 */
export function drawByPriority<Item extends { lane: number }>(entries: Item[], count: number, random: () => number): Item[] {
  if (entries.every(({ lane }) => lane === entries[0].lane)) return entries.slice(0, count);
  const byLane = new Map<number, { weight: number; waiting: Item[] }>();
  for (const entry of entries.toReversed()) {
    const lane = byLane.get(entry.lane) ?? { weight: 6 ** priorityOf(entry.lane), waiting: [] };
    lane.waiting.push(entry);
    byLane.set(entry.lane, lane);
  }
  let lanes = [...byLane.values()];
  const drawn: Item[] = [];
  while (drawn.length < count && lanes.length > 0) {
    let ticket = random() * lanes.reduce((sum, { weight }) => sum + weight, 0);
    let at = 0;
    while (at < lanes.length - 1 && ticket >= lanes[at].weight) ticket -= lanes[at++].weight;
    drawn.push(...lanes[at].waiting.splice(-1));
    if (lanes[at].waiting.length === 0) lanes = lanes.toSpliced(at, 1);
  }
  return drawn;
}

/** For a budget, in which a worse entry that went first would take the place of a better one. */
export function bestFirst<Item extends { lane: number }>(entries: Item[], count: number): Item[] {
  return entries.toSorted((a, b) => priorityOf(b.lane) - priorityOf(a.lane)).slice(0, count);
}
