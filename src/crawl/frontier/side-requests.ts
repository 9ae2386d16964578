import type { Content } from '../../corpus/corpus.ts';
import type { Exchange } from '../../net/client.ts';
import { decompressBody } from '../../scan/decompress.ts';
import { toLink } from '../../url/parse.ts';
import { Abandoned } from '../policy/failures.ts';
import type { Hosts } from './hosts.ts';
import type { Journal } from './journal.ts';
import type { Locator } from './locator.ts';
import type { RemoteRequests } from './remote-requests.ts';
import type { LoopHandle, SideRequest } from './task.ts';

export interface SideResponse extends Content {
  truncated: Exchange['truncated'];
  /** The time on the wire, without any polite wait. */
  elapsed: number;
}

/** RFC 9309 asks that at least 500 KiB be read. */
export const robotsRequest = (url: string): SideRequest => ({ url, maxSize: 1_000_000 });

interface Needs {
  loop: LoopHandle;
  hosts: Hosts;
  locator: Locator;
  remote: RemoteRequests;
  journal: Journal;
}

/** Makes the requests that are not for queued URLs. Each goes before its host's pages, and is as polite as they are. */
export class SideRequests {
  constructor(private readonly needs: Needs) {}

  /** One request, with no redirect followed and robots.txt not asked. */
  async send(request: SideRequest): Promise<SideResponse> {
    const { remote, journal } = this.needs;
    const exchange = await this.sendUnarchived(request);
    if (!exchange) {
      const { isCut, ...content } = await remote.send(request);
      // The store does not say what cut it.
      return { ...content, truncated: isCut ? 'length' : null, elapsed: 0 };
    }
    journal.archive(exchange);
    const { status, headers, elapsed } = exchange;
    const { body, truncated } = decompressBody(exchange.body, headers['content-encoding'], request.maxSize, headers['content-type']);
    return { status, headers, body, elapsed, truncated: exchange.truncated ?? (truncated ? 'length' : null) };
  }

  /** Null if the host is another node's. */
  async sendUnarchived(request: SideRequest): Promise<Exchange | null> {
    const { loop, hosts, locator } = this.needs;
    const host = hosts.obtain(toLink(request.url).origin);
    await locator.locate(host);
    if (loop.isStopping()) throw new Abandoned();
    if (!hosts.owns(host)) return null;
    return new Promise<Exchange>((resolve, reject) => {
      host.queue.addSideRequest({ request, resolve, reject });
      hosts.rest(host, 0, 'its delay');
    });
  }
}
