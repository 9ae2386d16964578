import { constants, X509Certificate } from 'node:crypto';
import net from 'node:net';
import type tls from 'node:tls';
import { requireLazily } from '../base/built.ts';
import { UsageError } from '../base/errors.ts';
import { RecentMap } from '../base/recent-map.ts';
import { usualAuthorities } from './authorities.ts';
import type { Endpoint } from './endpoint.ts';
import { BadCertificate } from './errors.ts';
import { withoutCertificate } from './tls-session.ts';

export interface TlsOptions {
  /** PEM certificates to trust beside the usual authorities. */
  ca?: string;
  insecure?: boolean;
}

/** What a TLS connection runs over: a new socket to an address, or a proxy's tunnel. */
export type Transport = { host: string; port: number; onread: net.OnReadOpts } | { socket: net.Socket };

type Resumable = tls.TLSSocket & { setSession(session: Buffer): void };

const SESSIONS = 8192;
/** Each holds its own copy of all the authorities. */
const CONTEXTS = 32;
const LONGEST_CHAIN = 10;
/** No post-quantum hybrid or finite fields. With Node's own list a handshake costs a third more on Node 24, and twice as much on 20. */
const CURVES = 'X25519:P-256:P-384:P-521';
const OBSOLETE: tls.SecureContextOptions = { minVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' };

const loadTls = (): typeof tls => requireLazily('node:tls');

function checkName(hostname: string, certificate: tls.PeerCertificate): Error | undefined {
  if (!loadTls().checkServerIdentity(hostname, certificate)) return undefined;
  const names = String(certificate.subjectaltname ?? certificate.subject?.CN ?? 'no name').replace(/DNS:|IP Address:|\p{C}/gu, '');
  return new BadCertificate(`the certificate is for ${names.slice(0, 120)}, and not for ${hostname}`);
}

const serverNameOf = ({ hostname }: Endpoint): string | undefined => (net.isIP(hostname) ? undefined : hostname.replace(/\.$/, ''));

export function lastCertificateOf(socket: tls.TLSSocket): X509Certificate | null {
  let last = socket.getPeerCertificate(true);
  for (let links = 0; last?.issuerCertificate && links < LONGEST_CHAIN; links++) last = last.issuerCertificate;
  return last?.raw ? new X509Certificate(last.raw) : null;
}

export class TlsConnector {
  /** By the intermediate certificates that they add, which for nearly every site are none. */
  private readonly contexts = new RecentMap<string, tls.SecureContext>(CONTEXTS);
  /** In PEM, by the origin whose server leaves them out. */
  private readonly intermediates = new RecentMap<string, string>(SESSIONS);
  /** By origin, because a resumed session is not checked against the host's name again. */
  private readonly sessions = new RecentMap<string, Buffer>(SESSIONS);

  constructor(private readonly options: TlsOptions) {
    if (options.ca !== undefined && !options.ca.includes('-----BEGIN CERTIFICATE-----')) {
      throw new UsageError('--ca takes a file of PEM certificates, which start with "-----BEGIN CERTIFICATE-----".');
    }
  }

  connect(site: Endpoint, transport: Transport): tls.TLSSocket {
    const session = this.sessions.get(site.origin);
    const tunnelled = 'socket' in transport;
    const socket = loadTls().connect({
      ...transport,
      secureContext: this.contextFor(site),
      servername: serverNameOf(site),
      session: tunnelled ? session : undefined,
      rejectUnauthorized: !this.options.insecure,
      checkServerIdentity: (_, certificate) => checkName(site.hostname, certificate),
    });
    // As an option the session is decoded twice, and this undocumented method saves 7% of a resumed handshake's CPU on Node 20
    // and 18% on 24. Only in a tunnel does the handshake begin before this line.
    if (session && !tunnelled) (socket as Resumable).setSession(session);
    // Node describes the whole chain for the name check, which reads only the first certificate. Sparing it that saves 32% of a full
    // handshake's CPU on Node 20 and 20% on 24. test/net/tls-shortcuts.test.ts fails when Node no longer works this way.
    const describe = socket.getPeerCertificate.bind(socket) as () => tls.DetailedPeerCertificate;
    socket.getPeerCertificate = () => describe();
    socket.once('session', (next) => this.sessions.set(site.origin, socket.getProtocol() === 'TLSv1.3' ? withoutCertificate(next) : next));
    socket.on('error', () => this.sessions.delete(site.origin));
    // The request follows the handshake's last message at once, and must not wait for that to be acknowledged.
    return socket.setNoDelay(true);
  }

  /** For reading the certificates, and nothing else. */
  connectUnverified(site: Endpoint, transport: Transport): tls.TLSSocket {
    const secureContext = this.contextFor(site);
    return loadTls().connect({ ...transport, secureContext, servername: serverNameOf(site), rejectUnauthorized: false });
  }

  /** From now on, the site's chain may lead through these. None of them may be self-issued, or it would be trusted. */
  supply(site: Endpoint, intermediates: X509Certificate[]): void {
    this.intermediates.set(site.origin, intermediates.join(''));
  }

  private contextFor(site: Endpoint): tls.SecureContext {
    const intermediates = this.intermediates.get(site.origin) ?? '';
    let context = this.contexts.get(intermediates);
    if (!context) {
      const added = [this.options.ca ?? '', intermediates].filter(Boolean);
      context = loadTls().createSecureContext({
        ca: added.length > 0 ? [...usualAuthorities(), ...added] : undefined,
        ecdhCurve: CURVES,
        // Like browsers, accept servers from before RFC 5746, which OpenSSL 3 refuses.
        secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
        ...(this.options.insecure && OBSOLETE),
      });
      this.contexts.set(intermediates, context);
    }
    return context;
  }
}
