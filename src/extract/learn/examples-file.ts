import { UsageError } from '../../base/errors.ts';
import { blaming, parseWrittenJson } from '../schema/index.ts';
import { isObject, withoutComments } from '../values/json.ts';
import type { Example } from './from-examples.ts';

export interface WrittenExample {
  source: string;
  values: Example['values'];
}

const MOST_EXAMPLES = 100;
const MOST_VALUES = 200;
const SHAPE = '{"source": "page.html", "values": {"name": "Blue kettle"}}';

/** The top-level objects of JSON Lines, of a JSON array, or of objects that an editor spread over several lines. */
function* objectsIn(text: string): Generator<{ json: string; line: number }> {
  let [depth, start, line, firstLine] = [0, 0, 1, 1];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"?|[^\s,[\]]|\n/g)) {
    if (token === '\n') line++;
    else if (depth === 0 && token !== '{') throw new UsageError(`line ${line} is not an example such as ${SHAPE}.`);
    else if (token === '{' && depth++ === 0) [start, firstLine] = [index, line];
    else if (token === '}' && --depth === 0) yield { json: text.slice(start, index + 1), line: firstLine };
  }
  if (depth > 0) throw new UsageError(`the example that starts on line ${firstLine} never ends. Check its braces and quotes.`);
}

function textOfValue(value: unknown, field: string): string | null {
  if (typeof value === 'object' && value !== null)
    throw new UsageError(`"${field}" takes text as the page shows it, a list of texts, or null.`);
  return String(value ?? '').trim() || null;
}

function checkExample(json: unknown): WrittenExample {
  const { source, values } = isObject(json) ? json : { source: undefined, values: undefined };
  if (typeof source !== 'string' || !source.trim()) throw new UsageError(`"source" must name a file or a URL, as in ${SHAPE}.`);
  const entries = isObject(values) ? Object.entries(values) : [];
  if (entries.length === 0 || entries.length > MOST_VALUES)
    throw new UsageError(`"values" must hold 1 to ${MOST_VALUES} fields, as in ${SHAPE}.`);
  const texts = entries.map(([field, value]) => [
    field,
    Array.isArray(value) ? value.slice(0, MOST_VALUES).flatMap((item) => textOfValue(item, field) ?? []) : textOfValue(value, field),
  ]);
  return { source: source.trim(), values: Object.fromEntries(texts) };
}

/** Throws a UsageError that names the file and the line at fault. */
export function parseExamples(text: string, fileName: string): WrittenExample[] {
  return blaming(fileName, () => {
    const examples: WrittenExample[] = [];
    for (const { json, line } of objectsIn(withoutComments(text))) {
      if (examples.length === MOST_EXAMPLES)
        throw new UsageError(`give ${MOST_EXAMPLES} examples at most. Two or three are usually enough.`);
      const parsed = parseWrittenJson(json, line);
      examples.push(blaming(`line ${line}`, () => checkExample(parsed)));
    }
    if (examples.length === 0) throw new UsageError(`there are no examples. Write one on each line, as in ${SHAPE}.`);
    return examples;
  });
}
