import type { Clock } from '../../base/clock.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import type { Entry } from '../../store/batch.ts';
import { tagIn } from '../../url/request-tag.ts';
import type { FetchResult, SideRequest, Task } from '../frontier/task.ts';
import type { Settings } from '../options/table.ts';
import type { LoopPlugin } from '../policy/plugins.ts';
import { fromQueue, isSentOnce } from '../policy/requests.ts';
import { maxSizeOf } from '../policy/sitemaps.ts';
import { type Send, withDownloads } from './download.ts';
import type { DownloadFolder } from './download-folder.ts';
import type { Network } from './network.ts';
import { wrapFetch } from './plugin-fetch.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  network: Pick<Network, 'send'>;
  plugins: LoopPlugin[];
  /** Without it, every body is held in memory. */
  downloads?: DownloadFolder;
}

/** Makes a task's one request, through the plugins. It follows no redirect and tries nothing again: each of those is a new task. */
export class Fetcher {
  /** The responses that are awaited, with their origins. They are kept only under `--login`, since a new login waits for them. */
  readonly pending = new Map<Promise<Exchange>, string>();
  private readonly settings: Settings;
  private readonly network: Needs['network'];
  private readonly send: Send;
  private readonly download: Send;

  constructor({ settings, clock, network, plugins, downloads }: Needs) {
    this.settings = settings;
    this.network = network;
    const direct: Send = (request) => network.send(request);
    const wrapped = (inner: Send): Send => {
      const send = wrapFetch(plugins, inner, { clock, timeout: settings.timeout });
      return settings.login === null ? send : (request) => this.track(request, send(request));
    };
    this.send = wrapped(direct);
    this.download = downloads ? wrapped(withDownloads(downloads, direct, clock)) : this.send;
  }

  /** Never rejects. */
  async fetch(task: Task): Promise<FetchResult> {
    try {
      const wanted = 'entry' in task ? this.requestFor(task.entry) : task.sideRequest;
      const { url, method, headers, body, archivesBody, once, maxSize } = wanted;
      const { address, named, allowPrivate } = task.route;
      const anonymous = wanted.anonymous || task.route.anonymous;
      const request = { url, method, headers, body, archivesBody, once, maxSize, anonymous, address, named, allowPrivate };
      const send = wanted.isDownload ? this.download : this.send;
      const exchange = await (wanted.secret ? this.network.send(request) : send(request));
      if (wanted.label) exchange.label = wanted.label;
      return { exchange };
    } catch (error) {
      return { error };
    }
  }

  requestFor(entry: Entry): SideRequest {
    const { request, anonymous } = entry.notes;
    const plain = {
      url: entry.url,
      headers: this.conditionsFor(entry),
      maxSize: maxSizeOf(entry, this.settings),
      anonymous,
      isDownload: true,
    };
    if (!request) return plain;
    const fromUser = this.settings.header.map(([name]) => name.toLowerCase());
    const { method, headers, body } = fromQueue(request, fromUser);
    const once = isSentOnce(entry);
    const label = tagIn(entry.key).slice(1) || method;
    return {
      ...plain,
      method,
      headers: once ? headers : { ...headers, ...plain.headers },
      body,
      archivesBody: !request.withheld?.body,
      once,
      label,
    };
  }

  private track({ url }: HttpRequest, response: Promise<Exchange>): Promise<Exchange> {
    this.pending.set(response, new URL(url).origin);
    return response.finally(() => this.pending.delete(response));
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
