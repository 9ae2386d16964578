// OpenSSL 3.0 takes longer to decode the certificate in a saved session than to resume that session, and it is most of the bytes.
// Without it, a resumed handshake takes 30% less CPU on Node 20 and 14% less on 24, and a session 382 bytes for 1,171 (RSA 2048).
// The layout is OpenSSL's own. test/net/tls-shortcuts.test.ts fails when it changes.

const SEQUENCE = 0x30;
const PEER_CERTIFICATE = 0xa3;
/** Lengths from 128 on are written in this many more bytes. Two hold any session that is worth slimming. */
const LONG_FORM = 0x80;

/** Where the content of the DER element at `at` starts and ends. */
function contentOf(der: Buffer, at: number): { start: number; end: number } {
  const size = der[at + 1] > LONG_FORM ? der[at + 1] - LONG_FORM : 0;
  const start = at + 2 + size;
  return { start, end: start + (size === 0 ? der[at + 1] : der.readUIntBE(at + 2, size)) };
}

/**
 * A TLS 1.3 session from Node, without the server's certificate. That was checked before the session was handed out, and the
 * resumed handshake proves the same server by its key. Node does ask for it under TLS 1.2. An unknown form is left as it is.
 */
export function withoutCertificate(session: Buffer): Buffer {
  if (session[0] !== SEQUENCE || session[1] !== LONG_FORM + 2) return session;
  for (let at = contentOf(session, 0).start; at < session.length; ) {
    const { end } = contentOf(session, at);
    if (session[at] === PEER_CERTIFICATE) {
      const slim = Buffer.allocUnsafeSlow(session.length - (end - at));
      session.copy(slim, 0, 0, at);
      session.copy(slim, at, end);
      slim.writeUInt16BE(slim.length - 4, 2);
      return slim;
    }
    at = end;
  }
  return session;
}
