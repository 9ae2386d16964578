import net from 'node:net';
import { sleep } from '../../base/clock.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Content } from '../../corpus/corpus.ts';
import type { Exchange } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import { unpackBody } from '../../scan/unpack.ts';
import { CHORE_LANE, partitionOf } from '../../store/rows.ts';
import { toLink } from '../../url/parse.ts';
import type { Context } from '../context.ts';
import type { Outbox } from '../record/outbox.ts';
import { Abandoned, type Errand, type Site } from './site.ts';
import type { Sites } from './sites.ts';

/** How long a known address is kept while DNS fails, before it is asked again. */
const STALE_ADDRESS_LIFE = 30_000;
const POLL_FOR_OTHER_NODE = 200;
/** How long another node's answer is used, before it is asked for again. */
const BORROWED_LIFE = 3_600_000;

export interface Answer extends Content {
  truncated: Exchange['truncated'];
  /** The time on the wire, without any polite wait. */
  elapsed: number;
}

/** Finds where a host is, and makes the requests that are not for queued URLs. Each waits its turn like any other. */
export class Errands {
  closed = false;
  /** The URLs that other nodes have been asked for. */
  private readonly orders = new RecentMap<string, { until: number; placed: Promise<void> }>(10_000);

  constructor(
    private readonly context: Context,
    private readonly sites: Sites,
    private readonly outbox: Outbox,
  ) {}

  mayBePrivate(site: Site): boolean {
    return this.context.settings.allowPrivate || this.context.rules.isNamed(site.hostname);
  }

  async locate(site: Site): Promise<void> {
    if (site.addressUntil > this.context.clock.now()) return;
    site.locating ??= this.resolve(site).finally(() => {
      site.locating = null;
    });
    await site.locating;
  }

  private async resolve(site: Site): Promise<void> {
    const { network, clock } = this.context;
    const { addresses, expires } = network.proxied(`${site.origin}/`)
      ? { addresses: [], expires: Number.POSITIVE_INFINITY }
      : await network.resolve(site.hostname).catch((error) => {
          if (site.addresses.length === 0 || !(error instanceof FetchError) || !error.retryable) throw error;
          return { addresses: site.addresses, expires: clock.now() + STALE_ADDRESS_LIFE };
        });
    // Nodes may be given different addresses for one name. A host that was sent back keeps the other node's, or it would never settle.
    const listed = site.passedOn && net.isIP(site.address) && !addresses.includes(site.address) ? [site.address, ...addresses] : addresses;
    site.passedOn = false;
    const allowed = this.mayBePrivate(site) ? listed : listed.filter((address) => !isPrivateAddress(address));
    if (allowed.length === 0 && addresses.length > 0) {
      throw new FetchError('private', `${site.hostname} is at the private address ${addresses[0]}; --allow-private lets it through`, {
        retryable: false,
      });
    }
    site.addresses = allowed;
    site.addressUntil = Math.max(expires, clock.now() + 1000);
    // Every node and every twin must pick the same address from the same list, in whatever order it came.
    const preferred = allowed.filter((address) => address.includes(':') === allowed[0].includes(':')).sort()[0];
    this.settleAt(site, allowed.includes(site.address) ? site.address : (preferred ?? site.hostname));
  }

  /** After a failure to connect. */
  tryNextAddress(site: Site): void {
    if (site.addresses.length > 1) this.settleAt(site, site.addresses[(site.addresses.indexOf(site.address) + 1) % site.addresses.length]);
  }

  private settleAt(site: Site, address: string): void {
    const { tenure, clock, settings } = this.context;
    const { politeness } = this.sites;
    const [moves, owned] = [address !== site.address, tenure.holds(site.part)];
    politeness.withdraw(site);
    site.address = address;
    site.part = partitionOf(address);
    // Only a host's owner moves it. A host that came here for an errand alone has no row of ours to move.
    if (moves && owned && site.id !== 0) {
      const leaves = !tenure.holds(site.part) && site.known;
      const notBefore = Math.max(politeness.freeAt(site), site.inFlight > 0 ? clock.now() + settings.timeout + settings.delay : 0);
      this.outbox.changeHost(site, { address, part: site.part, ...(leaves ? { notBefore: Math.ceil(notBefore) } : {}) });
    }
    if (tenure.holds(site.part)) {
      politeness.assumeResponseAt(site, tenure.heldSince(site.part));
    } else {
      // Should the host come back, its lessons are read again and its delays waited out.
      Object.assign(site, { addressUntil: 0, taught: false, passedOn: moves && owned && site.id !== 0 });
      this.sites.drop(site);
    }
    this.sites.update(site);
  }

  /** One request, with no redirect followed and robots.txt not asked. */
  async run(request: Errand['request']): Promise<Answer> {
    const { tenure, clock } = this.context;
    const site = this.sites.obtain(toLink(request.url).origin);
    await this.locate(site);
    if (this.closed) throw new Abandoned();
    if (!tenure.holds(site.part)) return this.throughOwner(request);
    const exchange = await new Promise<Exchange>((resolve, reject) => {
      site.errands.push({ request, resolve, reject });
      this.sites.rest(site, 0, 'its delay');
      this.sites.update(site);
      this.context.sendBy(clock.now());
    });
    this.outbox.keep(exchange);
    const { status, headers, elapsed } = exchange;
    const { body, truncated } = unpackBody(exchange.body, headers['content-encoding'], request.maxSize, headers['content-type']);
    return { status, headers, body, elapsed, truncated: exchange.truncated ?? (truncated ? 'length' : null) };
  }

  private async queueForOwner(url: string, anonymous: boolean | undefined): Promise<void> {
    const { store, clock } = this.context;
    const [stored] = await store.lookup([url]);
    const again = stored?.kind === 'resource' && stored.state !== 'queued';
    const found = { link: toLink(url), kind: 'resource', depth: 0, lane: CHORE_LANE, via: null, root: null } as const;
    await store.apply({ discoveries: [{ ...found, again, notes: { chosen: true, anonymous } }] }, clock.now());
  }

  /** The address is another node's, so the URL goes into that node's queue, and the answer comes from the archive. */
  private async throughOwner({ url, method = 'GET', anonymous }: Errand['request']): Promise<Answer> {
    const { store, clock, settings, readBack } = this.context;
    if (method !== 'GET') throw new FetchError('protocol', `a ${method} request cannot be passed to the node that owns ${url}`);
    const deadline = clock.now() + Math.min(settings.maxWait, 4 * settings.timeout);
    let order = this.orders.get(url);
    if (!order || order.until < clock.now()) {
      order = { until: clock.now() + BORROWED_LIFE, placed: this.queueForOwner(url, anonymous) };
      this.orders.set(url, order);
    }
    try {
      await order.placed;
    } catch (error) {
      order.until = 0;
      throw error;
    }
    while (!this.closed && clock.now() < deadline) {
      const [known] = await store.lookup([url]);
      const content = known?.page && known.state !== 'queued' && (await readBack(known.page));
      if (content) return { ...content, truncated: null, elapsed: 0 };
      if (known?.state !== 'queued') throw new FetchError('protocol', `${url} was not fetched: ${known?.detail ?? known?.reason}`);
      await sleep(clock, POLL_FOR_OTHER_NODE);
    }
    throw this.closed ? new Abandoned() : new FetchError('timeout', `the node that owns ${url} did not fetch it in time`);
  }
}
