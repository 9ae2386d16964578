import { expect, it } from 'vitest';
import { assignPartitions, LOAD_BOUND } from '../../src/cluster/ring.ts';
import { PARTITIONS } from '../../src/store/rows.ts';
import { seeded } from '../support/random.ts';

const nodesUpTo = (count) => Array.from({ length: count }, (_, node) => node);
const nobody = new Array(PARTITIONS).fill(null);

function loadsOf(addresses) {
  const [random, loads] = [seeded(addresses), new Array(PARTITIONS).fill(0)];
  for (let i = 0; i < addresses; i++) loads[random.below(PARTITIONS)]++;
  return loads;
}

function sharesOf(owners, loads, count) {
  const carried = nodesUpTo(count).map((node) => loads.reduce((sum, load, part) => sum + (owners[part] === node ? load : 0), 0));
  return carried.map((load) => (load * count) / carried.reduce((sum, one) => sum + one));
}

const busiest = (...shared) => Math.max(...sharesOf(...shared));

it.each([400, 50_000])('moves about 1/n of the partitions of %i addresses on a join or a leave, within the bound', (addresses) => {
  const loads = loadsOf(addresses);
  let owners = assignPartitions(nobody, [0], loads);
  for (let count = 2; count <= 8; count++) {
    const next = assignPartitions(owners, nodesUpTo(count), loads);
    const moved = next.filter((node, part) => node !== owners[part]);
    expect(moved.length).toBeLessThan((1.35 * PARTITIONS) / count);
    expect(moved.filter((node) => node !== count - 1).length).toBeLessThan(PARTITIONS / 50);
    expect(busiest(next, loads, count)).toBeLessThan(LOAD_BOUND + 0.03);
    expect(assignPartitions(next, nodesUpTo(count), loads)).toEqual(next);
    owners = next;
  }
  const after = assignPartitions(owners, nodesUpTo(7), loads);
  expect(after.filter((node, part) => node !== owners[part] && owners[part] !== 7)).toEqual([]);
  expect(busiest(after, loads, 7)).toBeLessThan(LOAD_BOUND + 0.03);
});

it('tops up a node that is far below the mean, though none is above the bound', () => {
  const loads = nobody.map((_, part) => (part < 300 ? 1 : 0));
  const owners = nobody.map((_, part) => (part >= 300 ? part % 3 : part < 84 ? 0 : 1 + (part % 2)));
  expect(Math.min(...sharesOf(assignPartitions(owners, [0, 1, 2], loads), loads, 3))).toBeGreaterThanOrEqual(0.9);
});

it.each([3, 6, 30, 150])('shares as few as %i addresses evenly when two nodes join a third', (addresses) => {
  const loads = loadsOf(addresses);
  const owners = assignPartitions(assignPartitions(nobody, [0], loads), [0, 1, 2], loads);
  expect(Math.min(...sharesOf(owners, loads, 3))).toBeGreaterThanOrEqual(0.9);
});

it('leaves a lone address where it is', () => {
  const loads = loadsOf(1);
  const owners = assignPartitions(nobody, [0, 1, 2], loads);
  expect(assignPartitions(owners, [0, 1, 2], loads)).toEqual(owners);
});
