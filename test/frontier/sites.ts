// Traps, and real sites that look like them. Each is a function from a URL to a page, and starts at its first path.
import { createHash } from 'node:crypto';
import { words } from '../support/web.ts';
import { paragraphs, range, templated } from './pages.ts';

const DAY = 86_400_000;
const LOCALES = ['en', 'de', 'fr', 'es', 'pt-BR', 'ja', 'zh-CN', 'ru'];
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
const spoken = (time) => new Date(time).toUTCString().slice(0, 16);
const numberIn = (url) => Number(/(\d+)\D*$/.exec(url.pathname + url.search)?.[1] ?? 0);
const token = (url, n) => words(`${n} ${url.href}`, 1);
const upTo = (last, numbers, href) => numbers.filter((n) => n >= 1 && n <= last).map(href);
const readings = (day) =>
  `<table>${range(24)
    .map((hour) => `<tr><td>${hour}:00<td>${createHash('md5').update(`${day} ${hour}`).digest()[0] / 10} °C`)
    .join('')}</table>`;

export const TRAPS = {
  'a calendar of days that writes out its dates': [
    '/events?date=2026-03-01',
    (url) => {
      const day = Date.parse(url.searchParams.get('date'));
      const links = [-7, -1, 1, 7].map((by) => [`?date=${isoDay(day + by * DAY)}`, spoken(day + by * DAY)]);
      return templated(`Events on ${spoken(day)}`, `<p>There is nothing planned for ${spoken(day)}, so please try another day.</p>`, links);
    },
  ],
  'a calendar of months in the path, with every date in its grid': [
    '/whats-on/2026/3/',
    (url) => {
      const [year, month] = url.pathname.match(/\d+/g).map(Number);
      const grid = range(28).map((day) => `<td>${spoken(Date.UTC(year, month - 1, day + 1))}`);
      const href = (by) =>
        `/whats-on/${isoDay(Date.UTC(year, month - 1 + by))
          .slice(0, 7)
          .replace(/-0?/, '/')}/`;
      return templated(`${month}/${year}`, `<table><tr>${grid.join('')}</table>`, [href(-1), href(1)]);
    },
  ],
  'a calendar that prints the id of each request': [
    '/day/2026-03-01',
    (url) => {
      const day = Date.parse(url.pathname.slice(-10));
      const id = createHash('md5').update(url.href).digest('hex').replace(/.{8}/g, '$&-');
      const links = [-1, 1].map((by) => `/day/${isoDay(day + by * DAY)}`);
      return templated('Events', `<p>Request ${id} served in 0.${day % 9973} s by ${id.slice(9, 13)}</p>`, links);
    },
  ],
  'a calendar that shows the week from any day on': [
    '/week/2026-03-01',
    (url) => {
      const day = Date.parse(url.pathname.slice(-10));
      const headings = range(7).map((n) => `<th>${spoken(day + n * DAY)}`);
      const links = [-7, -1, 1, 7].map((by) => `/week/${isoDay(day + by * DAY)}`);
      return templated(`Week of ${spoken(day)}`, `<table><tr>${headings.join('')}</table>`, links);
    },
  ],
  'an almanac, long before there were records': [
    '/sky/1990-03-01',
    (url) => {
      const day = Date.parse(url.pathname.slice(-10));
      return templated(spoken(day), readings(day), [`/sky/${isoDay(day - DAY)}`]);
    },
  ],
  'facets with named values': [
    '/shop',
    (url) => {
      const links = ['color', 'size', 'brand', 'fit', 'cloth', 'season', 'sort'].flatMap((name) =>
        range(5).map((n) => `/shop?${new URLSearchParams({ ...Object.fromEntries(url.searchParams), [name]: words(name + n, 1) })}`),
      );
      return templated('Shop', `<p>${url.search.length} results</p>${paragraphs(`stock ${url.search.length % 5}`, 3, 20)}`, links);
    },
  ],
  'facets in the path': [
    '/browse/',
    (url) =>
      templated(
        'Browse',
        paragraphs('stock', 3),
        range(12)
          .map((n) => `${words(`facet ${n}`, 1)}/`)
          .filter((to) => !url.pathname.includes(to)),
      ),
  ],
  'session ids in the path': [
    '/s/a1/home',
    (url) =>
      templated(
        'Members',
        `${paragraphs(url.pathname.split('/')[3], 2)}<p>Session ${token(url, 0)}</p>`,
        ['home', 'help', 'news'].map((page) => `/s/${token(url, 1)}7/${page}`),
      ),
  ],
  'any path, echoed': [
    '/find/start',
    (url) =>
      templated(
        `About ${url.pathname}`,
        `<p>We have nothing on ${url.pathname} yet.</p>`,
        range(3).map((n) => `/find/${token(url, n)}`),
      ),
  ],
  'any path, in any folder': [
    '/a/start',
    (url) =>
      templated(
        'Welcome',
        '',
        range(3).map((n) => `/${token(url, n)}/${token(url, -n)}`),
      ),
  ],
  'a path that grows': [
    '/grow/',
    (url) =>
      templated(
        'Index',
        `<p>Index of ${url.pathname}</p>`,
        range(2).map((n) => `${token(url, n)}/`),
      ),
  ],
  'pages past the end of a list': [
    '/list?page=1',
    (url) =>
      templated(`Page ${numberIn(url)}`, numberIn(url) < 20 ? paragraphs(url.href, 2) : '<p>No results</p>', [
        `?page=${numberIn(url) + 1}`,
      ]),
  ],
  'a login page that wraps its own address': [
    '/login',
    (url) =>
      templated(
        'Log in',
        '',
        ['login', 'join'].map((page) => `/${page}?next=${encodeURIComponent(url.pathname + url.search)}`),
      ),
  ],
};

/** The third item is the number of pages. */
export const REAL_SITES = {
  'a catalogue with little text, linked item to item': [
    '/item/1',
    (url) => {
      const n = numberIn(url);
      return templated(
        `Bolt M${n}`,
        `<p>$${n % 50}.${n % 97}</p><p>SKU ${n * 7}</p><p>${n % 400} in stock</p>`,
        upTo(700, [n - 1, n + 1], (to) => `/item/${to}`),
      );
    },
    700,
  ],
  'a catalogue of bare names, with related items and a wordless list': [
    '/list?page=1',
    (url) => {
      const n = numberIn(url);
      const item = (to) => `/item/${to}`;
      if (url.pathname !== '/list')
        return templated(
          `Item ${n}`,
          '',
          [n * 7, n * 11, n * 13].map((to) => item(to % 750)),
        );
      return templated(`Catalogue, page ${n}`, '', [
        ...range(5).map((i) => item(5 * (n - 1) + i)),
        ...upTo(150, [n + 1], (to) => `?page=${to}`),
      ]);
    },
    900,
  ],
  'a directory whose members have only the name that its list shows': [
    '/members/1',
    (url) => {
      const n = numberIn(url);
      if (n === 0) return templated(url.pathname.slice(9), '');
      const members = range(3).map((i) => words(`member ${i} of ${n}`, 1));
      return templated('Members', '', [...members.map((name) => [name, name]), ...upTo(250, [n + 1], String)]);
    },
    1000,
  ],
  'a gallery': [
    '/photo?id=1',
    (url) =>
      templated(
        'Gallery',
        `<img src="/p/${numberIn(url)}.jpg">`,
        upTo(500, [numberIn(url) + 1], (to) => `?id=${to}`),
      ),
    500,
  ],
  'an index with no text of its own': [
    '/index/1',
    (url) => {
      const n = numberIn(url);
      if (url.pathname.startsWith('/doc/')) return templated(`Document ${n}`, paragraphs(url.href, 1));
      return templated('Index', '', [`/doc/${n}`, ...upTo(200, [n + 1], (to) => `/index/${to}`)]);
    },
    400,
  ],
  'a diary by date, beside its empty future': [
    '/diary/2026-01-01',
    (url) => {
      const day = Date.parse(url.pathname.slice(-10));
      const age = (Date.parse('2026-01-01') - day) / DAY;
      const links = [age < 499 ? day - DAY : day, age > -50 ? day + DAY : day].map((to) => `/diary/${isoDay(to)}`);
      return templated(spoken(day), age >= 0 ? paragraphs(url.href, 1, 15) : '', links);
    },
    550,
  ],
  'the weather of each day, in figures alone': [
    '/weather/2026-01-01',
    (url) => {
      const day = Date.parse(url.pathname.slice(-10));
      const older = day > Date.parse('2026-01-01') - 599 * DAY ? [`/weather/${isoDay(day - DAY)}`] : [];
      return templated(spoken(day), readings(day), older);
    },
    600,
  ],
  'a daily archive of headlines': [
    '/news/2020/01/01/',
    (url) => {
      if (url.pathname.startsWith('/story/')) return templated(`Story ${numberIn(url)}`, paragraphs(url.href, 1));
      const day = Date.parse(url.pathname.slice(6, 16).replaceAll('/', '-'));
      const older = day > Date.parse('2020-01-01') - 399 * DAY ? [`/news/${isoDay(day - DAY).replaceAll('-', '/')}/`] : [];
      return templated(spoken(day), '', [[`/story/${day / DAY}`, words(day, 6)], ...older]);
    },
    800,
  ],
  'untranslated copies of a manual, linked page to page': [
    '/manual/en/1.html',
    (url) => {
      const n = numberIn(url);
      const others = n === 150 ? LOCALES.map((locale) => `/manual/${locale}/1.html`) : [`${n + 1}.html`];
      return templated(`Chapter ${n}`, paragraphs(`chapter ${n}`, 1), others);
    },
    150 * LOCALES.length,
  ],
};
