import net from 'node:net';
import { UsageError } from '../base/errors.ts';
import { basicCredentials, type Endpoint, endpointOf } from './endpoint.ts';
import { inRanges, isLoopbackName } from './guard.ts';

export interface ProxyServer extends Endpoint {
  /** The value of `Proxy-Authorization`. */
  credentials: string | null;
}

/** A proxy, or what is wrong with its setting. A bad variable stops only the requests that would have used it. */
export type ProxySetting = ProxyServer | { fault: string };

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The fault never quotes the setting, which may hold a password. */
function parseProxy(text: string, source: string): ProxySetting {
  const href = text.includes('://') ? text.trim() : `http://${text.trim()}`;
  if (/^socks/i.test(href)) return { fault: `${source} names a SOCKS proxy, but only http:// and https:// proxies are supported` };
  if (!/^https?:/i.test(href) || !URL.canParse(href)) return { fault: `${source} takes a URL such as http://user:password@proxy:3128` };
  const url = new URL(href);
  const credentials = url.username || url.password ? basicCredentials(unescaped(url.username), unescaped(url.password)) : null;
  return { ...endpointOf(url), credentials };
}

/** One entry of `no_proxy`: `*`, a domain with all below it, or an address, each with an optional port; or a range of addresses. */
function compileExemption(entry: string): (site: Endpoint) => boolean {
  if (entry === '*') return () => true;
  const [, address, bits] = /^\[?([^\]]+)\]?\/(\d+)$/.exec(entry) ?? [];
  if (address && net.isIP(address) && Number(bits) <= (net.isIPv4(address) ? 32 : 128)) {
    const contains = inRanges([`${address}/${bits}`]);
    return (site) => net.isIP(site.hostname) !== 0 && contains(site.hostname);
  }
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|\*?\.?([^:]+?)\.?)(?::(\d+))?$/.exec(entry) ?? [];
  const name = bracketed ?? plain ?? entry;
  return (site) => (!port || Number(port) === site.port) && `.${site.hostname.replace(/\.$/, '')}`.endsWith(`.${name}`);
}

/** Chooses the proxy for a site, from `--proxy` or else the variables that curl reads. */
export function proxyChooser(option: string | undefined, env: NodeJS.ProcessEnv): (site: Endpoint) => ProxySetting | null {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const fromEnvironment = (scheme: string): ProxySetting | null => {
    const name = [`${scheme}_proxy`, 'all_proxy'].find(variable);
    return name ? parseProxy(variable(name) ?? '', name) : null;
  };
  const given = option ? parseProxy(option, '--proxy') : null;
  if (given && 'fault' in given) throw new UsageError(`${given.fault}.`);
  const http = given ?? fromEnvironment('http');
  const https = given ?? fromEnvironment('https');
  if (!http && !https) return () => null;

  const exemptions = (
    variable('no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? []
  ).map(compileExemption);
  return (site) => {
    if ((!given && isLoopbackName(site.hostname)) || exemptions.some((exempts) => exempts(site))) return null;
    return site.secure ? https : http;
  };
}
