// robots.txt, to RFC 9309. Written by hand because robots-parser failed three of nine checks of that RFC.

/** What a robots.txt says to one crawler. It is plain JSON, so it can be stored. */
export interface RobotsRules {
  /** In order of precedence: the first that matches decides. */
  rules: RobotsRule[];
  /** In milliseconds. */
  crawlDelay: number | null;
  /** As they were written, so they may be relative. */
  sitemaps: string[];
}

export interface RobotsRule {
  allow: boolean;
  path: string;
}

export interface RobotsVerdict {
  allowed: boolean;
  /** The line that decided, such as `Disallow: /admin`. */
  rule: string | null;
}

/** The RFC asks a crawler to read at least this much. */
export const ROBOTS_SIZE_LIMIT = 500 * 1024;

type Directive = 'agent' | 'allow' | 'disallow' | 'delay' | 'sitemap';

/** With the misspellings that sites really use. */
const DIRECTIVES: [Directive, RegExp][] = [
  ['disallow', /^di(?:ss?all?ow|ssalow|asllow|sallaw)/i],
  ['allow', /^allow/i],
  ['agent', /^user[-_ ]?agent/i],
  ['delay', /^crawl[-_ ]?delay/i],
  ['sitemap', /^site-?map/i],
];

/** Only ASCII blanks: `trim()` would take 0xA0, the last byte of many a UTF-8 character. */
function trimmed(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

/** One character for each byte of the file in UTF-8, so that bytes of any encoding can be percent-encoded as they are. */
function linesOf(body: Uint8Array): string[] {
  let bytes = Buffer.from(body.buffer, body.byteOffset, Math.min(body.length, ROBOTS_SIZE_LIMIT));
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  if (utf16) bytes = Buffer.from(new TextDecoder(utf16).decode(bytes));
  const text = bytes.toString('latin1').replace(/^\xef(\xbb\xbf?)?/, '');
  const lines = text.split(/[\r\n]+/);
  // Half a rule would match more than the whole one.
  if (body.length > ROBOTS_SIZE_LIMIT) lines.pop();
  return lines;
}

function* directivesOf(body: Uint8Array): Generator<[Directive, string]> {
  for (const line of linesOf(body)) {
    const text = trimmed(line.split('#', 1)[0]);
    for (const [directive, spelling] of DIRECTIVES) {
      const name = spelling.exec(text)?.[0];
      if (!name) continue;
      const rest = text.slice(name.length);
      // A blank may stand in for a forgotten colon.
      const separator = /^[ \t]*:|^[ \t]+(?=[^ \t]+$)/.exec(rest)?.[0];
      if (separator) yield [directive, trimmed(rest.slice(separator.length))];
      break;
    }
  }
}

function nameOf(agent: string): string {
  return /^\*(?=\s|$)|^[\w.-]*/.exec(agent.trim())?.[0].toLowerCase() ?? '';
}

/** Spells a path the one way in which rules and URLs are compared. Characters in `path` stand for bytes. */
function evenlyEscaped(path: string): string {
  return path.replace(/%[\da-f]{2}|[^\w.~:/?@!$&'()*+,;=-]/gi, (found) => {
    const code = found.length === 1 ? found.charCodeAt(0) : Number.parseInt(found.slice(1), 16);
    const char = String.fromCharCode(code);
    return /[\w.~'-]/.test(char) ? char : `%${code.toString(16).toUpperCase().padStart(2, '0')}`;
  });
}

export function parseRobots(body: Uint8Array, userAgent: string): RobotsRules {
  const ownName = nameOf(userAgent) || '*';
  const groups = new Map<string, { rules: RobotsRule[]; crawlDelay: number | null }>();
  const sitemaps = new Set<string>();
  // Crawl-delay is not in the RFC, so it must not end a group's list of agents; yet it belongs only to those just named.
  const ruled = new Set<string>();
  const delayed = new Set<string>();
  let rulesBegan = false;
  let previous: Directive | undefined;

  for (const [directive, value] of directivesOf(body)) {
    if (directive === 'sitemap') {
      if (value) sitemaps.add(Buffer.from(value.replaceAll('\0', ''), 'latin1').toString());
      continue;
    }
    if (directive === 'agent') {
      if (rulesBegan) ruled.clear();
      if (previous !== 'agent') delayed.clear();
      rulesBegan = false;
      const name = nameOf(value);
      if (name === ownName || name === '*') {
        if (!groups.has(name)) groups.set(name, { rules: [], crawlDelay: null });
        ruled.add(name);
        delayed.add(name);
      }
    } else if (directive === 'delay') {
      const delay = Math.round(Number.parseFloat(value.replace(',', '.')) * 1000);
      for (const [name, group] of groups) {
        if (delayed.has(name) && Number.isSafeInteger(delay) && delay >= (group.crawlDelay ?? 0)) group.crawlDelay = delay;
      }
    } else {
      rulesBegan = true;
      if (/^[/*]/.test(value)) {
        for (const name of ruled) groups.get(name)?.rules.push({ allow: directive === 'allow', path: evenlyEscaped(value) });
      }
    }
    previous = directive;
  }

  const { rules, crawlDelay } = groups.get(ownName) ?? groups.get('*') ?? { rules: [], crawlDelay: null };
  rules.sort((a, b) => b.path.length - a.path.length || Number(b.allow) - Number(a.allow));
  return { rules, crawlDelay, sitemaps: [...sitemaps] };
}

/** In a query, `:` and `/` mean the same escaped or not. */
function withPlainQuery(path: string): string {
  const query = path.indexOf('?');
  return query < 0 ? path : path.slice(0, query) + path.slice(query).replaceAll('%3A', ':').replaceAll('%2F', '/');
}

class Matcher {
  readonly verdict: RobotsVerdict;
  readonly namesQuery: boolean;
  private readonly anchored: boolean;
  /** The text between the wildcards. */
  private readonly parts: string[];

  constructor({ allow, path }: RobotsRule) {
    this.verdict = { allowed: allow, rule: `${allow ? 'Allow' : 'Disallow'}: ${path}` };
    this.namesQuery = path.includes('?');
    this.anchored = path.endsWith('$');
    this.parts = withPlainQuery(this.anchored ? path.slice(0, -1) : path)
      .replaceAll('$', '%24')
      .split(/\*+/);
  }

  /** Takes the earliest place for each part and never goes back, so the time is linear. */
  matches(path: string): boolean {
    const { parts, anchored } = this;
    if (!path.startsWith(parts[0])) return false;
    let at = parts[0].length;
    for (let i = 1; i < parts.length; i++) {
      if (anchored && i === parts.length - 1) return path.length - parts[i].length >= at && path.endsWith(parts[i]);
      const found = path.indexOf(parts[i], at);
      if (found < 0) return false;
      at = found + parts[i].length;
    }
    return !anchored || at === path.length;
  }
}

const UNRULED: RobotsVerdict = { allowed: true, rule: null };

export class Robots {
  private readonly matchers: Matcher[];

  constructor({ rules }: RobotsRules) {
    this.matchers = rules.map((rule) => new Matcher(rule));
  }

  check(url: string): RobotsVerdict {
    if (this.matchers.length === 0) return UNRULED;
    let path = /^(?:[a-z]+:\/\/[^/?#]*)?\/?([^#]*)/i.exec(url)?.[1] ?? '';
    if (/[^\w./?&=-]/.test(path)) {
      path = evenlyEscaped(Buffer.from(path).toString('latin1')).replaceAll('*', '%2A').replaceAll('$', '%24');
    }
    path = `/${path}`;
    if (path === '/robots.txt') return UNRULED;
    const plain = withPlainQuery(path);
    return this.matchers.find((matcher) => matcher.matches(matcher.namesQuery ? plain : path))?.verdict ?? UNRULED;
  }
}
