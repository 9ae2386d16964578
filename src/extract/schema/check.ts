// Says what is wrong with a schema, and where. Written by hand because a validator reports a union's failure as "invalid input".
import { messageOf, UsageError } from '../../base/errors.ts';
import { isObject, type JsonObject, listOf } from '../values/json.ts';
import { compileJsonPath } from './json.ts';
import { compileCss, compileRegex, compileTest, expandRule, type RuleJson, TYPES } from './rule.ts';
import { compileXPath } from './xpath.ts';

export interface SchemaJson {
  match?: string | string[];
  each?: RuleJson | string;
  fields: Record<string, RuleJson | string>;
}

const DEEPEST_RULE = 16;
const MOST_FIELDS = 1000;
const SCHEMA_KEYS = ['match', 'each', 'fields', '$schema', 'description'];
const FINDER_KEYS = ['css', 'xpath', 'label', 'json'];
const RULE_KEYS = [...FINDER_KEYS, 'omit', 'nth', 'attr', 'regex', 'type', 'list', 'fields', 'or', 'description'];
/** What other tools call the same things. */
const OTHER_NAMES: [RegExp, string][] = [
  [/^(json|jq|jmes)/i, 'json'],
  [/^(sel|query|path)/, 'css'],
  [/^att/, 'attr'],
  [/^(re$|reg|pattern)/, 'regex'],
  [/^(all|many|multi|array|each)/, 'list'],
  [/^(field|children|properties)/, 'fields'],
  [/^(index|position)/, 'nth'],
];

const quoted = (value: unknown): string => (JSON.stringify(value) ?? 'nothing').slice(0, 100);

function fail(where: string, problem: string): never {
  throw new UsageError(`${where}: ${problem}`);
}

function checkKeys(object: JsonObject, known: string[], where: string): void {
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const meant = OTHER_NAMES.find(([pattern, key]) => known.includes(key) && pattern.test(unknown))?.[1];
  const keys = known.filter((key) => !/^(\$schema|description)$/.test(key)).join(', ');
  fail(where, `${quoted(unknown)} is not a key here. ${meant ? `Did you mean "${meant}"?` : `The keys are ${keys}.`}`);
}

function checkCompiles(source: string | undefined, compile: (source: string) => unknown, what: string, where: string): void {
  try {
    if (source !== undefined) compile(source);
  } catch (error) {
    fail(where, `${quoted(source)} is not ${what} (${messageOf(error).replace(/^Invalid regular expression: .*: /, '')}).`);
  }
}

function checkRule(written: unknown, where: string, depth: number, keys = RULE_KEYS): void {
  if (depth > DEEPEST_RULE) fail(where, `rules nest ${DEEPEST_RULE} deep at most.`);
  if (Array.isArray(written)) fail(where, 'a rule is not a list. For every match, write {"css": "li", "list": true}.');
  if (typeof written !== 'string' && !isObject(written)) {
    fail(where, `a rule is a selector such as "h1", or an object such as {"css": ".cost", "type": "number"}, not ${quoted(written)}.`);
  }
  const object = typeof written === 'string' ? { css: written } : written;
  checkKeys(object, keys, where);
  for (const key of [...FINDER_KEYS, 'omit', 'attr', 'regex']) {
    const value = object[key];
    if (key in object && !(typeof value === 'string' && value.trim())) fail(where, `"${key}" takes text, not ${quoted(value)}.`);
  }
  const rule = expandRule(written as RuleJson | string);
  if (![...FINDER_KEYS, 'attr', 'regex', 'fields'].some((key) => key in rule))
    fail(where, 'say where the value is, with "css", "xpath", "label" or "json".');
  if (rule.css && rule.xpath) fail(where, 'give "css" or "xpath", not both. A second rule goes under "or".');
  if ('type' in rule && !TYPES.some((type) => type === rule.type))
    fail(where, `"type" is one of ${TYPES.join(', ')}, not ${quoted(rule.type)}.`);
  if ('list' in rule && typeof rule.list !== 'boolean') fail(where, `"list" is true or false, not ${quoted(rule.list)}.`);
  if ('nth' in rule && !(Number.isInteger(rule.nth) && rule.nth !== 0))
    fail(where, `"nth" counts from 1, or back from -1, not ${quoted(rule.nth)}.`);
  const idle = ('json' in rule ? ['type'] : ['omit', 'attr', 'regex', 'type']).find((key) => key in rule);
  if ('fields' in rule && idle) fail(where, `"${idle}" has no effect beside "fields". Move it into one of them.`);
  checkCompiles(rule.css, compileCss, 'a CSS selector', where);
  checkCompiles(rule.omit, compileTest, 'a CSS selector', where);
  checkCompiles(rule.xpath, compileXPath, 'an XPath expression', where);
  if (rule.json !== undefined && !rule.json.trim().startsWith('$'))
    fail(where, `a JSONPath starts with $, as in "$.items[0].name", and ${quoted(rule.json)} does not.`);
  checkCompiles(rule.json, compileJsonPath, 'a JSONPath', where);
  checkCompiles(rule.regex, compileRegex, 'a regular expression', where);
  if ('fields' in rule) checkFields(rule.fields, `${where}.fields`, depth + 1);
  if ('or' in rule) checkRule(rule.or, `${where}.or`, depth + 1);
}

function checkFields(fields: unknown, where: string, depth: number): void {
  const rules = isObject(fields) ? Object.entries(fields) : [];
  if (rules.length === 0) fail(where, 'name at least one field, as in "fields": {"name": "h1"}.');
  if (rules.length > MOST_FIELDS) fail(where, `a schema has ${MOST_FIELDS} fields at most.`);
  for (const [name, rule] of rules) checkRule(rule, `${where}.${name}`, depth);
}

export function checkSchema(json: unknown): asserts json is SchemaJson {
  if (!isObject(json)) fail('schema', 'it must be an object such as {"fields": {"name": "h1"}}.');
  if ('fields' in json) checkKeys(json, SCHEMA_KEYS, 'schema');
  if (!listOf(json.match).every((pattern) => typeof pattern === 'string' && pattern)) {
    fail('match', `it takes a URL pattern such as "*/item/*", or a list of them, not ${quoted(json.match)}.`);
  }
  const eachKeys = isObject(json.each) && 'json' in json.each ? [...FINDER_KEYS, 'attr', 'regex'] : FINDER_KEYS;
  if ('each' in json) checkRule(json.each, 'each', 0, eachKeys);
  checkFields(json.fields, 'fields', 0);
}
