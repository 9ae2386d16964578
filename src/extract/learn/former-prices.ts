// A rule that was taught on a normal price would read the struck-out one of a product on sale, and nothing would look amiss.
import { findElements, holdsFewTexts, textOf } from '../dom.ts';
import { FORMER_NAME, FORMER_WORDS } from '../product/price-words.ts';
import { compileRule, expandRule, type RuleJson } from '../schema/rule.ts';
import { fold } from '../values/locale.ts';
import { findPrices } from '../values/number.ts';
import type { FieldTask, Scope } from './induce.ts';
import { stableClasses } from './selectors.ts';
import { isPrice } from './slots.ts';

const STRUCK = ['del', 's'];
const MOST_MARKS_TRIED = 20;
const MOST_TEXTS_OF_A_PRICE = 4;

const namesFormerPrice = (name: string): boolean => FORMER_NAME.test(name.replace(/[-_]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase());

/** Selectors for the other ways in which these pages mark a former price: a tag, a style, a class, or words such as "was". */
function marksOfFormerPrices({ root }: Scope): string[] {
  return findElements(root, (element) => holdsFewTexts(element, MOST_TEXTS_OF_A_PRICE)).flatMap((element) => {
    const text = textOf(element);
    if (findPrices(text).length !== 1) return [];
    if (element.name === 'strike') return 'strike';
    if (element.attribs.style?.includes('line-through')) return '[style*=line-through]';
    const classes = stableClasses(element);
    const name = classes.find(namesFormerPrice) ?? (FORMER_WORDS.test(fold(text)) ? classes.at(-1) : undefined);
    return name === undefined ? [] : `.${name}`;
  });
}

function omitting(written: RuleJson | string, selectors: string[]): RuleJson {
  const { or, ...rule } = expandRule(written);
  return { ...rule, omit: selectors.join(', '), ...(or !== undefined && { or: omitting(or, selectors) }) };
}

function readsAlike(one: RuleJson, other: RuleJson, scopes: Scope[]): boolean {
  const [readOne, readOther] = [compileRule(one), compileRule(other)];
  return scopes.every(({ root, page }) => readOne(root, page) === readOther(root, page));
}

/** The rule of a field that is a price, made to pass over former prices. It still gives every example. */
export function withoutFormerPrices(rule: RuleJson, { name, isList, samples, others }: FieldTask): RuleJson {
  const values = samples.flatMap((sample) => sample.values);
  const isAmount = (value: string): boolean => isPrice(value) || (/price/i.test(name) && /\d/.test(value));
  if (isList || rule.attr !== undefined || namesFormerPrice(name) || !values.every(isAmount)) return rule;
  const keepsExamples = (selectors: string[]): boolean => readsAlike(rule, omitting(rule, selectors), samples);
  if (!keepsExamples(STRUCK)) return rule;
  const omitted = [...STRUCK];
  for (const selector of [...new Set(others.flatMap(marksOfFormerPrices))].slice(0, MOST_MARKS_TRIED)) {
    const helps = !readsAlike(omitting(rule, omitted), omitting(rule, [...omitted, selector]), others);
    if (helps && keepsExamples([...omitted, selector])) omitted.push(selector);
  }
  return omitting(rule, omitted);
}
