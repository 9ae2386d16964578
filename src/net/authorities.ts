import fs from 'node:fs';
import type tls from 'node:tls';
import { requireLazily } from '../base/built.ts';

/** What Node trusts when it is given no `ca`. That option replaces them all, so whoever adds one must repeat these. */
export function usualAuthorities(): string[] {
  const { getCACertificates, rootCertificates }: typeof tls & { getCACertificates?(): string[] } = requireLazily('node:tls');
  if (getCACertificates) return getCACertificates();
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  return extra && fs.existsSync(extra) ? [...rootCertificates, fs.readFileSync(extra, 'latin1')] : [...rootCertificates];
}
