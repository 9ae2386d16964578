// The network goes down for longer than any host's retries, so that the probes which tell an outage from a dead host fail too.
import { expect, it } from 'vitest';
import { seeded } from '../support/random.ts';
import { expectWhole, inSchedules, newCrawl, passTime, runLoop } from './simulation.ts';

async function surviveOutage(random) {
  const crawl = await newCrawl(random, { maxWait: random.pick([20_000, 300_000]) });
  const { clock, web } = crawl;
  const from = clock.now() + random.below(1500);
  const until = from + random.pick([500, 5000, 20_000, 60_000]);
  web.isDown = () => clock.now() >= from && clock.now() < until;

  let ending = await passTime(crawl, runLoop(crawl));
  if (ending === 'waiting') {
    clock.time = Math.max(clock.time, until);
    ending = await passTime(crawl, runLoop(crawl));
  }
  expect(ending).toBe('done');
  await expectWhole(crawl);
}

inSchedules(40, 'fails no page for an outage, and goes on when it is over', surviveOutage);

it('does not give up a new host while the only one that has answered is silent too', () => surviveOutage(seeded(201)));
