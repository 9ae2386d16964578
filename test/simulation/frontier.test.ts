// The scheduler alone, on a fake clock, against a model that checks every host at every step.
import { expect, it } from 'vitest';
import { drawByPriority } from '../../src/crawl/frontier/front-queues.ts';
import { Politeness } from '../../src/crawl/frontier/politeness.ts';
import { seeded } from '../support/random.ts';

function simulate(seed) {
  const random = seeded(seed);
  const manners = { delay: random.pick([0, 100, 2000]), ipDelay: random.pick([0, 100, 2000]), connections: random.pick([1, 1, 3]) };
  const politeness = new Politeness(manners);
  const addresses = Array.from({ length: 1 + random.below(4) }, (_, i) => ({ name: `10.0.0.${i}`, inFlight: 0, freeAt: 0 }));
  const names = Array.from({ length: 1 + random.below(6) }, (_, i) => ({
    hostname: `h${i}`,
    at: random.pick(addresses),
    crawlDelay: random.pick([0, 0, 1500]),
    freeAt: 0,
  }));
  // Some names have two queues, as http and https do.
  const queues = [...names, ...names.filter(() => random() < 0.3)].map((name) => {
    const { hostname, at, crawlDelay } = name;
    return { hostname, address: at.name, crawlDelay, readyAt: 0, slot: -1, name, left: 1 + random.below(6) };
  });
  const mayStart = ({ name, left }, now) =>
    left > 0 && name.at.inFlight < manners.connections && Math.max(name.freeAt, name.at.freeAt) <= now;
  const space = (name, now) => {
    name.freeAt = Math.max(name.freeAt, now + Math.max(manners.delay, name.crawlDelay));
    name.at.freeAt = now + manners.ipDelay;
  };

  let flying = [];
  for (const queue of queues) politeness.offer(queue, 0);
  for (let now = 0; now < Number.POSITIVE_INFINITY; now = Math.min(politeness.nextAt(), ...flying.map(({ end }) => end))) {
    for (const { ticket } of flying.filter(({ end }) => end <= now)) {
      const { name } = ticket.queue;
      name.at.inFlight--;
      if (manners.connections === 1) space(name, now);
      name.freeAt = Math.max(name.freeAt, now + name.crawlDelay);
      politeness.finish(ticket, now);
      if (random() < 0.2) politeness.putFirst(ticket.queue);
      if (random() < 0.1) name.freeAt = Math.max(name.freeAt, now + 5000);
      politeness.hold(ticket.queue, name.freeAt);
    }
    flying = flying.filter(({ end }) => end > now);
    if (random() < 0.3) politeness.prune(now);
    for (let queue = politeness.next(now); queue; queue = politeness.next(now)) {
      if (!mayStart(queue, now)) return `an impolite request at ${now}`;
      flying.push({ ticket: politeness.start(queue, now), end: now + 1 + random.below(400) });
      queue.name.at.inFlight++;
      space(queue.name, now);
      if (--queue.left > 0) politeness.offer(queue, now);
    }
    if (queues.some((queue) => mayStart(queue, now))) return `a ready host was left waiting at ${now}`;
  }
  return queues.some(({ left }) => left > 0) ? 'a host was never finished' : null;
}

it('is never impolite and never idle, in 5,000 schedules', () => {
  const faults = Array.from({ length: 5000 }, (_, seed) => [seed, simulate(seed)]).filter(([, fault]) => fault);
  expect(faults.slice(0, 3)).toEqual([]);
});

it('draws the better lanes first, keeps each lane in order, and starves none', () => {
  const random = seeded(1);
  const entries = [4, 5].flatMap((lane) => Array.from({ length: 7000 }, (_, number) => ({ lane, number })));
  const low = drawByPriority(entries, 7000, random).filter(({ lane }) => lane === 4);
  expect(low.length).toBeGreaterThan(850);
  expect(low.length).toBeLessThan(1150);
  expect(low.map(({ number }) => number)).toEqual(low.map((_, i) => i));
});
