import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { workOnPages } from '../../src/corpus/work/pages.ts';
import { inParallel } from '../../src/corpus/work/pool.ts';
import { shareOfRange } from '../../src/corpus/work/progress.ts';
import { runBatch } from '../../src/corpus/work/runner.ts';
import { linksStep } from '../../src/graph/page-links.ts';
import { VISITS_PER_WRITER } from '../../src/store/rows.ts';
import { crawled } from '../graph/crawled.ts';
import { tree } from '../support/web.ts';

it('stops an item that would never end, and goes on', async () => {
  const step = { prepare: async (text) => () => /^(a+)+$/.test(text) };
  expect(await runBatch(step, ['a', `${'a'.repeat(60)}b`, null, 'b'], 300)).toEqual([
    { value: true },
    { failure: { message: 'It took over 300ms.', blame: 'item' } },
    {},
    { value: false },
  ]);
});

it.skipIf(process.platform === 'win32')('does not count the time in which the process was suspended', async () => {
  const program = `
    import { runBatch } from ${JSON.stringify(new URL('../../src/corpus/work/runner.ts', import.meta.url).href)};
    let attempts = 0;
    function work() {
      if (++attempts > 1) return attempts;
      console.log('stopping');
      process.kill(process.pid, 'SIGSTOP');
      for (;;);
    }
    console.log(JSON.stringify(await runBatch({ prepare: async () => work }, [1], 500)));`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', program], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const answer = once(child.stdout, 'data');
  await setTimeout(1200);
  child.kill('SIGCONT');
  expect(JSON.parse(String(await answer))).toEqual([{ value: 2 }]);
});

it('keeps the order, and passes on what needs no work without making the step', async () => {
  const all = async (work) => {
    const results = [];
    for await (const batch of inParallel([[1, 2, 3], [], [4, 5]], work)) results.push(...batch.map(({ item, value }) => [item, value]));
    return results;
  };
  const start = async () => ({ prepare: async (n) => () => n * n });
  expect((await all({ start, weightOf: (n) => (n % 2) * 300_000 })).join(' ')).toBe('1,1 2, 3,9 4, 5,25');
  expect(await all({ start: () => expect.unreachable(), weightOf: () => 0 })).toHaveLength(5);
});

it.skipIf(os.availableParallelism() < 2)('shares heavy work between this thread and others, with the same results', async () => {
  const { open, read } = await crawled(tree('a', 60));
  const corpus = await open();
  const heard = [];
  corpus.progress = ({ share }) => heard.push(share);
  async function linksAt(effort) {
    const range = { until: await corpus.store.cursor() };
    const work = { activity: 'Testing', range, job: null, stepFor: linksStep, workerFile: 'links.worker.js', effort: () => effort };
    const results = [];
    for await (const batch of workOnPages(corpus, corpus.store.pages(range), work)) results.push(...batch);
    return results;
  }
  const shared = await linksAt(300);
  expect(read.length).toBeGreaterThan(0);
  expect(read.length).toBeLessThan(60);
  expect([heard.length, heard.at(-1), heard]).toEqual([62, 1, heard.toSorted((a, b) => a - b)]);
  expect(shared).toEqual(await linksAt(1));
});

it('tells how far a page lies between two cursors, over several writers', () => {
  const shareOf = shareOfRange({ since: 'c0.10', until: 'c0.14-2.5' });
  expect([11, 14, 2 * VISITS_PER_WRITER + 1, 2 * VISITS_PER_WRITER + 5].map((id) => shareOf({ id }))).toEqual([0.1, 0.4, 0.5, 0.9]);
});
