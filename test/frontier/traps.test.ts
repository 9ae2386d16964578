import { describe, expect, it } from 'vitest';
import { ContentMemory } from '../../src/crawl/fingerprint/memory.ts';
import { lineageOf } from '../../src/crawl/policy/traps/families.ts';
import { HostYield } from '../../src/crawl/policy/traps/host-yield.ts';
import { shapeRefusal } from '../../src/crawl/policy/traps/shape.ts';
import { words } from '../support/web.ts';
import { paragraphs, range, scan, templated } from './pages.ts';
import { REAL_SITES, TRAPS } from './sites.ts';

const NOW = Date.parse('2026-06-01');

/** Crawls one host breadth first, with no sockets, and returns the keys fetched. The judge is restarted from its saved form now and then. */
function crawl(starts, serve) {
  const memory = new ContentMemory();
  let [host, saved] = [new HostYield(null, NOW), null];
  const seen = new Set(starts);
  const queue = starts.map((key) => ({ url: `http://a.test${key}`, key }));
  const fetched = [];
  const demoted = [];
  while (queue.length + demoted.length > 0) {
    const { url, key } = queue.shift() ?? demoted.shift();
    if (host.judge(key).action === 'cut') continue;
    if (fetched.push(key) >= 3000) break;
    const facts = scan(serve(new URL(url)), url);
    const unseen = facts.links.filter((link) => !seen.has(link.key) && seen.add(link.key));
    const followed = unseen.filter((link) => shapeRefusal(link.key) === null && host.judge(link.key).action !== 'cut');
    host.record(key, { ...memory.read('http://a.test', facts), ledToUnseen: followed.length > 0, leadsTo: unseen.map((link) => link.key) });
    for (const link of followed) (host.judge(link.key).action === 'follow' ? queue : demoted).push(link);
    saved = host.save() ?? saved;
    if (fetched.length % 250 === 0) host = new HostYield(saved, NOW);
  }
  expect(saved?.length ?? 0).toBeLessThan(3000);
  return fetched;
}

describe('HostYield', () => {
  it.each(Object.entries(TRAPS))('ends %s', (_, [start, serve]) => {
    expect(crawl([start], serve).length).toBeLessThan(450);
  });

  it.each(Object.entries(REAL_SITES))('finishes %s', (_, [start, serve, size]) => {
    expect(crawl([start], serve)).toHaveLength(size);
  });

  it('cuts a trap and not the real pages behind the same script', () => {
    const fetched = crawl(['/index.php?do=post&id=1', '/index.php?do=diff&id=1'], ({ searchParams }) => {
      const [action, id] = [searchParams.get('do'), Number(searchParams.get('id'))];
      if (action === 'diff') return templated('No difference', '', [`?do=diff&id=${2 * id}`, `?do=diff&id=${2 * id + 1}`]);
      return templated(`Post ${id}`, id % 3 ? paragraphs(id, 1) : '', id < 300 ? [`?do=post&id=${id + 1}`] : []);
    });
    expect(fetched.filter((key) => key.includes('post'))).toHaveLength(300);
    expect(fetched.length).toBeLessThan(420);
  });

  it('cuts endless views of days of figures that it has had', () => {
    const [start, serve] = REAL_SITES['the weather of each day, in figures alone'];
    const fetched = crawl([start], (url) => {
      const view = Number(url.searchParams.get('view'));
      const isLast = url.pathname.endsWith('2025-12-01');
      return serve(url).replace(/href="([^"]+)"/, `href="${isLast ? start : '$1'}?view=${view + Number(isLast)}"`);
    });
    expect(fetched.length).toBeLessThan(450);
  });

  it('cuts untried mixtures of stale filters, but gives a new parameter its trial', () => {
    const host = new HostYield(null, NOW);
    const filters = ['brand', 'color', 'size'];
    for (let n = 0; n < 150; n++) host.record(`/shop?${filters[n % 3]}=${n}`, { fresh: false, ledToUnseen: true });
    expect(host.judge('/shop?color=1&size=2').action).toBe('cut');
    expect(['/shop?page=2', '/shop?color=1&page=2'].map((key) => host.judge(key).action)).not.toContain('cut');
  });

  it('fetches the files of a wide index after a cut, and is revived by them', () => {
    const host = new HostYield(null, NOW);
    const files = range(400).map((n) => `/simple/${words(n, 1)}/1.zip`);
    host.record('/simple/', { fresh: true, ledToUnseen: true });
    // Fresh pages elsewhere in the section keep its score down, so that only its strays reach the limit.
    for (const n of range(100)) host.record(`/simple/news?id=${n}`, { fresh: true, ledToUnseen: true });
    for (const file of files.slice(0, 220)) host.record(file.slice(0, -5), { fresh: false, ledToUnseen: true, leadsTo: [file] });
    expect(host.judge(files[399].slice(0, -5)).action).toBe('cut');
    for (const file of files.slice(0, 220)) if (host.judge(file).action !== 'cut') host.recordDocument(file);
    expect([host.isRevived, host.judge(files[399].slice(0, -5)).action]).toEqual([true, 'follow']);
  });

  it('demotes before it cuts, names the family, and saves only what has changed', () => {
    const host = new HostYield(null, NOW);
    host.record('/about', { fresh: true, ledToUnseen: true });
    expect(host.save()).toBeNull();
    const actions = new Set();
    for (let n = 0; n < 100; n++) {
      host.record(`/forum?visit=${n}`, { fresh: false, ledToUnseen: true });
      actions.add(host.judge('/forum?visit=777').action);
    }
    expect([...actions]).toEqual(['follow', 'demote', 'cut']);
    const restored = new HostYield(host.save(), NOW);
    expect(host.save()).toBeNull();
    expect(restored.judge('/forum?visit=778')).toEqual({ action: 'cut', family: '/forum?visit' });
    expect(restored.judge('/forum?topic=1').action).toBe('follow');
  });
});

describe('shapeRefusal', () => {
  it.each([
    ['/docs/img/img/img/img/', 'repeating "img/"'],
    ['/a/b/en/a/b/en/a/b/en/a/b/en/page', 'repeating "a/b/en/"'],
    ['/x/p/x/q/x/r/x/s/x/t/x/u', 'repeating "x/"'],
    ['/1'.repeat(33), 'deep'],
    [`/list?${'sort=up&'.repeat(6)}`, 'repeating "sort=up"'],
    ['/login?next=%252525252F', 'escaped'],
  ])('refuses %s', (key, reason) => expect(shapeRefusal(key)).toContain(reason));

  it('refuses a very long URL', () => expect(shapeRefusal(`/${'x'.repeat(2048)}`)).toContain('longer than'));

  it.each(['/', '/maven/org/junit/junit/junit/4.13/', '/tiles/0/0/0/0/0/0.png', '/cache/f/f/f/f/file', '/?a=1&b=1&c=1&d=1&e=1&f=1&g=1'])(
    'allows %s',
    (key) => expect(shapeRefusal(key)).toBeNull(),
  );
});

it.each([
  ['/vote?candidate=2345', 'item'],
  ['/events?startdate=2345-01-01', 'future'],
])('takes %s for a URL of the kind "%s"', (key, subject) => expect(lineageOf(key, 2026).subject).toBe(subject));
