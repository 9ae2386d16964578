// The loop is killed at random steps, also while it recovers, and its database loses commits and the answers to commits.
import { StoreUnavailable } from '../../src/store/database.ts';
import { expectWhole, inSchedules, newCrawl, passTime, runLoop, someLimits } from './simulation.ts';

/** One process, until it ends or is killed. */
function live(crawl, mortal) {
  const { store, clock, random } = crawl;
  let dead = false;
  const step = async () => {
    dead ||= mortal && random() < 0.03;
    if (dead) await new Promise(() => {});
  };
  const flaky = Object.assign(Object.create(store), {
    async commit(batch, now) {
      await step();
      if (random() < 0.03) throw new StoreUnavailable('the commit was lost');
      const receipt = await store.commit(batch, now);
      await step();
      if (random() < 0.03) throw new StoreUnavailable('its answer was lost');
      return receipt;
    },
  });
  if (mortal) clock.at(clock.now() + random.below(4000), () => (dead = true));
  return passTime(crawl, runLoop(crawl, { store: flaky, step }), () => dead);
}

inSchedules(150, 'loses nothing, stores nothing twice and stays polite', async (random) => {
  const crawl = await newCrawl(random, someLimits(random));
  const kills = random.below(4);
  for (let life = 0; !(await live(crawl, life < kills)); life++);
  await expectWhole(crawl, { refetched: kills > 0 });
});
