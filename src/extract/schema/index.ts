import { messageOf, UsageError } from '../../base/errors.ts';
import { readText } from '../../corpus/text-file.ts';
import { compilePattern } from '../../url/pattern.ts';
import type { Document } from '../dom.ts';
import { withoutComments } from '../values/json.ts';
import { checkSchema, type SchemaJson } from './check.ts';
import { pageContext } from './page-context.ts';
import { compileFields, compileFinder, expandRule } from './rule.ts';

export type { SchemaJson } from './check.ts';
export { FillReport } from './fill-report.ts';

export interface Schema {
  /** What it was compiled from, which a worker thread can compile again. */
  json: SchemaJson;
  fields: string[];
  matches(url: string): boolean;
  /** One record, or with `each` one for every element matched. An empty field is null, or an empty list. */
  apply(document: Document, url: string): Record<string, unknown>[];
}

const LONGEST_FILE = 1_000_000;

/** Puts the name of a file or a line before the message of a UsageError. */
export function blaming<Result>(culprit: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${culprit}: ${error.message}`) : error;
  }
}

/** Throws a UsageError that names the field at fault. */
export function compileSchema(json: unknown): Schema {
  checkSchema(json);
  const patterns = blaming('match', () => [json.match ?? []].flat().map((pattern) => compilePattern(pattern)));
  const findRecords = json.each === undefined ? null : compileFinder(expandRule(json.each));
  const read = compileFields(json.fields);
  return {
    json,
    fields: Object.keys(json.fields),
    matches: (url) => patterns.length === 0 || patterns.some((matches) => matches(url)),
    apply(document, url) {
      const page = pageContext(document, url);
      return (findRecords?.(document) ?? [document]).flatMap((scope) => ('children' in scope ? [read(scope, page)] : []));
    },
  };
}

/** Parses a file that a person wrote: comments and trailing commas pass, and an error names its line. */
export function parseWrittenJson(text: string, firstLine = 1): unknown {
  try {
    return JSON.parse(withoutComments(text));
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = firstLine + text.slice(0, Number(position ?? 0)).split('\n').length - 1;
    const reason = messageOf(error)
      .replace(/ in JSON at position.*| is not valid JSON$/s, '')
      .replace(/\s+/g, ' ');
    const hint = /escaped character/.test(reason) ? ' Write each backslash twice, as in "\\\\d+".' : '';
    throw new UsageError(`${position || !text.includes('\n') ? `line ${line} is not` : 'not'} valid JSON (${reason}).${hint}`);
  }
}

/** From its file, or from code as it is. */
export async function loadSchema(path: string | SchemaJson): Promise<Schema> {
  if (typeof path !== 'string') return compileSchema(path);
  const text = await readText(path);
  return blaming(path, () => {
    if (text.length > LONGEST_FILE) throw new UsageError('a schema is 1 MB at most. Is this the right file?');
    if (!text.trim()) throw new UsageError('the file is empty. A schema looks like {"fields": {"name": "h1"}}.');
    return compileSchema(parseWrittenJson(text));
  });
}
