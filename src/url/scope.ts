import { registeredDomain } from './domain.ts';
import { NameMap } from './name-map.ts';
import { type Link, toLink } from './parse.ts';

export type ScopeMode = 'prefix' | 'host' | 'domain' | 'any';

/** What a seed adds to the scope, in a form that serves every mode. */
export interface Root {
  site: string;
  /** The seed's folder, spelt as in a dedupe key, with a slash at each end. */
  prefix: string;
}

/** The name that `http`/`https` and `www.` twins share. */
export function siteOf(origin: string): string {
  return origin.replace(/^https?:\/\/(?:www\.(?=[^:]))?/, '').replace(/\.?(?::80|:443)$|\.$/, '');
}

export function rootOfLink({ origin, key }: Link): Root {
  const query = key.search(/[?#]/);
  return { site: siteOf(origin), prefix: key.slice(0, key.lastIndexOf('/', query < 0 ? key.length : query) + 1) };
}

export function rootOf(url: string): Root {
  return rootOfLink(toLink(url));
}

/** Most sites have one root, and a million sets of one would take ten times the memory. */
type Prefixes = string | Set<string>;

function withPrefix(known: Prefixes, prefix: string): Prefixes {
  if (prefix === '/') return prefix;
  if (typeof known !== 'string') return known.add(prefix);
  return prefix.startsWith(known) ? known : new Set([known, prefix]);
}

/** The part of the web that a crawl stays in. A test costs the same however many roots there are. */
export class Scope {
  private readonly areas = new NameMap<Prefixes>();
  private lastOrigin = '';
  private lastPrefixes: Prefixes | undefined;

  constructor(readonly mode: ScopeMode) {}

  add(root: Root): void {
    if (this.mode === 'any') return;
    this.areas.merge(this.areaOf(root.site), this.mode === 'prefix' ? root.prefix : '/', withPrefix);
    this.lastOrigin = '';
  }

  contains({ origin, key }: Link): boolean {
    if (this.mode === 'any') return true;
    if (origin !== this.lastOrigin) {
      this.lastOrigin = origin;
      this.lastPrefixes = this.areas.get(this.areaOf(siteOf(origin)));
    }
    const prefixes = this.lastPrefixes;
    if (prefixes === undefined) return false;
    if (typeof prefixes === 'string') return key.startsWith(prefixes);
    for (let slash = key.indexOf('/'); slash >= 0; slash = key.indexOf('/', slash + 1)) {
      if (prefixes.has(key.slice(0, slash + 1))) return true;
    }
    return false;
  }

  private areaOf(site: string): string {
    return this.mode === 'domain' ? registeredDomain(site.replace(/:\d+$/, '')) : site;
  }
}
