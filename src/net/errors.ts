import { codeOf, messageOf } from '../base/errors.ts';

export type FetchReason = 'dns' | 'refused' | 'unreachable' | 'timeout' | 'reset' | 'tls' | 'protocol' | 'private' | 'proxy' | 'local';

/** A request that got no response. `local` means that this machine is at fault, not the site. */
export class FetchError extends Error {
  override readonly name: string = 'FetchError';
  /** False when trying again would change nothing. */
  readonly retryable: boolean;
  /** Whether the request may have reached the server. */
  readonly connected: boolean;

  constructor(
    readonly reason: FetchReason,
    message: string,
    { retryable = true, connected = false }: { retryable?: boolean; connected?: boolean } = {},
  ) {
    super(message);
    this.retryable = retryable;
    this.connected = connected;
  }
}

/** The server speaks TLS, and could not show that it is the site. */
export class BadCertificate extends FetchError {
  constructor(
    message: string,
    /** The chain ends at an issuer that we do not know, which may be an intermediate that the server left out. */
    readonly incomplete = false,
  ) {
    super('tls', message, { retryable: false });
  }
}

/** The server took the connection and broke off the handshake without a cause. It may be under strain, or refuse us every time. */
export class BrokenHandshake extends FetchError {}

const SYSTEM_ERRORS: Record<string, [FetchReason, string]> = {
  ECONNREFUSED: ['refused', 'the connection was refused'],
  ECONNRESET: ['reset', 'the connection was closed before a response'],
  ECONNABORTED: ['reset', 'the connection was aborted'],
  EPIPE: ['reset', 'the connection was closed while the request was being sent'],
  ETIMEDOUT: ['timeout', 'the connection timed out'],
  EHOSTUNREACH: ['unreachable', 'there is no route to the host'],
  EHOSTDOWN: ['unreachable', 'the host is down'],
  ENETUNREACH: ['unreachable', 'the network is unreachable'],
  ENETDOWN: ['unreachable', 'the network is down'],
  EAFNOSUPPORT: ['unreachable', 'this machine has no IPv6'],
  EADDRNOTAVAIL: ['unreachable', 'this machine has no address or port from which to reach the host'],
  EMFILE: ['local', 'too many open files: lower --concurrency or raise "ulimit -n"'],
  ENFILE: ['local', 'too many open files on this machine: lower --concurrency'],
  ENOBUFS: ['local', 'this machine is out of network buffers: lower --concurrency'],
  ENOMEM: ['local', 'this machine is out of memory'],
};

const UNTRUSTED = 'name its authority with --ca, or skip the check with --insecure';
const INCOMPLETE_CHAIN = /^UNABLE_TO_(?:GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)/;
const CERTIFICATE_ERRORS: Record<string, string> = {
  CERT_HAS_EXPIRED: 'the certificate has expired',
  CERT_NOT_YET_VALID: "the certificate is not valid yet: check this machine's clock",
  CERT_REVOKED: 'the certificate has been revoked',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'the certificate is self-signed: trust it with --ca, or skip the check with --insecure',
  SELF_SIGNED_CERT_IN_CHAIN: `the certificate comes from a self-signed authority: ${UNTRUSTED}`,
  UNABLE_TO_GET_ISSUER_CERT: `the certificate comes from an unknown authority: ${UNTRUSTED}`,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: `the certificate comes from an unknown authority: ${UNTRUSTED}`,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: `the certificate's issuer is unknown, or the server left out an intermediate certificate: ${UNTRUSTED}`,
};
const OTHER_CLIENT = "--insecure allows old versions and weak ciphers, and a plugin's fetch() can use another client";
const NOTHING_IN_COMMON = `the server has no cipher in common with our TLS, or wants a client certificate; ${OTHER_CLIENT}`;
const CLIENT_CERTIFICATE = "the server asks for a TLS client certificate, which only a plugin's fetch() can send";
const TOO_WEAK = "the server's TLS key or signature is too weak, which --insecure allows";
const TLS_ERRORS: Record<string, string> = {
  ERR_SSL_WRONG_VERSION_NUMBER: 'the server does not speak TLS on this port: try http://',
  ERR_SSL_PACKET_LENGTH_TOO_LONG: 'the server does not speak TLS on this port: try http://',
  ERR_SSL_UNSUPPORTED_PROTOCOL: 'the server offers only TLS older than 1.2, which --insecure allows',
  ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION: 'the server offers only TLS older than 1.2, which --insecure allows',
  // OpenSSL 3.2 renamed this one.
  ERR_SSL_SSLV3_ALERT_HANDSHAKE_FAILURE: NOTHING_IN_COMMON,
  'ERR_SSL_SSL/TLS_ALERT_HANDSHAKE_FAILURE': NOTHING_IN_COMMON,
  ERR_SSL_TLSV1_UNRECOGNIZED_NAME: 'the server has no TLS certificate for this name: check the host, with and without www., or try http://',
  ERR_SSL_TLSV1_ALERT_INSUFFICIENT_SECURITY: NOTHING_IN_COMMON,
  ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED: CLIENT_CERTIFICATE,
  ERR_SSL_DH_KEY_TOO_SMALL: TOO_WEAK,
  ERR_SSL_EE_KEY_TOO_SMALL: TOO_WEAK,
  ERR_SSL_WRONG_SIGNATURE_TYPE: TOO_WEAK,
  ERR_SSL_LEGACY_SIGALG_DISALLOWED_OR_UNSUPPORTED: TOO_WEAK,
};
/** These may come from a server under strain, or from a bad line. Any other alert is a refusal, which the next try would meet too. */
const PASSING_ALERT = /INTERNAL_ERROR|BAD_RECORD_MAC|USER_CANCELLED/;

function explainTls(code: string, cause: string, connected: boolean): FetchError {
  const isRefusal = code.includes('_ALERT_') && !PASSING_ALERT.test(code);
  if (!isRefusal && !connected) return new BrokenHandshake('tls', `TLS failed: ${cause}; the server may have no certificate for this name`);
  if (!isRefusal) return new FetchError('tls', `TLS failed: ${cause}`, { connected });
  const message = /CERTIFICATE|UNKNOWN_CA/.test(code)
    ? CLIENT_CERTIFICATE
    : `the server refuses our TLS handshake (${cause}); ${OTHER_CLIENT}`;
  return new FetchError('tls', message, { retryable: false, connected });
}

/** How far a connection had come when it failed. */
export type Stage = 'connecting' | 'handshaking' | 'waiting';

/** Puts a socket's error into words. */
export function explain(error: unknown, stage: Stage): FetchError {
  if (error instanceof FetchError) return error;
  const code = codeOf(error) ?? '';
  const connected = stage === 'waiting';
  if (code in SYSTEM_ERRORS) {
    const [reason, message] = SYSTEM_ERRORS[code];
    const cutHandshake = stage === 'handshaking' && reason === 'reset';
    if (cutHandshake) return new BrokenHandshake(reason, `the connection was closed during the TLS handshake; ${OTHER_CLIENT}`);
    return new FetchError(reason, message, { connected });
  }
  if (code in CERTIFICATE_ERRORS) return new BadCertificate(CERTIFICATE_ERRORS[code], INCOMPLETE_CHAIN.test(code));
  if (code in TLS_ERRORS) return new FetchError('tls', TLS_ERRORS[code], { retryable: false, connected });
  if (stage === 'handshaking' || code.startsWith('ERR_SSL_')) {
    const cause = (error as { reason?: string }).reason ?? messageOf(error);
    if (!code.startsWith('ERR_SSL_')) return new BadCertificate(`TLS failed: ${cause}`);
    return explainTls(code, cause, connected);
  }
  return new FetchError(connected ? 'reset' : 'unreachable', messageOf(error), { connected });
}

export function stopped(): FetchError {
  return new FetchError('local', 'the crawl was stopped', { connected: true });
}
