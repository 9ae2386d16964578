import { sleep, systemClock } from '../../base/clock.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import { decompressBody } from '../../scan/decompress.ts';
import { logIn } from '../fetch/login.ts';
import type { Network } from '../fetch/network.ts';
import type { Settings } from '../options/table.ts';
import { type Rules, trustedName } from '../policy/rules.ts';

/**
 * Logs in before the loop starts, one request at a time with the usual pause. It stays outside the frontier because
 * every node needs a session of its own, whoever owns the address; and outside the archive because all of it is secret.
 */
export async function logInFirst(url: string, network: Network, rules: Rules, settings: Settings): Promise<void> {
  const { form, maxSize, delay, ipDelay } = settings;
  let first = true;
  await logIn({ url, form }, async (request) => {
    if (!first) await sleep(systemClock, Math.max(delay, ipDelay ?? 0));
    first = false;
    const { hostname, protocol } = new URL(request.url);
    const isLoginHost = trustedName(hostname) === trustedName(new URL(url).hostname);
    const named = rules.isNamed(hostname) || isLoginHost;
    const givenWithHttp = isLoginHost && url.startsWith('http:');
    const anonymous = protocol === 'http:' && !givenWithHttp && rules.keepsSecretsFrom(hostname);
    const allowPrivate = named || settings.allowPrivate;
    const { addresses } = network.proxied(request.url) ? { addresses: [] } : await network.resolve(hostname);
    const address = addresses.find((candidate) => allowPrivate || !isPrivateAddress(candidate)) ?? addresses[0] ?? null;
    const { status, headers, body, elapsed } = await network.send({ ...request, address, named, anonymous, allowPrivate, maxSize });
    return { status, headers, elapsed, body: decompressBody(body, headers['content-encoding'], maxSize, headers['content-type']).body };
  });
}
