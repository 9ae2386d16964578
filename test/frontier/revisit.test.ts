import { expect, it } from 'vitest';
import { planRevisit } from '../../src/crawl/policy/revisit.ts';

const [HOUR, DAY] = [3_600_000, 86_400_000];

/** The intervals that a page is given, where `changed(from, to)` says whether it changed between two visits. */
function intervals(span, changed, hints = {}) {
  const result = [];
  let [history, before] = [undefined, 1e12];
  for (let now = 1e12; now < 1e12 + span; ) {
    const plan = planRevisit(history, { now, changed: changed(before - 1e12, now - 1e12), min: HOUR, max: 30 * DAY, ...hints });
    result.push(plan.due - now);
    [history, before, now] = [JSON.parse(JSON.stringify(plan.history)), now, plan.due];
  }
  return result;
}
const every = (period) => (from, to) => Math.floor(from / period) !== Math.floor(to / period);
const never = () => false;

it('keeps a page that always changes at the minimum', () => {
  expect(new Set(intervals(10 * DAY, every(HOUR)))).toEqual(new Set([HOUR]));
});

it('slows from the minimum to the maximum for a page that never changes', () => {
  const gaps = intervals(1000 * DAY, never);
  expect([gaps[0], gaps.at(-1)]).toEqual([HOUR, 30 * DAY]);
  expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
});

it('visits a page that changes a hundred times as often about ten times as often', () => {
  const [often, seldom] = [6 * HOUR, 600 * HOUR].map((period) => intervals(300 * DAY, every(period)).length);
  expect(often / seldom).toBeGreaterThan(6);
  expect(often / seldom).toBeLessThan(12);
});

it('follows a page whose habits change', () => {
  expect(intervals(130 * DAY, (_, to) => to > 100 * DAY).at(-1)).toBe(HOUR);
  expect(intervals(130 * DAY, (_, to) => to < 100 * DAY).at(-1)).toBeGreaterThan(5 * HOUR);
});

it('takes hints, but still starts from the minimum', () => {
  const visits = (hints) => intervals(20 * DAY, never, hints).length;
  for (const hints of [{ lastModified: 1e12 - 365 * DAY }, { changeEvery: 30 * DAY }]) {
    expect(intervals(1, never, hints)).toEqual([HOUR]);
    expect(visits(hints)).toBeLessThan(visits({}) * 0.75);
  }
  expect(visits({ lastModified: 2e12 })).toBe(visits({}));
  expect(visits({ importance: 1 })).toBeGreaterThan(visits({}) * 1.7);
});

it('survives a clock that goes back', () => {
  const { history } = planRevisit(undefined, { now: 5000, changed: false, min: 100, max: 1000 });
  expect(planRevisit(history, { now: 4000, changed: true, min: 100, max: 1000 }).due).toBe(4100);
});
