// Finds the intermediate certificates that a server left out, at the address that its own certificate names (RFC 5280, 4.2.2.1).
import { X509Certificate } from 'node:crypto';
import { RecentMap } from '../base/recent-map.ts';

export const LARGEST_ISSUER_FILE = 64 * 1024;
const FILES_KEPT = 256;
const MOST_IN_A_FILE = 16;
/** How a certificate begins in DER: a long sequence that starts with another, and that with the version. */
const CERTIFICATE_START = /\x30\x82..\x30[\x81\x82]..?\xa0\x03\x02\x01\x02/gs;

/** Null for a certificate that names no issuer's file over http. One over https could need this very certificate. */
export function issuerUrlOf(certificate: X509Certificate): URL | null {
  return URL.parse(/^CA Issuers - URI:(http:\/\/\S+)$/im.exec(certificate.infoAccess ?? '')?.[1] ?? '');
}

/** Authorities publish DER, PEM, or a PKCS #7 bundle, which Node cannot parse but which holds its certificates as plain DER. */
function certificatesIn(file: Buffer): X509Certificate[] {
  const starts = Array.from(file.toString('latin1').matchAll(CERTIFICATE_START), ({ index }) => index);
  return (starts.length > 0 ? starts.slice(0, MOST_IN_A_FILE) : [0]).flatMap((start) => {
    try {
      return new X509Certificate(file.subarray(start));
    } catch {
      return [];
    }
  });
}

/**
 * Whether `candidate` may stand in the chain above `certificate`. OpenSSL takes a certificate in its store for an anchor only if it
 * is self-issued, so that is the one kind which must never get there. Any other still has to lead to a trusted root.
 */
function isIntermediateOf(certificate: X509Certificate, candidate: X509Certificate): boolean {
  const selfIssued = candidate.subject === candidate.issuer || candidate.checkIssued(candidate);
  return !selfIssued && candidate.ca && certificate.checkIssued(candidate) && certificate.verify(candidate.publicKey);
}

/** Thousands of sites share an issuer, whose file is fetched once. */
export class Issuers {
  private readonly files = new RecentMap<string, Promise<X509Certificate[]>>(FILES_KEPT);

  /** `key` names the file that `download` gives. Null if the issuer is not in it. */
  async find(certificate: X509Certificate, key: string, download: () => Promise<Buffer>): Promise<X509Certificate | null> {
    const file = this.files.get(key) ?? download().then(certificatesIn);
    this.files.set(key, file);
    try {
      return (await file).find((candidate) => isIntermediateOf(certificate, candidate)) ?? null;
    } catch (error) {
      this.files.delete(key);
      throw error;
    }
  }
}
