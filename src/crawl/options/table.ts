// Every option of the loop, once: how it is read, its default, its help, and whether it is saved with the crawl.
import { VERSION } from '../../base/built.ts';
import { THREADS } from '../../base/threads.ts';
import type { LoopOptions } from './options.ts';
import * as read from './values.ts';

export interface OptionSpec<Value> {
  group: string;
  /** What the flag takes, for `--help`. A switch has none. */
  takes?: string;
  help: string;
  read: read.Reader<Value>;
  preset: Value;
  /** `run` holds for one run only. A `secret` is never saved, though the crawl notes that it needs it. */
  life: 'saved' | 'run' | 'secret';
}

type Life = OptionSpec<unknown>['life'];

function group(name: string) {
  const option = <Value>(
    takes: string | undefined,
    help: string,
    reader: read.Reader<Value>,
    preset: Value,
    life: Life = 'saved',
  ): OptionSpec<Value> => ({
    group: name,
    takes,
    help,
    read: reader,
    preset,
    life,
  });
  return {
    value: option,
    optional: <Value>(takes: string, help: string, reader: read.Reader<Value>, life?: Life) =>
      option<Value | null>(takes, help, reader, null, life),
    list: <Value>(takes: string, help: string, reader: read.Reader<Value>, life?: Life) =>
      option(takes, `${help}; repeatable`, read.many(reader), [], life),
    flag: (help: string, preset = false, life?: Life) => option(undefined, help, read.toggle, preset, life),
  };
}

const what = group('What to fetch:');
const extent = group('How much, and what first:');
const pace = group('How fast:');
const again = group('Coming back:');
const browser = group('In a browser:');
const account = group('Logging in:');
const access = group('Reaching the site:');
const machine = group('This machine:');

export const OPTIONS = {
  scope: what.value(
    'mode',
    "prefix (a seed's folder; default), host, domain or any",
    read.oneOf('prefix', 'host', 'domain', 'any'),
    'prefix',
  ),
  include: what.list('pattern', 'fetch only the URLs that match', read.pattern),
  exclude: what.list('pattern', 'never fetch the URLs that match', read.pattern),
  maxPages: extent.optional('n', 'stop at this many pages in all', read.count(0)),
  maxPagesPerSeed: extent.optional('n', 'fetch at most this many pages from each seed', read.count(1)),
  lookFor: extent.list('words', 'links whose text or URL has one of these words go first', read.words),
  maxDepth: extent.optional('n', 'go at most this many links from a seed', read.count(0)),
  maxTime: extent.optional('time', 'stop after this long', read.duration(1), 'run'),
  maxSize: extent.value('size', 'cut a response at this size (default: 20MB)', read.size, 20_000_000),
  assets: what.flag('also fetch images, styles, scripts, fonts and video'),
  checkLinks: what.flag('request each link outside the scope once, for "report"'),
  ignoreNofollow: what.flag('follow the links of pages that say nofollow'),
  followLinks: what.flag('fetch only the seeds, their redirects, and what is queued by hand', true),
  sitemaps: what.flag('do not read sitemaps', true),
  trapDetection: extent.flag('follow every link in scope, endless or not', true),
  priority: extent.list('pattern=n', 'from 1 (last) to 9 (first)', read.priority),

  delay: pace.value('time', 'the pause between requests to a host (default: 2s)', read.duration(), 2000),
  ipDelay: pace.optional('time', 'the same for an IP address (default: --delay)', read.duration()),
  loopbackDelay: pace.flag('do not pause between requests to a seed on this machine', true, 'run'),
  connections: pace.value('n', 'requests in flight to one address (default: 1)', read.count(1, 1000), 1),
  concurrency: pace.value('n', 'requests in flight in all (default: 256)', read.count(1, 50_000), 256),
  timeout: pace.value('time', 'for a request, unless its body keeps a fair pace (default: 30s)', read.duration(1), 30_000),
  retries: pace.value('n', 'further tries after a failure (default: 3)', read.count(0, 100), 3),
  maxWait: pace.value('time', 'end when nothing is due sooner (default: 5m)', read.duration(), 300_000),

  refresh: again.flag('revisit every known page once', false, 'run'),
  retryFailed: again.flag('queue failed URLs and cut files again', false, 'run'),
  continuous: again.flag('never end; revisit each page as often as it changes'),
  minRevisit: again.value('time', 'with --continuous (default: 1h)', read.duration(1), 3_600_000),
  maxRevisit: again.value('time', 'with --continuous (default: 30d)', read.duration(1), 30 * 86_400_000),

  render: browser.value('when', 'run pages in Chromium: never (default), auto or always', read.oneOf('never', 'auto', 'always'), 'never'),
  click: browser.list('css', 'render, and click this until it brings nothing new', read.text),
  waitFor: browser.optional('css', 'render, and wait until the page has this', read.text),
  scroll: browser.flag('do not scroll rendered pages to their end', true),
  userAgent: access.value('text', 'its first word is the name matched in robots.txt', read.text, `dragline/${VERSION}`),
  header: account.list('name: value', "sent to the seeds' hosts only", read.header, 'secret'),
  cookies: account.optional('file', 'a Netscape cookie file, as browsers and curl export', read.file, 'secret'),
  login: account.optional('url', 'log in through the form on this page', read.url),
  form: account.list('name=value', 'a field of the login form', read.formField, 'secret'),
  proxy: access.optional('url', 'an HTTP proxy (default: http_proxy and https_proxy)', read.text),
  ca: access.optional('file', 'also trust the certificates in this PEM file', read.file),
  insecure: access.flag('do not verify certificates'),
  ignoreRobots: access.flag('for sites that you run, or have leave to crawl'),
  allowPrivate: access.flag('fetch private addresses that no seed named'),
  dns: access.list('ip[:port]', 'ask only this name server', read.nameServer),

  threads: machine.value('n', 'threads that parse pages (default: by core count)', read.count(1, 64), THREADS),
  compress: machine.value('how', 'the archive: gzip (default) or none', read.oneOf('gzip', 'none'), 'gzip'),
  node: machine.optional('name', "with --db, this node's name (default: host name and pid)", read.text, 'run'),
  lease: machine.value('time', 'with --db, how long a silent node keeps its share (default: 15s)', read.duration(1000), 15_000),
} satisfies Record<keyof LoopOptions, OptionSpec<unknown>>;

export type OptionName = keyof typeof OPTIONS;

/** The options as the loop reads them: all present, with durations in milliseconds and sizes in bytes. */
export type Settings = { [Name in OptionName]: (typeof OPTIONS)[Name]['preset'] };

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
