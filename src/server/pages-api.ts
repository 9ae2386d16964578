// What the Pages and Problems screens and a page's drawer ask.
import { z } from 'zod';
import { DEEPEST_RESULT } from '../search/ranking.ts';
import { countInput, type Endpoint, flagInput as flag, get, urlInput } from './endpoint.ts';
import { queryInput } from './public-api.ts';
import type { Views } from './views/threads.ts';

const filter = z.string().max(1000).optional();
const number = z.coerce.number().int().min(0).optional();
/** `whole` is for a download, which takes larger slices. `fresh` waits for an index to catch up. */
const slicing = { after: countInput(0, 2 ** 31, 0), whole: flag, fresh: flag };
const findings = {
  kind: z.enum(['broken', 'unverified', 'pages', 'redirects', 'duplicates', 'orphans']),
  topic: filter,
  url: urlInput.optional(),
};
const changes = { aspect: filter, urlContains: filter };

export function pagesApi(views: Views): Endpoint[] {
  return [
    get(
      'pages',
      {
        after: number,
        whole: flag,
        urlContains: filter,
        status: countInput(0, 999, 0),
        error: filter,
        only: z.enum(['errors', 'duplicates', 'html']).optional(),
      },
      (query) => views.records('pages', query),
    ),
    get('search', { q: queryInput, ...slicing, after: countInput(0, DEEPEST_RESULT, 0) }, (query) => views.indexes('matches', query)),
    get('changed', { ...changes, ...slicing }, (query) => views.indexes('changed', query)),
    get('changes', { ...changes, ...slicing }, (query) => views.indexes('changes', query)),
    get('aspects', { fresh: flag }, ({ fresh }) => views.indexes('aspects', fresh)),
    get('whereabouts', { q: queryInput }, ({ q }) => views.records('whereabouts', q)),

    get('versions', { url: urlInput }, ({ url }) => views.records('versions', url)),
    get('content', { url: urlInput, version: number }, ({ url, version }) => views.records('content', url, version)),
    get('difference', { url: urlInput, version: number }, ({ url, version }) => views.records('difference', url, version)),
    get('neighbours', { url: urlInput, fresh: flag }, ({ url, fresh }) => views.indexes('neighbours', url, fresh)),
    get('links', { url: urlInput, incoming: flag, ...slicing }, (query) => views.indexes('linked', query)),
    get('faults', { url: urlInput, ...slicing }, (query) => views.indexes('faults', query)),

    get('audit', { fresh: flag }, ({ fresh }) => views.indexes('audit', fresh)),
    get('findings', { ...findings, ...slicing }, (query) => views.indexes('findings', query)),
    get('places', { ...findings, ...slicing }, (query) => views.indexes('places', query)),
    get('traps', {}, () => views.records('traps')),
    get('skipped', { reason: filter, after: urlInput.optional(), whole: flag }, (query) => views.records('skipped', query)),
  ];
}
