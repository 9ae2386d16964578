// Taking URLs off the frontier, and putting them back, from outside the loop.
import type { Store } from '../../store/store.ts';
import { compilePattern, withScheme } from '../../url/pattern.ts';
import { Removals } from '../policy/removals.ts';

export async function loadRemovals(store: Store): Promise<Removals> {
  const removals = new Removals();
  for await (const { rules } of store.rulesAfter(0)) {
    for (const rule of rules) if ('remove' in rule || 'unremove' in rule || 'restore' in rule) removals.absorb(rule);
  }
  return removals;
}

/** Stores the rule, then takes what waits off the queue. Returns how many URLs that was. */
export async function removePattern(store: Store, typed: string): Promise<number> {
  const pattern = withScheme(typed);
  const matches = compilePattern(pattern);
  await store.apply({ rules: [{ remove: pattern }] }, Date.now());
  return store.rework({ task: 'remove', pattern, matches }, Date.now());
}

/** Lifts the rule, and queues again what no other rule keeps out. */
export async function undoRemoval(store: Store, pattern: string): Promise<void> {
  await store.apply({ rules: [{ unremove: pattern }] }, Date.now());
  await store.rework((await loadRemovals(store)).requeueing(), Date.now());
}
