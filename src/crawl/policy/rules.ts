import type { Rule } from '../../store/batch.ts';
import type { Kind } from '../../store/reader.ts';
import type { Notes } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import type { Link } from '../../url/parse.ts';
import { compilePattern } from '../../url/pattern.ts';
import type { Settings } from '../options/table.ts';
import { isActionLink } from './action-links.ts';
import { hasSecrets, isLogoutLink } from './logout.ts';
import { Priority } from './priority.ts';
import type { Refusal } from './reasons.ts';
import { Removals } from './removals.ts';
import { Roots, Trust } from './roots.ts';
import { readsSitemaps } from './sitemaps.ts';

class Pattern {
  matched = false;
  private readonly test: (url: string) => boolean;

  constructor(readonly text: string) {
    this.test = compilePattern(text);
  }

  matches(url: string): boolean {
    const matches = this.test(url);
    this.matched ||= matches;
    return matches;
  }
}

/** The last pattern that matches. Every one is tried, so that none is wrongly reported as having matched nothing. */
function lastMatch<Some extends Pattern>(patterns: Some[], url: string): Some | undefined {
  let last: Some | undefined;
  for (const pattern of patterns) if (pattern.matches(url)) last = pattern;
  return last;
}

/** A host and its `www.` twin are trusted alike. */
export function trustedName(hostname: string): string {
  return hostname.startsWith('www.') ? hostname.slice('www.'.length) : hostname;
}

/** What the user has said may be fetched: the options, the seeds' scope, and removals. It knows nothing of robots.txt or traps. */
export class Rules {
  /** How much of the store's log of rules has been taken in. */
  revision = 0;
  /** Rises with every change, so that cached verdicts can be dropped. */
  changes = 0;
  /** Another process has saved other options. */
  outdated = false;
  loggedIn = false;
  readonly paused = new Set<string>();
  /** Origins that `add` has given seeds, which are not to wait behind the URLs in memory. The feeder empties it. */
  readonly added = new Set<string>();
  readonly removals = new Removals();
  /** Set when a removal is undone. The feeder resets it. */
  hasLiftedRemovals = false;
  readonly roots: Roots;
  private readonly include: Pattern[];
  private readonly exclude: Pattern[];
  private readonly priority: (Pattern & { level: number })[];

  constructor(private readonly settings: Settings) {
    this.roots = new Roots(settings.scope);
    this.include = settings.include.map((text) => new Pattern(text));
    this.exclude = settings.exclude.map((text) => new Pattern(text));
    this.priority = settings.priority.map(([text, level]) => Object.assign(new Pattern(text), { level }));
  }

  /** `begun` has taken in some of the log already. It is carried on if it was made for these very settings. */
  static async load(store: Store, settings: Settings, begun?: Rules): Promise<Rules> {
    const rules = begun?.settings === settings ? begun : new Rules(settings);
    await rules.catchUp(store);
    rules.outdated = false;
    rules.hasLiftedRemovals = false;
    return rules;
  }

  async catchUp(store: Store): Promise<void> {
    let last: number | undefined;
    for await (const { revision, rules } of store.rulesAfter(this.revision)) {
      // A revision comes in pieces, and the store may fail between two. It then counts as unread, and is taken in again.
      this.revision = revision - 1;
      for (const rule of rules) this.absorb(rule);
      last = revision;
    }
    this.revision = last ?? this.revision;
  }

  absorb(rule: Rule): void {
    this.changes++;
    if ('root' in rule) {
      this.roots.add(rule);
    } else if ('remove' in rule || 'unremove' in rule || 'restore' in rule) {
      this.removals.absorb(rule);
      this.hasLiftedRemovals ||= !('remove' in rule);
    } else if ('added' in rule) {
      this.added.add(rule.added);
    } else if ('pause' in rule) {
      this.paused[rule.paused ? 'add' : 'delete'](rule.pause);
    } else {
      this.outdated = true;
    }
  }

  inScope(link: Link): boolean {
    return this.roots.scope.contains(link);
  }

  /** The user named this host, so it may be private, and it gets the user's headers. */
  isNamed(hostname: string): boolean {
    return (this.roots.hosts.get(trustedName(hostname)) ?? Trust.none) >= Trust.named;
  }

  /** The user gave a seed on this host as http, and so has chosen to send it secrets in the clear. */
  isNamedWithHttp(hostname: string): boolean {
    return this.roots.hosts.get(trustedName(hostname)) === Trust.namedWithHttp;
  }

  /** Whether plain http to this host must carry no header of the user's, and no cookie, which may be that of a session. */
  keepsSecretsFrom(hostname: string): boolean {
    return hasSecrets(this.settings) && !this.isNamedWithHttp(hostname) && (this.isNamed(hostname) || !this.roots.hasHttpSeed);
  }

  priorityOf(url: string): number | undefined {
    return lastMatch(this.priority, url)?.level;
  }

  seedPriority(url: string): number {
    return this.priorityOf(url) ?? Priority.seed;
  }

  refusal(link: Link, kind: Kind, depth: number, notes: Notes = {}): Refusal | null {
    const { url } = link;
    const { settings } = this;
    const removal = this.removals.patternFor(url);
    if (removal !== null) return { reason: 'removed', detail: removal };
    const excluded = lastMatch(this.exclude, url);
    const included = this.include.length === 0 || (kind === 'page' && lastMatch(this.include, url) !== undefined);
    if (notes.seed !== undefined && kind === 'page' && !notes.chain) return null;

    if (excluded) return { reason: 'excluded', detail: `--exclude ${excluded.text}` };
    if (this.loggedIn && !notes.chosen && isLogoutLink(url)) return { reason: 'logout', detail: 'it would end the session' };
    // A browser loads assets unasked, and the hops of a sign-on carry a nonce too.
    const mayAct = this.loggedIn && kind !== 'asset' && !notes.chosen && !notes.chain;
    if (mayAct && isActionLink(url)) return { reason: 'action', detail: 'it carries a token against forged requests' };
    if (kind === 'asset' && !settings.assets) return { reason: 'scope', detail: '--assets is off' };
    if (kind === 'check' && !settings.checkLinks) return { reason: 'scope', detail: '--check-links is off' };
    const isFound = (kind === 'page' || kind === 'sitemap') && !notes.chosen && !notes.listedBySeed;
    if (!settings.followLinks && isFound) return { reason: 'scope', detail: '--no-follow-links' };
    if (kind === 'sitemap' && !notes.chosen && !readsSitemaps(settings)) {
      return { reason: 'scope', detail: settings.sitemaps ? 'sitemaps are not read under --max-depth' : '--no-sitemaps' };
    }
    if (kind !== 'page') return null;

    if (!notes.chosen) {
      if (!notes.listedBySeed && !this.inScope(link)) return { reason: 'scope', detail: `outside --scope ${settings.scope}` };
      if (!included) return { reason: 'excluded', detail: 'no --include pattern matches' };
    }
    return settings.maxDepth !== null && depth > settings.maxDepth ? { reason: 'depth', detail: `--max-depth ${settings.maxDepth}` } : null;
  }

  /** The flags whose pattern has matched no URL so far. */
  unmatched(): { flag: 'include' | 'exclude' | 'priority'; pattern: string }[] {
    return (['include', 'exclude', 'priority'] as const).flatMap((flag) =>
      this[flag].filter(({ matched }) => !matched).map(({ text }) => ({ flag, pattern: text })),
    );
  }
}
