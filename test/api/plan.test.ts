import { expect, it } from 'vitest';
import { connectionsFor } from '../../src/api/plan.ts';
import { draglineRows } from '../support/command.ts';

/** Erlang C, straight from its definition. */
function chanceOfWaiting(load, connections) {
  let [term, sum] = [1, 0];
  for (let k = 1; k <= connections; k++) [sum, term] = [sum + term, (term * load) / k];
  const last = (term * connections) / (connections - load);
  return last / (sum + last);
}

it.each([0.2, 10, 193, 600])('finds the fewest connections for a load of %d', (load) => {
  const connections = connectionsFor(load);
  expect(chanceOfWaiting(load, connections)).toBeLessThanOrEqual(0.01);
  expect(chanceOfWaiting(load, connections - 1)).toBeGreaterThan(0.01);
});

it('sizes a billion pages in a month', async () => {
  const [plan] = await draglineRows('plan', '--pages', '1e9', '--within', '30d', '--json');
  expect(plan).toMatchObject({ pagesPerSecond: 386, addresses: 772, addressesWithLatency: 965 });
});
