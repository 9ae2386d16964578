// Learning JSON with no examples. It names its own values, so what is left is to find the records and to leave out the rest.
import type { SchemaJson } from '../schema/index.ts';
import { JsonNode } from '../schema/json.ts';
import type { RuleJson, RuleScope } from '../schema/rule.ts';
import { shortened } from './induce.ts';
import { isGenerated, type Leaf, leavesOf, pathText } from './json-leaves.ts';
import { snakeCase } from './names.ts';

const MOST_FIELDS = 30;
const MOST_RECORDS = 200;
const LONG_LIST = 8;
/** What a framework keeps for itself. */
const MACHINERY = /^(__|@context$|buildId$|csrf|nonce$|i18n|translations?$|messages$)/i;
const VAGUE_KEY = /^(value|amount|text|url|src|href|rendered|current|node|edges|data|attributes|fields|props|pageProps)$/;

interface Column {
  rule: RuleJson;
  keys: string[];
  /** Its values, in each page or record that has any. */
  values: Map<RuleScope, Leaf['value'][]>;
}

const isOwn = ({ steps }: Leaf): boolean => steps.every((step) => step === '__NEXT_DATA__' || !MACHINERY.test(String(step)));

/** The values outside any list of objects, and the lists of plain values or of pictures. */
function columnsOf(roots: RuleScope[]): Column[] {
  const columns = new Map<string, Column>();
  for (const root of roots) {
    for (const { source, steps, value } of leavesOf(root).filter(isOwn)) {
      const listed = steps.findIndex((step) => typeof step === 'number');
      const isList =
        listed > 0 && (listed === steps.length - 1 || (listed === steps.length - 2 && /^(url|src|name)$/.test(`${steps.at(-1)}`)));
      const isCell = listed === 0 && steps.length === 1;
      if (listed >= 0 && !isList && !isCell) continue;
      const rule = { ...source, json: pathText(steps, (step) => !isCell && isGenerated(step)), ...(isList && { list: true }) };
      const keys = isCell ? [`column ${Number(steps[0]) + 1}`] : steps.filter((step): step is string => !isGenerated(step));
      const column = columns.get(JSON.stringify(rule)) ?? { rule, keys, values: new Map() };
      columns.set(JSON.stringify(rule), column);
      column.values.set(root, [...(column.values.get(root) ?? []).slice(0, 20), value]);
    }
  }
  return [...columns.values()].filter(({ values }) => values.size >= roots.length / 3);
}

const varies = ({ values }: Column): boolean => new Set(Array.from(values.values(), String)).size > 1;

function typeOf({ keys, values }: Column): RuleJson['type'] {
  const all = [...values.values()].flat();
  if (all.every((value) => typeof value === 'number')) return 'number';
  if (/price|amount|cost/i.test(keys.join()) && all.every((value) => /^\d+\.\d\d?$/.test(String(value)))) return 'number';
  return all.every((value) => /^(https?:)?\/\S+$/.test(String(value))) ? 'url' : undefined;
}

/** By its last key that says something, and by those before it where that is taken. */
function fieldsFor(columns: Column[]): SchemaJson['fields'] {
  const fields = new Map<string, RuleJson | string>();
  const kept = new Set(columns.toSorted((a, b) => a.keys.length - b.keys.length).slice(0, MOST_FIELDS));
  const names = new Map<Column, string>();
  // An export's own columns are called url and source.
  const taken = new Set(['url', 'source']);
  for (const column of kept) {
    const { keys } = column;
    const telling = keys.filter((key) => !VAGUE_KEY.test(key));
    const wishes = [telling.slice(-1), keys.slice(-2), keys.slice(-3), keys.at(-1) === 'url' ? ['link'] : []].map((parts) =>
      snakeCase(parts.join(' ')),
    );
    const base = wishes.find((wish) => wish && !taken.has(wish)) ?? (wishes[1] || 'value');
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
    taken.add(name);
    names.set(column, name);
  }
  for (const column of columns.filter((one) => kept.has(one))) {
    const type = typeOf(column);
    fields.set(names.get(column) as string, shortened(type ? { ...column.rule, type } : column.rule));
  }
  return Object.fromEntries(fields);
}

/** The list whose items hold the most values. With `mustVary`, one that is the same on every page is a menu. */
function largestList(roots: RuleScope[], mustVary: boolean): { each: RuleJson; items: object[] } | undefined {
  const lists = new Map<string, { each: RuleJson; items: Set<object>; values: Set<string> }>();
  for (const { source, steps, holders, value } of roots.flatMap((root) => leavesOf(root).filter(isOwn))) {
    const at = steps.findIndex((step, i) => isGenerated(step) && i + 1 < steps.length && Object.keys(holders[i]).length > 1);
    if (at < 0) continue;
    const each = { ...source, json: pathText(steps.slice(0, at + 1), isGenerated) };
    const list = lists.get(JSON.stringify(each)) ?? { each, items: new Set(), values: new Set() };
    lists.set(JSON.stringify(each), list);
    list.items.add(holders[at + 1]);
    list.values.add(`${pathText(steps.slice(at + 1))} ${value}`);
  }
  const [best] = [...lists.values()].sort((a, b) => b.values.size - a.values.size);
  const isMenu = mustVary && best && new Set(Array.from(best.items, (item) => JSON.stringify(item))).size <= best.items.size / roots.length;
  return best && !isMenu ? { each: best.each, items: [...best.items] } : undefined;
}

/** `roots` are responses that are JSON, or pages that have some. A page's state is mostly its site's, so there only what varies counts. */
export function learnJson(roots: RuleScope[]): SchemaJson | null {
  const areResponses = roots[0] instanceof JsonNode;
  const own = columnsOf(roots).filter((column) => areResponses || varies(column));
  const list = largestList(roots, !areResponses && roots.length > 1);
  const has = (key: RegExp): boolean => own.some(({ keys, rule }) => !rule.list && keys.slice(-2).some((one) => key.test(one)));
  const isAboutOneThing = has(/^(price|sku)$/i) || (has(/^(name|title)$/i) && (list?.items.length ?? 0) < LONG_LIST * roots.length);
  if (!list || isAboutOneThing) return own.length > 0 ? { fields: fieldsFor(own) } : null;
  const columns = columnsOf(list.items.slice(0, MOST_RECORDS).map((item) => new JsonNode(item, null)));
  return columns.length > 0 ? { each: shortened(list.each), fields: fieldsFor(columns) } : null;
}
