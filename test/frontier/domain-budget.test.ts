import { expect, it } from 'vitest';
import { DomainBudget } from '../../src/crawl/policy/traps/domain-budget.ts';

/** Follows links between hosts from `https://seed.org`, and returns how many hosts were visited. */
function explore(budget, linksOf, isFresh) {
  const queue = ['https://seed.org'];
  const seen = new Set(queue);
  let visited = 0;
  for (const origin of queue) {
    if (budget.admit(origin) !== null) continue;
    if (++visited > 50_000) break;
    budget.record(origin, { fresh: isFresh(origin) });
    for (const to of linksOf(origin)) {
      budget.noteLink(origin, to);
      if (!seen.has(to) && budget.admit(to) === null) queue.push(to);
      seen.add(to);
    }
  }
  return visited;
}

function endless(...domains) {
  let serial = 0;
  return () => [0, 1, 2].map(() => `https://n${++serial}.${domains[serial % domains.length]}`);
}

it('ends endless subdomains that repeat each other', () => {
  const budget = new DomainBudget();
  expect(explore(budget, endless('farm.com'), () => false)).toBeLessThan(140);
  expect(budget.admit('https://more.farm.com')).toMatch(/subdomains of farm.com have stopped/);
  expect(budget.admit('https://www.farm.com')).toBeNull();
  expect(budget.admit('https://more.other.com')).toBeNull();
});

it('ends farms of generated text, also where two vouch for each other', () => {
  expect(explore(new DomainBudget(), endless('farm.com'), () => true)).toBeLessThan(3100);
  expect(explore(new DomainBudget(), endless('farm.com', 'ranch.co.uk'), () => true)).toBeLessThan(8200);
});

it('gives more to a domain that many others link to', () => {
  const budget = new DomainBudget();
  for (let n = 0; n < 3; n++) budget.noteLink(`https://fan${n}.org`, 'https://www.blogs.com');
  expect(explore(budget, endless('blogs.com'), () => true)).toBeGreaterThan(6000);
});

it('visits every subdomain that a hub lists, however little they say', () => {
  const blogs = Array.from({ length: 6000 }, (_, n) => `https://user${n}.blogs.com`);
  const links = { 'https://seed.org': ['https://www.blogs.com'], 'https://www.blogs.com': blogs };
  expect(
    explore(
      new DomainBudget(),
      (origin) => links[origin] ?? ['https://www.blogs.com'],
      () => false,
    ),
  ).toBe(6002);
});

it('visits thousands of real subdomains that only link to each other, though half are empty', () => {
  const number = (origin) => Number(/\d+/.exec(origin)?.[0] ?? 0);
  const friends = (origin) => [1, 2].map((n) => `https://user${(2 * number(origin) + n) % 2500}.blogs.com`);
  expect(explore(new DomainBudget(), friends, (origin) => number(origin) % 2 === 0)).toBe(2501);
});

it('counts linking domains for importance, up to a cap, and not a domain itself', () => {
  const budget = new DomainBudget();
  for (let n = 0; n < 100; n++) {
    budget.noteLink(`https://n${n}.vain.com`, 'https://vain.com');
    budget.noteLink(`https://n${n}.one.com`, 'https://known.com');
    budget.noteLink(`https://fan${n}.org`, 'https://famous.com');
  }
  expect(['vain', 'known', 'famous'].map((name) => budget.importance(`https://${name}.com`).toFixed(1))).toEqual(['0.0', '0.2', '1.0']);
});

it('carries on from what it saved', () => {
  const [first, second] = [new DomainBudget(), new DomainBudget()];
  explore(first, endless('farm.com'), () => false);
  second.load(first.takeChanges());
  expect(first.takeChanges()).toEqual([]);
  expect(second.admit('https://more.farm.com')).not.toBeNull();
  expect(second.importance('https://farm.com')).toBe(first.importance('https://farm.com'));
});

it('does not charge again, after a restart, for the hosts that were waiting', () => {
  const [first, second] = [new DomainBudget(), new DomainBudget()];
  explore(first, endless('blogs.com'), () => true);
  second.load(first.takeChanges());
  expect(second.admit('https://n2000.blogs.com')).toBeNull();
  second.noteLink('https://n2000.blogs.com', 'https://new.blogs.com');
  expect(second.admit('https://new.blogs.com')).toMatch(/more subdomains than/);
});
