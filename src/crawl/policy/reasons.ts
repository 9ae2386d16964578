// Every reason for which a URL is not fetched, and how it is put to the user. The words are stored with crawls, so none may change.

interface Wording {
  /** Stands alone, as in the dashboard. */
  meaning: string;
  /** Follows "Skipped 3 URLs", for a reason that leaves a URL out without a request. */
  skipped?: string;
}

const REASONS = {
  robots: { meaning: 'robots.txt forbids it', skipped: 'forbidden by robots.txt' },
  scope: { meaning: 'Outside the scope', skipped: 'no longer in the scope' },
  excluded: { meaning: 'Left out by --include or --exclude', skipped: 'left out by --include or --exclude' },
  depth: { meaning: 'Deeper than --max-depth', skipped: 'beyond --max-depth' },
  budget: { meaning: 'Its seed has had its --max-pages-per-seed', skipped: 'beyond --max-pages-per-seed' },
  trap: {
    meaning: 'Looks like an endless run of URLs, or one more edit or history page',
    skipped:
      'in endless spaces or among side pages, such as edit forms and sort orders (--no-trap-detection or --priority PATTERN=5 lets them through)',
  },
  private: { meaning: 'A private address that no seed named', skipped: 'at private addresses (--allow-private lets them through)' },
  nofollow: {
    meaning: 'Only pages that say nofollow link to it',
    skipped: 'linked only from pages that say nofollow (--ignore-nofollow follows their links)',
  },
  removed: { meaning: 'Removed from the queue', skipped: 'removed' },
  logout: { meaning: 'It would end the session', skipped: 'that would log out' },
  action: {
    meaning: 'It may change something on the site',
    skipped: 'that may change something on the site under your login ("dragline add URL" fetches one)',
  },
  https: { meaning: 'No https; tried with http instead', skipped: 'tried over http instead' },

  dns: { meaning: 'The name did not resolve' },
  refused: { meaning: 'The connection was refused' },
  unreachable: { meaning: 'The host could not be reached' },
  timeout: { meaning: 'No answer in time' },
  reset: { meaning: 'The connection broke' },
  tls: { meaning: 'The certificate or the handshake was bad' },
  protocol: { meaning: 'The answer was not HTTP' },
  proxy: { meaning: 'The proxy failed' },
  local: { meaning: 'This machine could not send it' },
  http: { meaning: 'A 5xx or 429 status, after every retry' },
  redirects: { meaning: 'A redirect that could not be followed' },
  scan: { meaning: 'The response could not be parsed' },
  render: { meaning: 'The browser could not render it' },
  challenge: { meaning: 'A check for bots' },
  login: { meaning: 'A login is needed' },
  plugin: { meaning: 'A plugin failed' },
} satisfies Record<string, Wording>;

export type Reason = keyof typeof REASONS;

/** Why a URL is not fetched: one word, and the rule or the error. */
export interface Refusal {
  reason: Reason;
  detail: string;
}

/** `reason` comes from a store, which a later release may have written to. */
export function wordingOf(reason: string): Wording | undefined {
  return Object.hasOwn(REASONS, reason) ? REASONS[reason as Reason] : undefined;
}
