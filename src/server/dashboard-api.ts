// What only the dashboard asks. None of it is promised to other programs.
import { z } from 'zod';
import { DEEPEST_RESULT } from '../search/ranking.ts';
import type { Audience } from './control/audience.ts';
import { countInput, type Endpoint, get, urlInput } from './endpoint.ts';
import type { Monitor } from './monitor.ts';
import { queryInput } from './public-api.ts';
import type { Views } from './views/threads.ts';

const CHART_POINTS = 150;
const RESULTS_AT_ONCE = 25;

const filter = z.string().max(1000).optional();
const number = z.coerce.number().int().min(0).optional();
const offset = countInput(0, 2 ** 31, 0);

export function dashboardApi(monitor: Monitor, audience: Audience, views: Views): Endpoint[] {
  return [
    get('overview', {}, () => monitor.overview()),
    get('farewell', {}, async (_, gone) => ((await audience.hold(gone)) ? monitor.overview() : null)),
    get('history', { minutes: countInput(1, 60, 5) }, async ({ minutes }) =>
      monitor.history.since(Date.now() - minutes * 60_000, CHART_POINTS),
    ),
    get('replay', {}, () => views.records('replay')),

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
