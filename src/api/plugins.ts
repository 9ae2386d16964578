import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, UsageError } from '../base/errors.ts';
import type { CrawlOptions, Plugin } from './options.ts';

const HOOKS = ['follow', 'priority', 'page', 'fetch', 'render'] as const;

function checked(plugin: unknown, name: string): Plugin {
  const hooks = HOOKS.map((hook) => (plugin as Plugin | null)?.[hook]).filter((hook) => hook !== undefined);
  if (typeof plugin === 'object' && hooks.length > 0 && hooks.every((hook) => typeof hook === 'function')) return plugin as Plugin;
  throw new UsageError(`${name} must be an object with any of the functions ${HOOKS.join(', ')}.`);
}

async function load(file: string): Promise<Plugin> {
  if (!fs.existsSync(file)) throw new UsageError(`--plugin: there is no file ${file}.`);
  const module = await import(pathToFileURL(path.resolve(file)).href).catch((error) => {
    throw new UsageError(`--plugin: ${file} did not load: ${messageOf(error)}`);
  });
  return checked(module.default, `The default export of ${file}`);
}

/** Undefined if the options do not mention plugins. */
export async function pluginsOf({ plugin, plugins }: CrawlOptions): Promise<Plugin[] | undefined> {
  if (plugin === undefined && plugins === undefined) return undefined;
  const loaded: Plugin[] = [];
  for (const file of [plugin || []].flat()) if (file !== 'none') loaded.push(await load(file));
  return [...loaded, ...[plugins ?? []].flat().map((one) => checked(one, 'A plugin'))];
}
