// What only the dashboard asks. None of it is promised to other programs.
import { z } from 'zod';
import { savedSettings } from '../api/why.ts';
import { DEEPEST_RESULT } from '../search/ranking.ts';
import type { Store } from '../store/store.ts';
import { countInput, type Endpoint, endpoint, urlInput } from './endpoint.ts';
import type { History } from './history.ts';
import { queryInput } from './public-api.ts';
import type { Overview } from './shapes.ts';
import type { Views } from './views/threads.ts';

const CHART_POINTS = 150;
const RESULTS_AT_ONCE = 25;

const filter = z.string().max(1000).optional();
const number = z.coerce.number().int().min(0).optional();
const offset = countInput(0, 2 ** 31, 0);

function route(method: Endpoint['method']) {
  return <Shape extends z.ZodRawShape>(name: string, shape: Shape, answer: Endpoint<z.ZodObject<Shape>>['answer']): Endpoint =>
    endpoint({ method, path: `/ui/${name}`, input: z.object(shape), answer });
}

const [get, post] = [route('get'), route('post')];

export function dashboardApi(name: string, store: Store, history: History, views: Views): Endpoint[] {
  return [
    get('overview', {}, async (): Promise<Overview> => {
      const { scope, delay, connections, maxPages, continuous } = await savedSettings(store);
      const settings = { scope, delay, connections, maxPages, continuous };
      return { name, now: Date.now(), status: await store.status(), settings, ...history.pace(settings) };
    }),
    get('history', { minutes: countInput(1, 60, 5) }, async ({ minutes }) => history.since(Date.now() - minutes * 60_000, CHART_POINTS)),
    get('replay', {}, () => views.records('replay')),

    get('hosts', { after: urlInput.optional(), contains: filter, only: z.literal('waiting').optional() }, ({ only, ...query }) =>
      views.records('hosts', { ...query, waiting: only === 'waiting' }),
    ),
    post('pause', { origin: urlInput, paused: z.boolean() }, ({ origin, paused }) => views.records('pause', origin, paused)),
    post('remove', { pattern: z.string().trim().min(1).max(1000) }, ({ pattern }) => views.records('remove', pattern)),

    get(
      'pages',
      {
        after: number,
        urlContains: filter,
        status: countInput(0, 999, 0),
        error: filter,
        only: z.enum(['errors', 'duplicates']).optional(),
      },
      (query) => views.records('pages', query),
    ),
    get('search', { q: queryInput, after: countInput(0, DEEPEST_RESULT, 0) }, async ({ q, after }) => {
      const rows = await views.indexes('search', q, { limit: RESULTS_AT_ONCE, offset: after }, 'recent');
      return { rows, next: rows.length < RESULTS_AT_ONCE ? null : String(after + rows.length) };
    }),
    get('versions', { url: urlInput }, ({ url }) => views.records('versions', url)),
    get('content', { url: urlInput, version: number }, ({ url, version }) => views.records('content', url, version)),
    get('neighbours', { url: urlInput }, ({ url }) => views.indexes('neighbours', url)),

    get('traps', {}, () => views.records('traps')),
    get('skipped', { reason: filter }, ({ reason }) => views.records('skipped', reason)),
    get(
      'findings',
      { kind: z.enum(['broken', 'unverified', 'pages', 'redirects', 'duplicates', 'orphans']), after: offset },
      ({ kind, after }) => views.indexes('findings', kind, after),
    ),
  ];
}
