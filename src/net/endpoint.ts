/** Where a URL's origin, or a proxy, listens. */
export interface Endpoint {
  origin: string;
  secure: boolean;
  /** As in a `Host` header. */
  host: string;
  /** An IPv6 address has no brackets here. */
  hostname: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  const secure = url.protocol === 'https:';
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  return { origin: url.origin, secure, host: url.host, hostname, port: Number(url.port || (secure ? 443 : 80)) };
}

export function basicCredentials(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}
