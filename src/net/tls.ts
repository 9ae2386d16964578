import net from 'node:net';
import type tls from 'node:tls';
import { requireLazily } from '../base/built.ts';
import { UsageError } from '../base/errors.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { Endpoint } from './endpoint.ts';
import { FetchError } from './errors.ts';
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
/** No post-quantum hybrid or finite fields. With Node's own list a handshake costs a third more on Node 24, and twice as much on 20. */
const CURVES = 'X25519:P-256:P-384:P-521';
const OBSOLETE: tls.SecureContextOptions = { minVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' };

const loadTls = (): typeof tls => requireLazily('node:tls');

function checkName(hostname: string, certificate: tls.PeerCertificate): Error | undefined {
  if (!loadTls().checkServerIdentity(hostname, certificate)) return undefined;
  const names = String(certificate.subjectaltname ?? certificate.subject?.CN ?? 'no name').replace(/DNS:|IP Address:|\p{C}/gu, '');
  return new FetchError('tls', `the certificate is for ${names.slice(0, 120)}, and not for ${hostname}`, { retryable: false });
}

export class TlsConnector {
  private context: tls.SecureContext | undefined;
  /** By origin, because a resumed session is not checked against the host's name again. */
  private readonly sessions = new RecentMap<string, Buffer>(SESSIONS);

  constructor(private readonly options: TlsOptions) {
    if (options.ca !== undefined && !options.ca.includes('-----BEGIN CERTIFICATE-----')) {
      throw new UsageError('--ca takes a file of PEM certificates, which start with "-----BEGIN CERTIFICATE-----".');
    }
  }

  connect(site: Endpoint, transport: Transport): tls.TLSSocket {
    this.context ??= this.createContext();
    const session = this.sessions.get(site.origin);
    const tunnelled = 'socket' in transport;
    const socket = loadTls().connect({
      ...transport,
      secureContext: this.context,
      servername: net.isIP(site.hostname) ? undefined : site.hostname.replace(/\.$/, ''),
      session: tunnelled ? session : undefined,
      rejectUnauthorized: !this.options.insecure,
      checkServerIdentity: (_, certificate) => checkName(site.hostname, certificate),
    });
    // As an option the session is decoded twice. Only in a tunnel does the handshake begin before this line.
    if (session && !tunnelled) (socket as Resumable).setSession(session);
    // Node describes the whole chain for the name check, which reads only the first certificate. That was a third of a handshake.
    const describe = socket.getPeerCertificate.bind(socket) as () => tls.DetailedPeerCertificate;
    socket.getPeerCertificate = () => describe();
    socket.once('session', (next) => this.sessions.set(site.origin, socket.getProtocol() === 'TLSv1.3' ? withoutCertificate(next) : next));
    socket.on('error', () => this.sessions.delete(site.origin));
    // The request follows the handshake's last message at once, and must not wait for that to be acknowledged.
    return socket.setNoDelay(true);
  }

  private createContext(): tls.SecureContext {
    const { ca, insecure } = this.options;
    // Like browsers, accept servers from before RFC 5746, which OpenSSL 3 refuses.
    const secureOptions: number = requireLazily('node:crypto').constants.SSL_OP_LEGACY_SERVER_CONNECT;
    const context = loadTls().createSecureContext({ ecdhCurve: CURVES, secureOptions, ...(insecure && OBSOLETE) });
    // The `ca` option would replace the usual authorities, and with them NODE_EXTRA_CA_CERTS.
    if (ca) context.context.addCACert(ca);
    return context;
  }
}
