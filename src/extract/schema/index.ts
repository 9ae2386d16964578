import { messageOf, UsageError } from '../../base/errors.ts';
import { readText } from '../../corpus/text-file.ts';
import { mayBeJson } from '../../scan/json-types.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import { compilePattern } from '../../url/pattern.ts';
import type { AnyNode, Document } from '../dom.ts';
import type { PageView } from '../page-view.ts';
import { withoutComments } from '../values/json.ts';
import { checkSchema, type SchemaJson } from './check.ts';
import { JsonNode } from './json.ts';
import { pageContext } from './page-context.ts';
import { compileFields, compileMatcher, expandRule, hasSelector, isEmpty, type RuleJson, type RuleScope } from './rule.ts';

export type { SchemaJson } from './check.ts';
export { FillReport } from './fill-report.ts';

export interface Schema {
  /** What it was compiled from, which a worker thread can compile again. */
  json: SchemaJson;
  fields: string[];
  matches(url: string): boolean;
  /** One record, or with `each` one for every element matched. An empty field is null, or an empty list. */
  apply(root: Document | JsonNode, url: string): Record<string, unknown>[];
  /** Whether a response of this type may have records. */
  mayRead(mediaType: string | null): boolean;
  /** The records of a response, or null if it is of a kind that the schema is not for. */
  read(view: PageView, url: string): Record<string, unknown>[] | null;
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

/** Whether a rule, or one to fall back on, is a path with no selector before it. */
function startsAtJson(written: RuleJson | string): boolean {
  const rule = expandRule(written);
  if (rule.or !== undefined && startsAtJson(rule.or)) return true;
  return !hasSelector(rule) && (rule.json !== undefined || Object.values(rule.fields ?? {}).some(startsAtJson));
}

/** Throws a UsageError that names the field at fault. */
export function compileSchema(json: unknown): Schema {
  checkSchema(json);
  const patterns = blaming('match', () => [json.match ?? []].flat().map((pattern) => compilePattern(pattern)));
  const findRecords = json.each === undefined ? null : compileMatcher(expandRule(json.each), true);
  const readFields = compileFields(json.fields);
  const outermost = json.each === undefined ? Object.values(json.fields) : [json.each];
  const readsResponses = outermost.some(startsAtJson);
  const isForJsonAlone = outermost.every(startsAtJson) && json.match === undefined;

  function apply(root: Document | JsonNode, url: string): Record<string, unknown>[] {
    const page = pageContext(root, url);
    const isRecord = (found: AnyNode | JsonNode): found is RuleScope =>
      found instanceof JsonNode ? found.value !== null : 'children' in found;
    return (findRecords?.(root) ?? [root]).filter(isRecord).map((scope) => readFields(scope, page));
  }

  function read(view: PageView, url: string): Record<string, unknown>[] | null {
    const response = readsResponses ? view.json() : null;
    if (response !== null) return apply(new JsonNode(response, null), url);
    if (!view.isHtml) return null;
    const records = apply(view.document(), url);
    // The crawl of an API has pages too, which lead to it.
    return isForJsonAlone && records.every(isEmpty) ? null : records;
  }

  return {
    json,
    fields: Object.keys(json.fields),
    matches: (url) => patterns.length === 0 || patterns.some((matches) => matches(url)),
    mayRead: (mediaType) => mayBeHtml(mediaType) || (readsResponses && mayBeJson(mediaType)),
    apply,
    read,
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
