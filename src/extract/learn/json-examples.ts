// Rules for example values that stand in JSON: in a response, or in a page's scripts.
import { JsonNode } from '../schema/json.ts';
import type { PageContext } from '../schema/page-context.ts';
import { compileRule, isEmpty, type RuleJson, type RuleScope } from '../schema/rule.ts';
import { isObject } from '../values/json.ts';
import { parseNumber } from '../values/number.ts';
import type { Candidate } from './candidates.ts';
import { isGenerated, type Leaf, leavesOf, pathText, type Step, stepText } from './json-leaves.ts';
import { isPrice } from './slots.ts';
import { looseKey } from './targets.ts';

export interface JsonScope {
  root: RuleScope;
  page: PageContext;
}

export interface JsonSample extends JsonScope {
  /** Empty where the field is known to be absent. */
  values: string[];
}

const MOST_PLACES = 12;
const SAMPLES_SEARCHED = 3;
const MENTION = /related|similar|recommend|recent|upsell|breadcrumb|seo|meta|analytics|tracking|datalayer|cart/i;
const NAMING_KEYS = ['name', 'key', 'label', 'code', 'type', '@type'];

/** A person copies "$29.50" from the screen where the JSON has 29.5. */
export function isSameValue(found: unknown, typed: string, page: PageContext): boolean {
  const text = String(found);
  if (Math.abs(text.length - typed.length) < 50 + typed.length && looseKey(text) === looseKey(typed)) return true;
  const isNumber = typeof found === 'number' || /^-?\d+\.\d+$/.test(text);
  return isNumber && (/^-?[1-9][\d.,]*$|^0[.,]/.test(typed) || isPrice(typed)) && parseNumber(typed, page.language) === Number(text);
}

const isLinkTo = ({ value }: Leaf, typed: string, page: PageContext): boolean =>
  /^https?:/.test(typed) && typeof value === 'string' && value.startsWith('/') && page.resolve(value) === typed;

export function placesOf(typed: string, { root, page }: JsonScope): Leaf[] {
  const hasDigits = /\d/.test(typed);
  return leavesOf(root).filter(
    (leaf) => (hasDigits || typeof leaf.value !== 'number') && (isSameValue(leaf.value, typed, page) || isLinkTo(leaf, typed, page)),
  );
}

/** In a list of names and values, an item is known by its name and not by its place. */
function pathByName({ steps, holders }: Leaf): string | null {
  const at = steps.findLastIndex((step) => typeof step === 'number');
  const item = holders[at + 1];
  const key = at >= 0 && isObject(item) && NAMING_KEYS.find((name) => typeof item[name] === 'string' && name !== steps[at + 1]);
  if (!key) return null;
  const filter = `[?@${stepText(key)}==${JSON.stringify(item[key])}]`;
  return pathText(steps.slice(0, at), isGenerated) + filter + pathText(steps.slice(at + 1)).slice(1);
}

function candidatesFor(leaf: Leaf, name: string, isList: boolean, isLink: boolean): Candidate[] {
  const { source, steps } = leaf;
  const keys = steps.filter((step): step is string => !isGenerated(step));
  const isCalledSo = keys.slice(-2).some((key) => key.toLowerCase().includes(name.toLowerCase()));
  const own = 0.1 * steps.length + (keys.some((key) => MENTION.test(key)) ? 2 : 0) - (isCalledSo ? 1 : 0);
  const priceOf = (step: Step): number => (step === 0 ? 0.3 : isGenerated(step) ? 2 : 0);
  const lastIndex = steps.findLastIndex((step) => typeof step === 'number');
  const isAnyKey = (step: Step): boolean => typeof step === 'string' && isGenerated(step);
  const paths: [string | null, number][] = [
    [pathText(steps), steps.reduce((sum: number, step) => sum + priceOf(step), 0)],
    [pathText(steps, (step, index) => isAnyKey(step) || (isList && index === lastIndex)), 1],
    [pathByName(leaf), 1.2],
    [pathText(steps, isGenerated), 2.5],
    [keys.length > 1 ? `$..${pathText(steps.slice(-2), isGenerated).replace(/^\$\.?/, '')}` : null, 4],
  ];
  return paths.flatMap(([json, cost]) =>
    json === null
      ? []
      : { rule: { ...source, json, ...(isLink && { type: 'url' as const }), ...(isList && { list: true }) }, cost: own + cost },
  );
}

/** The cheapest of the rules that are right on the most samples. One that finds nothing on the `others` costs more. */
export function induceJsonRule(name: string, isList: boolean, samples: JsonSample[], others: JsonScope[]): RuleJson | null {
  const candidates = new Map<string, Candidate>();
  for (const sample of samples.filter(({ values }) => values.length > 0).slice(0, SAMPLES_SEARCHED)) {
    const places = placesOf(sample.values[0], sample).sort((a, b) => a.steps.length - b.steps.length);
    for (const leaf of places.slice(0, MOST_PLACES)) {
      for (const candidate of candidatesFor(leaf, name, isList, isLinkTo(leaf, sample.values[0], sample.page)))
        candidates.set(JSON.stringify(candidate.rule), candidates.get(JSON.stringify(candidate.rule)) ?? candidate);
    }
  }
  const trials = Array.from(candidates.values(), ({ rule, cost }) => {
    const read = compileRule(rule);
    const right = samples.filter(({ root, page, values }) => {
      const found = [read(root, page) ?? []].flat();
      return values.length === 0 ? found.length === 0 : values.every((value, i) => isSameValue(found[i], value, page));
    });
    const unfilled = others.filter(({ root, page }) => isEmpty(read(root, page))).length / Math.max(1, others.length);
    const isBlind = isList && !/\[\*\]/.test(rule.json ?? '');
    return {
      rule,
      right: right.filter(({ values }) => values.length > 0).length && right.length,
      cost: cost + 4 * unfilled + 4 * Number(isBlind),
    };
  });
  const [best] = trials.sort((a, b) => b.right - a.right || a.cost - b.cost);
  return best?.right > 0 ? best.rule : null;
}

/** The innermost item of a list that holds all of an example's values, and the rule for all such items. */
export function recordInJson(values: string[], scope: JsonScope): { each: RuleJson; root: JsonNode } | null {
  const places = values.map((value) => placesOf(value, scope)).filter((found) => found.length > 0);
  const [rarest = []] = places.toSorted((a, b) => a.length - b.length);
  for (const { source, steps, holders } of rarest.slice(0, MOST_PLACES)) {
    for (let depth = steps.length - 1; depth > 0; depth--) {
      const item = holders[depth];
      const isListed = isGenerated(steps[depth - 1]) && Object.keys(holders[depth - 1]).length > 1;
      if (!isListed || !places.every((found) => found.some((leaf) => leaf.holders[depth] === item))) continue;
      return { each: { ...source, json: pathText(steps.slice(0, depth), isGenerated) }, root: new JsonNode(item, null) };
    }
  }
  return null;
}
