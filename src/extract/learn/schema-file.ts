import type { SchemaJson } from '../schema/index.ts';
import { isObject } from '../values/json.ts';

/** A pattern for the folder that all these pages share, if they share one. One page vouches only for its first folder. */
export function patternFor(urls: string[]): string | undefined {
  if (urls.length === 0 || !urls.every((url) => /^https?:/.test(url))) return undefined;
  const paths = [...new Set(urls)].map((url) =>
    new URL(url).pathname
      .replace(/\/(index\.\w+)?$/, '')
      .split('/')
      .slice(1, -1),
  );
  const differs = paths[0].findIndex((folder, i) => /\d|\*/.test(folder) || paths.some((path) => path[i] !== folder));
  const shared = paths[0].slice(0, differs < 0 ? undefined : differs).slice(0, paths.length < 3 ? 1 : undefined);
  return shared.length > 0 ? `*/${shared.join('/')}/*` : undefined;
}

function inline(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}: ${inline(inner)}`)
    .join(', ')} }`;
}

/** JSON with one line for each field. */
export function formatSchema({ fields, ...others }: SchemaJson): string {
  const lines = (object: object, indent: string): string[] =>
    Object.entries(object).flatMap(([key, value]) => (value === undefined ? [] : [`${indent}${JSON.stringify(key)}: ${inline(value)}`]));
  return `{\n${[...lines(others, '  '), `  "fields": {\n${lines(fields, '    ').join(',\n')}\n  }`].join(',\n')}\n}\n`;
}
