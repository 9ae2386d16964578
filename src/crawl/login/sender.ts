// Sends the requests of a login. They stay out of the archive and away from plugins, because all of it is secret.
import { type Clock, sleep } from '../../base/clock.ts';
import type { Exchange } from '../../net/client.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import type { FetchRequest } from '../../render/fetching.ts';
import { decompressBody } from '../../scan/decompress.ts';
import type { Network } from '../fetch/network.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { Settings } from '../options/table.ts';
import { type Rules, trustedName } from '../policy/rules.ts';
import { logIn } from './log-in.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  network: Network;
  rules: Rules;
  /** Once the loop runs. */
  frontier?: Pick<Frontier, 'sendUnarchived'>;
}

async function sendDirectly(request: FetchRequest, loginUrl: string, { settings, network, rules }: Needs): Promise<Exchange> {
  const { hostname, protocol } = new URL(request.url);
  const isLoginHost = trustedName(hostname) === trustedName(new URL(loginUrl).hostname);
  const named = rules.isNamed(hostname) || isLoginHost;
  const givenWithHttp = isLoginHost && loginUrl.startsWith('http:');
  const anonymous = protocol === 'http:' && !givenWithHttp && rules.keepsSecretsFrom(hostname);
  const allowPrivate = named || settings.allowPrivate;
  const { addresses } = network.proxied(request.url) ? { addresses: [] } : await network.resolve(hostname);
  const address = addresses.find((candidate) => allowPrivate || !isPrivateAddress(candidate)) ?? addresses[0] ?? null;
  return network.send({ ...request, address, named, anonymous, allowPrivate, maxSize: settings.maxSize });
}

/** The frontier gives a host the trust that the seeds gave it, which is less than a login host needs if no seed is there. */
function isTrustedBySeeds(url: string, rules: Rules): boolean {
  const { hostname, protocol } = new URL(url);
  return rules.isNamed(hostname) && (protocol === 'https:' || rules.isNamedWithHttp(hostname));
}

/**
 * A request takes its turn in the frontier where it can. Every node needs a session of its own, whoever owns the address, so
 * otherwise it is sent directly, after the usual pause.
 */
export async function openSession(url: string, needs: Needs): Promise<void> {
  const { settings, clock, rules, frontier } = needs;
  const { form, maxSize } = settings;
  const pause = (): Promise<void> => sleep(clock, Math.max(settings.delay, settings.ipDelay ?? 0));
  const isRenewal = frontier !== undefined;
  let isFirst = !isRenewal;
  let wentDirectly = false;

  async function send(request: FetchRequest): Promise<Exchange> {
    if (wentDirectly) await pause();
    const queued = isTrustedBySeeds(request.url, rules) && (await frontier?.sendUnarchived({ ...request, maxSize, secret: true }));
    if (!queued && !isFirst && !wentDirectly) await pause();
    [isFirst, wentDirectly] = [false, !queued];
    return queued || sendDirectly(request, url, needs);
  }
  await logIn({ url, form, isRenewal }, async (request) => {
    const { status, headers, body, elapsed } = await send(request);
    return { status, headers, elapsed, body: decompressBody(body, headers['content-encoding'], maxSize, headers['content-type']).body };
  });
  if (frontier && wentDirectly) await pause();
}
