// What only the dashboard asks. None of it is promised to other programs.
import type { Audience } from './control/audience.ts';
import { countInput, type Endpoint, get } from './endpoint.ts';
import type { Monitor } from './monitor.ts';
import type { Views } from './views/threads.ts';

const CHART_POINTS = 150;

export function dashboardApi(monitor: Monitor, audience: Audience, views: Views): Endpoint[] {
  return [
    get('overview', {}, () => monitor.overview()),
    get('farewell', {}, async (_, gone) => ((await audience.hold(gone)) ? monitor.overview() : null)),
    get('history', { minutes: countInput(1, 60, 5) }, async ({ minutes }) =>
      monitor.history.since(Date.now() - minutes * 60_000, CHART_POINTS),
    ),
    get('replay', {}, () => views.records('replay')),
  ];
}
