import { UsageError } from '../base/errors.ts';
import type { Settings } from '../crawl/options/table.ts';
import { Priority } from '../crawl/policy/priority.ts';
import { toQueue } from '../crawl/policy/requests.ts';
import { Rules } from '../crawl/policy/rules.ts';
import type { PageView } from '../extract/page-view.ts';
import type { Discovery } from '../store/batch.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Notes } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { resolveUrl, toLink } from '../url/parse.ts';
import { routeIn } from '../url/route.ts';
import type { FollowOptions } from './page.ts';
import { checkKeys, isTable, jsonOf, type Wanted, wantedByFollow } from './request.ts';

/** All three are kept in the URL's row, which is read with each page. */
const LARGEST = { data: 100_000, body: 1_000_000, headers: 16_000 };

export interface Listener {
  /** Gets each write, so that the page in hand can wait for it. */
  onWrite(write: Promise<unknown>): void;
  warn(message: string): void;
}

const isPlainGet = ({ method, headers }: Wanted): boolean => method === 'GET' && Object.keys(headers).length === 0;

/** Queues what a program asks for with `follow` and `submit`. */
export class Follower {
  isClosed = false;
  private readonly rules: Rules;
  private readonly takesRoutes: boolean;

  constructor(
    private readonly store: Store,
    settings: Settings,
    private readonly listener: Listener,
  ) {
    this.rules = new Rules({ ...settings, scope: 'any' });
    this.takesRoutes = settings.render !== 'never';
  }

  follow(from: StoredPage, target: string | URL, options: FollowOptions): Promise<void> {
    const url = target == null || isTable(target) ? null : resolveUrl(String(target), from.url);
    if (url === null) throw new UsageError(`follow() takes an HTTP URL, not "${target}".`);
    const wanted = wantedByFollow(url, options);
    if (this.takesRoutes && isPlainGet(wanted)) wanted.url += routeIn(String(target));
    const write = this.queue(this.discoveryOf('follow', from, wanted, options.data));
    this.listener.onWrite(write);
    return write;
  }

  submit(
    from: StoredPage,
    page: () => Promise<{ view: PageView; encoding: string }>,
    css: string,
    values: unknown,
    options: { data?: unknown },
  ): Promise<void> {
    checkKeys('submit', options, ['data']);
    if (typeof css !== 'string') throw new UsageError('submit() takes a CSS selector for the form first, and then the values.');
    // The caller need not wait, and may go on to change what it has given.
    const [given, data] = [values && Object.assign(Object.create(Object.getPrototypeOf(values)), values), copyOf('submit', options.data)];
    const write = Promise.all([page(), import('./submit.ts')]).then(([{ view, encoding }, { wantedBySubmit }]) => {
      const formPage = { url: from.url, document: view.document(), encoding };
      const wanted = wantedBySubmit(formPage, css, view.select(css), given, this.listener.warn);
      return this.queue(this.discoveryOf('submit', from, wanted, data));
    });
    // A mistake is the caller's to catch, and does not end the crawl.
    this.listener.onWrite(write.catch((error) => error instanceof UsageError || Promise.reject(error)));
    return write.then(() => {});
  }

  private discoveryOf(caller: string, from: StoredPage, wanted: Wanted, data: unknown): Discovery {
    const { url, headers, body } = wanted;
    if (this.isClosed) throw new UsageError(`${caller}() came after the crawl had ended.`);
    if ((body?.length ?? 0) > LARGEST.body) throw new UsageError(`${caller}() takes a body of at most 1MB.`);
    if (JSON.stringify(headers).length > LARGEST.headers) throw new UsageError(`${caller}() takes at most 16KB of headers.`);
    const { request, tag } = isPlainGet(wanted) ? { request: undefined, tag: '' } : toQueue(wanted, wanted.hasSecretBody);
    const notes: Notes = { chosen: true, ...(data !== undefined && { data: copyOf(caller, data) }), ...(request && { request }) };
    const link = toLink(url);
    const lane = this.rules.priorityOf(url) ?? Priority.high;
    return {
      link: { ...link, key: link.key + tag },
      kind: 'page',
      depth: from.depth + 1,
      lane,
      via: from.id,
      root: from.root ?? null,
      notes,
    };
  }

  private async queue(discovery: Discovery): Promise<void> {
    await this.store.apply({ discoveries: [discovery] }, Date.now());
  }
}

function copyOf(caller: string, data: unknown): unknown {
  if (data === undefined) return undefined;
  const text = jsonOf(data, `The "data" of ${caller}()`);
  if (text.length > LARGEST.data) throw new UsageError(`${caller}() takes at most 100KB of data.`);
  return JSON.parse(text);
}
