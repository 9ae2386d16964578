import type { Clock } from '../../base/clock.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import type { Entry } from '../../store/batch.ts';
import type { FetchResult, SideRequest, Task } from '../frontier/task.ts';
import type { Settings } from '../options/table.ts';
import type { LoopPlugin } from '../policy/plugins.ts';
import { maxSizeOf } from '../policy/sitemaps.ts';
import type { Network } from './network.ts';
import { wrapFetch } from './plugin-fetch.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  network: Pick<Network, 'send'>;
  plugins: LoopPlugin[];
}

/** Makes a task's one request, through the plugins. It follows no redirect and tries nothing again: each of those is a new task. */
export class Fetcher {
  private readonly settings: Settings;
  private readonly send: (request: HttpRequest) => Promise<Exchange>;

  constructor({ settings, clock, network, plugins }: Needs) {
    this.settings = settings;
    this.send = wrapFetch(plugins, (request) => network.send(request), { clock, timeout: settings.timeout });
  }

  /** Never rejects. */
  async fetch(task: Task): Promise<FetchResult> {
    const {
      url,
      method,
      headers,
      body,
      maxSize,
      anonymous: forStranger,
    } = 'entry' in task ? this.requestFor(task.entry) : task.sideRequest;
    const { address, named, allowPrivate } = task.route;
    const anonymous = forStranger || task.route.anonymous;
    try {
      return { exchange: await this.send({ url, method, headers, body, maxSize, anonymous, address, named, allowPrivate }) };
    } catch (error) {
      return { error };
    }
  }

  private requestFor(entry: Entry): SideRequest {
    const maxSize = maxSizeOf(entry, this.settings);
    return { url: entry.url, headers: this.conditionsFor(entry), maxSize, anonymous: entry.notes.anonymous };
  }

  /** The headers that let a server answer a revisit with 304. */
  private conditionsFor({ previous, state }: Entry): Record<string, string> | undefined {
    if (state !== 'fetched' || previous?.status !== 200 || previous.truncated) return undefined;
    // What a browser renders can change while the page's own bytes do not.
    if (previous.rendered) return undefined;
    // It may have been stored before --render was given, and a 304 would leave it so.
    const { render, refresh } = this.settings;
    if (render !== 'never' && refresh && previous.contentType?.includes('html')) return undefined;
    const { etag, lastModified } = previous;
    return { ...(etag ? { 'If-None-Match': etag } : {}), ...(lastModified ? { 'If-Modified-Since': lastModified } : {}) };
  }
}
