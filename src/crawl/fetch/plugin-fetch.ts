import type { Clock } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import { MASK } from '../../net/head.ts';
import { callPlugin, type LoopPlugin, PluginError, type PluginRequest, type PluginResponse } from '../policy/plugins.ts';

const REQUEST_KEYS = ['url', 'method', 'headers', 'body'];

/** The request to archive where a plugin has answered by itself. */
function unsent({ url, method = 'GET', headers, body, archivesBody }: HttpRequest): string {
  const { host, pathname, search } = new URL(url);
  const start = `${method} ${pathname}${search} HTTP/1.1\r\nHost: ${host}\r\n`;
  if (!body) return `${start}\r\n`;
  const type = headers?.['content-type'] ? `Content-Type: ${headers['content-type']}\r\n` : '';
  const archived = archivesBody ? body.toString('latin1') : MASK;
  return `${start}${type}Content-Length: ${archived.length}\r\n\r\n${archived}`;
}

/** Refuses what would otherwise be left out of the request without a word. */
function checkChanged(asked: PluginRequest, { body }: HttpRequest): void {
  if (typeof asked?.url !== 'string') throw new PluginError('next() takes a request: { ...request, headers }');
  const unknown = Object.entries(asked).find(([key, value]) => value !== undefined && !REQUEST_KEYS.includes(key));
  if (unknown) throw new PluginError(`next() takes url, method and headers, and no "${unknown[0]}"`);
  const keepsBody = asked.body == null || (asked.body instanceof Uint8Array && body?.equals(asked.body));
  if (!keepsBody) throw new PluginError('next() cannot give a request another body: queue it with page.follow(url, { method, body })');
  const isTable = asked.headers == null || [Object.prototype, null].includes(Object.getPrototypeOf(asked.headers));
  if (!isTable) throw new PluginError('next() takes headers as a plain object');
}

/** The exchange to archive for a response that a plugin made or changed. */
function madeUp(response: PluginResponse, request: HttpRequest, real: Exchange | undefined, now: number): Exchange {
  const { status, headers = {}, body = '' } = response ?? {};
  if (!Number.isInteger(status) || status < 200 || status > 999) throw new PluginError('fetch() must return { status, headers, body }');
  const bytes = Buffer.from(body).subarray(0, request.maxSize);
  const fields = Object.entries(headers)
    .map(([name, value]) => [name.toLowerCase(), String(value)].map((part) => part.replace(/[\r\n]/g, ' ')))
    .filter(([name]) => !['content-length', 'transfer-encoding', 'set-cookie'].includes(name))
    .concat([['content-length', String(bytes.length)]]);
  return {
    url: request.url,
    address: real?.address ?? null,
    startedAt: real?.startedAt ?? now,
    elapsed: real?.elapsed ?? 0,
    status,
    headers: Object.fromEntries(fields),
    request: real?.request ?? unsent(request),
    head: `HTTP/1.1 ${status} \r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`,
    wire: bytes,
    body: bytes,
    truncated: bytes.length < Buffer.byteLength(body) ? 'length' : (real?.truncated ?? null),
    madeHeadway: real?.madeHeadway,
  };
}

/** A body that is in a file is read only if a plugin looks at it. */
class ShownResponse {
  readonly response: PluginResponse;
  private body: PluginResponse['body'] | undefined;
  private original: Buffer | undefined;

  constructor(readonly real: Exchange) {
    const read = (): PluginResponse['body'] => {
      this.original ??= real.file?.readWhole() ?? real.body;
      return this.body ?? this.original;
    };
    const write = (body: PluginResponse['body']): void => {
      this.body = body ?? '';
    };
    const shown = { status: real.status, headers: { ...real.headers }, body: real.body };
    this.response = Object.defineProperty(shown, 'body', { get: read, set: write, enumerable: true, configurable: true });
  }

  isUnchangedIn(answer: PluginResponse): boolean {
    const { real } = this;
    if (answer?.status !== real.status || JSON.stringify(answer.headers) !== JSON.stringify(real.headers)) return false;
    return (answer === this.response && this.body === undefined) || (answer.body !== undefined && answer.body === this.original);
  }
}

/** Puts the plugins' `fetch` hooks around `send`, the first plugin outermost. */
export function wrapFetch(
  plugins: LoopPlugin[],
  send: (request: HttpRequest) => Promise<Exchange>,
  { clock, timeout }: { clock: Clock; timeout: number },
): (request: HttpRequest) => Promise<Exchange> {
  const hooks = plugins.filter((plugin) => plugin.fetch);
  if (hooks.length === 0) return send;
  return async (request) => {
    let shown: ShownResponse | undefined;
    /** The responses whose files nobody else will release. */
    const unused = new Set<Exchange>();
    let answeredAt = 0;
    let awaited = 0;
    let failure: unknown;
    let open = true;
    const through = async (index: number, asked: PluginRequest): Promise<PluginResponse> => {
      const answer = hooks[index]?.fetch?.(asked, (changed = asked) => through(index + 1, changed));
      if (index < hooks.length) return answer as Promise<PluginResponse>;
      checkChanged(asked, request);
      const url = new URL(asked.url);
      if (!open || url.origin !== new URL(request.url).origin)
        throw new PluginError('next() must be called in time, and for the same origin');
      awaited++;
      const real = await send({ ...request, url: url.href, method: asked.method ?? request.method, headers: asked.headers })
        .catch((error) => {
          failure = error;
          throw error;
        })
        .finally(() => {
          awaited--;
          answeredAt = clock.now();
        });
      unused.add(real);
      shown = new ShownResponse(real);
      return shown.response;
    };
    try {
      const body = request.body && { body: Buffer.from(request.body) };
      const first = { url: request.url, method: request.method ?? 'GET', headers: { ...request.headers }, ...body };
      // The request has a deadline of its own, which must come first, and which a download may push far out.
      const excusedUntil = (): number => (awaited > 0 ? clock.now() : answeredAt) + timeout;
      const response = await callPlugin(clock, 2 * timeout, () => through(0, first), excusedUntil);
      if (!shown?.isUnchangedIn(response)) return madeUp(response, request, shown?.real, clock.now());
      unused.delete(shown.real);
      return { ...shown.real, url: request.url };
    } catch (error) {
      throw error === failure ? error : new PluginError(messageOf(error));
    } finally {
      open = false;
      for (const { file } of unused) file?.release();
    }
  };
}
