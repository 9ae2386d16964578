// From the options given, and those saved with the crawl, to the settings of a run.
import { UsageError } from '../../base/errors.ts';
import type { LoopOptions } from './options.ts';
import { flagOf, OPTIONS, type OptionName, type OptionSpec, type Settings } from './table.ts';

/** The options that were given. One that is present but undefined was unset. */
export type Given = Partial<Settings>;

/** What a crawl keeps: the options that are not defaults, and the names of what it needs but may not keep. */
export type Saved = Partial<Settings> & { needs?: string[] };

const specOf = (name: string): OptionSpec<unknown> => OPTIONS[name as OptionName];

export function readOptions(options: LoopOptions): Given {
  const given: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(OPTIONS, name)) {
      const stem = (text: string): string => text.toLowerCase().replace(/[-_]|s$/g, '');
      const meant = Object.keys(OPTIONS).find((known) => stem(name).startsWith(stem(known)));
      throw new UsageError(`There is no option "${name}".${meant ? ` Did you mean "${meant}"?` : ''}`);
    }
    if (value === undefined) continue;
    const { takes, read } = specOf(name);
    const unset = value === null || (takes !== undefined && (value === false || (value === 'none' && name !== 'compress')));
    given[name] = unset ? undefined : read(value, flagOf(name));
  }
  return given;
}

function isSecret(name: string, value: unknown): boolean {
  return specOf(name).life === 'secret' || (name === 'proxy' && String(value).includes('@'));
}

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

/** `others` tells, for each further thing that is never saved, whether it was given, unset, or (if absent) not mentioned. */
export function mergeOptions(saved: Saved, given: Given, others: Record<string, boolean> = {}): Saved {
  const { needs: needed = [], ...kept } = saved;
  const merged: Record<string, unknown> = kept;
  const needs = new Set(needed);
  for (const [name, value] of Object.entries(given)) {
    delete merged[name];
    needs.delete(name);
    if (isEmpty(value) || specOf(name).life === 'run') continue;
    if (isSecret(name, value)) needs.add(name);
    else merged[name] = value;
  }
  if ('login' in given && !given.login) needs.delete('form');
  for (const [name, present] of Object.entries(others)) needs[present ? 'add' : 'delete'](name);

  const missing = [...needs].filter((name) => !(name in given) && !(name in others));
  if (missing.length > 0) {
    const remedies = missing.map((name) =>
      name === 'password'
        ? 'the seed with its user name and password (or without them, to go on logged out)'
        : `${flagOf(name)} (or "${flagOf(name)} none", to go on without)`,
    );
    throw new UsageError(`Secrets and plugins are never saved, and this crawl used some. Repeat ${remedies.join(', and ')}.`);
  }
  const sorted = Object.entries(needs.size > 0 ? { ...merged, needs: [...needs].sort() } : merged).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted);
}

/** What the archive keeps of the saved options. An archive may be published, so those that name a way in are only said to be needed. */
export function archivedOptions({ proxy, login, ca, needs = [], ...others }: Saved): Saved {
  const withheld = Object.entries({ proxy, login, ca }).flatMap(([name, value]) => (value ? [name] : []));
  return needs.length + withheld.length > 0 ? { ...others, needs: [...needs, ...withheld].sort() } : others;
}

/** The saved options, then what holds for this run only. */
export function settingsFrom(saved: Saved, given: Given = {}): Settings {
  const unsaved = Object.entries(given).filter(
    ([name, value]) => !isEmpty(value) && (specOf(name).life === 'run' || isSecret(name, value)),
  );
  const presets = Object.entries(OPTIONS).map(([name, { preset }]) => [name, preset]);
  const { needs: _needs, ...kept } = saved;
  const implied = saved.click || saved.waitFor ? { render: 'always' } : {};
  return { ...Object.fromEntries(presets), ...implied, ...kept, ...Object.fromEntries(unsaved) };
}

export function checkTogether(settings: Settings): void {
  if (settings.minRevisit > settings.maxRevisit) throw new UsageError('--min-revisit must not be longer than --max-revisit.');
  if (settings.render === 'never' && (settings.click.length > 0 || settings.waitFor)) {
    throw new UsageError('--click and --wait-for need a browser. Leave out "--render never", or give them as "none".');
  }
  if (settings.form.length > 0 && !settings.login) throw new UsageError('--form needs --login, the URL of the page with the form.');
  if (settings.login && settings.form.length === 0) throw new UsageError('--login needs --form NAME=VALUE for each field to fill in.');
}
