// The API that programs may rely on. Each answer is what the command of the same name prints with --json.
import { Registry } from 'prom-client';
import { z } from 'zod';
import { statusOf } from '../api/run-state.ts';
import { DEEPEST_RESULT } from '../search/ranking.ts';
import { MOST_URLS } from './control/seeds.ts';
import { countInput, type Endpoint, endpoint, urlInput } from './endpoint.ts';
import { metricsOf } from './metrics.ts';
import { describeApi } from './openapi.ts';
import type { ServedCrawl } from './served-crawl.ts';
import type { Views } from './views/threads.ts';

const MOST_LINKS = 10_000;

const count = z.int().min(0);
const counts = z.record(z.string(), count);
const text = z.string().nullable();
const nothing = z.object({});

const status = z.object({
  state: z.enum(['running', 'waiting', 'frozen', 'stopped', 'finished']),
  stateDetail: text.describe('For people to read: what it waits for, or why it has stopped.'),
  ...{ fetched: count, queued: count, failed: count, skipped: count, bytes: count, hosts: count, assets: count, duplicates: count },
  statuses: counts.describe('Pages by HTTP status.'),
  skippedBy: counts.describe('Skipped pages by reason.'),
  failedBy: counts.describe('Failed pages by cause.'),
  nodes: z
    .array(z.object({ name: z.string(), alive: z.boolean(), partitions: count, fetched: count }))
    .optional()
    .describe('Only for a crawl in PostgreSQL.'),
});

const why = z.object({
  url: z.string(),
  state: z.enum(['fetched', 'queued', 'failed', 'skipped', 'unknown']),
  reason: text.describe('One word, such as robots, scope or timeout.'),
  detail: text.describe('The rule or the error.'),
  via: text.describe('The page that linked to it.'),
  depth: count.nullable(),
  status: count.nullable().describe('The HTTP status.'),
  listed: count.nullable().describe('For a sitemap or a feed, the number of its entries.'),
  chain: z.array(z.string()).describe('The links that led here, a seed first.'),
});

const searchResult = z.object({
  url: z.string(),
  tag: z.string().optional().describe('For the answer to a POST: added to the URL, it names that answer.'),
  title: text,
  snippet: z.string().describe('Plain text, never markup.'),
  highlights: z.array(z.tuple([count, count])).describe('The start and end of each match in the snippet, in UTF-16 units.'),
  score: z.number(),
});

export const queryInput: z.ZodString = z.string({ error: 'some words are needed' }).trim().min(1).max(1000);

export function publicApi(crawl: ServedCrawl, views: Views, allowPrivate: boolean): Endpoint[] {
  const endpoints: Endpoint[] = [
    endpoint({
      method: 'get',
      path: '/api/status',
      input: nothing,
      about: { id: 'status', summary: 'Say whether the crawl runs, and count what it has fetched and what waits', output: status },
      answer: async () => statusOf({ dir: crawl.place.dir, store: await crawl.store() }),
    }),
    endpoint({
      method: 'post',
      path: '/api/urls',
      input: z.object({
        urls: z
          .array(urlInput, { error: `a list of 1 to ${MOST_URLS} URLs is needed` })
          .min(1)
          .max(MOST_URLS),
      }),
      about: { id: 'addUrls', summary: 'Add seeds: all of them or, if one is wrong, none', output: z.object({ accepted: count }) },
      answer: async ({ urls }) => ({ accepted: await views.steering('addSent', urls, allowPrivate) }),
    }),
    endpoint({
      method: 'get',
      path: '/api/why',
      input: z.object({ url: urlInput }),
      about: { id: 'why', summary: 'Say why a URL was fetched or not', output: why },
      answer: ({ url }) => views.records('why', url),
    }),
    endpoint({
      method: 'get',
      path: '/api/links',
      input: z.object({
        url: urlInput,
        in: z.enum(['true', 'false', '1', '0', '']).default('false').describe('List the pages that link to it instead.'),
        limit: countInput(1, MOST_LINKS, 1000),
        offset: countInput(0, 2 ** 31, 0),
      }),
      about: { id: 'links', summary: 'List what a page links to, or what links to it', output: z.array(z.object({ url: z.string() })) },
      answer: (query) => views.indexes('links', { ...query, incoming: query.in !== 'false' && query.in !== '0' }),
    }),
    endpoint({
      method: 'get',
      path: '/api/search',
      input: z.object({ q: queryInput, limit: countInput(1, 100, 10), offset: countInput(0, DEEPEST_RESULT, 0) }),
      about: { id: 'search', summary: 'Find pages by their words, best first', output: z.array(searchResult) },
      answer: ({ q, limit, offset }) => views.indexes('search', q, { limit, offset }),
    }),
    endpoint({
      method: 'get',
      path: '/metrics',
      input: nothing,
      about: { id: 'metrics', summary: 'The counts, for Prometheus', output: z.string(), mediaType: Registry.PROMETHEUS_CONTENT_TYPE },
      answer: async () => metricsOf(await (await crawl.store()).status()).metrics(),
    }),
    endpoint({
      method: 'get',
      path: '/api/openapi.json',
      input: nothing,
      about: { id: 'describe', summary: 'This description', output: z.record(z.string(), z.unknown()) },
      answer: async () => describeApi(endpoints),
    }),
  ];
  return endpoints;
}
