import { requireLazily } from '../base/built.ts';

let tldts: typeof import('tldts') | undefined;

/** The name that one owner registered: `bbc.co.uk`, `someone.github.io`. An address or a bare name stands for itself. */
export function registeredDomain(hostname: string): string {
  if (/^[\d.]+$|^\[|^[^.]*$/.test(hostname)) return hostname;
  tldts ??= requireLazily('tldts') as typeof import('tldts');
  return tldts.getDomain(hostname, { allowPrivateDomains: true, validateHostname: false }) ?? hostname;
}
