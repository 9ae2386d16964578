// Playwright's own routing does not see redirects and waives CORS, so requests are taken from the DevTools protocol directly.
import type { CDPSession } from 'playwright-core';
import { FetchError } from '../net/errors.ts';
import { isRetryableStatus } from '../net/status.ts';
import { detectEncoding } from '../scan/charset.ts';
import { registeredDomain } from '../url/domain.ts';
import { routeIn, withoutRoute } from '../url/route.ts';
import type { Fetch, FetchedPage, FetchRequest, FetchResponse } from './fetching.ts';
import { PageClock } from './page-clock.ts';
import type { SharedFiles } from './shared-files.ts';

/** The parts of a `Fetch.requestPaused` event that are used here. */
interface Paused {
  requestId: string;
  /** Its id in the `Network` domain. */
  networkId?: string;
  frameId: string;
  resourceType: string;
  request: { url: string; urlFragment?: string; method: string; headers: Record<string, string>; postDataEntries?: { bytes?: string }[] };
}

const MAX_REQUESTS = 200;
/** Further requests for each scroll or click that brings something, and for the plugins' turn. */
const REQUESTS_PER_STEP = 20;
const REQUESTS_FOR_PLUGINS = 1000;
/** A page that asks more often than this, for the same thing or at the same path, is polling. */
const MAX_REPEATS = 3;
const MAX_PER_PATH = 30;
const LONGEST_URL_NAMED = 200;

const SHARED_TYPES = new Set(['Script', 'Stylesheet']);
const DATA_TYPES = new Set(['XHR', 'Fetch', 'Preflight', 'Other']);
/** Icons and event streams come under the same types as data, and differ in what they accept. */
const SKIPPED_DATA = /^(?:image\/|text\/event-stream)/;
/** The crawl speaks under its own name, and the browser is handed bodies that are already unpacked. */
const UNSENT_HEADER = /^(?:user-agent|accept-encoding|sec-ch-.*|upgrade-insecure-requests)$/;
const WITHHELD_HEADER = /^(?:content-(?:encoding|length|disposition)|transfer-encoding|set-cookie2?|www-authenticate|refresh|alt-svc)$/;

const domainOf = (url: string): string => registeredDomain(new URL(url).hostname);

function toFetchRequest({ url, method, headers, postDataEntries }: Paused['request'], pageUrl: string): FetchRequest {
  const lowered = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    url,
    method,
    anonymous: domainOf(url) !== domainOf(pageUrl),
    headers: Object.fromEntries(lowered.filter(([name]) => !UNSENT_HEADER.test(name))),
    body: postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))),
  };
}

/** How a response falls short, if it does. Other sites' failures are left out, since those are mostly of trackers and adverts. */
function lossIn({ status, truncated }: FetchResponse, { anonymous }: FetchRequest): string | null {
  if (truncated === 'length') return 'was cut at --max-size';
  if (anonymous) return null;
  if (truncated) return 'broke off';
  return isRetryableStatus(status) ? `got status ${status}` : null;
}

/** Answers the requests of one tab: the page from what was already fetched, and the rest through the crawl. */
export class Traffic {
  readonly clock = new PageClock();
  /** Where the page tried to go. It is kept from leaving, since the target is a page of its own for the crawl to judge. */
  movedTo: string | null = null;
  /** Where scrolling, a click or a plugin would have led. The page has not moved by itself, so these are only its links. */
  readonly ledTo = new Set<string>();
  /** Some request was refused because the page had made too many. */
  isSpent = false;
  private isHandled = false;
  private mayPoll = false;
  private hasMetPlugins = false;
  private allowed = MAX_REQUESTS;
  private lastAnswer = performance.now();
  private mainFrame: string | undefined;
  private sent = 0;
  /** Chromium asks for a script ahead of time, and again if that failed. */
  private readonly failedFiles = new Set<string>();
  /** The requests that the page itself still waits for, and whether each has been answered. A busy browser lags behind the crawl. */
  private readonly open = new Map<string, boolean>();
  private readonly asked = new Map<string, number>();
  /** By URL, what went wrong with the last request for it. */
  private readonly losses = new Map<string, string>();

  constructor(
    private readonly session: CDPSession,
    private readonly page: FetchedPage,
    private readonly fetch: Fetch,
    private readonly shared: SharedFiles,
  ) {}

  async start(): Promise<void> {
    // The answer fails if the page has meanwhile cancelled the request or been closed.
    this.session.on('Fetch.requestPaused', (paused) => this.answer(paused).catch(() => {}));
    const close = ({ requestId }: { requestId: string }): void => {
      if (this.open.get(requestId)) this.lastAnswer = performance.now();
      this.open.delete(requestId);
    };
    this.session.on('Network.requestWillBeSent', ({ requestId }) => this.open.set(requestId, this.open.get(requestId) ?? false));
    this.session.on('Network.loadingFinished', close).on('Network.loadingFailed', close);
    await Promise.all([this.session.send('Network.enable', { maxTotalBufferSize: 0 }), this.session.send('Fetch.enable')]);
  }

  get isAwaited(): boolean {
    return this.open.size > 0;
  }

  /** The first thing that the page asked for and has had to do without. */
  get shortfall(): string | undefined {
    const [first] = this.losses;
    return first && `its request for ${first[0].slice(0, LONGEST_URL_NAMED)} ${first[1]}`;
  }

  /** From now on the page is scrolled and clicked. */
  handle(): void {
    this.isHandled = true;
  }

  /** Something has just been done to the page, which it gets time to answer. */
  touch(): void {
    this.lastAnswer = performance.now();
  }

  /** The last step brought something, so its requests were no polls. */
  reward(): void {
    this.asked.clear();
    this.allowed += REQUESTS_PER_STEP;
  }

  /** Only the plugins know which of their requests bring something. */
  yieldToPlugins(): void {
    this.handle();
    this.mayPoll = true;
    this.hasMetPlugins = true;
    this.allowed += REQUESTS_FOR_PLUGINS;
  }

  /** The plugins are done. */
  resume(): void {
    this.touch();
    this.mayPoll = false;
  }

  idleFor(): number {
    return this.clock.waiting > 0 ? 0 : performance.now() - this.lastAnswer;
  }

  private async answer(paused: Paused): Promise<void> {
    const { resourceType } = paused;
    if (resourceType === 'Document') return this.navigate(paused);
    const request = { ...toFetchRequest(paused.request, this.page.url), archivesBody: !this.hasMetPlugins };
    const shareable = SHARED_TYPES.has(resourceType) && request.method === 'GET' && !this.failedFiles.has(request.url);
    const isData = DATA_TYPES.has(resourceType) && !SKIPPED_DATA.test(request.headers.accept ?? '');
    if (!(shareable || isData) || !/^https?:/.test(request.url) || this.movedTo) return this.refuse(paused);
    this.isSpent ||= this.sent >= this.allowed;
    if (this.sent >= this.allowed) return this.refuse(paused);
    // A poll is left unanswered rather than refused, or the page would show an error in place of its content.
    if (isData && !this.mayPoll && this.isPolling(request)) return;
    try {
      const response = await this.clock.waitFor(shareable ? this.shared.get(request, this.send) : this.send(request));
      this.noteLoss(request, lossIn(response, request));
      // A script would take half a body for the whole.
      if (!response.truncated) return await this.fulfil(paused, response);
    } catch (error) {
      if (error instanceof FetchError && !request.anonymous) this.noteLoss(request, `failed (${error.message})`);
    }
    if (shareable) this.failedFiles.add(request.url);
    await this.refuse(paused);
  }

  private noteLoss({ url }: FetchRequest, loss: string | null): void {
    if (loss === null) this.losses.delete(url);
    else this.losses.set(url, loss);
  }

  private readonly send: Fetch = (request) => {
    this.sent++;
    return this.fetch(request).finally(() => {
      this.lastAnswer = performance.now();
    });
  };

  /** Frames are refused: what they show is no part of this page's DOM, and the crawl follows them as links. */
  private navigate(paused: Paused): Promise<void> {
    const { url, urlFragment = '', method } = paused.request;
    if (this.mainFrame === undefined) {
      this.mainFrame = paused.frameId;
      const { headers, body } = this.page;
      const type = /xhtml/i.test(headers['content-type'] ?? '') ? 'application/xhtml+xml' : 'text/html';
      const label = `${type}; charset=${detectEncoding(body, headers['content-type'])}`;
      return this.fulfil(paused, { status: 200, headers: { ...headers, 'content-type': label }, body });
    }
    const leaves = paused.frameId === this.mainFrame && method === 'GET' && url !== withoutRoute(this.page.url) && /^https?:/.test(url);
    if (leaves && this.isHandled) this.ledTo.add(url + urlFragment);
    else if (leaves) this.movedTo ??= url + routeIn(urlFragment);
    return this.refuse(paused);
  }

  private isPolling({ url, method, body }: FetchRequest): boolean {
    const count = (key: string): number => {
      this.asked.set(key, (this.asked.get(key) ?? 0) + 1);
      return this.asked.get(key) ?? 0;
    };
    return count(`${method} ${url.split('?', 1)[0]}`) > MAX_PER_PATH || count(`${method} ${url} ${body ?? ''}`) > MAX_REPEATS;
  }

  private async fulfil({ requestId, networkId = '' }: Paused, { status, headers, body }: Omit<FetchResponse, 'elapsed'>): Promise<void> {
    this.lastAnswer = performance.now();
    if (this.open.has(networkId)) this.open.set(networkId, true);
    const responseHeaders = Object.entries(headers)
      .filter(([name, value]) => !WITHHELD_HEADER.test(name) && !/[\0\r\n]/.test(value))
      .map(([name, value]) => ({ name, value }));
    // Chromium refuses a status that it has no phrase for, unless it is given one.
    const head = { responseCode: status, responsePhrase: 'OK', responseHeaders };
    await this.session.send('Fetch.fulfillRequest', { requestId, ...head, body: body.toString('base64') });
  }

  /** `Aborted` is the one reason for which a failed navigation leaves the page in place. */
  private async refuse({ requestId }: Paused): Promise<void> {
    await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }
}
