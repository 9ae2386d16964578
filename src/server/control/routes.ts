// How the dashboard starts, stops and steers a crawl.
import { z } from 'zod';
import { requestStop } from '../../api/run-record.ts';
import { hasProcess, runStateOf } from '../../api/run-state.ts';
import { UsageError } from '../../base/errors.ts';
import { type Endpoint, get, post, urlInput } from '../endpoint.ts';
import type { ServedCrawl } from '../served-crawl.ts';
import type { Views } from '../views/threads.ts';
import type { Launcher, Order } from './launcher.ts';
import { refusePrivate, typedSeeds } from './seeds.ts';
import type { Choices } from './shapes.ts';

const NO_PATTERN = 'type one, such as /archive/*';
const pattern = z.string({ error: NO_PATTERN }).trim().min(1, NO_PATTERN).max(1000, 'up to 1,000 characters are allowed');

const choices = z
  .strictObject({
    scope: z.enum(['prefix', 'host', 'domain', 'any']),
    maxPages: z.int({ error: 'a whole number is needed' }).min(1).nullable(),
    delay: z.int().min(0),
    render: z.enum(['never', 'auto', 'always']),
    assets: z.boolean(),
    checkLinks: z.boolean(),
  })
  .partial()
  .default({});

/** Options take bare numbers for seconds. */
function optionsOf({ delay, maxPages, ...others }: Partial<Choices>): Partial<Order['options']> {
  return { ...others, maxPages: maxPages === null ? 'none' : maxPages, delay: delay === undefined ? undefined : `${delay}ms` };
}

interface Parts {
  crawl: ServedCrawl;
  views: Views;
  launcher: Launcher;
  allowPrivate: boolean;
}

export function controlRoutes({ crawl, views, launcher, allowPrivate }: Parts): Endpoint[] {
  async function launch(urls: string[], options: Partial<Order['options']>): Promise<object> {
    await launcher.start({ urls, options: { ...options, ...crawl.place }, namesSeeds: allowPrivate });
    return {};
  }
  return [
    post('start', { urls: z.string(), choices }, async ({ urls, choices }) => {
      const seeds = typedSeeds(urls);
      if ((await crawl.storeIfAny()) && (await (await crawl.store()).status()).hosts > 0) {
        throw new UsageError('There is a crawl here already. Add URLs to it, or serve another --dir for a new one.');
      }
      if (!allowPrivate) await refusePrivate(seeds, []);
      return launch(
        seeds.map(({ typed }) => typed),
        optionsOf(choices),
      );
    }),
    post('resume', { choices, refresh: z.boolean().optional() }, async ({ choices, refresh }) => {
      const run = await runStateOf({ dir: crawl.place.dir, store: await crawl.store() });
      if (hasProcess(run)) throw new UsageError('The crawl is already running.');
      return launch([], { ...optionsOf(choices), refresh });
    }),
    post('stop', {}, async () => {
      // A process that is still starting would take the request for an old one.
      launcher.stop();
      await requestStop(await crawl.store());
      return {};
    }),

    post('add', { urls: z.string() }, ({ urls }) => views.steering('addTyped', urls, allowPrivate)),
    get('rules', {}, () => views.steering('rules')),
    get('removal', { pattern }, ({ pattern }) => views.steering('preview', pattern)),
    post('remove', { pattern }, ({ pattern }) => views.steering('remove', pattern)),
    post('unremove', { pattern: z.string() }, ({ pattern }) => views.steering('undoRemoval', pattern)),

    get(
      'hosts',
      { after: urlInput.optional(), contains: z.string().max(1000).optional(), only: z.literal('waiting').optional() },
      ({ only, ...query }) => views.steering('hosts', { ...query, waiting: only === 'waiting' }),
    ),
    post('pause', { origin: urlInput, paused: z.boolean() }, ({ origin, paused }) => views.steering('pause', origin, paused)),
  ];
}
