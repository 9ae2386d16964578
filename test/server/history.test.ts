import { describe, expect, it } from 'vitest';
import { History, replay, sampleOf } from '../../src/server/history.ts';
import { Kept } from '../../src/server/views/kept.ts';

/** Ten pages a second, with 500 always queued. */
function steady(seconds) {
  const history = new History();
  for (let i = 0; i <= seconds; i++) history.add({ at: 1000 * i, queued: 500, outcomes: [9 * i, 0, i, 0, 0] });
  return history;
}

describe('the history of a crawl', () => {
  it('sorts pages by their answers', () => {
    const status = { statuses: { 200: 5, 304: 1, 404: 2, 503: 1, 999: 1 }, fetched: 8, failed: 5, queued: 7 };
    expect(sampleOf(status, 1)).toEqual({ at: 1, queued: 7, outcomes: [5, 1, 2, 2, 3] });
  });

  it('tells the rate of late', () => {
    expect([steady(60).rate(0), steady(0).rate(0)]).toEqual([10, 0]);
  });

  it('keeps an hour, and thins it for a chart', () => {
    const samples = steady(7200).since(0, 150);
    expect(samples).toHaveLength(150);
    expect(samples[0].at).toBeGreaterThan(3_600_000);
  });

  it('replays every page, even when all came at once', () => {
    const pages = [200, 404, null].map((status) => ({ status, fetchedAt: 5000 }));
    expect(replay(pages).map(({ outcomes }) => outcomes)).toEqual([
      [0, 0, 0, 0, 0],
      [1, 0, 1, 0, 1],
    ]);
    expect(replay([])).toEqual([]);
  });
});

describe('a kept index', () => {
  function keptTaking(milliseconds) {
    const world = { mark: 'a', time: 0, builds: 0, isRunning: true };
    const build = async () => {
      const { mark } = world;
      world.builds++;
      await new Promise(setImmediate);
      world.time += milliseconds;
      return mark;
    };
    const source = { mark: async () => world.mark, isRunning: async () => world.isRunning };
    const kept = new Kept(source, build, () => world.time);
    return { world, kept, recent: async () => (await kept.browse({ fresh: false })).value };
  }

  it('is built once for all who wait, and again when the crawl moves on', async () => {
    const { world, kept, recent } = keptTaking(10);
    expect(await Promise.all([kept.current(), recent(), kept.current()])).toEqual(['a', 'a', 'a']);
    world.mark = 'b';
    expect([await recent(), world.builds]).toEqual(['b', 2]);
  });

  it('says when a slow one is behind the crawl, and catches up when it is asked to', async () => {
    const { world, kept, recent } = keptTaking(5000);
    const began = world.time;
    await recent();
    expect(await kept.browse({ fresh: false })).toEqual({ value: 'a' });
    world.mark = 'b';
    expect(await kept.browse({ fresh: false })).toEqual({ value: 'a', staleSince: began });
    expect(await kept.browse({ fresh: true })).toEqual({ value: 'b' });
  });

  it('is never behind a crawl that has ended, however slow it is', async () => {
    const { world, kept, recent } = keptTaking(5000);
    await recent();
    Object.assign(world, { mark: 'b', isRunning: false });
    expect(await kept.browse({ fresh: false })).toEqual({ value: 'b' });
  });

  it('serves a browser the last result while a slow one rests or is built', async () => {
    const { world, kept, recent } = keptTaking(5000);
    await recent();
    world.mark = 'b';
    expect([await recent(), world.builds]).toEqual(['a', 1]);
    world.time += 20_000;
    expect(await recent()).toBe('a');
    await expect.poll(recent).toBe('b');
    world.mark = 'c';
    expect(await kept.current()).toBe('c');
  });
});
