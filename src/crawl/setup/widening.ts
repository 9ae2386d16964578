// What a change of each option can bring into a crawl that had left it out. The compiler asks for an entry for every option.
import type { OptionName, Settings } from '../options/table.ts';
import type { Reason } from '../policy/reasons.ts';
import { readsSitemaps } from '../policy/sitemaps.ts';

/** The options, and the two other things that a run is given: plugins, and seeds with a password. */
export type Input = OptionName | 'plugin' | 'password';

interface Widening {
  /** The URLs that were refused for these reasons are queued, and judged again. */
  reconsider?: Reason[];
  /** Links that were dropped without a row are found again in the archived pages, or in the archived sitemaps alone. */
  replay?: 'pages' | 'sitemaps';
  /** The replay is needed only for a change in this direction. */
  replayIf?(before: Settings, after: Settings): boolean;
}

const SCOPES = ['prefix', 'host', 'domain', 'any'];
const NOTHING: Widening = {};
const LOGIN: Widening = { reconsider: ['logout'] };

export const gainsSitemaps = (before: Settings, after: Settings): boolean => readsSitemaps(after) && !readsSitemaps(before);

const WIDENINGS: Record<Input, Widening> = {
  scope: { reconsider: ['scope', 'trap'], replay: 'pages', replayIf: (a, b) => SCOPES.indexOf(b.scope) > SCOPES.indexOf(a.scope) },
  include: { reconsider: ['excluded'] },
  exclude: { reconsider: ['excluded'] },
  maxDepth: { reconsider: ['depth', 'scope'], replay: 'sitemaps', replayIf: gainsSitemaps },
  maxPagesPerSeed: { reconsider: ['budget'] },
  lookFor: { replay: 'pages', replayIf: (_, after) => after.lookFor.length > 0 },
  followLinks: { reconsider: ['scope'], replay: 'pages', replayIf: (_, after) => after.followLinks },
  sitemaps: { reconsider: ['scope'], replay: 'sitemaps', replayIf: gainsSitemaps },
  assets: { reconsider: ['scope'], replay: 'pages', replayIf: (_, after) => after.assets },
  checkLinks: { reconsider: ['scope'], replay: 'pages', replayIf: (_, after) => after.checkLinks },
  ignoreNofollow: { replay: 'pages', replayIf: (_, after) => after.ignoreNofollow },
  trapDetection: { reconsider: ['trap'] },
  priority: { reconsider: ['trap'] },
  allowPrivate: { reconsider: ['private'] },
  proxy: { reconsider: ['private'] },
  ignoreRobots: { reconsider: ['robots'] },
  // A page's `nofollow` may be addressed to one crawler by name.
  userAgent: { reconsider: ['robots'], replay: 'pages' },
  plugin: { replay: 'pages' },
  login: LOGIN,
  cookies: LOGIN,
  header: LOGIN,
  password: LOGIN,

  // What these hold back stays queued.
  maxPages: NOTHING,
  maxTime: NOTHING,
  maxWait: NOTHING,
  // When it grows, `reschedule` queues what was cut.
  maxSize: NOTHING,
  // What these change needs a new request, which --refresh or --retry-failed makes.
  render: NOTHING,
  click: NOTHING,
  waitFor: NOTHING,
  scroll: NOTHING,
  form: NOTHING,
  ca: NOTHING,
  insecure: NOTHING,
  dns: NOTHING,
  timeout: NOTHING,
  retries: NOTHING,
  // These say when and how, not what.
  delay: NOTHING,
  ipDelay: NOTHING,
  loopbackDelay: NOTHING,
  connections: NOTHING,
  concurrency: NOTHING,
  refresh: NOTHING,
  retryFailed: NOTHING,
  continuous: NOTHING,
  minRevisit: NOTHING,
  maxRevisit: NOTHING,
  threads: NOTHING,
  compress: NOTHING,
  node: NOTHING,
  lease: NOTHING,
};

/** All that these changes call for. */
export function wideningOf(
  changed: Iterable<string>,
  before: Settings,
  after: Settings,
): { reasons: Set<Reason>; replay: Widening['replay'] } {
  const widenings = [...changed].map((name) => WIDENINGS[name as Input] ?? NOTHING);
  const replays = widenings.filter(({ replayIf }) => replayIf?.(before, after) ?? true).map(({ replay }) => replay);
  return {
    reasons: new Set(widenings.flatMap(({ reconsider = [] }) => reconsider)),
    replay: replays.includes('pages') ? 'pages' : replays.find(Boolean),
  };
}
