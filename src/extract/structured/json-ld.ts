import { requireLazily } from '../../base/built.ts';
import { decodeEntities } from '../../scan/entities.ts';
import type { FlatDocument } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { isObject, type JsonObject, withoutComments } from '../values/json.ts';

export const DEEPEST_ITEM = 64;
/** Repair takes quadratic time on some input. */
const LONGEST_REPAIR = 100_000;

const unwrapped = (text: string): string =>
  text.slice(Math.max(0, text.search(/\{|\[\s*\{/)), Math.max(...['}', ']'].map((end) => text.lastIndexOf(end))) + 1);

function escapedStrings(json: string): string {
  return json.replace(/"(?:[^"\\]|\\[\s\S]?)*(?:"|$)/g, (string) =>
    string.replace(/\\(?:["\\/bfnrt]|u[\da-f]{4}|'?)|[\x00-\x1f]/gi, (part) => {
      if (part === "\\'") return "'";
      return part.length === 1 ? JSON.stringify(part).slice(1, -1) : part;
    }),
  );
}

function repaired(json: string): string {
  const { jsonrepair } = requireLazily('jsonrepair') as typeof import('jsonrepair');
  return json.length > LONGEST_REPAIR ? json : jsonrepair(json);
}

function cleaned(text: string): string {
  const unescaped = /^[^"]*&(quot|#34);/.test(text) ? decodeEntities(text, 'text') : text;
  return unwrapped(withoutComments(unescaped).replace(/<!\[CDATA\[|\]\]>\s*$/g, ''));
}

/** From the mildest reading to the boldest: sites wrap JSON in comments and CDATA, and build it by pasting strings together. */
const READINGS: ((text: string) => string)[] = [
  (text) => text,
  (text) => escapedStrings(cleaned(text)),
  (text) => `[${escapedStrings(cleaned(text)).replace(/\}\s*;?\s*(?=\{\s*"@)/g, '},')}]`,
  (text) => repaired(text),
  (text) => repaired(cleaned(text)),
];

function parseLoosely(text: string): JsonObject[] {
  for (const reading of READINGS) {
    try {
      const objects = [cutDeeperThan(JSON.parse(reading(text)), DEEPEST_ITEM)].flat(2).filter(isObject);
      if (objects.length > 0) return objects;
    } catch {
      // The next reading may do better.
    }
  }
  return [];
}

/** Cuts off nesting that would overflow the stack of whoever walks or prints the value. */
function cutDeeperThan(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return null;
  const object = value as JsonObject;
  for (const name in object) if (typeof object[name] === 'object') object[name] = cutDeeperThan(object[name], depth - 1);
  return object;
}

export function readJsonLd(document: FlatDocument): JsonObject[] {
  return document
    .all(Tag.script)
    .filter((script) => /^\s*application\/ld\+json/i.test(document.attribute(script, 'type') ?? ''))
    .map((script) => document.sourceOf(script).replace(/\r\n?/g, '\n'))
    .filter((text) => /\S/.test(text))
    .flatMap(parseLoosely)
    .filter((item) => Object.keys(item).length > 0);
}
