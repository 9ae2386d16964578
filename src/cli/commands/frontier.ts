import type { Command } from 'commander';
import { plural } from '../../base/units.ts';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printJson, tell, warn } from '../output.ts';

export function registerAdd(program: Command): void {
  addCommand(program, 'add <url...>', 'add seeds to a crawl, running or not', ['add https://example.org/blog/']).action(
    (urls: string[], flags: CommonFlags) =>
      withCorpus(flags, async ({ store }) => {
        const [{ parseSeed }, { addSeeds }, { savedSettings }] = await Promise.all([
          import('../../corpus/seed-list.ts'),
          import('../../crawl/setup/seeding.ts'),
          import('../../api/why.ts'),
        ]);
        const seeds = urls.map(parseSeed);
        if (seeds.some(({ credentials }) => credentials)) warn('Passwords are never stored. Give that seed to "dragline crawl" as well.');
        const overridden = await addSeeds(store, await savedSettings(store), seeds, true);
        for (const pattern of overridden) tell(`This overrides the removal of ${pattern}.`);
        if (flags.json) await printJson({ added: seeds.length });
        else tell(`Added ${plural(seeds.length, 'seed')}. A running crawl takes them up by itself; else run "dragline crawl".`);
      }),
  );
}

export function registerRemove(program: Command): void {
  addCommand(program, 'remove <pattern...>', 'keep the URLs that match from being fetched, now and later', [
    "remove '*/calendar/*'",
  ]).action((patterns: string[], flags: CommonFlags) =>
    withCorpus(flags, async ({ store }) => {
      const { removePattern } = await import('../../crawl/setup/removing.ts');
      for (const pattern of patterns) {
        const removed = await removePattern(store, pattern);
        if (removed === 0) warn(`"${pattern}" matched no waiting URL. It still holds for those found later.`);
        if (flags.json) await printJson({ pattern, removed });
        else if (removed > 0) tell(`Removed ${plural(removed, 'waiting URL')} like ${pattern}.`);
      }
    }),
  );
}
