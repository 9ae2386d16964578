import type { X509Certificate } from 'node:crypto';
import net from 'node:net';
import { endOfRound } from '../base/clock.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { Truncation } from './body.ts';
import type { BodyFile } from './body-file.ts';
import type { Connection } from './connection.ts';
import { CookieJar } from './cookies.ts';
import { Dialler, proxyRefusal, type Route } from './dialler.ts';
import { basicCredentials, type Endpoint, endpointOf } from './endpoint.ts';
import { BadCertificate, FetchError } from './errors.ts';
import { isLoopbackName, isPrivateAddress } from './guard.ts';
import { Issuers, issuerUrlOf, LARGEST_ISSUER_FILE } from './issuers.ts';
import { Pool } from './pool.ts';
import { type ProxySetting, proxyChooser } from './proxy.ts';
import { type HttpRequest, RequestWriter, unsendable } from './request.ts';
import type { Resolver } from './resolver.ts';
import { type Reply, ResponseReader } from './response-reader.ts';
import { TlsConnector, type TlsOptions } from './tls.ts';

export type { HttpRequest } from './request.ts';

export interface ClientOptions extends TlsOptions {
  userAgent: string;
  /** For a whole request, from dialling to the last byte, unless it is a download that keeps a fair pace. */
  timeout: number;
  headers: [string, string][];
  /** The text of a Netscape cookie file. */
  cookieFile?: string;
  proxy?: string;
  resolver: Resolver;
  /** For the requests that the client makes by itself, to fetch a certificate. */
  allowPrivate?: boolean;
}

export interface Exchange {
  url: string;
  address: string | null;
  /** On the clock of `Date.now()`. */
  startedAt: number;
  elapsed: number;
  status: number;
  /** Lower-case names. Cookies are masked, and a Location's bytes beyond ASCII are percent-escaped. */
  headers: Record<string, string>;
  /** In latin1, as sent, with secrets masked. */
  request: string;
  /** The status line and headers in latin1, with the blank line and with cookies masked. */
  head: string;
  /** The body as sent, chunk framing included. */
  wire: Buffer;
  /** Without chunk framing: the same object as `wire` when there was none. */
  body: Buffer;
  /** Holds a large body, without chunk framing. `wire` and `body` are then empty. */
  file?: BodyFile;
  truncated: Truncation | null;
  /** It continued a download that had broken off, and added enough to be worth another try. */
  madeHeadway?: boolean;
  /** For a request that a program queued: its tag without the `#`, or `GET` if it has none. */
  label?: string;
  /** Another tool fetched it. */
  isImported?: boolean;
}

interface Site extends Endpoint {
  proxy: ProxySetting | null;
}

/** A URL that can be cut at its third slash and sent as it stands, which is every URL that the crawl has resolved. */
const PLAIN_URL = /^https?:\/\/[\w.:[\]-]+\/[!"$-~]*$/;

const MOST_MISSING_ISSUERS = 3;
const ISSUER_REDIRECTS = 3;

function normalised(url: string): string {
  if (PLAIN_URL.test(url)) return url;
  if (!/^https?:/i.test(url) || !URL.canParse(url)) throw unsendable('its URL is not http or https');
  const parsed = new URL(url);
  parsed.hash = parsed.username = parsed.password = '';
  return parsed.href;
}

function guard(address: string): void {
  if (isPrivateAddress(address)) {
    throw new FetchError('private', `${address} is a private address: name the host as a seed, or use --allow-private`, {
      retryable: false,
    });
  }
}

/** Sends single HTTP/1.1 requests to addresses that the caller chose. It follows no redirect and knows nothing of politeness. */
export class HttpClient {
  private readonly sites = new RecentMap<string, Site>(4096);
  private readonly credentials = new Map<string, string>();
  private readonly chooseProxy: (site: Endpoint) => ProxySetting | null;
  private readonly writer: RequestWriter;
  private readonly cookies: CookieJar;
  private readonly dialler: Dialler;
  private readonly pool: Pool;
  private readonly tls: TlsConnector;
  private readonly issuers = new Issuers();

  constructor(private readonly options: ClientOptions) {
    this.chooseProxy = proxyChooser(options.proxy, process.env);
    this.writer = new RequestWriter(options.userAgent, options.headers);
    this.cookies = new CookieJar(options.cookieFile);
    this.tls = new TlsConnector(options);
    this.pool = new Pool(options.timeout);
    this.dialler = new Dialler(this.pool, this.tls, options.resolver);
  }

  /** Throws a FetchError when there is no response. One that breaks off after its headers is returned as truncated. */
  async send(request: HttpRequest): Promise<Exchange> {
    const url = normalised(request.url);
    const pathAt = url.indexOf('/', 8);
    const path = url.slice(pathAt);
    const site = this.siteAt(url.slice(0, pathAt));
    const { proxy } = site;
    if (proxy && 'fault' in proxy) throw new FetchError('proxy', proxy.fault, { retryable: false });
    const address = proxy ? null : (request.address ?? (await this.options.resolver.resolve(site.hostname)).addresses[0]);
    // A proxy looks names up for itself, so only those that are private on their face can be refused here.
    if (!request.allowPrivate && (address !== null || net.isIP(site.hostname) || isLoopbackName(site.hostname)))
      guard(address ?? site.hostname);

    const { anonymous } = request;
    const relay = site.secure ? null : proxy;
    const { bytes, masked } = this.writer.write(request, {
      target: relay ? url : path,
      host: site.host,
      named: request.named && !anonymous,
      cookie: anonymous ? '' : this.cookies.headerFor(site, path, request.named),
      authorization: anonymous ? undefined : this.credentials.get(site.origin),
      proxyAuthorization: relay ? relay.credentials : null,
    });
    const startedAt = Date.now();
    const began = performance.now();
    const deadline = began + this.options.timeout;
    const key = `${address} ${site.origin}`;

    let connection = this.pool.take(key, deadline);
    let reply: Reply | undefined;
    // A kept connection that breaks leaves open whether the request arrived, so one that is sent once takes a new one.
    if (connection && !request.once) {
      const reader = new ResponseReader(request.method ?? 'GET', request.maxSize, true, request.spool);
      try {
        reply = await connection.exchange(bytes, reader);
      } catch (error) {
        if (reader.started || performance.now() >= deadline) throw error;
      }
    }
    // The server may have dropped a kept connection, silently or with a 408, just as the request set out.
    if (!connection || !reply || reply.head.status === 408) {
      connection?.abandon();
      connection = await this.connect({ site, via: proxy ?? address ?? site.hostname, key, deadline }, request.allowPrivate);
      reply = await connection.exchange(bytes, new ResponseReader(request.method ?? 'GET', request.maxSize, false, request.spool));
    }

    const ended = performance.now();
    const { head, content } = reply;
    if (head.keepAlive && content.tidy) this.pool.release(connection, ended);
    else connection.abandon();
    if (relay && head.status === 407) throw proxyRefusal(relay, head.status);
    if (head.cookies.length > 0 && !anonymous) this.cookies.accept(head.cookies, site, path);
    // Responses that pass through each later step together find its code in the processor's cache.
    await endOfRound();
    return {
      url: request.url,
      address,
      startedAt,
      elapsed: ended - began,
      status: head.status,
      headers: head.headers,
      request: masked,
      head: head.text,
      wire: content.wire,
      body: content.body,
      file: content.file,
      truncated: content.truncated,
    };
  }

  /** Whether a proxy will carry this URL, in which case its host needs no address. */
  proxied(url: string): boolean {
    const href = normalised(url);
    return this.siteAt(href.slice(0, href.indexOf('/', 8))).proxy !== null;
  }

  /** Basic authentication, for this origin alone. */
  authorize(origin: string, user: string, password: string): void {
    this.credentials.set(new URL(origin).origin, basicCredentials(user, password));
  }

  /** Also fails the requests in flight. */
  close(): void {
    this.pool.close();
  }

  private siteAt(origin: string): Site {
    let site = this.sites.get(origin);
    if (site === undefined) {
      if (!URL.canParse(origin)) throw unsendable('its host is not valid');
      const endpoint = endpointOf(new URL(origin));
      site = { ...endpoint, proxy: this.chooseProxy(endpoint) };
      this.sites.set(site.origin, site);
    }
    return site;
  }

  /** Like a browser, fetches the intermediate certificates that a server leaves out. The chain is then verified as any other. */
  private async connect(route: Route, mayBePrivate: boolean): Promise<Connection> {
    const fetched: X509Certificate[] = [];
    for (;;) {
      try {
        return await this.dialler.connect(route);
      } catch (error) {
        if (!(error instanceof BadCertificate && error.incomplete) || fetched.length === MOST_MISSING_ISSUERS) throw error;
        const last = fetched.at(-1) ?? (await this.dialler.inspect(route));
        const issuer = last && (await this.issuerOf(last, mayBePrivate ? route.site.hostname : null));
        if (!issuer) throw error;
        fetched.push(issuer);
        this.tls.supply(route.site, fetched);
      }
    }
  }

  /** Nobody has vouched for the certificate yet. So of private hosts it may lead only to `ownHost`, which the user named. */
  private async issuerOf(certificate: X509Certificate, ownHost: string | null): Promise<X509Certificate | null> {
    const url = issuerUrlOf(certificate);
    if (!url) return null;
    const privateHost = endpointOf(url).hostname === ownHost ? ownHost : null;
    try {
      return await this.issuers.find(certificate, `${privateHost} ${url}`, () => this.download(url, privateHost));
    } catch (error) {
      if (!(error instanceof FetchError) || error.reason === 'local') throw error;
      throw new BadCertificate(`the server left out its issuer's certificate, and fetching ${url} failed: ${error.message}`);
    }
  }

  private async download(first: URL, privateHost: string | null): Promise<Buffer> {
    for (let url = first, hops = 0; ; hops++) {
      const allowPrivate = this.options.allowPrivate === true || endpointOf(url).hostname === privateHost;
      const request = { url: url.href, address: null, named: false, anonymous: true, allowPrivate, maxSize: LARGEST_ISSUER_FILE };
      const { status, headers, body } = await this.send({ ...request, headers: { Accept: '*/*', 'Accept-Encoding': 'identity' } });
      if (status === 200) return body;
      const next = headers.location && hops < ISSUER_REDIRECTS ? URL.parse(headers.location, url.href) : null;
      if (next?.protocol !== 'http:') throw new FetchError('protocol', `status ${status}`);
      url = next;
    }
  }
}
