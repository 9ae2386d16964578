import type { Command } from 'commander';
import { UsageError } from '../../base/errors.ts';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printJson, tell } from '../output.ts';

/** A host that is typed with no scheme stands for both. */
async function originsOf(typed: string): Promise<string[]> {
  const { origin, host } = new URL((await import('../../corpus/seed-list.ts')).parseSeed(typed).url);
  return typed.includes('://') ? [origin] : [`http://${host}`, `https://${host}`];
}

function setPaused(typed: string[], flags: CommonFlags, paused: boolean): Promise<void> {
  return withCorpus(flags, async ({ store }) => {
    const hosts = typed.length > 0 ? typed : await (await import('../../store/hosts.ts')).pausedOrigins(store.database);
    if (hosts.length === 0) tell('No host is paused.');
    for (const host of hosts) {
      const changed: string[] = [];
      for (const origin of await originsOf(host)) if (await store.pauseHost(origin, paused)) changed.push(origin);
      if (changed.length === 0) throw new UsageError(`The crawl has no host ${host}.`);
      for (const origin of changed) {
        if (flags.json) await printJson({ origin, paused });
        else tell(`${origin} is ${paused ? 'paused' : 'no longer paused'}.`);
      }
    }
  });
}

export function registerPause(program: Command): void {
  addCommand(program, 'pause <host...>', 'hold back the requests to a host', ['pause example.org']).action(
    (hosts: string[], flags: CommonFlags) => setPaused(hosts, flags, true),
  );
  addCommand(program, 'unpause [host...]', 'let a paused host go on, or all of them', ['unpause', 'unpause example.org']).action(
    (hosts: string[], flags: CommonFlags) => setPaused(hosts, flags, false),
  );
}
