// A clock, a disk and a web that exist only in memory, and a way to kill whatever uses them.
import { FetchError } from '../../src/net/errors.ts';
import { words } from '../support/web.ts';

export class FakeClock {
  time = 1_000_000;
  timers = [];
  now = () => this.time;

  at = (time, callback) => {
    const timer = { time: Math.max(time, this.time), callback };
    this.timers.splice(this.timers.findLastIndex((other) => other.time <= timer.time) + 1, 0, timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  };

  /** Runs timers in order, letting all promises settle between them, until `done`. */
  async run(done) {
    for (let steps = 0; steps < 200_000; steps++) {
      await new Promise(setImmediate);
      if (done()) return;
      const timer = this.timers.shift();
      if (!timer) throw new Error('the crawl hangs');
      this.time = timer.time;
      timer.callback();
    }
    throw new Error('the crawl never ends');
  }
}

/** `step` is awaited before and in the middle of each write, and never returns if the process dies there. */
export function memoryVolume(files, step) {
  const bytesOf = (name) => files.get(name) ?? Buffer.alloc(0);
  const change =
    (edit) =>
    async (...args) => {
      await step();
      edit(...args);
    };
  return {
    location: 'memory',
    appendable: true,
    commitEvery: { ms: 80, bytes: 1e6 },
    list: async (prefix) => [...files].filter(([name]) => name.startsWith(prefix)).map(([name, { length }]) => ({ name, length })),
    read: async ({ file, offset, length }) => files.get(file)?.subarray(offset, offset + length) ?? null,
    async write(name, offset, pieces) {
      if (offset !== bytesOf(name).length) throw new Error(`a write at ${offset} into ${name} of ${bytesOf(name).length} bytes`);
      const whole = Buffer.concat([bytesOf(name), ...pieces]);
      await step();
      files.set(name, whole.subarray(0, (offset + whole.length) >> 1));
      await step();
      files.set(name, whole);
    },
    truncate: change(({ name, length }) => files.set(name, bytesOf(name).subarray(0, length))),
    remove: change((name) => files.delete(name)),
    dropUnfinished: async () => {},
    close: async () => {},
  };
}

/** A few hosts on fewer addresses, with links, redirects, robots.txt rules and passing faults. */
export function inventWeb(random, mostPages = 6) {
  const hosts = Array.from({ length: 1 + random.below(3) }, (_, i) => ({
    name: `h${i}.test`,
    address: `93.184.0.${random.below(2)}`,
    crawlDelay: random.pick([0, 0, 0, 300]),
  }));
  const urls = hosts.flatMap(({ name }) => Array.from({ length: 2 + random.below(mostPages - 1) }, (_, n) => `http://${name}/${n || ''}`));
  const pages = new Map(
    urls.map((url, i) => {
      const later = urls.slice(i + 1);
      const redirect = i > 0 && later.length > 0 && random() < 0.15 ? random.pick(later) : null;
      const links = [...(random() < 0.9 ? later.slice(0, 1) : []), random.pick(urls), random.pick(urls), new URL('/secret', url).href];
      return [url, { redirect, links, faults: random() < 0.15 ? [random.pick(['503', 'reset', 'retry-after'])] : [] }];
    }),
  );
  return { hosts, pages, seed: urls[0], isDown: () => false };
}

/** The fewest links from the seed to each page that can be reached. */
export function depthsIn({ pages, seed }, maxDepth) {
  const depths = new Map();
  const reach = (url, depth) => {
    if (!pages.has(url) || depth > maxDepth || depths.get(url) <= depth) return;
    depths.set(url, depth);
    const { redirect, links } = pages.get(url);
    for (const to of redirect ? [redirect] : links) reach(to, redirect ? depth : depth + 1);
  };
  reach(seed, 0);
  return depths;
}

/** While the web `isDown`, no name resolves, no connection is made, and the requests in flight are lost. */
export function fakeNetwork({ hosts, pages, isDown, deniesNames = () => false }, clock, random, log) {
  const hostOf = (name) => hosts.find((host) => host.name === name);
  function answer(url, host) {
    const page = pages.get(url);
    if (url.endsWith('/robots.txt')) return [200, {}, `User-agent: *\nDisallow: /secret\nCrawl-delay: ${host.crawlDelay / 1000}`];
    if (!page) return [404, {}, ''];
    const fault = page.faults.pop();
    if (fault) return fault === 'reset' ? null : [503, fault === '503' ? {} : { 'retry-after': '7' }, ''];
    if (page.redirect) return [302, { location: page.redirect }, ''];
    return [
      200,
      { 'content-type': 'text/html' },
      `<title>${url}</title><p>${words(url, 20)}</p>${page.links.map((to) => `<a href="${to}">x</a>`).join('')}`,
    ];
  }
  return {
    async resolve(name) {
      if (isDown()) throw new FetchError('dns', `no name server answered for ${name}`);
      if (deniesNames() || !hostOf(name)) throw new FetchError('dns', `${name} has no address in DNS`, { retryable: false });
      return { addresses: [hostOf(name).address], expires: clock.now() + 2000 };
    },
    proxied: () => false,
    resolvesAfresh: async (name) => !isDown() && !deniesNames() && hostOf(name) !== undefined,
    connects: async () => !isDown(),
    send: ({ url, address }) =>
      new Promise((resolve, reject) => {
        if (isDown()) return reject(new FetchError('unreachable', 'the network is unreachable'));
        const host = hostOf(new URL(url).hostname);
        const request = { url, address, host, began: clock.now(), ended: null, status: null };
        log.push(request);
        clock.at(clock.now() + 1 + random.below(150), () => {
          request.ended = clock.now();
          const reply = !isDown() && answer(url, host);
          if (!reply) return reject(new FetchError('reset', 'the connection was closed', { connected: true }));
          const [status, headers, text] = reply;
          const body = Buffer.from(text);
          Object.assign(request, { status, headers });
          const head = `HTTP/1.1 ${status} X\r\n${Object.entries(headers)
            .map(([name, value]) => `${name}: ${value}\r\n`)
            .join('')}\r\n`;
          const times = { startedAt: request.began, elapsed: request.ended - request.began };
          resolve({ url, address, ...times, status, headers, request: 'GET / HTTP/1.1\r\n\r\n', head, wire: body, body, truncated: null });
        });
      }),
  };
}
